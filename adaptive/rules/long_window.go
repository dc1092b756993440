package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/window"
	"github.com/shoal-engine/shoal/shuffle"
)

// longWindow computes a window partition that is too long for one worker in sorted ranges. The ranges are read twice.
// The partial step summarises each range's totals and the rows at its edges. The final step computes each range's
// results from its own rows and those summaries.
//
//	SELECT sum(amount) OVER (ORDER BY day) FROM sales
//
//	Window sum(amount)               Window final sum(amount)
//	  Exchange gather         =>       ShuffleRead stage 0 in 40 partitions  (sales, sorted by day)
//	    Scan sales                     ShuffleRead stage 1                   (Window partial over stage 0)
var longWindow = Rule{
	Setting:      settings.Rule("adaptive.long_window"),
	Needs:        []settings.Key[bool]{settings.SplitPartitions},
	BeforeInputs: splitExpectedLongWindow,
	AfterInputs:  splitMeasuredLongWindow,
}

// longPartitionSkew is how many times its even share of a shuffle a slice must have to be taken for one long partition.
const longPartitionSkew = 4

// planRanges says how a window can be computed in ranges, if it can and if that would save anything.
func planRanges(node *plan.Node) (op *plan.Window, cut window.Cut, ok bool) {
	op, ok = node.Op.(*plan.Window)
	if !ok || op.Step != plan.Whole || window.OnlyNumbers(op) {
		return nil, cut, false
	}
	cut, ok = window.PlanCut(op)
	return op, cut, ok
}

// splitExpectedLongWindow goes straight to ranges if the planner expects long partitions, which saves a shuffle.
func splitExpectedLongWindow(c *Context, node *plan.Node) (*plan.Node, error) {
	op, cut, ok := planRanges(node)
	if !ok || len(op.OrderBy) == 0 || op.RankLimit > 0 || op.PartitionRows < c.Thresholds.LongWindowRows {
		return node, nil
	}
	fragment, err := computeInRanges(c, node, node.Inputs[0], cut)
	if err != nil {
		return nil, err
	}
	return resolved(fragment), nil
}

// splitMeasuredLongWindow computes in ranges only those slices of the window's shuffle that have proved too large.
func splitMeasuredLongWindow(c *Context, fragment *plan.Node) (*plan.Node, error) {
	op, cut, ok := planRanges(fragment)
	if !ok {
		return fragment, nil
	}
	read := fragment.Inputs[0].Op.(*plan.ShuffleRead)
	s := c.StageOf(read)
	sizes, limit := s.Sizes(), largestWindowSlice(c, op, s)
	var small, largePartitions []shuffle.Slice
	large := 0
	for _, slice := range read.Slices {
		slice.To = min(slice.To, len(sizes))
		if sum(sizes[slice.From:slice.To]) <= limit {
			small = append(small, slice)
			continue
		}
		large++
		for p := slice.From; p < slice.To; p++ {
			largePartitions = append(largePartitions, shuffle.Slice{From: p, To: p + 1})
		}
	}
	if large == 0 {
		return fragment, nil
	}
	c.record(s, "%d window partitions are over %s, and are computed in ranges", large, settings.FormatSize(limit))
	c.Retain(s)
	ranges, err := computeInRanges(c, fragment, s.Fragment(largePartitions...), cut)
	if err != nil {
		return nil, err
	}
	return fragment.With(&plan.Union{}, fragment.With(op, s.Fragment(small...)), ranges), nil
}

// largestWindowSlice is the most bytes for which one worker computes a window alone.
func largestWindowSlice(c *Context, op *plan.Window, s *Stage) int64 {
	// A window holds its rows about four times over.
	fitsMemory := max(c.Shape.Share()/4, 2*c.Thresholds.SmallestUnitBytes)
	switch {
	case len(op.OrderBy) == 0: // Without a sort to share among workers, ranges only save memory.
		return fitsMemory
	case len(op.PartitionBy) == 0:
		return min(fitsMemory, c.Thresholds.LongWindowBytes)
	default:
		usual := max(c.unitSize(s.Bytes, c.Thresholds.CachedUnitBytes), longPartitionSkew*s.Bytes/int64(len(s.Partitions)))
		return min(fitsMemory, max(c.Thresholds.LongWindowBytes, usual))
	}
}

// computeInRanges gives the fragment that computes the window of node over the rows of the plan input.
func computeInRanges(c *Context, node, input *plan.Node, cut window.Cut) (*plan.Node, error) {
	partial, final := *node.Op.(*plan.Window), *node.Op.(*plan.Window)
	partial.Step, final.Step = plan.Partial, plan.Final
	sorted, err := c.Shuffle(input, plan.Exchange{By: plan.ByRange, Order: cut.Order, Splittable: !cut.NeedPeers})
	if err != nil {
		return nil, err
	}
	ranges, err := c.Read(sorted, SortedRanges)
	if err != nil {
		return nil, err
	}
	summary := input.With(&partial, ranges)
	summary.Schema, err = window.EdgeSchema(c.Functions, &partial, input.Schema)
	if err != nil {
		return nil, err
	}
	c.Retain(sorted)
	summaries, err := c.Measure(resolved(summary))
	if err != nil {
		return nil, err
	}
	c.record(sorted, "a window's summaries computed for %d ranges", ranges.Units())
	return node.With(&final, ranges, summaries.Fragment(shuffle.Everything)), nil
}
