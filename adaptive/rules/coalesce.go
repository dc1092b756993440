package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// coalesce reads neighbouring partitions of a shuffle together, so that a small shuffle makes few units,
// and a write after it makes few files.
//
//	SELECT country, count(*) FROM events GROUP BY country
//
//	Aggregate final                                  Aggregate final
//	  ShuffleRead stage 0 in 200 partitions    =>      ShuffleRead stage 0 in 1 partitions  (3.4 KB measured)
var coalesce = Rule{
	Setting:      settings.Rule("adaptive.coalesce"),
	BeforeRead:   coalesceRead,
	AfterShuffle: coalesceJoin,
}

func coalesceRead(c *Context, read *Read) error {
	s := read.Stage
	if read.Need != SortedRanges {
		read.Slices = coalescePartitions(c, s, s.Sizes(), c.targetSize(read))
		return nil
	}
	if count := c.rangesFor(read); count < s.Exchange.Partitions {
		ranges, sizes := s.Ranges(count)
		read.Slices = ranges
		recordCoalescing(c, s, nil, sizes, s.Bytes)
	}
	return nil
}

// coalesceJoin coalesces both sides of a join alike, by the size of the two together.
func coalesceJoin(c *Context, j *Join) error {
	probe, _ := j.Op.Sides()
	sizes := j.sizes()
	units := coalescePartitions(c, j.Stages[probe.Input], sizes, c.unitSize(sum(sizes), 2*c.Thresholds.CachedUnitBytes))
	j.Slices = [2][]shuffle.Slice{units, units}
	return nil
}

// coalescePartitions groups partitions into slices of up to target bytes. An empty partition never starts a slice.
func coalescePartitions(c *Context, s *Stage, sizes []int64, target int64) (units []shuffle.Slice) {
	var unitSizes []int64
	for p, size := range sizes {
		last := len(units) - 1
		if last < 0 || unitSizes[last] > 0 && size > 0 && unitSizes[last]+size > target {
			units = append(units, shuffle.Slice{From: p})
			unitSizes = append(unitSizes, 0)
			last++
		}
		units[last].To = p + 1
		unitSizes[last] += size
	}
	if len(units) < len(sizes) && s.Exchange.By != plan.Gather {
		recordCoalescing(c, s, sizes, unitSizes, sum(sizes))
	}
	return units
}

func recordCoalescing(c *Context, s *Stage, before, after []int64, total int64) {
	c.recordSizes(s, before, after, "%d partitions coalesced to %d: %s measured",
		s.Exchange.Partitions, len(after), settings.FormatSize(total))
}
