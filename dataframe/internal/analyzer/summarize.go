package analyzer

import (
	"fmt"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// summaryColumns are those of DuckDB's SUMMARIZE.
var summaryColumns = []string{
	"column_name", "column_type", "min", "max", "approx_unique", "avg", "std", "q25", "q50", "q75", "count", "null_percentage",
}

// summarize computes all statistics of all columns in one pass, and turns that one row into a row for each column:
//
//	SELECT inline(rows) FROM (SELECT array(struct('id', 'bigint', min(c0), ...), ...) AS rows FROM input AS t(c0, ...))
func (a *analyzer) summarize(input *logical.Query) *logical.Scope {
	columns := visibleColumns(a.query(input))
	if len(columns) == 0 {
		a.unsupported("SUMMARIZE of a relation without columns")
	}
	// The columns get new names, since two of them may have the same.
	names := make([]string, len(columns))
	rows := logical.Apply("array")
	for i, column := range columns {
		names[i] = fmt.Sprint("c", i)
		rows.Args = append(rows.Args, summaryRow(column.Name, column.Type, logical.Named(names[i])))
	}
	renamed := logical.NewQuery(&logical.Rename{To: names}, input)
	aggregated := logical.NewQuery(&logical.Select{Items: []*logical.Term{rows.As("rows")}}, renamed)
	inlined := logical.Apply("inline", logical.Named("rows")).As(summaryColumns...)
	return a.passOn(logical.NewQuery(&logical.Select{Items: []*logical.Term{inlined}}, aggregated))
}

// summaryRow is a struct of one column's statistics, in the order of summaryColumns. Most are text, since their types
// differ from column to column. Those that do not apply to the column's type are NULL.
func summaryRow(name string, t types.Type, column *logical.Term) *logical.Term {
	text := func(applies bool, statistic *logical.Term) *logical.Term {
		if !applies {
			return logical.Constant(types.String, vector.Null)
		}
		return statistic.CastTo(types.String)
	}
	isTime := t.Kind == types.KindDate || t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ
	hasQuartiles := t.IsNumeric() || isTime
	hasOrder := hasQuartiles || t.Kind == types.KindString || t.Kind == types.KindBoolean
	quartile := func(i int32) *logical.Term {
		// The three calls are equal, so the aggregate is computed once.
		all := logical.Apply("percentile_approx", column, logical.Apply("array", logical.Double(0.25), logical.Double(0.5), logical.Double(0.75)))
		return text(hasQuartiles, logical.Apply("getitem", all, logical.Int(i)))
	}
	distinct := logical.Constant(types.Long, vector.Null)
	if hasOrder || t.Kind == types.KindBinary {
		// The estimate may be too high, but there cannot be more distinct values than values.
		distinct = logical.Apply("least", logical.Apply("approx_count_distinct", column, logical.Double(0.01)), logical.Apply("count", column))
	}
	number := column.CastTo(types.Double)
	rows := logical.Apply("count", logical.Int(1))
	nulls := logical.Apply("-", rows, logical.Apply("count", column))
	nullPercentage := logical.Apply("try_divide", logical.Apply("*", nulls, logical.Double(100)), rows)
	values := []*logical.Term{
		logical.String(name), logical.String(t.String()),
		text(hasOrder, logical.Apply("min", column)), text(hasOrder, logical.Apply("max", column)), distinct,
		text(t.IsNumeric(), logical.Apply("avg", number)), text(t.IsNumeric(), logical.Apply("stddev", number)),
		quartile(0), quartile(1), quartile(2), rows, nullPercentage.CastTo(types.Decimal(5, 2)),
	}
	row := logical.Apply("named_struct")
	for i, value := range values {
		row.Args = append(row.Args, logical.String(summaryColumns[i]), value)
	}
	return row
}
