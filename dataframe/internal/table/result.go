package table

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Rows returns a plan of constant rows, for a statement's result. columns are written as in SQL.
func Rows(columns string, rows ...[]vector.Value) (*logical.Node, error) {
	schema, err := types.ParseSchema(columns)
	if err != nil {
		return nil, err
	}
	return logical.NewValues(schema, rows...), nil
}

// Count is a column of a statement's result, whose value is the sum of some of the commit's metrics.
type Count struct {
	Column  string
	Metrics []string
}

// CountOf returns a Count.
func CountOf(column string, metrics ...string) Count { return Count{column, metrics} }

// WithCounts gives the result of a transaction one row of counts to show.
func WithCounts(result session.Result, counts ...Count) session.Result {
	schema := make(types.Schema, len(counts))
	row := make([]vector.Value, len(counts))
	for i, count := range counts {
		schema[i] = types.Field{Name: count.Column, Type: types.Long}
		for _, metric := range count.Metrics {
			row[i].Int += result.Commit.Metrics[metric]
		}
	}
	result.Plan = logical.NewValues(schema, row)
	return result
}

// TextOrNull returns a string value, or NULL for the empty string.
func TextOrNull(s string) vector.Value { return vector.Value{Text: s, Null: s == ""} }
