package rules

import (
	"bytes"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/window"
	"github.com/shoal-engine/shoal/shuffle"
)

// longWindow computes a window partition that is too long for one worker in sorted ranges. The ranges are read twice.
// The partial step summarises each range's totals and the rows at its edges. The final step computes each range's
// results from its own rows and those summaries, and for some frames also loads nearby ranges. See window.Cut.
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

// planRanges gives the form in which a window can be computed in ranges, if it can and if that would save anything.
func planRanges(c *Context, node *plan.Node) (op *plan.Window, ok bool) {
	op, ok = node.Op.(*plan.Window)
	if !ok || op.Step != plan.Whole || window.OnlyNumbers(op) {
		return nil, false
	}
	if _, ok := window.PlanCut(op); ok {
		return op, true
	}
	return readingNeighbors(op), window.CanReadNeighbors(c.Functions, op)
}

func readingNeighbors(op *plan.Window) *plan.Window {
	changed := *op
	changed.ReadsNeighbors = true
	return &changed
}

// splitExpectedLongWindow goes straight to ranges if the planner expects long partitions, which saves a shuffle.
func splitExpectedLongWindow(c *Context, node *plan.Node) (*plan.Node, error) {
	op, ok := planRanges(c, node)
	if !ok || len(op.OrderBy) == 0 || op.RankLimit > 0 || op.PartitionRows < c.Thresholds.LongWindowRows {
		return node, nil
	}
	fragment, err := computeInRanges(c, node, op, node.Inputs[0])
	if err != nil {
		return nil, err
	}
	return resolved(fragment), nil
}

// splitMeasuredLongWindow computes in ranges only those slices of the window's shuffle that have proved too large.
func splitMeasuredLongWindow(c *Context, fragment *plan.Node) (*plan.Node, error) {
	op, ok := planRanges(c, fragment)
	if !ok {
		return fragment, nil
	}
	read := fragment.Inputs[0].Op.(*plan.ShuffleRead)
	s := c.StageOf(read)
	limit := largestWindowSlice(c, op, s)
	var small, largePartitions []shuffle.Slice
	large, largeBytes := 0, int64(0)
	for _, slice := range read.Slices {
		slice.To = min(slice.To, len(s.Partitions))
		size := s.SizeOf(slice).Bytes
		if size <= limit {
			small = append(small, slice)
			continue
		}
		large++
		largeBytes += size
		for p := slice.From; p < slice.To; p++ {
			largePartitions = append(largePartitions, shuffle.Slice{From: p, To: p + 1})
		}
	}
	if large == 0 {
		return fragment, nil
	}
	c.record(s, "%d window partitions are over %s, and are computed in ranges", large, settings.FormatSize(limit))
	c.Retain(s)
	// These rows are about to be shuffled into sorted ranges, so several slots may read one partition.
	units := splitToSize(s, largePartitions, c.unitSize(largeBytes, unbounded))
	ranges, err := computeInRanges(c, fragment, op, s.Fragment(units...))
	if err != nil {
		return nil, err
	}
	return fragment.With(&plan.Union{}, fragment.With(fragment.Op, s.Fragment(small...)), ranges), nil
}

// largestHeldWindow is the most bytes of a window that fit a worker's memory. It holds its rows about four times over.
func largestHeldWindow(c *Context) int64 {
	return max(c.Shape.Share()/4, 2*c.Thresholds.SmallestUnitBytes)
}

// largestWindowSlice is the most bytes for which one worker computes a window alone.
func largestWindowSlice(c *Context, op *plan.Window, s *Stage) int64 {
	fitsMemory := largestHeldWindow(c)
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
func computeInRanges(c *Context, node *plan.Node, op *plan.Window, input *plan.Node) (*plan.Node, error) {
	cut, _ := window.PlanCut(op)
	partial, final := *op, *op
	partial.Step, final.Step = plan.Partial, plan.Final
	sorted, err := c.Shuffle(input, plan.Exchange{By: plan.ByRange, Order: cut.Order, Splittable: !cut.NeedPeers})
	if err != nil {
		return nil, err
	}
	ranges, err := c.Read(sorted, SortedRanges)
	if err != nil {
		return nil, err
	}
	if cut.NeedPeers && largestTie(sorted) > largestHeldWindow(c) && window.CanReadNeighbors(c.Functions, op) {
		c.record(sorted, "%s of a window's rows tie, and are divided among ranges", settings.FormatSize(largestTie(sorted)))
		return computeInRanges(c, node, readingNeighbors(op), resolved(ranges))
	}
	// A worker that reads neighbors holds three ranges at once, and a copy of the rows that it takes from them.
	if count := int(4*sorted.Bytes/largestHeldWindow(c)) + 1; op.ReadsNeighbors && count > ranges.Units() {
		smaller, _ := sorted.Ranges(count)
		ranges = sorted.Fragment(smaller...)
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

// largestTie is about the bytes of the most rows that have the same key in sorted output.
func largestTie(sorted *Stage) (largest int64) {
	var tie int64
	for i, sample := range sorted.Samples {
		if i == 0 || !bytes.Equal(sample.Key, sorted.Samples[i-1].Key) {
			tie = 0
		}
		tie += sample.Bytes
		largest = max(largest, tie)
	}
	return largest
}
