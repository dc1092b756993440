package window

import (
	"slices"
	"sort"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// loadedNeighbors is how many other units a worker holds at once: one in which frames start, and one in which they end.
const loadedNeighbors = 2

// neighborWindow is the final step of a cut window that ReadsNeighbors. It serves any call and any frame.
//
// It sees the unit's rows as part of one sequence, which starts with the beginning of the unit's first partition and
// ends with the end of its last. Position 0 is the unit's first row, so earlier rows have negative positions.
// The sequence consists of segments, one for each unit that it runs through:
//
//	unit 3     unit 4     unit 5 (own)    unit 6
//	[a a b b]  [b b b b]  [b c c d]       [d d e e]
//	    -6 -5  -4 ... -1   0 1 2 3         4 5
//
// A segment that lies wholly inside a frame is known by its summary. Only a segment in which a frame starts or ends is
// loaded. Frames move forward with their rows, so all units together load a number of others that is linear in theirs.
type neighborWindow struct {
	*cutWindow
	calls    []neighborCall
	segments []segment
	own      int                        // the position of the unit's own segment in segments
	loaded   [loadedNeighbors]*neighbor // the most recently used first
	frames   wideFrames
	local    frames
}

// neighborCall computes one call for the unit's rows. summaries has the call's state for each boundary row, or is nil.
type neighborCall func(summaries, out *vector.Vector) error

// segment is the part of the sequence that lies in one unit.
type segment struct {
	unit     int
	from, to int
	boundary int32 // its boundary row that is nearest to the own unit
}

// neighbor is another unit, loaded and sorted.
type neighbor struct {
	*window
	unit int // -1 if it holds none
}

// wideFrames is like frames, with positions in the sequence.
type wideFrames struct{ starts, ends []int }

func newNeighborWindow(w *operator.Worker, node *plan.Node, cut *cutWindow) (operator.Operator, error) {
	n := &neighborWindow{cutWindow: cut}
	for i := range n.loaded {
		n.loaded[i] = &neighbor{window: newWindow(w, node, cut.input), unit: -1}
	}
	for i, call := range n.op.Calls {
		result := node.Schema[len(n.buffer.Columns)+i].Type
		var evaluate neighborCall
		var err error
		switch {
		case rankings[call.Name] != nil:
			evaluate = n.ranking(call, ranking(rankings[call.Name], call, result))
		case pickers[call.Name] != nil:
			evaluate, err = n.picking(call)
		default:
			evaluate, err = n.aggregating(call, node.Inputs[0].Schema)
		}
		if err != nil {
			return nil, err
		}
		n.calls = append(n.calls, evaluate)
		n.results.Columns = append(n.results.Columns, vector.New(result, 0))
	}
	return n, nil
}

func (n *neighborWindow) Start(unit int) error {
	if err := n.loadAndLook(unit); err != nil || n.buffer.Len == 0 {
		return err
	}
	n.listSegments(unit)
	states := n.boundaryStates()
	for i, call := range n.op.Calls {
		var summaries *vector.Vector
		if _, ok := summaryOf(n.worker.Functions, n.op, call); ok {
			summaries, states = states[0], states[1:]
		}
		if err := n.calls[i](summaries, n.results.Columns[i]); err != nil {
			return err
		}
	}
	n.finish()
	return nil
}

func (n *neighborWindow) Close() {
	for _, loaded := range n.loaded {
		loaded.buffer.Close()
	}
	n.cutWindow.Close()
}

func (n *neighborWindow) listSegments(unit int) {
	at := -n.rows.before.rows
	n.segments = n.segments[:0]
	add := func(unit, rows int, boundary int32) {
		n.segments = append(n.segments, segment{unit: unit, from: at, to: at + rows, boundary: boundary})
		at += rows
	}
	addOutside := func(o *outside) {
		for _, row := range o.summaries {
			add(int(n.total(boundaryUnit)[row]), int(n.total(boundaryRows)[row]), row)
		}
	}
	addOutside(&n.rows.before)
	n.own = len(n.segments)
	add(unit, n.rows.Len, -1)
	addOutside(&n.rows.after)
}

// segmentAt is the segment that holds a position, or the number of segments for the end of the sequence.
func (n *neighborWindow) segmentAt(position int) int {
	return sort.Search(len(n.segments), func(s int) bool { return n.segments[s].to > position })
}

// open gives the sorted rows of a segment's unit, in which row 0 has the position first.
// They last until loadedNeighbors other segments have been opened.
func (n *neighborWindow) open(s int) (rows *sortedRows, first int, err error) {
	if s == n.own {
		return &n.rows, 0, nil
	}
	wanted := n.segments[s]
	at := slices.IndexFunc(n.loaded[:], func(loaded *neighbor) bool { return loaded.unit == wanted.unit })
	if at < 0 {
		at = len(n.loaded) - 1
		n.loaded[at].unit = -1
		if err := n.loaded[at].load(wanted.unit); err != nil {
			return nil, 0, err
		}
		n.loaded[at].unit = wanted.unit
	}
	used := n.loaded[at]
	copy(n.loaded[1:], n.loaded[:at])
	n.loaded[0] = used
	if s < n.own { // The segment is the end of its unit.
		return &used.rows, wanted.to - used.rows.Len, nil
	}
	return &used.rows, wanted.from, nil
}

// partitionBounds widens the bounds of one of the unit's partitions by what lies outside the unit.
func (n *neighborWindow) partitionBounds(from, to int) (int, int) {
	if from == 0 {
		from = -n.rows.before.rows
	}
	if to == n.rows.Len {
		to += n.rows.after.rows
	}
	return from, to
}

// partitionsBetween gives sortedRows.partitions for a copy of the rows between two positions of the sequence.
func (n *neighborWindow) partitionsBetween(from, to int) []int32 {
	bounds, own := []int32{0}, n.rows.partitions
	// The unit's first and last partition go on into the other segments, so only the bounds inside the unit count.
	for _, bound := range own[1 : len(own)-1] {
		if position := int(bound); from < position && position < to {
			bounds = append(bounds, int32(position-from))
		}
	}
	return append(bounds, int32(to-from))
}

// findFrames sets n.frames for a call.
func (n *neighborWindow) findFrames(call plan.WindowCall) (err error) {
	n.local.find(&n.rows, call)
	if n.frames.starts, err = n.widen(n.frames.starts[:0], n.local.starts, call.Start, call.Range, 0); err != nil {
		return err
	}
	n.frames.ends, err = n.widen(n.frames.ends[:0], n.local.ends, call.End, call.Range, 1)
	return err
}

// widen appends one edge of each row's frame to edges, given where that edge would be if the unit were all there is.
// past is 1 for the end, which lies beyond the frame.
func (n *neighborWindow) widen(edges []int, local []int32, bound plan.FrameBound, byRange bool, past int) ([]int, error) {
	for _, edge := range local {
		edges = append(edges, int(edge))
	}
	if bound.Kind != plan.Unbounded && byRange {
		return edges, n.searchOutside(edges, bound, past)
	}
	const farthest = 1 << 60
	offset := int(min(max(bound.Rows, -farthest), farthest))
	if bound.Kind == plan.Unbounded {
		offset = (2*past - 1) * farthest
	}
	n.rows.eachPartition(func(from, to int) {
		low, high := n.partitionBounds(from, to)
		for row := from; row < to; row++ {
			edges[row] = min(max(row+offset+past, low), high)
		}
	})
	return edges, nil
}

// searchOutside moves the edges of RANGE frames that have stopped at an end of the unit on into other units.
func (n *neighborWindow) searchOutside(edges []int, bound plan.FrameBound, past int) error {
	// isShort reports whether row at of some sorted rows comes before the edge of the own row's frame.
	isShort := func(rows *vector.Batch, at, row int) bool {
		if bound.Kind == plan.CurrentRow {
			return vector.CompareRows(rows, at, &n.rows.Batch, row, n.op.OrderBy) < past
		}
		key := n.op.OrderBy[0]
		return compareInOrder(rows.Columns[key.Column], at, n.rows.Columns[bound.Column], row, key) < past
	}
	bounds := n.rows.partitions
	before := outsideSearch{window: n, isShort: isShort, first: 0, end: n.own, opened: -1}
	if err := before.extend(edges, 0, int(bounds[1]), 0); err != nil {
		return err
	}
	after := outsideSearch{window: n, isShort: isShort, first: n.own + 1, end: len(n.segments), opened: -1}
	return after.extend(edges, int(bounds[len(bounds)-2]), n.rows.Len, n.rows.Len)
}

// outsideSearch finds frame edges in the segments on one side of the unit. It walks on from the edge of the row before.
type outsideSearch struct {
	window     *neighborWindow
	isShort    func(rows *vector.Batch, at, row int) bool
	first, end int // the segments on that side

	short    int // how many of those segments have a boundary row that comes before the edge
	opened   int // the segment in which position lies, or -1
	rows     *sortedRows
	rowZero  int // the position of the first of rows
	position int
}

// extend searches for the edges of the rows from up to to that lie at the position stop.
func (s *outsideSearch) extend(edges []int, from, to, stop int) (err error) {
	for row := from; row < to && s.first < s.end; row++ {
		if edges[row] != stop {
			continue
		}
		if segment := s.findSegment(row); segment != s.window.own {
			if edges[row], err = s.findPosition(segment, row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *outsideSearch) findSegment(row int) int {
	n, segments := s.window, s.window.segments[s.first:s.end]
	for s.short < len(segments) && s.isShort(n.boundaries, int(segments[s.short].boundary), row) {
		s.short++
	}
	for s.short > 0 && !s.isShort(n.boundaries, int(segments[s.short-1].boundary), row) {
		s.short--
	}
	if s.first > n.own { // These segments are known by their first rows, and the others by their last.
		return s.first + s.short - 1
	}
	return s.first + s.short
}

func (s *outsideSearch) findPosition(segment, row int) (_ int, err error) {
	within := s.window.segments[segment]
	if segment != s.opened {
		if s.rows, s.rowZero, err = s.window.open(segment); err != nil {
			return 0, err
		}
		s.opened, s.position = segment, within.from
	}
	for s.position < within.to && s.isShort(&s.rows.Batch, s.position-s.rowZero, row) {
		s.position++
	}
	for s.position > within.from && !s.isShort(&s.rows.Batch, s.position-1-s.rowZero, row) {
		s.position--
	}
	return s.position, nil
}

// ranking first counts the rows of other units that tie with the unit's first and last row.
func (n *neighborWindow) ranking(call plan.WindowCall, rank evaluator) neighborCall {
	return func(_, out *vector.Vector) error {
		if usesPeers(call) {
			current := plan.FrameBound{Kind: plan.CurrentRow}
			if err := n.findFrames(plan.WindowCall{Range: true, Start: current, End: current}); err != nil {
				return err
			}
			n.rows.before.tied = -n.frames.starts[0]
			n.rows.after.tied = n.frames.ends[n.rows.Len-1] - n.rows.Len
		}
		return rank(&n.rows, out)
	}
}
