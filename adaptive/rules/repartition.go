package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// repartition uses more partitions than shuffle.partitions where those would not fit in memory. A hash shuffle that
// proves too coarse is shuffled again. A join's sides are given enough partitions from the start.
//
//	SELECT session, count(*) FROM clicks GROUP BY session
//
//	Aggregate final                                  Aggregate final
//	  ShuffleRead stage 0 in 200 partitions    =>      ShuffleRead stage 1 in 3200 partitions  (100 GB measured)
var repartition = Rule{
	Setting:    settings.Rule("adaptive.split"),
	BeforeRead: repartitionOversized,
	BeforeJoin: partitionByEstimate,
	AfterBuild: partitionByMeasure,
}

const (
	mostPartitions = 1 << 16
	// mostCachedPartitions bounds the partitions that a join gets only so that its tables stay in the cache.
	mostCachedPartitions = 1 << 10
)

// partitionsFor is how many partitions keep so many bytes in units that a worker can hold.
func (q *Query) partitionsFor(bytes int64) int {
	return max(settings.ShufflePartitions.Get(q.Settings), int(min(2*bytes/q.largestUnit(), mostPartitions)))
}

// joinPartitions also keeps each partition's table in the cache, unless that would cost more requests between processes.
func (q *Query) joinPartitions(buildRows, buildBytes int64) int {
	if q.Shape.Distributed {
		return q.partitionsFor(buildBytes)
	}
	return max(q.partitionsFor(buildBytes), int(min(buildRows/q.Thresholds.CachedBuildRows, mostCachedPartitions)))
}

func repartitionOversized(c *Context, read *Read) error {
	if read.Need != WholeGroups {
		return nil
	}
	coarse := read.Stage
	exchange := coarse.Exchange
	exchange.Partitions = c.partitionsFor(coarse.Bytes)
	if exchange.Partitions <= 2*len(coarse.Partitions) {
		return nil
	}
	fine, err := c.Shuffle(coarse.Fragment(coarse.EachPartition()...), exchange)
	if err != nil {
		return err
	}
	c.recordSizes(coarse, coarse.Sizes(), fine.Sizes(), "%d partitions split into %d: %s measured",
		len(coarse.Partitions), exchange.Partitions, settings.FormatSize(coarse.Bytes))
	read.Stage = fine
	return nil
}

// partitionByEstimate sizes the shuffle of a build side that is partitioned before it has been measured.
func partitionByEstimate(c *Context, j *Join) error {
	if j.BuildExchange.By == plan.ByHash {
		_, build := j.Op.Sides()
		input := j.Inputs[build.Input]
		j.BuildExchange.Partitions = c.joinPartitions(int64(input.Rows), int64(estimatedBytes(input)))
	}
	return nil
}

// partitionByMeasure keeps the partitions that the build side already has, if they are nearly enough.
func partitionByMeasure(c *Context, j *Join) error {
	s := j.build()
	if s.Exchange.By == plan.ByHash && 2*s.Exchange.Partitions > c.partitionsFor(s.Bytes) {
		j.Partitions = s.Exchange.Partitions
	} else {
		j.Partitions = c.joinPartitions(s.Rows, s.Bytes)
	}
	return nil
}
