package window

import (
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// frameAggregate computes any aggregate over any frames, with the accumulator that GROUP BY uses.
//
// Consecutive rows with the same frame form a run, and each run becomes a group of the accumulator. Short frames are
// added row by row. Frames that start with their partition extend the frame before (see running). Frames of a fixed
// length are made of two halves (see sliding). All others are put together from the nodes of a segment tree of partial states.
type frameAggregate struct {
	*aggregate.Call
	worker *operator.Worker
	frames frames
	rows   *sortedRows

	read func(from, to int, out *vector.Vector) error // Result, or State where more is to be merged

	runs            []int32       // the first row of each run
	results         vector.Vector // for each run
	groups, sources []int32       // the queue: each source, a row or a state, is to be added to its group
	scratch, states vector.Vector
	tree            vector.Vector
	levels          []int         // where each level starts in tree
	seeds, unsorted vector.Vector // see running
	places          []int32
	sliding         sliding
}

func newFrameAggregate(w *operator.Worker, call plan.WindowCall) (*frameAggregate, error) {
	bound, err := aggregate.NewCall(w, call.AggregateCall)
	return &frameAggregate{Call: bound, worker: w}, err
}

func aggregating(w *operator.Worker, call plan.WindowCall) (evaluator, error) {
	a, err := newFrameAggregate(w, call)
	return func(rows *sortedRows, out *vector.Vector) error {
		a.rows = rows
		a.frames.find(rows, call)
		before := call.Start.Kind == plan.Unbounded && rows.before.states.Len > 0
		after := call.End.Kind == plan.Unbounded && rows.after.states.Len > 0
		a.startResults()
		codes := out.ResetDictionary(&a.results, 0, rows.Len)
		switch {
		case before && call.End.Kind != plan.Unbounded:
			a.findRuns(codes)
			return a.running(&rows.before.states)
		case !before && !after:
			return a.compute(call, codes)
		}
		a.startStates()
		if err := a.compute(call, codes); err != nil {
			return err
		}
		return a.addOutside(before, after)
	}, err
}

// startResults empties a.results, to which each run's final result will be added.
func (a *frameAggregate) startResults() {
	a.read = a.Result
	a.results.Reset(a.Bound.Result, 0)
}

// startStates is startResults for each run's partial state.
func (a *frameAggregate) startStates() {
	a.read = a.State
	a.results.Reset(a.Bound.State, 0)
}

// mergeAll merges any number of states into one, which it leaves in a.scratch.
func (a *frameAggregate) mergeAll(states *vector.Vector) error {
	a.Resize(0)
	a.Resize(1)
	if states.Len > 0 {
		if err := a.Merge(make([]int32, states.Len), states); err != nil {
			return err
		}
	}
	return a.State(0, 1, &a.scratch)
}

// compute adds an entry to a.results for each run of a.frames, and gives each frame the number of its run.
func (a *frameAggregate) compute(call plan.WindowCall, codes []int32) error {
	switch covered := a.findRuns(codes); {
	case covered <= directRows*a.rows.Len:
		return a.eachFrame(a.addRows, a.update)
	case call.Start.Kind == plan.Unbounded:
		return a.running(new(vector.Vector))
	case a.Bound.Holistic: // a tree's states would hold the same rows
		return a.eachFrame(a.addRows, a.update)
	}
	if length, ok := a.slidingLength(call); ok {
		return a.sliding.compute(a, length)
	}
	if err := a.buildTree(); err != nil {
		return err
	}
	return a.eachFrame(a.addNodes, a.merge)
}

// addOutside turns the runs' states into results, with what their frames cover of other units.
func (a *frameAggregate) addOutside(before, after bool) error {
	a.tree.Reset(a.Bound.State, 0)
	a.tree.Append(&a.results)
	for _, o := range []*outside{&a.rows.before, &a.rows.after} {
		if err := a.mergeAll(&o.states); err != nil {
			return err
		}
		a.tree.Append(&a.scratch)
	}
	a.startResults()
	run, runs, bounds := 0, len(a.runs), a.rows.partitions
	return a.eachFrame(func(group int32, _, _ int) {
		if before && a.runs[run] < bounds[1] {
			a.addRows(group, runs, runs+1)
		}
		a.addRows(group, run, run+1)
		if after && a.runs[run] >= bounds[len(bounds)-2] {
			a.addRows(group, runs+1, runs+2)
		}
		run++
	}, a.merge)
}

// directRows is the mean length of frames up to which going through each is quickest.
const directRows = 12

// findRuns gives each row the number of its run, and counts the rows in all the runs' frames.
func (a *frameAggregate) findRuns(codes []int32) (covered int) {
	starts, ends := a.frames.starts, a.frames.ends
	a.runs = a.runs[:0]
	for row := range codes {
		if row == 0 || starts[row] != starts[row-1] || ends[row] != ends[row-1] {
			a.runs = append(a.runs, int32(row))
			covered += int(max(ends[row]-starts[row], 0))
		}
		codes[row] = int32(len(a.runs) - 1)
	}
	return covered
}

// eachFrame makes a group of each run. list queues what its frame consists of, and apply takes the queue in.
func (a *frameAggregate) eachFrame(list func(group int32, from, to int), apply func() error) error {
	for first, last := 0, 0; last < len(a.runs); first = last {
		last = a.endOfStep(first)
		a.Resize(0)
		a.Resize(last - first)
		for group, row := range a.runs[first:last] {
			list(int32(group), int(a.frames.starts[row]), int(a.frames.ends[row]))
			if len(a.groups) >= vector.BatchRows || first+group+1 == last {
				if err := apply(); err != nil {
					return err
				}
			}
		}
		if err := a.CheckBudget(); err != nil {
			return err
		}
		if err := a.finish(last - first); err != nil {
			return err
		}
	}
	return nil
}

// endOfStep ends the runs that are computed together with the run first. They are few if each keeps a long frame's values.
func (a *frameAggregate) endOfStep(first int) int {
	const mostValues = 1 << 18
	end := min(first+vector.BatchRows, len(a.runs))
	if a.Bound.State.Kind != types.KindArray {
		return end
	}
	last := first
	for values := 0; last < end && values < mostValues; last++ {
		values += int(max(a.frames.ends[a.runs[last]]-a.frames.starts[a.runs[last]], 0))
	}
	return last
}

func (a *frameAggregate) finish(groups int) error {
	if err := a.read(0, groups, &a.scratch); err != nil {
		return err
	}
	a.results.Append(&a.scratch)
	return a.worker.Yield()
}

func (a *frameAggregate) addRows(group int32, from, to int) {
	for row := from; row < to; row++ {
		a.groups = append(a.groups, group)
		a.sources = append(a.sources, int32(row))
	}
}

func (a *frameAggregate) update() error {
	for cursor := operator.Over(len(a.groups)); ; {
		from, to := cursor.Next()
		if from == to {
			a.groups, a.sources = a.groups[:0], a.sources[:0]
			return nil
		}
		if err := a.AddRows(a.groups[from:to], &a.rows.Batch, a.sources[from:to]); err != nil {
			return err
		}
	}
}

const (
	fanOutBits = 2
	fanOut     = 1 << fanOutBits
)

// buildTree makes a segment tree of partial states: one for each row, then for each fanOut of those, and so on.
func (a *frameAggregate) buildTree() error {
	a.tree.Reset(a.Bound.State, 0)
	a.levels = a.levels[:0]
	for nodes := a.rows.Len; nodes > 0; nodes /= fanOut {
		level := len(a.levels)
		a.levels = append(a.levels, a.tree.Len)
		for cursor := operator.Over(nodes); ; {
			from, to := cursor.Next()
			if from == to {
				break
			}
			if err := a.buildNodes(level, from, to); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *frameAggregate) buildNodes(level, from, to int) error {
	a.Resize(0)
	a.Resize(to - from)
	apply := a.update
	for node := from; node < to; node++ {
		if level == 0 {
			a.addRows(int32(node-from), node, node+1)
		} else {
			first := a.levels[level-1] + node*fanOut
			a.addRows(int32(node-from), first, first+fanOut)
			apply = a.merge
		}
	}
	if err := apply(); err != nil {
		return err
	}
	if err := a.State(0, to-from, &a.scratch); err != nil {
		return err
	}
	a.tree.Append(&a.scratch)
	return a.worker.Yield()
}

// addNodes queues the fewest nodes that cover some rows, in their order.
func (a *frameAggregate) addNodes(group int32, from, to int) {
	groups, sources := a.groups, a.sources
	for from < to {
		level := uint(min(bits.TrailingZeros(uint(from)), bits.Len(uint(to-from))-1)) / fanOutBits
		shift := level * fanOutBits & 63
		groups = append(groups, group)
		sources = append(sources, int32(a.levels[level]+from>>shift))
		from += 1 << shift
	}
	a.groups, a.sources = groups, sources
}

func (a *frameAggregate) merge() error { return a.mergeFrom(&a.tree) }

func (a *frameAggregate) mergeFrom(states *vector.Vector) error {
	a.states.Take(states, a.sources)
	err := a.Merge(a.groups, &a.states)
	a.groups, a.sources = a.groups[:0], a.sources[:0]
	return err
}
