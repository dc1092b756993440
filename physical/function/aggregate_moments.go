package function

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	const pair = "y, x"
	aggregate("var_pop", "col", "is the variance of a whole population",
		spreadOf(2)(func(m []float64) (float64, bool) { return m[m2] / m[count], true }))
	aggregate("var_samp variance", "col", "is the variance of a sample", spreadOf(2)(sampleVariance))
	aggregate("stddev_pop", "col", "is the standard deviation of a whole population", spreadOf(2)(func(m []float64) (float64, bool) {
		return math.Sqrt(m[m2] / m[count]), true
	}))
	aggregate("stddev_samp stddev std", "col", "is the standard deviation of a sample", spreadOf(2)(func(m []float64) (float64, bool) {
		variance, ok := sampleVariance(m)
		return math.Sqrt(variance), ok
	}))
	aggregate("skewness", "col", "measures how lopsided the values are", spreadOf(4)(func(m []float64) (float64, bool) {
		return math.Sqrt(m[count]) * m[m3] / math.Sqrt(m[m2]*m[m2]*m[m2]), m[m2] != 0
	}))
	aggregate("kurtosis", "col", "measures how much heavier the tails are than a normal distribution's",
		spreadOf(4)(func(m []float64) (float64, bool) {
			return m[count]*m[m4]/(m[m2]*m[m2]) - 3, m[m2] != 0
		}))
	aggregate("covar_pop", pair, "is the covariance of a whole population",
		paired(func(m []float64) (float64, bool) { return m[sxy] / m[count], true }))
	aggregate("covar_samp", pair, "is the covariance of a sample", paired(func(m []float64) (float64, bool) {
		return m[sxy] / (m[count] - 1), m[count] > 1
	}))
	aggregate("corr", pair, "is Pearson's correlation, or NULL if either side is constant", paired(func(m []float64) (float64, bool) {
		return m[sxy] / math.Sqrt(m[sxx]*m[syy]), m[sxx]*m[syy] != 0
	}))
	aggregate("regr_count", pair, "counts the rows in which neither is NULL", func(b *binding) Aggregate {
		b.number(0)
		b.number(1)
		return counting(false)
	})
	field := func(i int) aggregateRule { return paired(func(m []float64) (float64, bool) { return m[i], true }) }
	aggregate("regr_avgx", pair, "is the mean of x where neither is NULL", field(meanX))
	aggregate("regr_avgy", pair, "is the mean of y where neither is NULL", field(meanY))
	aggregate("regr_sxx", pair, "adds up the squares of x's distance from its mean", field(sxx))
	aggregate("regr_syy", pair, "adds up the squares of y's distance from its mean", field(syy))
	aggregate("regr_sxy", pair, "adds up the products of x's and y's distances from their means", field(sxy))
	aggregate("regr_slope", pair, "is the slope of the least-squares line",
		paired(func(m []float64) (float64, bool) { return m[sxy] / m[sxx], m[sxx] != 0 }))
	aggregate("regr_intercept", pair, "is where the least-squares line meets the y axis", paired(func(m []float64) (float64, bool) {
		return m[meanY] - m[sxy]/m[sxx]*m[meanX], m[sxx] != 0
	}))
	aggregate("regr_r2", pair, "is the share of y's variance that the least-squares line explains",
		paired(func(m []float64) (float64, bool) {
			if m[syy] == 0 {
				return 1, m[sxx] != 0
			}
			r := m[sxy] / math.Sqrt(m[sxx]*m[syy])
			return r * r, m[sxx] != 0
		}))
}

// The state of one column: the sums of powers of the distance from the mean, which are stable where plain sums are not.
const (
	count = iota
	mean
	m2
	m3
	m4
)

// The state of two columns, after count.
const (
	meanY = iota + 1
	syy
	meanX
	sxx
	sxy
)

func sampleVariance(m []float64) (float64, bool) { return m[m2] / (m[count] - 1), m[count] > 1 }

// statistic makes a result of a group's state, and reports whether there is one.
type statistic = func(state []float64) (float64, bool)

// spreadOf gives the rule of a statistic of one column that needs its moments up to the second or the fourth.
func spreadOf(highest int) func(statistic) aggregateRule {
	return func(result statistic) aggregateRule { return moments(1, mean+highest, mergeSpread, result) }
}

func paired(result statistic) aggregateRule { return moments(2, sxy+1, mergePaired, result) }

func mergeSpread(a, b []float64) {
	na, nb := a[count], b[count]
	n, delta := na+nb, b[mean]-a[mean]
	step := delta / n
	square := delta * step * na * nb
	if len(a) > m4 {
		a[m4] += b[m4] + square*step*step*(na*na-na*nb+nb*nb) + 6*step*step*(na*na*b[m2]+nb*nb*a[m2]) + 4*step*(na*b[m3]-nb*a[m3])
		a[m3] += b[m3] + square*step*(na-nb) + 3*step*(na*b[m2]-nb*a[m2])
	}
	a[count], a[mean], a[m2] = n, a[mean]+step*nb, a[m2]+b[m2]+square
}

func mergePaired(a, b []float64) {
	n, dx, dy := a[count]+b[count], b[meanX]-a[meanX], b[meanY]-a[meanY]
	share := b[count] / n
	weight := a[count] * share
	a[sxx] += b[sxx] + dx*dx*weight
	a[syy] += b[syy] + dy*dy*weight
	a[sxy] += b[sxy] + dx*dy*weight
	a[count], a[meanX], a[meanY] = n, a[meanX]+dx*share, a[meanY]+dy*share
}

// momentsAccumulator keeps the count, the mean and the central moments of each group. It adds a row by merging it in
// as a group of one.
type momentsAccumulator struct {
	values []float64
	other  []float64
	state  types.Type
	merge  func(into, other []float64)
	result statistic
}

// moments is the rule of an aggregate of its first arguments, whose state is so many doubles wide.
func moments(columns, width int, merge func(into, other []float64), result statistic) aggregateRule {
	return func(b *binding) Aggregate {
		for i := range columns {
			b.as(i, types.Double)
		}
		return Aggregate{Result: types.Double, State: momentsState(width), New: func() Accumulator {
			return &skipNulls{Accumulator: newMoments(width, merge, result), end: columns}
		}}
	}
}

func momentsState(width int) types.Type {
	return tuple(slices.Repeat([]types.Type{types.Double}, width)...)
}

func newMoments(width int, merge func(into, other []float64), result statistic) *momentsAccumulator {
	return &momentsAccumulator{other: make([]float64, width), state: momentsState(width), merge: merge, result: result}
}

func (m *momentsAccumulator) group(g int) []float64 { return m.values[g*len(m.other):][:len(m.other)] }

func (m *momentsAccumulator) Resize(n int) { m.values = memory.ExtendZero(m.values, n*len(m.other)) }

func (m *momentsAccumulator) Size() int64 { return 8 * int64(len(m.values)) }

func (m *momentsAccumulator) Update(groups []int32, args []*vector.Vector) error {
	clear(m.other)
	m.other[count] = 1
	for i, g := range groups {
		// A value's distance from itself is 0, or NaN for an infinity. As in Spark, that makes the spread NaN.
		m.other[mean] = args[0].Floats[i]
		m.other[m2] = args[0].Floats[i] - m.other[mean]
		if len(m.other) > sxy {
			m.other[meanX] = args[1].Floats[i]
			m.other[sxx] = args[1].Floats[i] - m.other[meanX]
		}
		m.merge(m.group(int(g)), m.other)
	}
	return nil
}

func (m *momentsAccumulator) Merge(groups []int32, states *vector.Vector) error {
	for i, g := range groups {
		for c, child := range states.Children {
			m.other[c] = child.Floats[i]
		}
		if m.other[count] > 0 {
			m.merge(m.group(int(g)), m.other)
		}
	}
	return nil
}

func (m *momentsAccumulator) State(from, to int, out *vector.Vector) error {
	out.Reset(m.state, to-from)
	for i := range out.Len {
		for c, x := range m.group(from + i) {
			out.Children[c].Floats[i] = x
		}
	}
	return nil
}

func (m *momentsAccumulator) Result(from, to int, out *vector.Vector) error {
	out.Reset(types.Double, to-from)
	for i := range out.Floats {
		var ok bool
		state := m.group(from + i)
		out.Floats[i], ok = m.result(state)
		if !ok || state[count] == 0 {
			out.SetNull(i)
		}
	}
	return nil
}
