package steps

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Describe gives the count, mean, stddev, min and max of the named columns, or of all that are numbers or strings.
func Describe(st *session.Statement, input *logical.Query, names []string) (*logical.Query, error) {
	return summarize(st, input, names, []string{"count", "mean", "stddev", "min", "max"})
}

// Summary is Describe with a choice of statistics. By default it adds the quartiles.
func Summary(st *session.Statement, input *logical.Query, statistics []string) (*logical.Query, error) {
	if len(statistics) == 0 {
		statistics = []string{"count", "mean", "stddev", "min", "25%", "50%", "75%", "max"}
	}
	return summarize(st, input, nil, statistics)
}

// summarize computes all statistics in one pass, and then turns that one row into a row for each.
func summarize(st *session.Statement, input *logical.Query, names, statistics []string) (*logical.Query, error) {
	columns, err := choose(st, input, names)
	if err != nil {
		return nil, err
	}
	columns = slices.DeleteFunc(columns, func(c Column) bool { return !c.Type.IsNumeric() && c.Type.Kind != types.KindString })
	rows := make([]*logical.Term, len(statistics))
	for i, name := range statistics {
		rows[i] = logical.Apply("struct", logical.String(name))
		for _, column := range columns {
			cell, err := statistic(strings.ToLower(name), column)
			if err != nil {
				return nil, err
			}
			rows[i].Args = append(rows[i].Args, cell.CastTo(types.String))
		}
	}
	header := []string{"summary"}
	for _, column := range columns {
		header = append(header, column.Name)
	}
	all := Aggregate(input, nil, nil, []*logical.Term{logical.Apply("array", rows...).As("rows"), countRows()})
	return logical.NewQuery(&logical.Rename{To: header}, project(all, logical.Apply("inline", logical.Named("rows")))), nil
}

func statistic(name string, column Column) (*logical.Term, error) {
	number := column.Term
	if !column.Type.IsNumeric() {
		number = number.CastTo(types.Double)
		number.Name = "try_cast"
	}
	switch name {
	case "count", "min", "max", "approx_count_distinct":
		return logical.Apply(name, column.Term), nil
	case "count_distinct":
		count := logical.Apply("count", column.Term)
		count.Distinct = true
		return count, nil
	case "mean", "stddev":
		return logical.Apply(name, number), nil
	}
	digits, isPercentile := strings.CutSuffix(name, "%")
	percent, err := strconv.ParseFloat(digits, 64)
	if !isPercentile || err != nil {
		return nil, invalid("no statistic %q; want count, mean, stddev, min, max, count_distinct, approx_count_distinct or a percentile", name)
	}
	return logical.Apply("percentile_approx", number, logical.Double(percent/100)), nil
}

func countRows() *logical.Term { return logical.Apply("count", logical.Int(1)) }

// Correlation is one row with Pearson's coefficient of two columns, or NaN where that is not defined.
// As in Spark, a NULL counts as 0.
func Correlation(st *session.Statement, input *logical.Query, x, y string) (*logical.Query, error) {
	return overPair(st, input, x, y, func(x, y *logical.Term) *logical.Term {
		// The aggregate corr would fail on a column that is constant.
		spread := logical.Apply("*", logical.Apply("stddev_pop", x), logical.Apply("stddev_pop", y))
		coefficient := logical.Apply("try_divide", logical.Apply("covar_pop", x, y), spread)
		return logical.Apply("coalesce", coefficient, logical.Double(math.NaN())).As("corr")
	})
}

// Covariance is one row with the sample covariance of two columns. As in Spark, a NULL counts as 0.
func Covariance(st *session.Statement, input *logical.Query, x, y string) (*logical.Query, error) {
	return overPair(st, input, x, y, func(x, y *logical.Term) *logical.Term {
		return logical.Apply("coalesce", logical.Apply("covar_samp", x, y), logical.Double(0)).As("cov")
	})
}

func overPair(
	st *session.Statement, input *logical.Query, x, y string, aggregate func(x, y *logical.Term) *logical.Term,
) (*logical.Query, error) {
	pair, err := numbers(st, input, []string{x, y})
	if err != nil {
		return nil, err
	}
	orZero := func(c Column) *logical.Term {
		return logical.Apply("coalesce", c.Term.CastTo(types.Double), logical.Double(0))
	}
	return project(input, aggregate(orZero(pair[0]), orZero(pair[1]))), nil
}

// numbers is choose for columns that must be numeric.
func numbers(st *session.Statement, input *logical.Query, names []string) ([]Column, error) {
	columns, err := choose(st, input, names)
	for _, column := range columns {
		if !column.Type.IsNumeric() {
			return nil, invalid("the column %q is of type %s, and this statistic needs numbers", column.Name, column.Type)
		}
	}
	return columns, err
}

// Quantiles is one value: for each named column, the array of its quantiles, which is empty if all its values are
// missing. The rank of each quantile is within relativeError times the number of rows of the exact one.
func Quantiles(
	st *session.Statement, input *logical.Query, names []string, probabilities []float64, relativeError float64,
) (*logical.Query, error) {
	if !(relativeError >= 0) {
		return nil, invalid("a relative error cannot be %v", relativeError)
	}
	columns, err := numbers(st, input, names)
	if err != nil {
		return nil, err
	}
	wanted := logical.Apply("array")
	for _, p := range probabilities {
		wanted.Args = append(wanted.Args, logical.Double(p))
	}
	accuracy := logical.Int(int32(min(max(1/relativeError, defaultAccuracy), math.MaxInt32)))
	none := logical.Constant(types.Array(types.Double), vector.Value{})
	all := logical.Apply("array")
	for _, column := range columns {
		quantiles := logical.Apply("percentile_approx", withoutNaN(column).CastTo(types.Double), wanted, accuracy)
		all.Args = append(all.Args, logical.Apply("coalesce", quantiles, none))
	}
	return Aggregate(input, nil, nil, []*logical.Term{all.As("approx_quantile")}), nil
}

// defaultAccuracy is that of percentile_approx. Less would save little.
const defaultAccuracy = 10_000

// FrequentItems is one row with an array for each named column: the values that at least the given share of the rows have.
func FrequentItems(st *session.Statement, input *logical.Query, names []string, support float64) (*logical.Query, error) {
	if !(support >= 1e-4 && support <= 1) {
		return nil, invalid("the support of frequent items is from 0.0001 to 1, not %v", support)
	}
	columns, err := choose(st, input, names)
	if err != nil {
		return nil, err
	}
	total := &logical.Term{Kind: logical.SubqueryTerm, Query: project(input, countRows())}
	isFrequent := logical.Apply(">=", logical.Named("rows"), logical.Apply("*", total, logical.Double(support)))
	// Each value is wrapped in an array, since collect_list would leave out a NULL.
	values := logical.Apply("flatten", logical.Apply("collect_list", logical.Apply("array", logical.Named("value"))))
	items := make([]*logical.Term, len(columns))
	for i, column := range columns {
		counts := Aggregate(input, []*logical.Term{column.Term.As("value")}, nil, []*logical.Term{countRows().As("rows")})
		frequent := &logical.Term{Kind: logical.SubqueryTerm, Query: project(filter(counts, isFrequent), values)}
		items[i] = frequent.As(column.Name + "_freqItems")
	}
	return logical.NewQuery(&logical.Select{Items: items}), nil
}

// Stratum is a literal, and the share of the rows with that value to keep.
type Stratum struct {
	Value    *logical.Term
	Fraction float64
}

// SampleBy keeps each row with the probability of its stratum, and no row that has none.
func SampleBy(input *logical.Query, column *logical.Term, strata []Stratum, seed int64) (*logical.Query, error) {
	branches := []*logical.Term{logical.Bool(false), logical.Double(0)}
	for _, stratum := range strata {
		if !(stratum.Fraction >= 0 && stratum.Fraction <= 1) {
			return nil, invalid("a sample's fraction is from 0 to 1, not %v", stratum.Fraction)
		}
		branches = append(branches, logical.Apply("<=>", column, stratum.Value), logical.Double(stratum.Fraction))
	}
	fraction := logical.When(append(branches, logical.Double(0))...)
	return filter(input, logical.Apply("<", logical.Apply("rand", logical.Long(seed)), fraction)), nil
}
