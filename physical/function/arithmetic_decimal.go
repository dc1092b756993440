package function

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

// minAdjustedScale is how many digits after the point survive when a result has too many in all.
const minAdjustedScale = 6

func adjustedDecimal(whole, scale int) types.Type {
	if whole+scale <= types.MaxPrecision {
		return types.Decimal(whole+scale, scale)
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, minAdjustedScale)))
}

func (op operator) onDecimals(b *binding) (types.Type, step) {
	x, y := b.types[0], b.types[1]
	xScale, yScale := int(x.Scale), int(y.Scale)
	scale := max(xScale, yScale)
	switch op {
	case '+', '-':
		whole := max(wholeDigits(x), wholeDigits(y)) + 1
		t := adjustedDecimal(whole, scale)
		b.safe = whole+scale <= types.MaxPrecision
		for i, operand := range b.types {
			if b.safe && b.args[i].Const != nil { // rescaled once, and the result's type stays
				b.cast(i, types.Decimal(wholeDigits(operand)+scale, scale))
			}
		}
		return t, op.narrowFirst(int(t.Scale) == scale, func(r *row) (decimal.Int, bool) {
			right := r.decimal(1)
			if op == '-' {
				right = right.Neg()
			}
			return decimal.Add(r.decimal(0), r.scale(0), right, r.scale(1), t)
		})
	case '*':
		t := adjustedDecimal(wholeDigits(x)+wholeDigits(y)+1, xScale+yScale)
		b.safe = int(x.Precision+y.Precision) < types.MaxPrecision
		return t, op.narrowFirst(int(t.Scale) == xScale+yScale, func(r *row) (decimal.Int, bool) {
			return decimal.Mul(r.decimal(0), r.decimal(1), xScale+yScale, t)
		})
	case '/':
		t := adjustedDecimal(wholeDigits(x)+yScale, max(minAdjustedScale, xScale+int(y.Precision)+1))
		return t, decimals(func(r *row) (decimal.Int, bool) {
			if !op.divisor(r, r.decimal(1) != decimal.Int{}) {
				return decimal.Int{}, true
			}
			return decimal.Div(r.decimal(0), xScale, r.decimal(1), yScale, t)
		})
	default:
		t := adjustedDecimal(min(wholeDigits(x), wholeDigits(y)), scale)
		slow := decimals(func(r *row) (decimal.Int, bool) {
			divisor := r.decimal(1)
			if !op.divisor(r, divisor != decimal.Int{}) {
				return decimal.Int{}, true
			}
			_, rest, _ := decimal.QuoRem(r.decimal(0), xScale, divisor, yScale)
			if op == positiveMod && rest.Hi < 0 && divisor.Hi >= 0 {
				return decimal.Add(rest, scale, divisor, yScale, t)
			}
			return decimal.Convert(rest, scale, t)
		})
		return t, func(r *row) {
			x, y := r.Args[0], r.Args[1]
			if op == positiveMod || xScale != yScale || max(x.Class, y.Class) != vector.Ints || slices.Contains(y.Ints, 0) {
				slow(r)
				return
			}
			for i := range r.Out.Ints {
				r.Out.Ints[i] = x.Ints[i] % y.Ints[i]
			}
		}
	}
}

// narrowFirst computes a batch in int64 if no result needs rounding and none overflows. Such a result also fits its
// decimal type. Any other batch falls back on 128 bits, row by row.
//
//go:noinline
func (op operator) narrowFirst(unrounded bool, wide func(*row) (decimal.Int, bool)) step {
	slow := decimals(wide)
	return func(r *row) {
		x, y, out := r.Args[0], r.Args[1], r.Out.Ints
		if unrounded && x.Class == vector.Ints && y.Class == vector.Ints {
			xs, ys, ok := x.Ints, y.Ints, true
			if shift := r.scale(1) - r.scale(0); op != '*' && shift > 0 {
				xs, ok = out, shiftInts(out, xs, shift)
			} else if op != '*' && shift < 0 {
				ys, ok = out, shiftInts(out, ys, -shift)
			}
			if ok && op.onBatch(out, xs, ys) {
				return
			}
		}
		if op != '*' && x.Class == vector.Wides && y.Class == vector.Wides && r.scale(0) == r.scale(1) {
			r.Out.Widen()
			if decimal.AddAll(r.Out.Wides, x.Wides, y.Wides, op == '-', r.scale(0), r.Out.Type) {
				return
			}
		}
		slow(r)
	}
}

// shiftInts multiplies by a power of ten, and reports whether it is sure that nothing overflowed.
func shiftInts(out, in []int64, shift int) bool {
	if shift > decimal.MaxNarrow {
		return false
	}
	var m int64
	factor := decimal.Pow10(shift).Int64()
	for i, x := range in[:len(out)] {
		out[i], m = x*factor, m|(x^x>>63)
	}
	return m < math.MaxInt64/factor
}
