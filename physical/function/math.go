package function

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Numbers)
	double := types.Double
	of := func(f func(float64) float64) rule { return total(double, mapFloats(f), double) }
	of2 := func(f func(x, y float64) float64) rule {
		return total(double, floats(func(r *row) float64 { return f(r.float(0), r.float(1)) }), double)
	}
	scalar("e", "", "is Euler's number", total(double, always(vector.Value{Float: math.E})))
	scalar("pi", "", "is the number pi", total(double, always(vector.Value{Float: math.Pi})))
	scalar("sqrt", "col", "is the square root", of(math.Sqrt))
	scalar("cbrt", "col", "is the cube root", of(math.Cbrt))
	scalar("exp", "col", "is e to the given power", of(exp))
	scalar("expm1", "col", "is exp(col) - 1, exact near zero", of(math.Expm1))
	scalar("pow power", "base, exponent", "raises base to a power", total(double, powers, double))
	scalar("hypot", "x, y", "is the square root of x*x + y*y", of2(math.Hypot))
	scalar("ln", "col", "is the natural logarithm, or NULL unless col is positive", logarithm(1))
	scalar("log10", "col", "is the logarithm to base 10, or NULL unless col is positive", total(double, above(0, log10), double))
	scalar("log2", "col", "is the logarithm to base 2, or NULL unless col is positive", logarithm(math.Ln2))
	scalar("log1p", "col", "is ln(1 + col), exact near zero", total(double, above(-1, math.Log1p), double))
	scalar("log", "[base], col", "is the logarithm to a base, by default e", total(double, floats(func(r *row) float64 {
		x, base := r.float(len(r.Args)-1), math.E
		if r.has(1) {
			base = r.float(0)
		}
		if x <= 0 || base <= 0 {
			r.null()
		}
		return ln(x) / ln(base)
	}), double))
	scalar("sin", "radians", "is the sine", of(math.Sin))
	scalar("cos", "radians", "is the cosine", of(math.Cos))
	scalar("tan", "radians", "is the tangent", of(tan))
	scalar("cot", "radians", "is the cotangent", of(func(x float64) float64 { return 1 / tan(x) }))
	scalar("sec", "radians", "is the secant", of(func(x float64) float64 { return 1 / math.Cos(x) }))
	scalar("csc", "radians", "is the cosecant", of(func(x float64) float64 { return 1 / math.Sin(x) }))
	scalar("asin", "col", "is the inverse sine", of(math.Asin))
	scalar("acos", "col", "is the inverse cosine", of(math.Acos))
	scalar("atan", "col", "is the inverse tangent", of(math.Atan))
	scalar("atan2", "y, x", "is the angle of the point (x, y)", of2(func(y, x float64) float64 { return math.Atan2(y+0, x+0) }))
	scalar("sinh", "col", "is the hyperbolic sine", of(sinh))
	scalar("cosh", "col", "is the hyperbolic cosine", of(cosh))
	scalar("tanh", "col", "is the hyperbolic tangent", of(tanh))
	scalar("asinh", "col", "is the inverse hyperbolic sine", of(math.Asinh))
	scalar("acosh", "col", "is the inverse hyperbolic cosine", of(math.Acosh))
	scalar("atanh", "col", "is the inverse hyperbolic tangent", of(math.Atanh))
	scalar("degrees", "radians", "converts radians to degrees", of(func(x float64) float64 { return x * (180 / math.Pi) }))
	scalar("radians", "degrees", "converts degrees to radians", of(func(x float64) float64 { return x * (math.Pi / 180) }))
	scalar("rint", "col", "is the nearest whole double, and the even one at a half", of(math.RoundToEven))
	scalar("sign signum", "col", "is -1.0, 0.0 or 1.0", signum)
	scalar("factorial", "col", "is the factorial of 0 to 20, and otherwise NULL", total(types.Long, ints(factorial), types.Int))
	scalar("width_bucket", "col, low, high, buckets",
		"is the bucket, from 1, of a value among equal buckets; 0 and buckets+1 are outside", widthBucket)
	scalar("conv", "number, fromBase, toBase", "rewrites a number in another base, as signed if toBase is negative",
		typed(types.String, texts(convertBase), types.String, types.Int))

	scalar("&", "left, right", "", bitwise(func(x, y int64) int64 { return x & y }))
	scalar("|", "left, right", "", bitwise(func(x, y int64) int64 { return x | y }))
	scalar("^", "left, right", "", bitwise(func(x, y int64) int64 { return x ^ y }))
	scalar("~", "col", "", safe(func(b *binding) (types.Type, step) {
		return b.integral(0), ints(func(r *row) int64 { return ^r.int(0) })
	}))
	scalar("shiftleft", "col, bits", "shifts bits to the left", shift(func(x int64, n, _ int) int64 { return x << n }))
	scalar("shiftright", "col, bits", "shifts bits to the right, and keeps the sign",
		shift(func(x int64, n, _ int) int64 { return x >> n }))
	scalar("shiftrightunsigned", "col, bits", "shifts bits to the right, and fills with zeros", shift(func(x int64, n, width int) int64 {
		return int64(unsigned(x, width) >> n)
	}))
	scalar("bit_count", "col", "counts the bits that are set", safe(func(b *binding) (types.Type, step) {
		if b.kind(0) == types.KindBoolean {
			b.cast(0, types.Int)
		}
		b.integral(0)
		return types.Int, ints(func(r *row) int64 { return int64(bits.OnesCount64(uint64(r.int(0)))) })
	}))
	scalar("bit_get getbit", "col, pos", "is one bit, counting from 0 for the lowest", func(b *binding) (types.Type, step) {
		width := int64(bitsOf(b.integral(0)))
		b.as(1, types.Int)
		return types.Byte, ints(func(r *row) int64 {
			if r.int(1) < 0 || r.int(1) >= width {
				r.fail("INVALID_PARAMETER_VALUE", "there is no bit %d in a number of %d bits", r.int(1), width)
			}
			return r.int(0) >> uint64(r.int(1)) & 1
		})
	})
}

func unsigned(x int64, width int) uint64 { return uint64(x) << (64 - width) >> (64 - width) }

// ln rounds as Java's StrictMath.log does, whose polynomial and order of sums it therefore keeps. It is twice as quick as math.Log.
func ln(x float64) float64 {
	const lowest = 0x3fe6a09c << 32 // the bits of about the root of a half
	exponent := (int64(math.Float64bits(x)) - lowest) >> 52
	reduced := math.Float64bits(x) - uint64(exponent)<<52
	f, k := math.Float64frombits(reduced)-1, float64(exponent)
	if !(x >= 0x1p-1022 && x <= math.MaxFloat64) || math.Abs(f) < 0x1p-19 {
		return math.Log(x)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	series := z*(0x1.5555555555593p-1+w*(0x1.2492494229359p-2+w*(0x1.7466496cb03dep-3+w*0x1.2f112df3e5244p-3))) +
		w*(0x1.999999997fa04p-2+w*(0x1.c71c51d8e78afp-3+w*0x1.39a09d078c69fp-3))
	halfSquare := f * f / 2
	losses := [...]float64{s*(f-series) - k*ln2Low, halfSquare - (s*(halfSquare+series) + k*ln2Low)}
	farFromOne := uint32(reduced>>32)&0xfffff-0x6147a <= 0x6b851-0x6147a
	return k*ln2High - (losses[vector.Bit(farFromOne)] - f)
}

// log10 takes out the power of two, in two parts, so that it is exact at the powers of ten as math.Log10 is not.
func log10(x float64) float64 {
	const high = 0x1.34413509f6p-2
	const low = math.Ln2/math.Ln10 - high
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = 2*fraction, exponent-1
	}
	return float64(exponent)*low + math.Log10E*ln(fraction) + float64(exponent)*high
}

// logarithm divides the natural one by that of its base.
//
//go:noinline
func logarithm(ofBase float64) rule {
	return total(types.Double, func(r *row) {
		out := r.Out.Floats
		for i, x := range r.Args[0].Floats[:len(out)] {
			out[i] = ln(x)
			if x <= 0 {
				r.Out.SetNull(i)
			}
		}
		if ofBase != 1 {
			for i := range out {
				out[i] /= ofBase
			}
		}
	}, types.Double)
}

// above applies f, and gives NULL at an asymptote and below it.
//
//go:noinline
func above(asymptote float64, f func(float64) float64) step {
	return func(r *row) {
		out := r.Out.Floats
		for i, x := range r.Args[0].Floats[:len(out)] {
			out[i] = f(x)
			if x <= asymptote {
				r.Out.SetNull(i)
			}
		}
	}
}

// asDouble reads argument k, which is a double or an interval.
func (r *row) asDouble(k int) float64 {
	if r.Args[k].Class == vector.Floats {
		return r.float(k)
	}
	return float64(r.int(k))
}

func (b *binding) doubleOrInterval(i int) types.Type {
	return b.as(i, types.Double, types.YearMonth, types.DayTime)
}

func signum(b *binding) (types.Type, step) {
	b.safe = true
	b.doubleOrInterval(0)
	return types.Double, floats(func(r *row) float64 {
		x := r.asDouble(0)
		if x == 0 || isNaN(x) {
			return x
		}
		return math.Copysign(1, x)
	})
}

func factorial(r *row) int64 {
	if r.int(0) < 0 || r.int(0) > 20 {
		r.null()
		return 0
	}
	product := int64(1)
	for n := range r.int(0) {
		product *= n + 1
	}
	return product
}

func widthBucket(b *binding) (types.Type, step) {
	b.safe = true
	t := b.doubleOrInterval(0)
	b.from(1, t, t, types.Long)
	return types.Long, ints(func(r *row) int64 {
		x, low, high, n := r.asDouble(0), r.asDouble(1), r.asDouble(2), r.int(3)
		if n <= 0 || n == math.MaxInt64 || isNaN(x) || low == high || !isFinite(low) || !isFinite(high) {
			r.null()
		}
		if low > high {
			x, low, high = -x, -low, -high
		}
		switch {
		case x < low:
			return 0
		case x >= high:
			return n + 1
		default:
			return saturate(float64(n)*(x-low)/(high-low)) + 1
		}
	})
}

var alphanumeric = byteSetOf(isAlphanumeric)

func convertBase(dst []byte, r *row) []byte {
	s, from, to := strings.Trim(r.text(0), " "), r.int(1), r.int(2)
	if s == "" || from < 2 || from > 36 || max(to, -to) < 2 || max(to, -to) > 36 {
		r.null()
		return dst
	}
	s, negative := strings.CutPrefix(s, "-")
	var n uint64
	for _, c := range []byte(s) {
		digit := uint64(c&31) + 9*uint64(c>>6) - 16*uint64(1-c>>6) // of a digit, or of a letter in either case
		if !alphanumeric[c] || digit >= uint64(from) {
			break
		}
		over, shifted := bits.Mul64(n, uint64(from))
		n = shifted + digit
		if over > 0 || n < digit {
			r.fail("ARITHMETIC_OVERFLOW", "conv was given %s, which does not fit 64 bits", r.shown(0))
			break
		}
	}
	switch high := int64(n) < 0; {
	case to > 0 && negative && high:
		n = math.MaxUint64
	case to > 0 && negative:
		n = -n
	case to < 0 && high:
		dst, n = append(dst, '-'), -n
	case to < 0 && negative:
		dst = append(dst, '-')
	}
	r.buffer = strconv.AppendUint(r.buffer[:0], n, int(max(to, -to)))
	return appendUpper(dst, view(r.buffer))
}

func bitwise(f func(x, y int64) int64) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.common(0, 1)
		b.integral(0)
		return b.integral(1), combineInts(f)
	})
}

//go:noinline
func shift(f func(x int64, n, width int) int64) rule {
	return safe(func(b *binding) (types.Type, step) {
		t := b.as(0, types.Int, types.Long)
		b.as(1, types.Int)
		width := bitsOf(t)
		return t, combineInts(func(x, n int64) int64 { return wrap(f(x, int(n)&(width-1), width), width) })
	})
}

// combineInts combines two whole numbers, even under a NULL.
//
//go:noinline
func combineInts(f func(x, y int64) int64) step {
	return func(r *row) {
		out := r.Out.Ints
		ys := r.Args[1].Ints[:len(out)]
		for i, x := range r.Args[0].Ints[:len(out)] {
			out[i] = f(x, ys[i])
		}
	}
}
