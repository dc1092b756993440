package decimal

import (
	"errors"
	"math"
	"math/bits"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// The ways in which Parse fails.
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("too many digits")
)

// Append writes x without an exponent, with scale digits after the point.
func Append(dst []byte, x Int, scale int) []byte {
	if x.Hi < 0 {
		dst, x = append(dst, '-'), x.Neg()
	}
	var buffer [48]byte
	digits := buffer[:0]
	if x.Hi == 0 {
		digits = strconv.AppendUint(digits, x.Lo, 10)
	} else {
		high, low := divMagnitudes(x, powers[19])
		digits = AppendPadded(strconv.AppendUint(digits, high.Lo, 10), low.Lo, 19)
	}
	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(dst, digits...)
	case whole > 0:
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	dst = append(dst, "0."...)
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendPadded writes n with zeros before it, in at least width digits.
func AppendPadded(dst []byte, n uint64, width int) []byte {
	for ; width > 1 && (width > 20 || n < powers[width-1].Lo); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, n, 10)
}

// Parse reads a number, with or without an exponent, and rounds it half up to type t.
func Parse(s []byte, t types.Type) (Int, error) {
	negative := len(s) > 0 && s[0] == '-'
	if negative || len(s) > 0 && s[0] == '+' {
		s = s[1:]
	}
	var narrow int64
	end, point, digits := 0, -1, 0
	for ; end < len(s); end++ {
		if d := s[end] - '0'; d <= 9 {
			narrow, digits = narrow*10+int64(d), digits+1
		} else if s[end] == '.' && point < 0 {
			point = digits
		} else {
			break
		}
	}
	if point < 0 {
		point = digits
	}
	if end < len(s) {
		exponent, err := strconv.ParseInt(string(s[end+1:]), 10, 32)
		if s[end]|0x20 != 'e' || err != nil {
			return Int{}, ErrSyntax
		}
		point += int(exponent)
	}
	if digits == 0 {
		return Int{}, ErrSyntax
	}
	x, scale := vector.Wide(narrow), digits-point
	if digits > MaxNarrow {
		var ok bool
		keep := min(digits, point+int(t.Scale))
		x, ok = leadingDigits(s[:end], keep)
		if !ok {
			return Int{}, ErrRange
		}
		scale = keep - point
	}
	x, ok := Convert(x, scale, t)
	if !ok {
		return Int{}, ErrRange
	}
	return withSign(x, negative), nil
}

// leadingDigits reads the first n digits of s, rounded by the next.
func leadingDigits(s []byte, n int) (x Int, ok bool) {
	for _, c := range s {
		switch {
		case c == '.':
			continue
		case n == 0 && c >= '5':
			return x.Add(Int{Lo: 1}), true
		case n <= 0:
			return x, true
		case !Fits(x, types.MaxPrecision-1):
			return x, false
		}
		x, _ = mulMagnitudes(x, powers[1])
		x, n = x.Add(Int{Lo: uint64(c - '0')}), n-1
	}
	return x, true
}

// Float is the float, of 32 or 64 bits, that is nearest to x.
func Float(x Int, scale, size int) float64 {
	if m := Abs(x); size == 64 && m.Hi == 0 && m.Lo < 1<<53 && scale <= 22 {
		return float64(x.Int64()) / math.Pow10(scale) // both are exact, so this rounds once
	}
	if m := Abs(x); size == 64 && m.Hi == 0 && scale <= MaxNarrow+1 {
		return math.Copysign(Double(m.Lo, scale), float64(x.Hi))
	}
	var buffer [48]byte
	f, _ := strconv.ParseFloat(string(Append(buffer[:0], x, scale)), size)
	return f
}

// Double is the double nearest to n over ten to the power scale, which is at most 19.
func Double(n uint64, scale int) float64 {
	if n < 1<<53 {
		return float64(int64(n)) / float64(powers[scale].Lo) // both are exact, so this rounds once
	}
	// A quotient of 62 or 63 bits, whose last one tells of a remainder, rounds as the true one does.
	divisor := powers[scale].Lo
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(divisor)
	n <<= up
	q, rest := bits.Div64(n>>2, n<<62, divisor<<down)
	return float64(int64(q|min(rest, 1))) * math.Float64frombits(uint64(1023-62+down-up)<<52)
}

// Nearest rounds a product of floats to a whole number. It returns false if the product is so large, or so close to a
// half, that its own rounding error might change the result. It never gives -0.
func Nearest(product float64) (float64, bool) {
	const rounder = 0x1.8p52 // a sum with it has no fraction
	whole := float64(product+rounder) - rounder
	return whole, math.Abs(product) < 1e13 && math.Abs(product-whole) < 0.49
}

// FromFloat rounds the shortest decimal form of f to type t, so that 1.005 rounds as it reads.
func FromFloat(f float64, t types.Type) (Int, bool) {
	if whole, ok := Nearest(f * math.Pow10(int(t.Scale))); ok {
		x := vector.Wide(int64(whole))
		return x, Fits(x, int(t.Precision))
	}
	var buffer [32]byte
	x, err := Parse(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), t)
	return x, err == nil
}

// Shortest is the decimal with the fewest digits that reads back as the finite f.
// Its scale may be negative.
func Shortest(f float64) (x Int, scale int) {
	var buffer [32]byte
	s := strconv.AppendFloat(buffer[:0], math.Abs(f), 'e', -1, 64)
	var n int64
	i := 0
	for scale = -1; s[i] != 'e'; i++ {
		if s[i] != '.' {
			n, scale = n*10+int64(s[i]-'0'), scale+1
		}
	}
	exponent, _ := strconv.Atoi(string(s[i+1:]))
	return withSign(vector.Wide(n), f < 0), scale - exponent
}
