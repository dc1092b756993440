package function

import (
	"math"
	"math/big"
	"sync"
)

// powers raises a batch to within a little over half of the last bit. Spark is within one, and math.Pow is often further off.
func powers(r *row) {
	tables, out := powerTablesOnce(), r.Out.Floats
	exponents := r.Args[1].Floats[:len(out)]
	for i, x := range r.Args[0].Floats[:len(out)] {
		if y := exponents[i]; y == 2 {
			out[i] = x * x
		} else {
			out[i] = tables.power(x, y)
		}
	}
}

// A precise number is the sum of two doubles.
type precise struct{ high, low float64 }

// powerTables cuts the range of a logarithm's argument, and of an exponential's, into steps.
type powerTables struct {
	inverses   [powerSteps]float64 // near 1/x, in so few bits that x*inverse - 1 is exact
	logarithms [powerSteps]precise // of 1/inverse, with a high part to which multiples of ln2High add exactly
	roots      [powerSteps]precise // 2 to the power i/powerSteps
}

const (
	powerSteps = 128
	stepShift  = 52 - 7
	firstStep  = 0x3fe69 << 44 // the bits of about 0.705, which puts 1 in the middle of a step
	ln2High    = 0x1.62e42fep-1
	ln2Low     = math.Ln2 - ln2High
)

var powerTablesOnce = sync.OnceValue(func() *powerTables {
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(96) }
	split := func(x *big.Float, unit float64) (p precise) {
		p.high, _ = x.Float64()
		p.high = math.Round(p.high/unit) * unit
		p.low, _ = new(big.Float).Sub(x, number(p.high)).Float64()
		return p
	}
	t, root, step := new(powerTables), number(1), number(2)
	for n := 1; n < powerSteps; n *= 2 {
		step.Sqrt(step)
	}
	for i := range uint64(powerSteps) {
		t.roots[i] = split(root, 0x1p-52)
		root.Mul(root, step)

		middle := math.Float64frombits(firstStep + i<<stepShift + 1<<(stepShift-1))
		grain := 128.0
		if middle > 1 {
			grain = 256
		}
		t.inverses[i] = math.Round(grain/middle) / grain
		// The logarithm of (1+z)/(1-z) is 2(z + z^3/3 + z^5/5 + ...).
		z, sum, term := number(1-t.inverses[i]), number(0), number(0)
		z.Quo(z, number(1+t.inverses[i]))
		for n, square := 1.0, number(0).Mul(z, z); z.Sign() != 0 && z.MantExp(nil) > -80; n += 2 {
			sum.Add(sum, term.Quo(z, big.NewFloat(n/2)))
			z.Mul(z, square)
		}
		t.logarithms[i] = split(sum, 0x1p-40)
	}
	return t
})

func (t *powerTables) power(x, y float64) float64 {
	if x >= 0x1p-1022 && x <= math.MaxFloat64 && y != 0.5 {
		logarithm := t.log(x)
		if high := float64(y * logarithm.high); math.Abs(high) < 700 {
			return t.exp(precise{high, math.FMA(y, logarithm.high, -high) + y*logarithm.low})
		}
	}
	switch whole := y == math.Trunc(y); {
	case math.Abs(x) == 1 && !isFinite(y):
		return math.NaN()
	case x < 0 && whole && math.Abs(y) < 1<<53:
		return t.power(-x, y) * float64(1-int64(y)&1*2)
	case x == 10 && whole && math.Abs(y) <= 308:
		return math.Pow10(int(y))
	default:
		return math.Pow(x, y)
	}
}

func (t *powerTables) log(x float64) precise {
	offset := int64(math.Float64bits(x)) - firstStep
	exponent, i := offset>>52, offset>>stepShift&(powerSteps-1)
	z := math.FMA(math.Float64frombits(math.Float64bits(x)-uint64(exponent)<<52), t.inverses[i], -1)
	// The logarithm of 1+z is z - z^2/2 + z^3/3 - ... What each of the first sums loses goes to the low part.
	base := float64(exponent)*ln2High + t.logarithms[i].high
	square := float64(z * z)
	linear := base + z
	high := linear - square/2
	rest := z * square * (1.0/3 - z/4 + square*(0.2-z*(1.0/6)+square*(1.0/7-z/8+square*(1.0/9))))
	low := float64(exponent)*ln2Low + t.logarithms[i].low + (base - linear + z) + (linear - high - square/2) - math.FMA(z,
		z, -square)/2 + rest
	sum := high + low
	return precise{sum, high - sum + low}
}

func (t *powerTables) exp(x precise) float64 {
	const rounder = 0x1.8p52 // a sum with it has no fraction, and the whole part in its low bits
	shifted := x.high*(powerSteps/math.Ln2) + rounder
	steps, n := shifted-rounder, int64(int32(math.Float64bits(shifted)))
	z := x.high - steps*(ln2High/powerSteps) - steps*(ln2Low/powerSteps) + x.low
	square, root := z*z, &t.roots[n&(powerSteps-1)]
	growth := z + square*(0.5+z*(1.0/6)+square*(1.0/24+z*(1.0/120)+square*(1.0/720)))
	return (root.high + (root.low + root.high*growth)) * math.Float64frombits(uint64(n>>7+1023)<<52)
}
