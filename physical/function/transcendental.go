package function

import "math"

// The functions here stand in for those of package math, whose last digit often differs from Spark's.

// exp rounds as Java's StrictMath.exp does, whose polynomial and order of sums it therefore keeps.
func exp(x float64) float64 {
	if size := math.Abs(x); !(size > 0x1p-28 && size < 700) {
		return math.Exp(x)
	}
	doublings := int64(x*math.Log2E + math.Copysign(0.5, x))
	k := float64(doublings)
	high, low := x-k*ln2High, k*ln2Low
	rest := high - low
	z := rest * rest
	c := rest - z*(0x1.555555555553ep-3+z*(-0x1.6c16c16bebd93p-9+z*(0x1.1566aaf25de2cp-14+z*(-0x1.bbd41c5d26bf1p-20+z*0x1.6376972bea4d0p-25))))
	return (1 - (low - rest*c/(2-c) - high)) * math.Float64frombits(uint64(doublings+1023)<<52)
}

// cosh rounds as Java's does.
func cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < 700:
		t := exp(x)
		return t/2 + 0.5/t
	}
	return math.Cosh(x)
}

// sinh rounds as Java's does.
func sinh(x float64) float64 {
	switch size, half := math.Abs(x), math.Copysign(0.5, x); {
	case size < 1:
		t := math.Expm1(size)
		return half * (2*t - t*t/(t+1))
	case size < 22:
		t := math.Expm1(size)
		return half * (t + t/(t+1))
	case size < 700:
		return half * exp(size)
	}
	return math.Sinh(x)
}

// tanh rounds as Java's does.
func tanh(x float64) float64 {
	size := math.Abs(x)
	if size < 1 {
		t := math.Expm1(-2 * size)
		return math.Copysign(t/(t+2), x)
	}
	return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
}

// tan gives the nearest double, but for rare cases. It takes whole quarter turns off the angle, and then evaluates
// Lambert's continued fraction r/(1 - r²/(3 - r²/(5 - ...))), whose first terms need more bits than a double has.
func tan(x float64) float64 {
	const quarterHigh, quarterMiddle = 0x1.921fb54442d18p0, 0x1.1a62633145c07p-54
	if size := math.Abs(x); !(size > 0x1p-28 && size < 0x1p30) {
		return math.Tan(x)
	}
	turns := math.RoundToEven(x * (2 / math.Pi))
	r := precise{high: math.FMA(-turns, quarterHigh, x)}.
		minus(precise{high: turns}.times(precise{quarterMiddle, math.Pi/2 - quarterHigh - quarterMiddle}))
	square := r.times(r)

	// The terms from 5 on are kept as a ratio, which saves a division for each.
	above, below := 0.0, 1.0
	for odd := 21.0; odd >= 5; odd -= 2 {
		above, below = square.high*below, odd*below-above
	}
	inner := precise{high: 3}.minus(precise{high: above / below})
	sine, cosine := r.times(inner), inner.minus(square) // Both are scaled alike.
	if int64(turns)%2 != 0 {
		return -cosine.over(sine)
	}
	return sine.over(cosine)
}

func (a precise) minus(b precise) precise {
	high := a.high - b.high
	taken := a.high - high
	low := (a.high - (high + taken)) + (taken - b.high) + (a.low - b.low)
	sum := high + low
	return precise{sum, high - sum + low}
}

func (a precise) times(b precise) precise {
	high := float64(a.high * b.high)
	return precise{high, math.FMA(a.high, b.high, -high) + a.high*b.low + a.low*b.high}
}

func (a precise) over(b precise) float64 {
	quotient := a.high / b.high
	return quotient + (math.FMA(-quotient, b.high, a.high)+a.low-quotient*b.low)/b.high
}
