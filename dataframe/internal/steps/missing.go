package steps

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// A value is missing if it is NULL or, in a floating-point column, NaN. The steps here apply to the
// named columns, or to all if none is named.

// DropMissing leaves out the rows that have fewer than least of the values. If least is nil, a row needs them all.
func DropMissing(st *session.Statement, input *logical.Query, names []string, least *int) (*logical.Query, error) {
	columns, err := choose(st, input, names)
	if err != nil {
		return nil, err
	}
	present := make([]*logical.Term, len(columns))
	for i, column := range columns {
		present[i] = logical.Apply("isnotnull", withoutNaN(column))
	}
	if least == nil || *least == len(columns) {
		return filter(input, balanced("and", append(present, logical.Bool(true)))), nil
	}
	for i, term := range present {
		present[i] = term.CastTo(types.Int)
	}
	count := balanced("+", append(present, logical.Int(0)))
	return filter(input, logical.Apply(">=", count, logical.Long(int64(*least)))), nil
}

// withoutNaN is a column with NULL for each missing value.
func withoutNaN(column Column) *logical.Term {
	if !column.Type.IsFloating() {
		return column.Term
	}
	return logical.When(logical.Apply("not", logical.Apply("isnan", column.Term)), column.Term)
}

// Fill puts a literal in place of the missing values, in the columns of its kind.
func Fill(st *session.Statement, input *logical.Query, names []string, value *logical.Term) (*logical.Query, error) {
	columns, err := choose(st, input, names)
	if err != nil {
		return nil, err
	}
	return change(st, input, ofKind(columns, value.Type), func(_ int, column Column) *logical.Term { return filled(column, value) })
}

// FillEach fills each named column with its own value, cast to the column's type.
func FillEach(st *session.Statement, input *logical.Query, names []string, values []*logical.Term) (*logical.Query, error) {
	columns, err := choose(st, input, names)
	if err != nil {
		return nil, err
	}
	if len(columns) != len(values) {
		return nil, invalid("there are %d columns to fill, but %d values", len(columns), len(values))
	}
	return change(st, input, columns, func(i int, column Column) *logical.Term { return filled(column, values[i]) })
}

func filled(column Column, value *logical.Term) *logical.Term {
	return logical.Apply("coalesce", withoutNaN(column), value.CastTo(column.Type))
}

// Replacement is a literal, and the one to put in its place.
type Replacement struct{ Old, New *logical.Term }

// Replace makes the replacements, of which there is at least one, in the columns of the first one's kind.
func Replace(st *session.Statement, input *logical.Query, names []string, replacements []Replacement) (*logical.Query, error) {
	columns, err := choose(st, input, names)
	if err != nil {
		return nil, err
	}
	return change(st, input, ofKind(columns, replacements[0].Old.Type), func(_ int, column Column) *logical.Term {
		var branches []*logical.Term
		for _, r := range replacements {
			branches = append(branches, logical.Apply("=", column.Term, r.Old), r.New.CastTo(column.Type))
		}
		return logical.When(append(branches, column.Term)...)
	})
}

// ofKind keeps the columns that are of t's kind. All numbers are of one kind.
func ofKind(columns []Column, t types.Type) []Column {
	return slices.DeleteFunc(columns, func(c Column) bool {
		return c.Type.Kind != t.Kind && (!c.Type.IsNumeric() || !t.IsNumeric())
	})
}

// change rewrites some of the input's columns, and passes on the others.
func change(
	st *session.Statement, input *logical.Query, changed []Column, rewrite func(i int, column Column) *logical.Term,
) (*logical.Query, error) {
	all, err := Columns(st, input)
	if err != nil {
		return nil, err
	}
	items := make([]*logical.Term, len(all))
	for i, column := range all {
		items[i] = column.Term
	}
	for i, column := range changed {
		if column.Term.Position == 0 {
			return nil, fault.Unsupported("changing the values of the nested field %q", column.Name)
		}
		items[column.Term.Position-1] = rewrite(i, column).As(column.Name)
	}
	return project(input, items...), nil
}
