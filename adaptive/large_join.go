package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// One table of more rows is built by one core and misses the cache at every probe, though it may fit in memory.
	largeBuildRows = 1 << 22
	// Shuffling pays for that unless the other side has so many times the rows.
	largestProbeRatio = 4
	// The partitions of a large join have about so many build rows, so that each table stays in the cache.
	cachedBuildRows      = 1 << 15
	mostCachedPartitions = 1 << 10
)

// isLarge reports whether a join with so many build rows is quicker shuffled, even where it could be broadcast.
func (e *execution) isLarge(j *joining, rows float64) bool {
	probe, build := j.op.Sides()
	probeRows := j.inputs[probe.Input].Rows
	return rows > largeBuildRows && probeRows > 0 && probeRows < largestProbeRatio*rows &&
		e.enabled(settings.MeasuredBroadcast) && !settings.BroadcastLimit.IsSet(e.Settings) && !j.op.Broadcast && !e.mustBroadcast(j) &&
		(len(build.Keys) > 1 || !e.isSortedInteger(j.inputs[build.Input], build.Keys[0]))
}

// isSortedInteger reports whether a column seems to arrive in order. Its table is then a small bitmap, and quick to make.
func (e *execution) isSortedInteger(node *plan.Node, column int) bool {
	switch op := node.Op.(type) {
	case *plan.Range:
		return true
	case *plan.Scan:
		return slices.Contains(op.Sorted, op.Output[column]) && node.Schema[column].Type.IsIntegral()
	case *plan.Filter, *plan.Project:
		sources := e.sources(node, column)
		return len(sources) > 0 && e.isSortedInteger(node.Inputs[0], sources[0])
	case *plan.Join:
		probe, _ := op.Sides()
		sources := e.sources(node, column)
		return len(sources) > 0 && sources[probe.Input] >= 0 && e.isSortedInteger(node.Inputs[probe.Input], sources[probe.Input])
	default:
		return false
	}
}

// measureBuild deals a build side out by key at once if it is expected to be large, which saves a copy.
func (e *execution) measureBuild(j *joining) error {
	_, build := j.op.Sides()
	rows := j.inputs[build.Input].Rows
	if !e.isLarge(j, rows) {
		return e.measure(j, build.Input)
	}
	fragment, err := e.resolve(j.inputs[build.Input])
	if err != nil {
		return err
	}
	partitions := e.joinPartitions(int64(rows), int64(guessedBytes(j.inputs[build.Input])))
	j.measured[build.Input], err = e.exchange(fragment, plan.Exchange{By: plan.ByHash, Keys: build.Keys, Partitions: partitions}, 0)
	return err
}

func (e *execution) joinPartitions(buildRows, buildBytes int64) int {
	if !e.enabled(settings.SplitPartitions) || e.job.Shape().Distributed {
		return e.partitionsFor(buildBytes)
	}
	return max(e.partitionsFor(buildBytes), int(min(buildRows/cachedBuildRows, mostCachedPartitions)))
}
