package function

import (
	"cmp"
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	aggregate("count", "[cols...]", "counts the rows in which no argument is NULL", func(*binding) Aggregate { return counting(false) })
	aggregate("count_if", "condition", "counts the rows in which a condition is true", func(b *binding) Aggregate {
		b.as(0, types.Boolean)
		return counting(true)
	})
	aggregate("sum", "col", "adds up numbers or intervals", sum(false))
	aggregate("try_sum", "col", "is sum, but NULL on overflow", sum(true))
	aggregate("avg mean", "col", "is the mean of numbers or intervals", average(false))
	aggregate("try_avg", "col", "is avg, but NULL on overflow", average(true))
}

func counting(onlyTrue bool) Aggregate {
	return Aggregate{
		Result: types.Long, State: types.Long, Exact: true, Safe: true,
		New: func() Accumulator { return &counter{onlyTrue: onlyTrue} },
	}
}

type counter struct {
	counts   []int64
	onlyTrue bool
	skipped  vector.Vector
}

func (c *counter) Resize(n int) { c.counts = memory.ExtendZero(c.counts, n) }

func (c *counter) Size() int64 { return 8 * int64(len(c.counts)) }

func (c *counter) Update(groups []int32, args []*vector.Vector) error {
	c.skipped.Nulls = c.skipped.Nulls[:0]
	if c.onlyTrue {
		c.skipped.Nulls = memory.Resize(c.skipped.Nulls, len(groups))
		flip(c.skipped.Nulls, args[0].Bools, true)
	}
	for _, arg := range args {
		c.skipped.AddNulls(arg.Nulls)
	}
	switch counts, skipped := c.counts, c.skipped.Nulls; {
	case len(counts) == 1:
		n := len(groups)
		for _, skip := range skipped {
			n -= vector.Bit(skip)
		}
		counts[0] += int64(n)
	case len(skipped) > 0:
		for i, g := range groups {
			counts[g] += int64(vector.Bit(!skipped[i]))
		}
	default:
		for _, g := range groups {
			counts[g]++
		}
	}
	return nil
}

func (c *counter) Merge(groups []int32, states *vector.Vector) error {
	for i, g := range groups {
		c.counts[g] += states.Ints[i]
	}
	return nil
}

func (c *counter) State(from, to int, out *vector.Vector) error {
	out.Reset(types.Long, to-from)
	copy(out.Ints, c.counts[from:to])
	return nil
}

func (c *counter) Result(from, to int, out *vector.Vector) error { return c.State(from, to, out) }

// summand is a number or an interval. A timestamp counts as its seconds.
func (b *binding) summand() types.Type {
	if b.kind(0) == types.KindTimestamp {
		b.cast(0, types.Double)
	}
	return b.numberOrInterval(0)
}

func sum(lenient bool) aggregateRule {
	return func(b *binding) Aggregate {
		t := b.summand()
		hasHeadroom := false
		switch {
		case t.IsFloating():
			return Aggregate{
				Result: types.Double, State: types.Double, Safe: true,
				New: func() Accumulator { return withoutNulls(new(floatSum)) },
			}
		case t.IsIntegral():
			hasHeadroom = t.IntegerFitsIn(types.Int)
			t = types.Long
		case t.Kind == types.KindDecimal:
			const extraDigits = 10
			hasHeadroom = t.Precision+extraDigits <= types.MaxPrecision
			t = boundedDecimal(int(t.Precision)+extraDigits, int(t.Scale))
		}
		return Aggregate{
			Result: t, State: exactSumState, Exact: true, Safe: hasHeadroom || lenient,
			New: func() Accumulator { return withoutNulls(&exactSum{result: t, lenient: lenient}) },
		}
	}
}

type floatSum struct {
	nonEmptyGroups
	sums []float64
}

func (s *floatSum) Resize(n int) {
	s.sums = memory.ExtendZero(s.sums, n)
	s.resize(n)
}

func (s *floatSum) Size() int64 { return 9 * int64(len(s.sums)) }

func (s *floatSum) Update(groups []int32, args []*vector.Vector) error {
	return s.Merge(groups, args[0])
}

func (s *floatSum) Merge(groups []int32, v *vector.Vector) error {
	s.mark(groups)
	sums, values := s.sums, v.Floats[:len(groups)]
	if len(sums) == 1 {
		total := sums[0]
		for _, x := range values {
			total += x
		}
		sums[0] = total
		return nil
	}
	for i, g := range groups {
		sums[g] += values[i]
	}
	return nil
}

func (s *floatSum) State(from, to int, out *vector.Vector) error {
	s.reset(out, types.Double, from, to)
	copy(out.Floats, s.sums[from:to])
	return nil
}

func (s *floatSum) Result(from, to int, out *vector.Vector) error { return s.State(from, to, out) }

// exactSum adds integers, decimals and intervals in 64 bits, and keeps what overflows apart.
// So only a total that does not fit is an error, whatever the order of the rows.
type exactSum struct {
	nonEmptyGroups
	sums    []int64
	carries []decimal.Int // multiples of 2^64; it stays short until something overflows
	result  types.Type
	lenient bool
}

var (
	exactSumState = types.Decimal(types.MaxPrecision, 0)
	overflowedSum = decimal.Int{Hi: math.MaxInt64} // the state of a sum past 128 bits
)

func (s *exactSum) Resize(n int) {
	s.sums = memory.ExtendZero(s.sums, n)
	s.carries = s.carries[:min(n, len(s.carries))]
	s.resize(n)
}

func (s *exactSum) Size() int64 { return int64(9*len(s.sums) + 16*len(s.carries)) }

func (s *exactSum) Update(groups []int32, args []*vector.Vector) error {
	return s.Merge(groups, args[0])
}

func (s *exactSum) Merge(groups []int32, v *vector.Vector) error {
	s.mark(groups)
	if v.Class == vector.Wides {
		for i, g := range groups {
			s.add(g, v.Wides[i])
		}
		return nil
	}
	values := v.Ints[:len(groups)]
	if len(s.sums) == 1 {
		// The wrapped total and the total of the high halves give the exact one.
		var low, high int64
		for _, x := range values {
			low, high = low+x, high+x>>32
		}
		s.add(0, decimal.Product(high, 1<<32).Add(decimal.Int{Lo: uint64(low - high<<32)}))
		return nil
	}
	s.addInts(groups, values)
	return nil
}

func (s *exactSum) addInts(groups []int32, values []int64) {
	for len(groups) > 0 {
		n := addUntilOverflow(s.sums, groups, values)
		if n < len(groups) {
			s.add(groups[n], vector.Wide(values[n]))
			n++
		}
		groups, values = groups[n:], values[n:]
	}
}

// addUntilOverflow returns how many rows it added.
//
//go:noinline
func addUntilOverflow(sums []int64, groups []int32, values []int64) int {
	values = values[:len(groups)]
	for i, g := range groups {
		x, before := values[i], sums[g]
		after := before + x
		if (before^after)&(x^after) < 0 {
			return i
		}
		sums[g] = after
	}
	return len(groups)
}

func (s *exactSum) add(g int32, x decimal.Int) {
	carry := decimal.Int{Hi: 1 << 20} // more than all other rows could cancel
	if x != overflowedSum {
		low := vector.Wide(s.sums[g]).Add(decimal.Int{Lo: x.Lo})
		s.sums[g] = low.Int64()
		carry = vector.Wide(x.Hi).Add(vector.Wide(low.Hi - low.Int64()>>63))
	}
	if carry != (decimal.Int{}) {
		s.carries = memory.ExtendZero(s.carries, len(s.sums))
		s.carries[g] = s.carries[g].Add(carry)
	}
}

func (s *exactSum) total(g int) decimal.Int {
	x := vector.Wide(s.sums[g])
	if g >= len(s.carries) {
		return x
	}
	high := s.carries[g].Add(vector.Wide(x.Hi))
	if !high.IsInt64() {
		return overflowedSum
	}
	return decimal.Int{Lo: x.Lo, Hi: high.Int64()}
}

func (s *exactSum) State(from, to int, out *vector.Vector) error {
	s.write(exactSumState, from, to, out)
	return nil
}

func (s *exactSum) write(t types.Type, from, to int, out *vector.Vector) {
	s.reset(out, t, from, to)
	copy(out.Ints, s.sums[from:to])
	for g := from; g < min(to, len(s.carries)); g++ {
		if t.Kind == types.KindDecimal {
			out.SetDecimal(g-from, s.total(g))
		}
	}
}

func (s *exactSum) Result(from, to int, out *vector.Vector) error {
	s.write(s.result, from, to, out)
	if from >= len(s.carries) && bitsOf(s.result) == 64 && (s.result.Precision == 0 || s.result.Precision > decimal.MaxNarrow) {
		return nil
	}
	for g := from; g < to; g++ {
		if !s.fits(s.total(g)) {
			if err := s.overflow(out, g-from); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *exactSum) fits(x decimal.Int) bool {
	if s.result.Kind == types.KindDecimal {
		return decimal.Fits(x, int(s.result.Precision))
	}
	return x == vector.Wide(wrap(x.Int64(), bitsOf(s.result)))
}

func (s *exactSum) overflow(out *vector.Vector, row int) error {
	if s.lenient {
		out.SetNull(row)
		return nil
	}
	class := "ARITHMETIC_OVERFLOW"
	if isANSIInterval(s.result) {
		class = "INTERVAL_ARITHMETIC_OVERFLOW"
	}
	return fault.New(class, "a sum overflows %s; cast to a wider type, or use try_sum or try_avg to get NULL", s.result)
}

func average(lenient bool) aggregateRule {
	return func(b *binding) Aggregate {
		result := types.Double
		switch t := b.summand(); t.Kind {
		case types.KindDecimal:
			result = boundedDecimal(int(t.Precision)+4, int(t.Scale)+4)
		case types.KindYearMonth:
			result = types.YearMonth
		case types.KindDayTime:
			result = types.DayTime
		default:
			b.cast(0, types.Double)
		}
		sums := sum(lenient)(b)
		state := tuple(sums.State, types.Long)
		safe := lenient || result.IsFloating()
		return Aggregate{Result: result, State: state, Exact: sums.Exact, Safe: safe, New: func() Accumulator {
			return &averageAccumulator{sums: sums.New(), state: state, result: result, lenient: lenient}
		}}
	}
}

type averageAccumulator struct {
	sums          Accumulator
	counts        counter
	state, result types.Type
	lenient       bool
	totals        vector.Vector
}

func (a *averageAccumulator) Resize(n int) {
	a.sums.Resize(n)
	a.counts.Resize(n)
}

func (a *averageAccumulator) Size() int64 { return a.sums.Size() + a.counts.Size() }

func (a *averageAccumulator) Update(groups []int32, args []*vector.Vector) error {
	return cmp.Or(a.sums.Update(groups, args), a.counts.Update(groups, args))
}

func (a *averageAccumulator) Merge(groups []int32, states *vector.Vector) error {
	return cmp.Or(a.sums.Merge(groups, states.Children[0]), a.counts.Merge(groups, states.Children[1]))
}

func (a *averageAccumulator) State(from, to int, out *vector.Vector) error {
	out.Reset(a.state, to-from)
	return cmp.Or(a.sums.State(from, to, out.Children[0]), a.counts.State(from, to, out.Children[1]))
}

func (a *averageAccumulator) Result(from, to int, out *vector.Vector) error {
	if err := a.sums.Result(from, to, &a.totals); err != nil {
		return err
	}
	out.Reset(a.result, to-from)
	out.AddNulls(a.totals.Nulls)
	t := types.Decimal(cmp.Or(int(a.result.Precision), types.MaxPrecision), int(a.result.Scale))
	for i, n := range a.counts.counts[from:to] {
		if out.IsNull(i) {
			continue
		}
		if out.Class == vector.Floats {
			out.Floats[i] = a.totals.Floats[i] / float64(n)
		} else if x, ok := decimal.Div(a.totals.Decimal(i), int(a.totals.Type.Scale), vector.Wide(n), 0, t); ok {
			out.SetDecimal(i, x)
		} else {
			out.SetNull(i)
			if !a.lenient {
				return fault.New("NUMERIC_VALUE_OUT_OF_RANGE", "a mean does not fit %s; use try_avg to get NULL instead", t)
			}
		}
	}
	return nil
}
