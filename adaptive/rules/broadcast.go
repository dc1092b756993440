package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/rewrite"
)

// broadcast chooses a join's strategy from the real size of its build side, where an estimate may be far off.
//
//	SELECT * FROM sales JOIN (SELECT * FROM customers WHERE name LIKE '%son') USING (customer)
//
//	Join, shuffled                       Join
//	  Exchange hash customer      =>       Scan sales
//	    Scan sales                         ShuffleRead stage 0  (40 KB measured, so all workers share one table)
//	  Exchange hash customer
//	    Scan customers
var broadcast = Rule{
	Setting:    settings.Rule("adaptive.broadcast"),
	BeforeJoin: partitionLargeBuild,
	AfterBuild: chooseStrategy,
}

// largestProbeRatio bounds the probe side of a join that is shuffled although its table would fit in memory.
// If the probe side has this many times the build side's rows, shuffling it costs more than the smaller tables save.
const largestProbeRatio = 4

// partitionLargeBuild partitions a build side by key as it is measured if it is expected to be large, which saves a copy.
func partitionLargeBuild(c *Context, j *Join) error {
	_, build := j.Op.Sides()
	if c.isQuickerShuffled(j, j.Inputs[build.Input].Rows) {
		j.BuildExchange = plan.Exchange{By: plan.ByHash, Keys: build.Keys}
	}
	return nil
}

func chooseStrategy(c *Context, j *Join) error {
	s := j.build()
	j.Strategy = c.forcedStrategy(j)
	switch {
	case j.Strategy != Undecided:
	case c.isWorthSharing(j):
		j.Strategy = Broadcast
		c.record(s, "%s join broadcast: %s measured", j.Op.Kind, settings.FormatSize(s.Bytes))
	default:
		j.Strategy = Shuffled
		c.record(s, "%s join shuffled: %s measured is too much to broadcast", j.Op.Kind, settings.FormatSize(s.Bytes))
	}
	return nil
}

// isWorthSharing reports whether the measured build side makes a table that all workers can and should share.
func (q *Query) isWorthSharing(j *Join) bool {
	return q.fitsBroadcast(j) && !q.isQuickerShuffled(j, float64(j.build().Rows))
}

// isQuickerShuffled reports whether a join with so many build rows should be shuffled even if its table fits in memory.
// One very large table misses the cache at every probe.
func (q *Query) isQuickerShuffled(j *Join, buildRows float64) bool {
	probe, build := j.Op.Sides()
	probeRows := j.Inputs[probe.Input].Rows
	if buildRows <= q.Thresholds.LargeBuildRows || probeRows == 0 || probeRows >= largestProbeRatio*buildRows {
		return false
	}
	userChose := j.Op.Broadcast || settings.BroadcastLimit.IsSet(q.Settings) || !settings.MeasuredBroadcast.Get(q.Settings)
	if userChose || !j.hasKeys() {
		return false
	}
	// The table of an integer key that arrives in order is a small bitmap, which is quick to build and to probe.
	return len(build.Keys) > 1 || !q.isSortedInteger(j.Inputs[build.Input], build.Keys[0])
}

// isSortedInteger reports whether a column is an integer that seems to arrive in order.
func (q *Query) isSortedInteger(node *plan.Node, column int) bool {
	streamed := 0 // the input whose order the node keeps
	switch op := node.Op.(type) {
	case *plan.Range:
		return true
	case *awaitingScan:
		return q.isSortedInteger(node.With(op.Scan), column)
	case *plan.Scan:
		return slices.Contains(op.Sorted, op.Output[column]) && node.Schema[column].Type.IsIntegral()
	case *plan.Filter, *plan.Project:
	case *plan.Join:
		probe, _ := op.Sides()
		streamed = probe.Input
	default:
		return false
	}
	sources := q.Rewritten.ColumnSources(node, column)
	return sources != nil && sources[streamed] != rewrite.NoSource && q.isSortedInteger(node.Inputs[streamed], sources[streamed])
}
