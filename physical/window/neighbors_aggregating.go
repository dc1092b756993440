package window

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/plan"
)

// neighborAggregate computes an aggregate over frames that may run through any number of units.
//
// If the frames reach only a little way outside the unit, it copies all the rows that they cover into one batch, and
// computes on that. Otherwise it goes through the segments in order, and merges into each frame's total the state of
// the frame's part of that segment.
type neighborAggregate struct {
	window *neighborWindow
	call   plan.WindowCall
	part   *frameAggregate // computes over the rows of one batch
	totals *aggregate.Call // has a group for each frame

	frames  wideFrames // the distinct ones
	covered *vector.Batch
	codes   []int32
	states  vector.Vector
	results vector.Vector
}

func (n *neighborWindow) aggregating(call plan.WindowCall, input types.Schema) (neighborCall, error) {
	part, err := newFrameAggregate(n.worker, call)
	if err != nil {
		return nil, err
	}
	totals, err := aggregate.NewCall(n.worker, call.AggregateCall)
	a := &neighborAggregate{window: n, call: call, part: part, totals: totals, covered: vector.NewBatch(input)}
	return a.evaluate, err
}

func (a *neighborAggregate) evaluate(summaries, out *vector.Vector) error {
	n := a.window
	if err := n.findFrames(a.call); err != nil {
		return err
	}
	a.findDistinctFrames(out.ResetDictionary(&a.results, 0, n.rows.Len))
	out.Type = a.totals.Bound.Result
	all := a.extentOf(vector.AllRows(len(a.frames.starts)))
	if summaries == nil || all.lastEnd <= all.firstStart+2*n.rows.Len {
		return a.copyAndCompute(all.firstStart, all.lastEnd)
	}
	a.totals.Resize(0)
	a.totals.Resize(len(a.frames.starts))
	if err := a.addSide(0, n.own, summaries); err != nil {
		return err
	}
	if err := a.addSegment(n.own, vector.AllRows(len(a.frames.starts))); err != nil {
		return err
	}
	if err := a.addSide(n.own+1, len(n.segments), summaries); err != nil {
		return err
	}
	return a.totals.Result(0, len(a.frames.starts), &a.results)
}

// findDistinctFrames lists each run of equal frames once, and gives each row the number of its run.
func (a *neighborAggregate) findDistinctFrames(codes []int32) {
	starts, ends := a.window.frames.starts, a.window.frames.ends
	a.frames.starts, a.frames.ends = a.frames.starts[:0], a.frames.ends[:0]
	for row := range codes {
		if row == 0 || starts[row] != starts[row-1] || ends[row] != ends[row-1] {
			a.frames.starts = append(a.frames.starts, starts[row])
			a.frames.ends = append(a.frames.ends, ends[row])
		}
		codes[row] = int32(len(a.frames.starts) - 1)
	}
}

// extent bounds the starts and the ends of some frames. Empty frames do not count.
type extent struct{ firstStart, lastStart, firstEnd, lastEnd int }

func (a *neighborAggregate) extentOf(frames []int32) extent {
	const far = math.MaxInt / 2
	e := extent{firstStart: far, lastStart: -far, firstEnd: far, lastEnd: -far}
	for _, f := range frames {
		if start, end := a.frames.starts[f], a.frames.ends[f]; start < end {
			e = extent{min(e.firstStart, start), max(e.lastStart, start), min(e.firstEnd, end), max(e.lastEnd, end)}
		}
	}
	return e
}

// copyAndCompute gives the results, when all frames lie between the positions from and to.
func (a *neighborAggregate) copyAndCompute(from, to int) error {
	n := a.window
	rows := &n.rows
	if from >= to || from >= 0 && to <= n.rows.Len {
		from, to = 0, n.rows.Len
	} else {
		a.covered.Reset()
		for s := n.segmentAt(from); s < len(n.segments) && n.segments[s].from < to; s++ {
			opened, first, err := n.open(s)
			if err != nil {
				return err
			}
			a.covered.AppendRange(&opened.Batch, max(from, n.segments[s].from)-first, min(to, n.segments[s].to)-first)
		}
		rows = &sortedRows{Batch: *a.covered, partitions: n.partitionsBetween(from, to)}
	}
	a.part.startResults()
	if err := a.computeWithin(rows, from, segment{from: from, to: to}, vector.AllRows(len(a.frames.starts))); err != nil {
		return err
	}
	a.results.Take(&a.part.results, a.codes)
	return nil
}

// computeWithin aggregates the part of some frames that lies within a segment, whose rows start at the position first.
// a.codes then says which of a.part.results is that of each frame.
func (a *neighborAggregate) computeWithin(rows *sortedRows, first int, within segment, frames []int32) error {
	clipped := &a.part.frames
	clipped.starts = memory.Resize(clipped.starts, len(frames))
	clipped.ends = memory.Resize(clipped.ends, len(frames))
	for i, f := range frames {
		clipped.starts[i] = int32(min(max(a.frames.starts[f], within.from), within.to) - first)
		clipped.ends[i] = int32(min(max(a.frames.ends[f], within.from), within.to) - first)
	}
	a.part.rows, a.codes = rows, memory.Resize(a.codes, len(frames))
	return a.part.compute(a.call, a.codes)
}

// addSide adds the segments from first up to end, which all lie on one side of the unit, to the totals.
func (a *neighborAggregate) addSide(first, end int, summaries *vector.Vector) error {
	if first == end {
		return nil
	}
	segments := a.window.segments
	var reaching []int32
	for f, start := range a.frames.starts {
		if max(start, segments[first].from) < min(a.frames.ends[f], segments[end-1].to) {
			reaching = append(reaching, int32(f))
		}
	}
	e := a.extentOf(reaching)
	for s := first; s < end; s++ {
		var whole []int32 // the boundary rows of a run of segments that every frame covers
		for ; s < end && e.lastStart <= segments[s].from && segments[s].to <= e.firstEnd; s++ {
			whole = append(whole, segments[s].boundary)
		}
		if err := a.addSummaries(summaries, whole, reaching); err != nil {
			return err
		}
		if s < end && e.firstStart < segments[s].to && segments[s].from < e.lastEnd {
			if err := a.addSegment(s, reaching); err != nil {
				return err
			}
		}
	}
	return nil
}

// addSummaries merges the summaries in some boundary rows into one state, and adds that to each of some frames.
func (a *neighborAggregate) addSummaries(summaries *vector.Vector, boundaries, frames []int32) error {
	if len(boundaries) == 0 || len(frames) == 0 {
		return nil
	}
	a.states.Take(summaries, boundaries)
	if err := a.part.mergeAll(&a.states); err != nil {
		return err
	}
	a.states.Take(&a.part.scratch, make([]int32, len(frames)))
	return a.totals.Merge(frames, &a.states)
}

// addSegment loads a segment, and adds to each of some frames the state of its rows there.
func (a *neighborAggregate) addSegment(s int, frames []int32) error {
	rows, first, err := a.window.open(s)
	if err != nil {
		return err
	}
	a.part.startStates()
	if err := a.computeWithin(rows, first, a.window.segments[s], frames); err != nil {
		return err
	}
	a.states.Take(&a.part.results, a.codes)
	return a.totals.Merge(frames, &a.states)
}
