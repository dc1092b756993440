package dataframe

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// Describe gives the count, mean, stddev, min and max of the named columns, or of all that are numbers or strings.
func (f *Frame) Describe(names ...string) *Frame {
	return f.summarize(names, []string{"count", "mean", "stddev", "min", "max"})
}

// Summary is Describe with a choice of statistics, which may also be count_distinct,
// approx_count_distinct or a percentile such as "75%". By default it adds the quartiles.
func (f *Frame) Summary(statistics ...string) *Frame {
	if len(statistics) == 0 {
		statistics = []string{"count", "mean", "stddev", "min", "25%", "50%", "75%", "max"}
	}
	return f.summarize(nil, statistics)
}

// summarize computes all statistics in one pass, and then turns that one row into a row for each.
func (f *Frame) summarize(names, statistics []string) *Frame {
	fields, err := f.fields(names)
	if err != nil {
		return f.then(nil, err)
	}
	fields = slices.DeleteFunc(slices.Clone(fields), func(field types.Field) bool {
		return !field.Type.IsNumeric() && field.Type.Kind != types.KindString
	})
	rows := each(statistics, func(name string) Column {
		cells := each(fields, func(field types.Field) Column { return statistic(name, field).Cast(types.String) })
		return Call("struct", Lit(name), cells)
	})
	return f.Agg(Call("array", rows).As("rows"), Call("count", "*")).
		Select(Call("inline", "rows")).
		ToDF(append([]string{"summary"}, fields.Names()...)...)
}

func statistic(name string, field types.Field) Column {
	col, number := exactly(field), exactly(field)
	if !field.Type.IsNumeric() {
		number = col.TryCast(types.Double)
	}
	switch name {
	case "count", "min", "max", "approx_count_distinct":
		return Call(name, col)
	case "count_distinct":
		return Call("count", col).Distinct()
	case "mean", "stddev":
		return Call(name, number)
	}
	digits, isPercentile := strings.CutSuffix(name, "%")
	percent, err := strconv.ParseFloat(digits, 64)
	if !isPercentile || err != nil {
		return Column{
			err: misuse("no statistic %q; want count, mean, stddev, min, max, count_distinct, approx_count_distinct or a percentile", name),
		}
	}
	return Call("percentile_approx", number, percent/100)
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
