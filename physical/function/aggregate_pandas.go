package function

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// The pandas API on Spark, and PySpark's plots, call these aggregates. They follow pandas' definitions.
func init() {
	aggregate("pandas_product", "col, skipNulls", "", func(b *binding) Aggregate {
		t := types.Double
		if b.number(0).IsIntegral() {
			t = types.Long
		}
		return product(b.cast(0, t), b.flag(1))
	})
	aggregate("pandas_var", "col, ddof", "", withFreedom(spreadOf(2), m2, func(variance float64) float64 { return variance }))
	aggregate("pandas_stddev", "col, ddof", "", withFreedom(spreadOf(2), m2, math.Sqrt))
	aggregate("pandas_covar", "y, x, ddof", "", withFreedom(paired, sxy, func(covariance float64) float64 { return covariance }))
	aggregate("pandas_skew", "col", "", spreadOf(4)(sampleSkewness))
	aggregate("pandas_kurt", "col", "", spreadOf(4)(sampleKurtosis))
	aggregate("pandas_mode", "col, skipNulls", "", allModes)
	aggregate("collect_top_k", "col, k, smallest", "", collectTop)
	aggregate("ewm", "col, alpha, skipNulls", "", weightedMean)
	aggregate("null_index", "col", "", trailingNulls)
}

// withFreedom divides one of the moments by the count less the last argument, and applies finish to that.
func withFreedom(of func(statistic) aggregateRule, moment int, finish func(float64) float64) aggregateRule {
	return func(b *binding) Aggregate {
		lost := float64(b.constant(b.last(), types.Int, vector.Value{}).Int)
		return of(func(m []float64) (float64, bool) { return finish(m[moment] / (m[count] - lost)), m[count] != lost })(b)
	}
}

// significant is 0 for what pandas takes to be a rounding error.
func significant(x float64) float64 {
	if math.Abs(x) < 1e-14 {
		return 0
	}
	return x
}

func sampleSkewness(m []float64) (float64, bool) {
	n, squares := m[count], significant(m[m2])
	if squares == 0 {
		return 0, n >= 3
	}
	return math.Sqrt(n-1) * (n / (n - 2)) * significant(m[m3]) / math.Sqrt(squares*squares*squares), n >= 3
}

func sampleKurtosis(m []float64) (float64, bool) {
	n := m[count]
	numerator := significant(n * (n + 1) * (n - 1) * m[m4])
	denominator := significant((n - 2) * (n - 3) * m[m2] * m[m2])
	if denominator == 0 {
		return 0, n >= 4
	}
	return numerator/denominator - 3*((n-1)/(n-2))*((n-1)/(n-3)), n >= 4
}

// allModes lists every value that is as frequent as any other.
func allModes(b *binding) Aggregate {
	return collection{
		arguments: []int{0}, distinct: true, keepsNulls: !b.flag(1), result: types.Array(b.orderable(b.types[0])),
		finish: listing(func(columns []*vector.Vector, rows []int32) []int32 {
			counts, most := columns[1].Ints, int64(0)
			for _, row := range rows {
				most = max(most, counts[row])
			}
			return slices.DeleteFunc(rows, func(row int32) bool { return counts[row] < most })
		}),
	}.bind(b)
}

// collectTop lists the k largest values, or the k smallest, with the most extreme first.
func collectTop(b *binding) Aggregate {
	k, smallest := int(b.constant(1, types.Int, vector.Value{}).Int), b.flag(2)
	if k < 1 {
		b.mismatch(1, "a number from 1")
	}
	return collection{
		arguments: []int{0}, result: types.Array(b.orderable(b.types[0])),
		finish: listing(func(columns []*vector.Vector, rows []int32) []int32 {
			slices.SortFunc(rows, func(i, j int32) int { return order(columns[0], i, j, !smallest, false) })
			return rows[:min(k, len(rows))]
		}),
	}.bind(b)
}

// weightedMean is the exponentially weighted mean: each row makes those before it weigh less by the share alpha.
// NaN counts as NULL.
func weightedMean(b *binding) Aggregate {
	b.as(0, types.Double)
	kept, skipsNulls := 1-b.constant(1, types.Double, vector.Value{}).Float, b.flag(2)
	return decayingSums(func(values *vector.Vector, i int) decayed {
		switch {
		case !values.IsNull(i) && !isNaN(values.Floats[i]):
			return decayed{kept: kept, total: values.Floats[i], weight: 1}
		case skipsNulls:
			return decayed{kept: 1}
		}
		return decayed{kept: kept}
	}, func(sums decayed) (float64, bool) { return sums.total / sums.weight, sums.weight != 0 })
}

// trailingNulls counts, as a double, the NULLs since the last value.
func trailingNulls(*binding) Aggregate {
	return decayingSums(func(values *vector.Vector, i int) decayed {
		isNull := float64(vector.Bit(values.IsNull(i)))
		return decayed{kept: isNull, total: isNull}
	}, func(sums decayed) (float64, bool) { return sums.total, true })
}

// decayed is two sums over a run of rows, and the share of the sums of earlier rows that is kept after that run.
type decayed struct{ kept, total, weight float64 }

// decayingSums is an aggregate of rows in order, each of which scales the sums so far and then adds to them.
func decayingSums(ofRow func(values *vector.Vector, i int) decayed, result func(decayed) (float64, bool)) Aggregate {
	const kept, total, weight = count + 1, count + 2, count + 3
	merge := func(a, b []float64) {
		if a[count] == 0 {
			a[kept] = 1
		}
		a[count] += b[count]
		a[kept] *= b[kept]
		a[total] = a[total]*b[kept] + b[total]
		a[weight] = a[weight]*b[kept] + b[weight]
	}
	finish := func(m []float64) (float64, bool) { return result(decayed{m[kept], m[total], m[weight]}) }
	return Aggregate{Result: types.Double, State: momentsState(weight + 1), OrderSensitive: true, New: func() Accumulator {
		return &decayingAccumulator{newMoments(weight+1, merge, finish), ofRow}
	}}
}

type decayingAccumulator struct {
	*momentsAccumulator
	ofRow func(values *vector.Vector, i int) decayed
}

func (d *decayingAccumulator) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		row := d.ofRow(args[0], i)
		d.other = append(d.other[:0], 1, row.kept, row.total, row.weight)
		d.merge(d.group(int(g)), d.other)
	}
	return nil
}
