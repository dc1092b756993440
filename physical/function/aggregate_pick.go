package function

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	aggregate("min", "col", "is the smallest value", extreme(foldMin, -1))
	aggregate("max", "col", "is the largest value", extreme(foldMax, 1))
	aggregate("min_by", "col, key", "is the value of col in the row with the smallest key", extremeBy(-1))
	aggregate("max_by", "col, key", "is the value of col in the row with the largest key", extremeBy(1))
	aggregate("first first_value", "col, [ignoreNulls]", "is the value in the first row", byPosition(false))
	aggregate("last last_value", "col, [ignoreNulls]", "is the value in the last row", byPosition(true))
	aggregate("any_value", "col, [ignoreNulls]", "is the value in some row", byPosition(false))
	aggregate("bool_and every", "col", "tells whether all values are true", func(b *binding) Aggregate {
		return foldMin.of(b.as(0, types.Boolean))
	})
	aggregate("bool_or any some", "col", "tells whether some value is true", func(b *binding) Aggregate {
		return foldMax.of(b.as(0, types.Boolean))
	})
	aggregate("bit_and", "col", "is the bitwise AND of all values", func(b *binding) Aggregate { return foldAnd.of(b.integral(0)) })
	aggregate("bit_or", "col", "is the bitwise OR of all values", func(b *binding) Aggregate { return foldOr.of(b.integral(0)) })
	aggregate("bit_xor", "col", "is the bitwise XOR of all values", func(b *binding) Aggregate { return foldXor.of(b.integral(0)) })
}

// fold is an operation that combines int64s in any order.
type fold uint8

const (
	foldMin fold = iota
	foldMax
	foldAnd
	foldOr
	foldXor
)

func (f fold) of(t types.Type) Aggregate {
	return Aggregate{
		Result: t, State: t, Exact: true, Safe: true,
		New: func() Accumulator { return withoutNulls(&foldAccumulator{fold: f, t: t}) },
	}
}

// foldAccumulator computes a fold for any type whose values map to int64s in the same order.
type foldAccumulator struct {
	nonEmptyGroups
	fold            fold
	t               types.Type
	values, scratch []int64
	winner          [1]int32
	one             vector.Vector
}

func (f *foldAccumulator) Resize(n int) {
	before := len(f.values)
	f.values = memory.Extend(f.values, n)
	for g := before; g < n; g++ {
		f.values[g] = [...]int64{math.MaxInt64, math.MinInt64, -1, 0, 0}[f.fold]
	}
	f.resize(n)
}

func (f *foldAccumulator) Size() int64 { return 9 * int64(len(f.values)) }

func (f *foldAccumulator) Update(groups []int32, args []*vector.Vector) error {
	return f.Merge(groups, args[0])
}

func (f *foldAccumulator) Merge(groups []int32, v *vector.Vector) error {
	f.mark(groups)
	if len(f.values) == 1 && f.fold <= foldMax && len(groups) > 1 {
		f.winner[0] = int32(extremeRow(v, 2*int(f.fold)-1))
		f.one.Take(v, f.winner[:])
		groups, v = groups[:1], &f.one
	}
	values, in := f.values, f.asInts(v)[:len(groups)]
	switch f.fold {
	case foldMin:
		for i, g := range groups {
			values[g] = min(values[g], in[i])
		}
	case foldMax:
		for i, g := range groups {
			values[g] = max(values[g], in[i])
		}
	default:
		for i, g := range groups {
			values[g] = [...]int64{values[g] & in[i], values[g] | in[i], values[g] ^ in[i]}[f.fold-foldAnd]
		}
	}
	return nil
}

// orderBits turns a float's bits into an integer of the same order, and back. It keeps the sign of zero.
func orderBits(b int64) int64 { return b ^ int64(uint64(b>>63)>>1) }

func floatOrder(x float64) int64 {
	if isNaN(x) {
		x = math.NaN()
	}
	return orderBits(int64(math.Float64bits(x)))
}

func (f *foldAccumulator) asInts(v *vector.Vector) []int64 {
	if v.Class == vector.Ints {
		return v.Ints
	}
	f.scratch = memory.Resize(f.scratch, v.Len)
	out := f.scratch
	switch v.Class {
	case vector.Bools:
		for i, x := range v.Bools[:len(out)] {
			out[i] = int64(vector.Bit(x))
		}
	case vector.Wides:
		for i, x := range v.Wides[:len(out)] {
			out[i] = x.Int64()
		}
	default:
		for i, x := range v.Floats[:len(out)] {
			out[i] = floatOrder(x)
		}
	}
	return out
}

func (f *foldAccumulator) State(from, to int, out *vector.Vector) error {
	f.reset(out, f.t, from, to)
	for i, x := range f.values[from:to] {
		switch out.Class {
		case vector.Bools:
			out.Bools[i] = x != 0
		case vector.Floats:
			out.Floats[i] = math.Float64frombits(uint64(orderBits(x)))
		default:
			out.Ints[i] = x
		}
	}
	return nil
}

func (f *foldAccumulator) Result(from, to int, out *vector.Vector) error {
	return f.State(from, to, out)
}

func extreme(f fold, sign int) aggregateRule {
	return func(b *binding) Aggregate {
		t := b.orderable(b.types[0])
		if vector.ClassOf(t) <= vector.Floats && t.Precision <= decimal.MaxNarrow {
			return f.of(t)
		}
		return Aggregate{
			Result: t, State: t, Exact: true, Safe: true,
			New: func() Accumulator { return withoutNulls(&extremeValue{newGroupValues(t), sign}) },
		}
	}
}

type extremeValue struct {
	groupValues
	sign int
}

func (e *extremeValue) Resize(n int) { e.resize(n) }

func (e *extremeValue) Size() int64 { return e.size() }

func (e *extremeValue) Update(groups []int32, args []*vector.Vector) error {
	return e.Merge(groups, args[0])
}

func (e *extremeValue) Merge(groups []int32, v *vector.Vector) error {
	first := 0
	if len(e.at) == 1 && len(groups) > 0 {
		first, groups = extremeRow(v, e.sign), groups[:1]
	}
	e.prefetch(groups)
	for i, g := range groups {
		if !e.has(g) || e.compare(v, first+i, g) == e.sign {
			e.offer(g, first+i)
		}
	}
	e.commit(v)
	return nil
}

func (e *extremeValue) State(from, to int, out *vector.Vector) error {
	e.read(from, to, out)
	return nil
}

func (e *extremeValue) Result(from, to int, out *vector.Vector) error { return e.State(from, to, out) }

// pickAccumulator keeps the value of one row of each group: that with the extreme key or, without keys, the first or the last.
// Its state is the value and the key, or NULL for an empty group.
type pickAccumulator struct {
	columns []groupValues
	state   types.Type
	sign    int // 1 for the largest or the last, and -1 for the smallest or the first
}

func picking(sign int, skip skipNulls, columns ...types.Type) Aggregate {
	state := tuple(columns...)
	return Aggregate{Result: columns[0], State: state, New: func() Accumulator {
		p := &pickAccumulator{state: state, sign: sign}
		for _, t := range columns {
			p.columns = append(p.columns, newGroupValues(t))
		}
		return &skipNulls{Accumulator: p, first: skip.first, end: skip.end}
	}}
}

func extremeBy(sign int) aggregateRule {
	return func(b *binding) Aggregate {
		bound := picking(sign, skipNulls{first: 1, end: 2}, b.types[0], b.orderable(b.types[1]))
		bound.OrderSensitive = true // The order decides between rows that tie.
		return bound
	}
}

func byPosition(last bool) aggregateRule {
	return func(b *binding) Aggregate {
		b.exactly(1, types.Boolean)
		bound := picking(2*vector.Bit(last)-1, skipNulls{end: vector.Bit(b.flag(1))}, b.types[0])
		bound.OrderSensitive = true
		return bound
	}
}

func (p *pickAccumulator) Resize(n int) {
	for i := range p.columns {
		p.columns[i].resize(n)
	}
}

func (p *pickAccumulator) Size() (size int64) {
	for i := range p.columns {
		size += p.columns[i].size()
	}
	return size
}

func (p *pickAccumulator) Update(groups []int32, args []*vector.Vector) error {
	values := &p.columns[0]
	if len(p.columns) == 1 {
		for i, g := range groups {
			if p.sign > 0 || !values.has(g) {
				values.offer(g, i)
			}
		}
	} else {
		keys := &p.columns[1]
		keys.prefetch(groups)
		for i, g := range groups {
			if !keys.has(g) || keys.compare(args[1], i, g) != -p.sign {
				keys.offer(g, i)
				values.offer(g, i)
			}
		}
		keys.commit(args[1])
	}
	values.commit(args[0])
	return nil
}

func (p *pickAccumulator) Merge(groups []int32, states *vector.Vector) error {
	return p.Update(groups, states.Children)
}

func (p *pickAccumulator) State(from, to int, out *vector.Vector) error {
	out.Reset(p.state, to-from)
	for i, child := range out.Children {
		p.columns[i].read(from, to, child)
	}
	for i, at := range p.columns[0].at[from:to] {
		if at == 0 {
			out.SetNull(i)
		}
	}
	return nil
}

func (p *pickAccumulator) Result(from, to int, out *vector.Vector) error {
	p.columns[0].read(from, to, out)
	return nil
}
