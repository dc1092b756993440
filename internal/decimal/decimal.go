// Package decimal is exact arithmetic on the unscaled values of decimals of up to 38 digits.
// Results that could outgrow 38 digits come with a flag that says whether they fit.
package decimal

import (
	"math/big"
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Int is an unscaled value.
type Int = vector.Int128

// MaxNarrow is the most digits that always fit an int64.
const MaxNarrow = 18

var powers = func() (table [types.MaxPrecision + 1]Int) {
	table[0] = vector.Wide(1)
	for i := 1; i < len(table); i++ {
		table[i], _ = mulMagnitudes(table[i-1], vector.Wide(10))
	}
	return table
}()

// Pow10 is ten to the power n, up to 38.
func Pow10(n int) Int { return powers[n] }

// Abs is the magnitude of x.
func Abs(x Int) Int { return withSign(x, x.Hi < 0) }

// Sign is -1, 0 or 1.
func Sign(x Int) int { return x.Compare(Int{}) }

// Fits reports whether x has at most precision digits.
func Fits(x Int, precision int) bool {
	return below(Abs(x), powers[precision]) == 1
}

// below is 1 if one magnitude is less than another, and otherwise 0.
func below(x, y Int) uint64 {
	_, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	_, borrow = bits.Sub64(uint64(x.Hi), uint64(y.Hi), borrow)
	return borrow
}

// Digits is the precision that x needs, at least 1.
func Digits(x Int) int {
	n := 1
	for n < types.MaxPrecision && !Fits(x, n) {
		n++
	}
	return n
}

// Product is the full product of two int64.
func Product(x, y int64) Int {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return Int{Lo: lo, Hi: int64(hi) - x>>63&y - y>>63&x}
}

func withSign(x Int, negative bool) Int {
	mask := -uint64(vector.Bit(negative))
	lo, borrow := bits.Sub64(x.Lo^mask, mask, 0)
	return Int{Lo: lo, Hi: int64(uint64(x.Hi) ^ mask - mask - borrow)}
}

func mulMagnitudes(x, y Int) (Int, bool) {
	if y.Hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	over, cross := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	return Int{Lo: lo, Hi: int64(hi)}, y.Hi == 0 && over|carry|hi>>63 == 0
}

// times multiplies, if the product fits 128 bits.
func times(x, y Int) (Int, bool) {
	product, ok := mulMagnitudes(Abs(x), Abs(y))
	return withSign(product, x.Hi^y.Hi < 0), ok
}

// Rounding says where the digits that are dropped send a value.
type Rounding uint8

// The ways to round. Up is away from zero, and Down toward it.
const (
	HalfUp Rounding = iota
	HalfEven
	Down
	Floor
	Ceiling
)

// Quotient divides by y, which is not zero.
func Quotient(x, y Int, mode Rounding) Int {
	negative := x.Hi^y.Hi < 0
	y = Abs(y)
	q, r := divMagnitudes(Abs(x), y)
	var up uint64
	switch {
	case mode == HalfUp:
		up = 1 - below(r.Add(r), y)
	case mode == HalfEven:
		up = below(y, r.Add(r).Add(Int{Lo: q.Lo & 1}))
	case mode == Floor && negative, mode == Ceiling && !negative:
		up = below(Int{}, r)
	}
	return withSign(q.Add(Int{Lo: up}), negative)
}

func divMagnitudes(x, y Int) (q, r Int) {
	if y.Hi == 0 && uint64(x.Hi) < y.Lo {
		q.Lo, r.Lo = bits.Div64(uint64(x.Hi), x.Lo, y.Lo)
		return q, r
	}
	if y.Hi == 0 {
		lo, rest := bits.Div64(uint64(x.Hi)%y.Lo, x.Lo, y.Lo)
		return Int{Lo: lo, Hi: int64(uint64(x.Hi) / y.Lo)}, Int{Lo: rest}
	}
	// Dividing by the top 64 bits of y gives a quotient that is at most one too small.
	shift := bits.LeadingZeros64(uint64(y.Hi))
	top := uint64(y.Hi)<<shift | y.Lo>>(64-shift)
	estimate, _ := bits.Div64(uint64(x.Hi)>>1, uint64(x.Hi)<<63|x.Lo>>1, top)
	q.Lo = max(estimate>>(63-shift), 1) - 1
	taken, _ := mulMagnitudes(y, q)
	r = x.Add(taken.Neg())
	if r.Compare(y) >= 0 {
		q.Lo, r = q.Lo+1, r.Add(y.Neg())
	}
	return q, r
}

// divideRounding divides magnitudes, and rounds half up.
func divideRounding(x Int, y uint64) (q Int) {
	lo, carry := bits.Add64(x.Lo, y/2, 0)
	hi := uint64(x.Hi) + carry
	if hi >= y {
		q.Hi, hi = int64(hi/y), hi%y
	}
	q.Lo, _ = bits.Div64(hi, lo, y)
	return q
}

// Shift multiplies x by ten to the power n, which may be negative.
func Shift(x Int, n int, mode Rounding) (Int, bool) {
	switch {
	case n == 0 || x == Int{}:
		return x, true
	case n > types.MaxPrecision:
		return Int{}, false
	case n > 0:
		return times(x, powers[n])
	case n < -types.MaxPrecision:
		return Quotient(vector.Wide(int64(Sign(x))), powers[1], mode), true
	default:
		return Quotient(x, powers[-n], mode), true
	}
}

// Convert gives x, which has so many digits after the point, the precision and scale of t.
func Convert(x Int, scale int, t types.Type) (Int, bool) {
	n, magnitude, ok := int(t.Scale)-scale, Abs(x), true
	switch {
	case n > 0 && n <= types.MaxPrecision:
		magnitude, ok = mulMagnitudes(magnitude, powers[n])
	case n < 0 && n >= -MaxNarrow:
		magnitude = divideRounding(magnitude, powers[-n].Lo)
	case n != 0:
		x, ok = Shift(x, n, HalfUp)
		return x, ok && Fits(x, int(t.Precision))
	}
	return withSign(magnitude, x.Hi < 0), ok && below(magnitude, powers[t.Precision]) == 1
}

// Add is x + y as a value of type t.
func Add(x Int, xScale int, y Int, yScale int, t types.Type) (Int, bool) {
	scale := max(xScale, yScale)
	a, b, aFits, bFits := x, y, true, true
	if xScale < scale {
		a, aFits = Shift(x, scale-xScale, Down)
	} else if yScale < scale {
		b, bFits = Shift(y, scale-yScale, Down)
	}
	if sum := a.Add(b); aFits && bFits && (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0 {
		return Convert(sum, scale, t)
	}
	sum := Big(x, scale-xScale)
	return Ratio(sum.Add(sum, Big(y, scale-yScale)), bigPow10(scale-int(t.Scale)), t)
}

// AddAll is Add, or with subtract x - y, for values of one scale whose results keep it or lose one digit.
// It returns false if any result might not fit, and the caller must then use Add.
func AddAll(out, xs, ys []Int, subtract bool, scale int, t types.Type) bool {
	dropped := scale - int(t.Scale)
	limit := powers[t.Precision]
	fits := uint64(1)
	if dropped > 1 {
		return false
	}
	ys = ys[:len(out)]
	for i, x := range xs[:len(out)] {
		y := withSign(ys[i], subtract)
		sum := x.Add(y)
		magnitude := Abs(sum)
		if dropped == 1 {
			magnitude = tenth(magnitude.Add(Int{Lo: 5}))
		}
		overflow := uint64((x.Hi^sum.Hi)&(y.Hi^sum.Hi)) >> 63
		out[i], fits = withSign(magnitude, sum.Hi < 0), fits&below(magnitude, limit)&^overflow
	}
	return fits == 1
}

// tenth divides a magnitude by ten. The divisor is a constant, so the compiler uses a multiplication.
func tenth(x Int) Int {
	rest := uint64(x.Hi) % 10
	return Int{Hi: int64(uint64(x.Hi) / 10), Lo: rest*(1<<64/10) + x.Lo/10 + (rest*(1<<64%10)+x.Lo%10)/10}
}

// Mul is x * y as a value of type t. The factors' scales add up to scale.
func Mul(x, y Int, scale int, t types.Type) (Int, bool) {
	if product, ok := times(x, y); ok {
		return Convert(product, scale, t)
	}
	product := Big(x, 0)
	return Ratio(product.Mul(product, Big(y, 0)), bigPow10(scale-int(t.Scale)), t)
}

// Div is x / y as a value of type t. y is not zero.
func Div(x Int, xScale int, y Int, yScale int, t types.Type) (Int, bool) {
	shift := int(t.Scale) + yScale - xScale
	if x.IsInt64() && y.IsInt64() && shift >= 0 && shift <= MaxNarrow {
		hi, lo := bits.Mul64(x.Lo^uint64(x.Hi)-uint64(x.Hi), powers[shift].Lo)
		q := divideRounding(Int{Lo: lo, Hi: int64(hi)}, y.Lo^uint64(y.Hi)-uint64(y.Hi))
		return withSign(q, x.Hi != y.Hi), below(q, powers[t.Precision]) == 1
	}
	a, b, fits := x, y, false
	if shift >= 0 {
		a, fits = Shift(x, shift, Down)
	} else {
		b, fits = Shift(y, -shift, Down)
	}
	if fits {
		q := Quotient(a, b, HalfUp)
		return q, Fits(q, int(t.Precision))
	}
	return Ratio(Big(x, max(shift, 0)), Big(y, max(-shift, 0)), t)
}

// QuoRem divides toward zero. The remainder has the larger of the scales. y is not zero.
func QuoRem(x Int, xScale int, y Int, yScale int) (q, r Int, quotientFits bool) {
	if xScale == yScale && x.IsInt64() && y.IsInt64() && y.Int64() != -1 {
		return vector.Wide(x.Int64() / y.Int64()), vector.Wide(x.Int64() % y.Int64()), true
	}
	scale := max(xScale, yScale)
	a, aFits := Shift(x, scale-xScale, Down)
	b, bFits := Shift(y, scale-yScale, Down)
	if aFits && bFits {
		q, r = divMagnitudes(Abs(a), Abs(b))
		return withSign(q, a.Hi^b.Hi < 0), withSign(r, a.Hi < 0), true
	}
	quotient, rest := new(big.Int).QuoRem(Big(x, scale-xScale), Big(y, scale-yScale), new(big.Int))
	q, quotientFits = FromBig(quotient)
	r, _ = FromBig(rest)
	return q, r, quotientFits
}

// Compare orders two decimals of any scales.
func Compare(x Int, xScale int, y Int, yScale int) int {
	if xScale > yScale {
		return -Compare(y, yScale, x, xScale)
	}
	if shifted, ok := Shift(x, yScale-xScale, Down); ok {
		return shifted.Compare(y)
	}
	return Sign(x)
}

// Big is x times ten to the power shift, which is not negative.
func Big(x Int, shift int) *big.Int {
	n := big.NewInt(x.Hi)
	n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(x.Lo))
	return n.Mul(n, bigPow10(shift))
}

// FromBig undoes Big, if n fits 128 bits.
func FromBig(n *big.Int) (Int, bool) {
	magnitude := new(big.Int).Abs(n)
	lo := magnitude.Uint64()
	return withSign(Int{Lo: lo, Hi: magnitude.Rsh(magnitude, 64).Int64()}, n.Sign() < 0), n.BitLen() < 128
}

func bigPow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// Ratio is n / d, rounded half up, if it has no more digits than t.
func Ratio(n, d *big.Int, t types.Type) (Int, bool) {
	q, r := new(big.Int).QuoRem(n, d, new(big.Int))
	if r.Lsh(r, 1).CmpAbs(d) >= 0 {
		q.Add(q, big.NewInt(int64(n.Sign()*d.Sign())))
	}
	x, ok := FromBig(q)
	return x, ok && Fits(x, int(t.Precision))
}
