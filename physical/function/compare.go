package function

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Conditions)
	const two = "left, right"
	scalar("=", two, "", comparison(equalRows, 0, false))
	scalar("!=", two, "", comparison(equalRows, 0, true))
	scalar("<", two, "", comparison(lessRows, 0, false))
	scalar(">=", two, "", comparison(lessRows, 0, true))
	scalar(">", two, "", comparison(lessRows, 1, false))
	scalar("<=", two, "", comparison(lessRows, 1, true))
	scalar("<=>", two, "", nullSafeEqual)
	scalar("equal_null", two, "is like =, but NULL equals NULL and differs from all else", nullSafeEqual)
	scalar("not", "col", "", safe(func(b *binding) (types.Type, step) {
		return b.as(0, types.Boolean), func(r *row) { flip(r.Out.Bools, r.Args[0].Bools, true) }
	}))
	scalar("isnull", "col", "tells whether a value is NULL", nullTest(false))
	scalar("isnotnull", "col", "tells whether a value is not NULL", nullTest(true))
	scalar("isnan", "col", "tells whether a value is NaN; NULL is not", seesNulls(safe(func(b *binding) (types.Type, step) {
		b.as(0, types.Double, types.Float)
		return types.Boolean, bools(func(r *row) bool { return !r.isNull(0) && isNaN(r.float(0)) })
	})))
	scalar("nanvl", "col, otherwise", "replaces NaN", seesNulls(safe(func(b *binding) (types.Type, step) {
		b.as(0, types.Double, types.Float)
		b.as(1, types.Double, types.Float)
		return b.common(0, 1), choose(func(r *row) int { return vector.Bit(!r.isNull(0) && isNaN(r.float(0))) })
	})))
	scalar("greatest", "first, others...", "is the largest argument that is not NULL", extremeArgument(1))
	scalar("least", "first, others...", "is the smallest argument that is not NULL", extremeArgument(-1))
	scalar("zeroifnull", "col", "replaces NULL with zero", seesNulls(safe(func(b *binding) (types.Type, step) {
		return b.cast(0, b.widen(b.types[0], types.Int)), func(r *row) {
			unchanged(r)
			for i, null := range r.Args[0].Nulls {
				if null {
					r.Out.Set(i, vector.Value{})
				}
			}
		}
	})))
	scalar("nullifzero", "col", "replaces zero with NULL", func(b *binding) (types.Type, step) {
		t := b.types[0]
		if t.Kind != types.KindString && t.Kind != types.KindNull {
			b.number(0)
		}
		return t, perWorker(func() step {
			var c caster
			var number vector.Vector
			return func(r *row) {
				unchanged(r)
				if t.Kind == types.KindString {
					c.cast(r, r.Args[0], types.Long, &number)
				} else {
					number.Alias(r.Args[0])
				}
				for zero := vector.Of(number.Type, vector.Value{}); r.next(); {
					if vector.Compare(&number, r.i, zero, 0) == 0 {
						r.null()
					}
				}
			}
		})
	})
}

func isNaN(x float64) bool { return x != x }

// comparable brings two arguments to one type. A literal takes the other side's type where that
// loses nothing, so that no column is cast.
func (b *binding) comparable() {
	for i, arg := range b.args {
		if other := b.types[1-i]; arg.Const != nil && arg.Type.IsExact() && other.IsExact() && holds(other, arg) {
			b.cast(i, other)
			return
		}
	}
	t, ok := commonType(b.types[0], b.types[1], false)
	if !ok || t.IsNested() && mixesText(b.types[0], b.types[1]) {
		b.refuseOperands()
	}
	b.cast(0, b.cast(1, b.orderable(t)))
}

// holds reports whether the exact type t has the value of an exact literal.
func holds(t types.Type, literal Arg) bool {
	x, scale := literal.Const.Wide, int(literal.Type.Scale)
	if literal.Type.IsIntegral() {
		x = vector.Wide(literal.Const.Int)
	}
	y, ok := decimal.Convert(x, scale, asDecimal(t))
	return ok && decimal.Compare(x, scale, y, int(t.Scale)) == 0 && (!t.IsIntegral() || y == vector.Wide(wrap(y.Int64(), bitsOf(t))))
}

// comparison makes all six operators of two tests, by picking the first operand and negating the result.
func comparison(test func(out []bool, x, y *vector.Vector, negate bool), first int, negate bool) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.comparable()
		return types.Boolean, func(r *row) { test(r.Out.Bools, r.Args[first], r.Args[1-first], negate) }
	})
}

func equalRows(out []bool, x, y *vector.Vector, negate bool) {
	switch max(x.Class, y.Class) {
	case vector.Ints:
		ys := y.Ints[:len(out)]
		for i, a := range x.Ints[:len(out)] {
			out[i] = (a == ys[i]) != negate
		}
	case vector.Floats:
		ys := y.Floats[:len(out)]
		for i, a := range x.Floats[:len(out)] {
			out[i] = vector.Bit(a == ys[i])|vector.Bit(isNaN(a))&vector.Bit(isNaN(ys[i])) != vector.Bit(negate)
		}
	case vector.Strings:
		for i := range out {
			out[i] = (x.Spans[i].Len() == y.Spans[i].Len() && x.Text(i) == y.Text(i)) != negate
		}
	default:
		for i := range out {
			out[i] = (vector.Compare(x, i, y, i) == 0) != negate
		}
	}
}

func lessRows(out []bool, x, y *vector.Vector, negate bool) {
	switch max(x.Class, y.Class) {
	case vector.Ints:
		ys := y.Ints[:len(out)]
		for i, a := range x.Ints[:len(out)] {
			out[i] = (a < ys[i]) != negate
		}
	case vector.Floats:
		ys := y.Floats[:len(out)]
		for i, a := range x.Floats[:len(out)] {
			out[i] = vector.Bit(!(a >= ys[i]))&^vector.Bit(isNaN(a)) != vector.Bit(negate)
		}
	case vector.Wides:
		for i := range out {
			out[i] = (x.Decimal(i).Compare(y.Decimal(i)) < 0) != negate
		}
	case vector.Strings:
		for i := range out {
			out[i] = (x.Text(i) < y.Text(i)) != negate
		}
	default:
		for i := range out {
			out[i] = (vector.Compare(x, i, y, i) < 0) != negate
		}
	}
}

func nullSafeEqual(b *binding) (types.Type, step) {
	b.comparable()
	b.seesNulls, b.safe = true, true
	return types.Boolean, func(r *row) {
		x, y := r.Args[0], r.Args[1]
		equalRows(r.Out.Bools, x, y, false)
		for i := range max(len(x.Nulls), len(y.Nulls)) {
			if x.IsNull(i) || y.IsNull(i) {
				r.Out.Bools[i] = x.IsNull(i) && y.IsNull(i)
			}
		}
	}
}

func flip(out, in []bool, negate bool) {
	for i, x := range in[:len(out)] {
		out[i] = x != negate
	}
}

func nullTest(negate bool) rule {
	return seesNulls(safe(func(*binding) (types.Type, step) {
		return types.Boolean, func(r *row) {
			if nulls := r.Args[0].Nulls; len(nulls) > 0 {
				flip(r.Out.Bools, nulls, negate)
				return
			}
			clear(r.Out.Bools)
			flip(r.Out.Bools, r.Out.Bools, negate)
		}
	}))
}

// choose gives, in each row, the argument whose position f returns, or NULL for -1.
//
//go:noinline
func choose(f func(r *row) int) step {
	return func(r *row) {
		out := r.Out
		for r.next() {
			k := f(r)
			switch {
			case k < 0 || r.isNull(k):
				r.null()
			case out.Class == vector.Floats:
				out.Floats[r.i] = r.float(k)
			case out.Class == vector.Ints || out.Class == vector.Wides:
				out.SetDecimal(r.i, r.decimal(k))
			case out.Class == vector.Strings:
				out.SetBytes(r.i, r.bytes(k))
			default:
				out.Set(r.i, r.Args[k].Value(r.i))
			}
		}
	}
}

func extremeArgument(sign int) rule {
	return seesNulls(safe(func(b *binding) (types.Type, step) {
		b.apart = mixesText
		byRow := choose(func(r *row) int {
			best := -1
			for k, arg := range r.Args {
				if !r.isNull(k) && (best < 0 || vector.Compare(arg, r.i, r.Args[best], r.i) == sign) {
					best = k
				}
			}
			return best
		})
		return b.orderable(b.common(0, 1)), func(r *row) {
			switch class := r.Out.Class; {
			case class != vector.Ints && class != vector.Floats,
				slices.ContainsFunc(r.Args, func(v *vector.Vector) bool { return v.Class != class }):
				byRow(r)
			case class == vector.Ints:
				extremeNumbers(r, r.Out.Ints, func(v *vector.Vector) []int64 { return v.Ints }, sign)
			default:
				extremeNumbers(r, memory.View[int64](memory.Bytes(r.Out.Floats)), floatBits, sign)
			}
		}
	}))
}

func floatBits(v *vector.Vector) []int64 { return memory.View[int64](memory.Bytes(v.Floats)) }

// extremeNumbers goes an argument at a time, with no branch on the values.
func extremeNumbers(r *row, out []int64, words func(*vector.Vector) []int64, sign int) {
	copy(out, words(r.Args[0]))
	r.Out.AddNulls(r.Args[0].Nulls)
	var room [vector.BatchRows]bool
	wins := memory.Resize(room[:0], len(out))
	for _, arg := range r.Args[1:] {
		if sign > 0 {
			lessRows(wins, r.Out, arg, false)
		} else {
			lessRows(wins, arg, r.Out, false)
		}
		for i, null := range r.Out.Nulls {
			wins[i] = vector.Bit(wins[i])|vector.Bit(null) != 0
		}
		for i, null := range arg.Nulls {
			wins[i] = vector.Bit(wins[i])&^vector.Bit(null) != 0
		}
		for i, null := range r.Out.Nulls {
			r.Out.Nulls[i] = vector.Bit(null)&^vector.Bit(wins[i]) != 0
		}
		for i, x := range words(arg)[:len(out)] {
			out[i] ^= (out[i] ^ x) & -int64(vector.Bit(wins[i]))
		}
	}
}
