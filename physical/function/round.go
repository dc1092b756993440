package function

import (
	"math"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Numbers)
	scalar("round", "col, [places]", "rounds to so many places after the point, and a half away from zero", round(decimal.HalfUp))
	scalar("bround", "col, [places]", "rounds to so many places after the point, and a half to the even digit", round(decimal.HalfEven))
	scalar("floor", "col, [places]", "rounds down", roundToward(decimal.Floor))
	scalar("ceil ceiling", "col, [places]", "rounds up", roundToward(decimal.Ceiling))
}

//go:noinline
func round(mode decimal.Rounding) rule {
	return func(b *binding) (types.Type, step) {
		t, given := b.number(0), b.constant(1, types.Int, vector.Value{})
		places := int(given.Int)
		var run step
		switch {
		case t.Kind == types.KindDecimal:
			t, run = roundDecimal(t, places, mode)
		case t.IsFloating():
			b.safe = true
			run = func(r *row) {
				out, factor, exact := r.Out.Floats, math.Pow10(places), places >= 0 && places <= 22
				for i, x := range r.Args[0].Floats[:len(out)] {
					if whole, ok := decimal.Nearest(x * factor); ok && exact {
						out[i] = whole / factor
					} else {
						out[i] = roundFloat(x, places, mode)
					}
				}
				roundFloats(r.Out)
			}
		case places >= 0:
			run = unchanged
		default:
			run = ints(func(r *row) int64 {
				x, _ := decimal.Shift(r.decimal(0), places, mode)
				x, _ = decimal.Shift(x, -places, mode)
				return r.narrowed(x, "round")
			})
		}
		if given.Null {
			return t, allNull
		}
		return t, run
	}
}

func roundDecimal(t types.Type, places int, mode decimal.Rounding) (types.Type, step) {
	scale := int(t.Scale)
	places = min(places, scale)
	result := boundedDecimal(max(wholeDigits(t)+1+max(places, 0), 1-places), max(places, 0))
	slow := decimals(func(r *row) (decimal.Int, bool) {
		x, _ := decimal.Shift(r.decimal(0), places-scale, mode)
		return decimal.Convert(x, places, result)
	})
	return result, func(r *row) {
		if mode == decimal.HalfEven || places < 0 || !dropDigits(r.Args[0], r.Out, mode) {
			slow(r)
		}
	}
}

// dropDigits rounds a batch of narrow decimals to out's scale, in any way but half to even. It reports whether it could and all surely fit.
func dropDigits(in, out *vector.Vector, mode decimal.Rounding) bool {
	dropped := int(in.Type.Scale) - int(out.Type.Scale)
	if in.Type.Kind != types.KindDecimal || !out.Type.IsExact() || in.Class != vector.Ints || dropped < 0 || dropped > decimal.MaxNarrow {
		return false
	}
	divisor, largest := decimal.Pow10(dropped).Lo, uint64(0)
	// What is added to the magnitude of a positive number, and of a negative one.
	bias := [...][2]uint64{
		decimal.HalfUp: {divisor / 2, divisor / 2}, decimal.Floor: {0, divisor - 1}, decimal.Ceiling: {divisor - 1, 0},
	}[mode]
	for i, x := range in.Ints[:len(out.Ints)] {
		sign := x >> 63
		rounded := (uint64(x^sign-sign) + bias[sign&1]) / divisor
		out.Ints[i], largest = int64(rounded)^sign-sign, max(largest, rounded)
	}
	if out.Type.IsIntegral() {
		return largest < 1<<(bitsOf(out.Type)-1)
	}
	return decimal.Fits(decimal.Int{Lo: largest}, int(out.Type.Precision))
}

// roundFloat rounds the shortest decimal form of x, so that 1.005 rounds as it reads.
func roundFloat(x float64, places int, mode decimal.Rounding) float64 {
	if !isFinite(x) {
		return x
	}
	digits, scale := decimal.Shortest(x)
	if scale <= places {
		return x + 0
	}
	digits, _ = decimal.Shift(digits, places-scale, mode)
	var buffer [48]byte
	formatted := strconv.AppendInt(append(decimal.Append(buffer[:0], digits, 0), 'e'), int64(-places), 10)
	x, _ = strconv.ParseFloat(string(formatted), 64)
	return x
}

//go:noinline
func roundToward(mode decimal.Rounding) rule {
	return func(b *binding) (types.Type, step) {
		t := b.number(0)
		switch {
		case b.has(1):
			if b.args[0].Type.Kind == types.KindString {
				t = types.Decimal(types.MaxPrecision, 18)
			}
			places := b.constant(1, types.Int, vector.Value{})
			if places.Null || b.kind(1) != types.KindInt {
				b.mismatch(1, "an int")
			}
			return roundDecimal(b.cast(0, asDecimal(t)), int(places.Int), mode)
		case t.IsFloating():
			b.safe = true
			return types.Long, func(r *row) {
				out := r.Out.Ints
				for i, x := range r.Args[0].Floats[:len(out)] {
					if mode == decimal.Floor {
						out[i] = saturate(math.Floor(x))
					} else {
						out[i] = saturate(math.Ceil(x))
					}
				}
			}
		case t.IsIntegral():
			return types.Long, unchanged
		case t.Scale == 0:
			return t, unchanged
		default:
			return roundDecimal(t, 0, mode)
		}
	}
}
