package steps

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// Aggregate yields the keys and then the aggregates, in one row for each group. Sets are grouping sets, or nil.
func Aggregate(input *logical.Query, keys []*logical.Term, sets [][]int, aggregates []*logical.Term) *logical.Query {
	grouping := &logical.Grouping{Keys: slices.Clone(keys), Sets: sets}
	for i, key := range keys {
		if key.Kind == logical.AliasTerm {
			grouping.Keys[i] = key.Args[0]
		}
	}
	return logical.NewQuery(&logical.Select{Items: slices.Concat(keys, aggregates), GroupBy: grouping}, input)
}

// maxMadeColumns is the most columns that a step makes of the values that it finds.
const maxMadeColumns = 10_000

// PivotValues runs a query to find the values of a pivot's column, in order.
func PivotValues(st *session.Statement, input *logical.Query, column *logical.Term) ([]*logical.Term, error) {
	distinct := logical.NewQuery(&logical.Select{Items: []*logical.Term{column.As("value")}, Distinct: true}, input)
	sorted := logical.NewQuery(&logical.OrderBy{Keys: []*logical.Term{logical.Named("value")}}, distinct)
	schema, rows, err := Collect(st, Limit(sorted, maxMadeColumns+1))
	if err != nil {
		return nil, err
	}
	if rows.Len > maxMadeColumns {
		return nil, invalid("the pivot column has more than %d values; list those that you want", maxMadeColumns)
	}
	values := make([]*logical.Term, rows.Len)
	for row := range values {
		values[row] = logical.Constant(schema[0].Type, rows.Columns[0].Value(row))
	}
	return values, nil
}

// Crosstab counts the rows of each pair of values. It has a row for each value of the column called down, and a column
// for each value of the one called across. It runs a query to find the latter.
func Crosstab(st *session.Statement, input *logical.Query, down, across string) (*logical.Query, error) {
	pair, err := choose(st, input, []string{down, across})
	if err != nil {
		return nil, err
	}
	label := func(c Column) *logical.Term {
		return logical.Apply("coalesce", c.Term.CastTo(types.String), logical.String("null"))
	}
	values, err := PivotValues(st, input, label(pair[1]))
	if err != nil {
		return nil, err
	}
	counts := make([]*logical.Term, len(values))
	for i, value := range values {
		count := countRows()
		count.Filter = logical.Apply("=", label(pair[1]), value)
		counts[i] = count.As(value.Value.Text)
	}
	return Aggregate(input, []*logical.Term{label(pair[0]).As(down + "_" + across)}, nil, counts), nil
}
