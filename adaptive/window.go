package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/window"
	"github.com/shoal-engine/shoal/shuffle"
)

const (
	// A partition of more bytes or rows is quicker to compute in ranges, by all workers and within their caches.
	longPartitionBytes = 8 << 20
	longPartitionRows  = 500_000
	// A slice is taken for a long partition only if it also has this many times its share of a shuffle.
	longPartitionSkew = 4
)

// resolveWindow brings each partition into one unit, unless it is too large for one worker.
func (e *execution) resolveWindow(node *plan.Node, op *plan.Window) (*plan.Node, error) {
	input := node.Inputs[0]
	cut, possible := window.PlanCut(op)
	possible = possible && !window.OnlyNumbers(op) && e.enabled(settings.SplitPartitions)
	sorts := len(op.OrderBy) > 0
	switch {
	case op.RankLimit > 0 && sorts:
		input = input.With(&plan.GroupTopK{Keys: op.PartitionBy, Order: op.OrderBy, Count: op.RankLimit}, input)
	case possible && sorts && op.PartitionRows >= longPartitionRows:
		return e.cutWindow(node, input, cut)
	}
	input, err := e.groupedBy(input, op.PartitionBy)
	if err != nil {
		return nil, err
	}
	read := input.Op.(*plan.ShuffleRead)
	s := e.stages[read.Stage]
	var small, large, parts []shuffle.Slice
	// A window holds its rows about four times over.
	sizes, limit := sizesOf(s), max(e.job.Shape().Share()/4, 2*smallestUnit)
	if sorts && len(op.PartitionBy) == 0 {
		limit = min(limit, longPartitionBytes)
	} else if sorts {
		limit = min(limit, max(longPartitionBytes, e.unitSize(s.Bytes, cachedUnit), longPartitionSkew*s.Bytes/int64(len(sizes))))
	}
	for _, slice := range read.Slices {
		if slice.To = min(slice.To, len(sizes)); sum(sizes[slice.From:slice.To]) <= limit {
			small = append(small, slice)
		} else {
			large, parts = append(large, slice), append(parts, singly(slice.To)[slice.From:]...)
		}
	}
	if len(large) == 0 || !possible {
		return node.With(op, input), nil
	}
	e.decide(s, settings.SplitPartitions, "%d window partitions are over %s, and are computed in ranges", len(large), settings.FormatSize(limit))
	s.pinned = true
	ranges, err := e.cutWindow(node, s.read(parts...), cut)
	s.pinned = false
	return node.With(&plan.Union{}, node.With(op, s.read(small...)), ranges), err
}

// cutWindow sorts the rows into ranges, and reads those twice: for their edges, and for the result.
func (e *execution) cutWindow(node, input *plan.Node, cut window.Cut) (*plan.Node, error) {
	partial, final := *node.Op.(*plan.Window), *node.Op.(*plan.Window)
	partial.Step, final.Step = plan.Partial, plan.Final
	s, err := e.exchange(input, plan.Exchange{By: plan.ByRange, Order: cut.Order, Splittable: !cut.NeedPeers}, 0)
	if err != nil {
		return nil, err
	}
	ranges := e.readRanges(s, 0)
	summary := input.With(&partial, ranges)
	if summary.Schema, err = window.EdgeSchema(e.Functions, &partial, input.Schema); err != nil {
		return nil, err
	}
	s.pinned = true
	edges, err := e.single(summary, 0)
	s.pinned = false
	return node.With(&final, ranges, edges), err
}
