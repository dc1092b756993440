package window

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// neighborPicker evaluates a function that copies the value of a row which may lie in any unit.
//
// It numbers the rows of the sequence that count: all of them, or with IGNORE NULLS those that have a value.
// The summaries give each segment's count, so the number of the wanted row tells which segment to load.
type neighborPicker struct {
	window *neighborWindow
	call   plan.WindowCall
	args   *expr.Program // the value and the default

	countBefore []int // for each segment, how many rows that count precede it; and then their total
	nths        []int // for each of the unit's rows, as in choice
	ranges      wideFrames

	opened  int            // the segment that the next fields describe, or -1
	values  *vector.Vector // for each row of its unit
	rowZero int            // the position of the first of those rows
	counted []int32        // the segment's rows that count

	picks   []int32
	flat    vector.Vector
	results vector.Vector
}

func (n *neighborWindow) picking(call plan.WindowCall) (neighborCall, error) {
	args, err := compilePickerArgs(n.worker, call)
	call.Range = call.Range && !isShift(call) // lag and lead have no frame to search for.
	p := &neighborPicker{window: n, call: call, args: args}
	return p.evaluate, err
}

func (p *neighborPicker) evaluate(counts, out *vector.Vector) error {
	if err := p.countSegments(counts); err != nil {
		return err
	}
	if err := p.choose(); err != nil {
		return err
	}
	// Each list is gone through by itself, so that it moves through the segments once.
	for _, positions := range [][]int{p.ranges.starts, p.ranges.ends} {
		if err := p.toNumbers(positions); err != nil {
			return err
		}
	}
	p.results.Reset(p.call.Args[0].Type, 0)
	return p.copyValues(out.ResetDictionary(&p.results, 0, p.window.rows.Len))
}

func (p *neighborPicker) countSegments(counts *vector.Vector) error {
	p.opened = -1
	if err := p.open(p.window.own); err != nil {
		return err
	}
	p.countBefore = append(p.countBefore[:0], 0)
	for s, segment := range p.window.segments {
		count := segment.to - segment.from
		if s == p.window.own {
			count = len(p.counted)
		} else if p.call.IgnoreNulls {
			count = int(counts.Ints[segment.boundary])
		}
		p.countBefore = append(p.countBefore, p.countBefore[s]+count)
	}
	return nil
}

// choose sets ranges and nths from each row's choice.
func (p *neighborPicker) choose() error {
	n := p.window
	if err := n.findFrames(p.call); err != nil {
		return err
	}
	pick, argument := pickers[p.call.Name], intArgument(p.call, 1, 1)
	p.nths = memory.Resize(p.nths, n.rows.Len)
	p.ranges = n.frames // Each frame is replaced after it has been read.
	n.rows.eachPartition(func(from, to int) {
		var partition choice
		partition.from, partition.to = n.partitionBounds(from, to)
		for row := from; row < to; row++ {
			c := pick(row, partition, choice{from: n.frames.starts[row], to: n.frames.ends[row]}, argument)
			p.ranges.starts[row], p.ranges.ends[row], p.nths[row] = c.from, c.to, c.nth
		}
	})
	return nil
}

// toNumbers replaces each position with how many rows that count precede it.
func (p *neighborPicker) toNumbers(positions []int) error {
	segments := p.window.segments
	for i, position := range positions {
		if !p.call.IgnoreNulls {
			positions[i] = position - segments[0].from
			continue
		}
		s := p.window.segmentAt(position)
		positions[i] = p.countBefore[s]
		if s == len(segments) || position == segments[s].from {
			continue
		}
		if err := p.open(s); err != nil {
			return err
		}
		within, _ := slices.BinarySearch(p.counted, int32(position-p.rowZero))
		positions[i] += within
	}
	return nil
}

// copyValues appends each row's value to results, and sets its code.
func (p *neighborPicker) copyValues(codes []int32) error {
	var missing []int32
	for row := range codes {
		number, found := nthBetween(p.ranges.starts[row], p.ranges.ends[row], p.nths[row])
		if !found {
			missing = append(missing, int32(row))
			continue
		}
		if number < p.countBefore[p.opened] || number >= p.countBefore[p.opened+1] {
			p.flushPicks()
			after, _ := slices.BinarySearch(p.countBefore, number+1)
			if err := p.open(after - 1); err != nil {
				return err
			}
		}
		codes[row] = int32(p.results.Len + len(p.picks))
		p.picks = append(p.picks, p.counted[number-p.countBefore[p.opened]])
	}
	p.flushPicks()
	own, err := p.args.Eval(&p.window.rows.Batch)
	if err != nil {
		return err
	}
	for i, row := range missing {
		codes[row] = int32(p.results.Len + i)
	}
	p.results.AppendRows(own.Columns[1], missing)
	return nil
}

func (p *neighborPicker) flushPicks() {
	p.results.AppendRows(p.values, p.picks)
	p.picks = p.picks[:0]
}

func (p *neighborPicker) open(s int) error {
	if s == p.opened {
		return nil
	}
	rows, first, err := p.window.open(s)
	if err != nil {
		return err
	}
	args, err := p.args.Eval(&rows.Batch)
	if err != nil {
		return err
	}
	p.opened, p.values, p.rowZero, p.counted = s, args.Columns[0].Flat(&p.flat), first, p.counted[:0]
	for row := p.window.segments[s].from - first; row < p.window.segments[s].to-first; row++ {
		if !p.call.IgnoreNulls || !p.values.IsNull(row) {
			p.counted = append(p.counted, int32(row))
		}
	}
	return nil
}
