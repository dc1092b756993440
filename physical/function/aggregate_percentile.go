package function

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	aggregate("median", "col", "is the middle value, or the mean of the two in the middle", func(b *binding) Aggregate {
		return percentiles{fractions: []float64{0.5}, pick: interpolate}.exact(b, 0)
	})
	aggregate("percentile", "col, fraction, [frequency]",
		"is the exact percentile, interpolated, at a fraction from 0 to 1 or at each of an array of them", func(b *binding) Aggregate {
			p := b.fractions(1, interpolate)
			p.weighted = b.has(2)
			if p.weighted {
				b.integral(2)
			}
			return p.exact(b, 0)
		})
	aggregate("percentile_approx approx_percentile", "col, fraction, [accuracy]",
		"is the value at about a fraction from 0 to 1, or at each of an array of them, with its rank within about 1/accuracy",
		approximatePercentile)
	for name, pick := range map[string]percentileRule{"percentile_cont": interpolate, "percentile_disc": reach} {
		aggregate(name+"_within_group", "fraction, key, descending, nullsLast", "", func(b *binding) Aggregate {
			p := b.fractions(0, pick)
			p.descending = b.flag(2)
			return p.exact(b, 1)
		})
	}
	needsOrder := func(b *binding) Aggregate {
		b.refuse("INVALID_WITHIN_GROUP_EXPRESSION", "needs WITHIN GROUP (ORDER BY ...)")
		return Aggregate{}
	}
	aggregate("percentile_cont", "fraction", "is the interpolated percentile of the key in WITHIN GROUP (ORDER BY key)", needsOrder)
	aggregate("percentile_disc", "fraction",
		"is the first key in WITHIN GROUP (ORDER BY key) that reaches a fraction of the rows", needsOrder)
}

// sample is a value, as its vector.OrderedBits, and how many rows it stands for.
type sample struct{ bits, weight int64 }

// percentiles says what to find among a group's values.
type percentiles struct {
	argument          int
	fractions         []float64
	pick              percentileRule
	asArray, weighted bool
	descending        bool
	accuracy          int64 // 0 if exact
	element           types.Type
}

func (b *binding) fractions(k int, pick percentileRule) percentiles {
	p := percentiles{pick: pick, asArray: b.kind(k) == types.KindArray}
	var given []vector.Value
	if p.asArray {
		given = b.constant(k, types.Array(types.Double), vector.Null).Items
	} else {
		given = append(given, b.constant(k, types.Double, vector.Null))
	}
	for _, x := range given {
		p.fractions = append(p.fractions, x.Float)
		if x.Null || !(x.Float >= 0 && x.Float <= 1) {
			b.refuse("DATATYPE_MISMATCH", "needs fractions from 0 to 1")
		}
	}
	return p
}

func (p percentiles) exact(b *binding, k int) Aggregate {
	p.argument, p.element = k, b.doubleOrInterval(k)
	return p.bind()
}

func approximatePercentile(b *binding) Aggregate {
	p := b.fractions(1, reach)
	p.accuracy = b.constant(2, types.Long, vector.Value{Int: 10000}).Int
	if p.accuracy <= 0 || p.accuracy > math.MaxInt32 {
		b.mismatch(2, "a positive accuracy")
	}
	p.element = b.types[0]
	if !p.element.IsDatetime() {
		p.element = b.numberOrInterval(0)
	}
	return p.bind()
}

var samplesState = types.Array(tuple(types.Long, types.Long))

func (p percentiles) bind() Aggregate {
	result := p.element
	if p.asArray {
		result = types.Array(result)
	}
	withoutNulls := func(a Accumulator) Accumulator {
		return &skipNulls{Accumulator: a, first: p.argument, end: p.argument + 1}
	}
	bound := Aggregate{Result: result, State: samplesState, Holistic: p.accuracy == 0, Sketch: p.accuracy > 0}
	bound.New = func() Accumulator { return withoutNulls(&sampler{percentiles: p, result: result}) }
	if bound.Holistic {
		bound.NewMultiPass = func(limit int64) (Accumulator, func() bool) {
			m := &multiPassSampler{sampler: &sampler{percentiles: p, result: result}, limit: limit}
			return withoutNulls(m), m.nextPass
		}
		bound.InSearch = func(search Search) Aggregate {
			pass := Aggregate{Result: ProgressType, State: samplesState}
			if search.IsLast {
				pass.Result = result
			}
			pass.New = func() Accumulator {
				return withoutNulls(&searchSampler{&sampler{percentiles: p, result: result}, search})
			}
			return pass
		}
	}
	return bound
}

// A percentileRule gives the position of a fraction among some rows, counted from 0. A position between two ranks
// stands for a value between theirs.
type percentileRule func(rows int64, fraction float64) position

// position lies between two ranks that are equal or neighbors.
type position struct {
	below, above int64
	exact        float64
}

func interpolate(rows int64, fraction float64) position {
	exact := float64(rows-1) * fraction
	return position{saturate(math.Floor(exact)), saturate(math.Ceil(exact)), exact}
}

func reach(rows int64, fraction float64) position {
	rank := max(saturate(math.Ceil(fraction*float64(rows)))-1, 0)
	return position{below: rank, above: rank}
}

// between interpolates the values at the position's two ranks.
func (p position) between(low, high float64) float64 {
	if p.below == p.above || low == high {
		return low
	}
	return (float64(p.above)-p.exact)*low + (p.exact-float64(p.below))*high
}
