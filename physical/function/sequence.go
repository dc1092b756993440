package function

import (
	"cmp"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Nested)
	scalar("sequence", "start, stop, [step]",
		"lists the integers, dates or timestamps from start to stop, by default 1 or a day apart", sequence, sizedBy(0, 1))
}

func sequence(b *binding) (types.Type, step) {
	t := b.widen(b.types[0], b.types[1])
	if !t.IsDatetime() {
		b.common(0, 1)
		b.from(1, b.integral(0))
		return types.Array(b.types[0]), lists(integerSequence)
	}
	b.cast(0, b.cast(1, t))
	if b.has(2) && !b.types[2].IsInterval() {
		b.exactly(2, types.DayTime)
	}
	return types.Array(t), lists(timeSequence)
}

// direction is the sign of the step, and fails the row unless that leads from start to stop.
func (r *row) direction(step float64) (int, bool) {
	toward, sign := cmp.Compare(r.int(1), r.int(0)), cmp.Compare(step, 0)
	if toward != 0 && toward != sign {
		r.fail("ILLEGAL_SEQUENCE_BOUNDARIES", "a step of %s does not lead from %s to %s", r.shown(2), r.shown(0), r.shown(1))
		return 0, false
	}
	return sign, true
}

func (r *row) defaultStep() int64 { return int64(1 - 2*vector.Bit(r.int(1) < r.int(0))) }

func (r *row) fitsElements(n float64) bool {
	if n >= vector.MaxSpan {
		r.fail("COLLECTION_SIZE_LIMIT_EXCEEDED", "an array of %.0f elements is longer than the limit of %d", n, vector.MaxSpan)
	}
	return n < vector.MaxSpan
}

func integerSequence(r *row) {
	start, step := r.int(0), r.intOr(2, r.defaultStep())
	sign, ok := r.direction(float64(step))
	steps := uint64((r.int(1)-start)*int64(sign)) / max(uint64(step*int64(sign)), 1)
	if !ok || !r.fitsElements(float64(steps)) {
		return
	}
	out := r.Out.Children[0]
	at := out.Grow(int(steps) + 1)
	for i := range out.Ints[at:] {
		out.Ints[at+i] = start + int64(i)*step
	}
}

func timeSequence(r *row) {
	p := period{days: r.defaultStep()}
	if r.has(2) {
		p = r.period(2, 1)
	}
	start, stop, unit := r.int(0), r.int(1), int64(1)
	if r.Args[0].Type.Kind == types.KindDate {
		start, stop, unit = r.wall(0), r.wall(1), civil.Day
	}
	shortest := float64(p.months*28+p.days)*civil.Day + float64(p.micros)
	sign, ok := r.direction(shortest)
	if !ok || sign != 0 && !r.fitsElements((float64(stop)-float64(start))/shortest) {
		return
	}
	if unit > 1 && p.months == 0 && p.days == 0 {
		r.fail("ILLEGAL_SEQUENCE_BOUNDARIES", "a sequence of dates needs a step of at least a day")
	}
	out := r.Out.Children[0]
	for i, at := int64(1), start; cmp.Compare(at, stop) != sign || i == 1; i++ {
		if r.err != nil || !r.fitsElements(float64(i)) {
			return
		}
		last := out.Grow(1)
		out.Ints[last] = civil.FloorDiv(at, unit)
		at = r.advance(r.clock(0), start, period{i * p.months, i * p.days, i * p.micros})
	}
}
