package dataframe

import (
	"cmp"
	"context"
	"math/rand/v2"
	"reflect"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
)

// Describe gives the count, mean, stddev, min and max of the named columns, or of all that are numbers or strings.
func (f *Frame) Describe(names ...string) *Frame {
	return f.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Describe(st, input, names)
	})
}

// Summary is Describe with a choice of statistics, which may also be count_distinct,
// approx_count_distinct or a percentile such as "75%". By default it adds the quartiles.
func (f *Frame) Summary(statistics ...string) *Frame {
	return f.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Summary(st, input, statistics)
	})
}

// ApproxQuantile returns a numeric column's quantile for each probability, or none if all its values are missing.
// The rank of each is within relativeError times the number of rows of the exact one.
func (f *Frame) ApproxQuantile(ctx context.Context, name string, probabilities []float64, relativeError float64) ([]float64, error) {
	quantiles, err := First[[][]float64](ctx, f.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Quantiles(st, input, []string{name}, probabilities, relativeError)
	}))
	if err != nil {
		return nil, err
	}
	return quantiles[0], nil
}

// FreqItems is one row with an array for each named column: the values that at least the share support of the rows have.
func (f *Frame) FreqItems(support float64, names ...string) *Frame {
	return f.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.FrequentItems(st, input, names, support)
	})
}

// Crosstab counts the rows of each pair of values. It has a row for each value of the column down, and a column for each
// value of the column across. Like [Grouped.Pivot], it runs a query at once to find those.
func (f *Frame) Crosstab(down, across string) *Frame {
	return f.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Crosstab(st, input, down, across)
	})
}

// SampleBy takes a Go map from values of col to fractions, and keeps each row with the probability that its value has.
// It keeps no row whose value the map lacks.
func (f *Frame) SampleBy(col, fractions any, seed ...int64) *Frame {
	entries := reflect.ValueOf(fractions)
	if entries.Kind() != reflect.Map || entries.Type().Elem().Kind() != reflect.Float64 {
		return f.then(nil, misuse("SampleBy takes a map from values to float64 fractions"))
	}
	key, err := termOf(column(col))
	var strata []steps.Stratum
	for value, fraction := range entries.Seq2() {
		constant, valueErr := plainValue(value.Interface())
		strata, err = append(strata, steps.Stratum{Value: constant, Fraction: fraction.Float()}), cmp.Or(err, valueErr)
	}
	return f.step(err, func(_ *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.SampleBy(input, key, strata, *seedOf(seed))
	})
}

// Sample keeps each row with the given probability. With a seed it keeps the same rows each time.
func (f *Frame) Sample(fraction float64, seed ...int64) *Frame {
	if !(fraction >= 0 && fraction <= 1) {
		return f.then(nil, misuse("a sample's fraction is from 0 to 1, not %v", fraction))
	}
	return f.then(&logical.Sample{Upper: fraction, Seed: seedOf(seed)}, nil)
}

// SampleWithReplacement yields each row fraction times on average.
func (f *Frame) SampleWithReplacement(fraction float64, seed ...int64) *Frame {
	if !(fraction >= 0) {
		return f.then(nil, misuse("a sample's fraction cannot be %v", fraction))
	}
	return f.then(&logical.Sample{Upper: fraction, Seed: seedOf(seed), WithReplacement: true}, nil)
}

// RandomSplit assigns each row to one of several frames, in proportion to the weights.
// The rows must come in the same order each time; cache the frame if they may not.
func (f *Frame) RandomSplit(weights []float64, seed ...int64) []*Frame {
	var total, before float64
	var err error
	for _, weight := range weights {
		total += weight
		if !(weight > 0) {
			err = misuse("a split's weight must be above zero, not %v", weight)
		}
	}
	shared := seedOf(seed)
	return each(weights, func(weight float64) *Frame {
		sample := &logical.Sample{Lower: before / total, Upper: (before + weight) / total, Seed: shared}
		before += weight
		return f.then(sample, err)
	})
}

// seedOf draws a seed once if none is given, so that all of a frame's actions agree.
func seedOf(given []int64) *int64 {
	if len(given) > 0 {
		return new(given[0])
	}
	return new(rand.Int64())
}
