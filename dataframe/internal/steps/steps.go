// Package steps builds the DataFrame methods that are more than one clause: those for missing values,
// statistics, grouping and reshaping. The Go builder and the Spark Connect server both call it, so
// each method has one meaning.
//
// A step takes a [logical.Query] and returns another. One that depends on its input's columns, or on
// its rows, also takes the statement in which to look at those.
package steps

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Column is a column of a step's input, or a field within one.
type Column struct {
	types.Field
	Term *logical.Term
}

// Columns lists a query's columns. Their terms tell apart those that have the same name.
func Columns(st *session.Statement, input *logical.Query) ([]Column, error) {
	schema, err := analyzer.Schema(st, input)
	columns := make([]Column, len(schema))
	for i, field := range schema {
		columns[i] = Column{field, logical.ColumnAt(input, i, field.Name)}
	}
	return columns, err
}

// choose finds the named columns, or lists all if none is named. A name that no column has as it
// stands is read as in a select list, so it may be qualified or quoted, or be that of a struct's field.
func choose(st *session.Statement, input *logical.Query, names []string) ([]Column, error) {
	all, err := Columns(st, input)
	if err != nil || len(names) == 0 {
		return all, err
	}
	var chosen []Column
	for _, name := range names {
		hasName := func(c Column) bool { return strings.EqualFold(c.Name, name) }
		if i := slices.IndexFunc(all, hasName); i >= 0 && !slices.ContainsFunc(all[i+1:], hasName) {
			chosen = append(chosen, all[i])
			continue
		}
		found, err := resolve(st, input, all, sql.ParseColumn(name))
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, found...)
	}
	return chosen, nil
}

// resolve finds what a name or a star stands for: some of the input's columns, or else a field within one.
func resolve(st *session.Statement, input *logical.Query, all []Column, term *logical.Term) ([]Column, error) {
	scope, err := analyzer.Analyze(st, project(input, logical.Star(), term))
	if err != nil {
		return nil, err
	}
	var found []Column
	for _, attribute := range scope.Attributes[len(all):] {
		isSame := func(other *logical.Attribute) bool { return other.Column.ID == attribute.Column.ID }
		if i := slices.IndexFunc(scope.Attributes[:len(all)], isSame); i >= 0 {
			found = append(found, all[i])
		} else {
			found = append(found, Column{types.Field{Name: attribute.Column.Name, Type: attribute.Column.Type}, term})
		}
	}
	return found, nil
}

// Collect runs a query whose result is small, and returns its columns and its rows.
func Collect(st *session.Statement, q *logical.Query) (types.Schema, *vector.Batch, error) {
	root, err := analyzer.Plan(st, q)
	if err != nil {
		return nil, nil, err
	}
	rows, err := query.Collect(st, root)
	return root.Schema(), rows, err
}

// Local is a query of rows that are in memory.
func Local(schema types.Schema, batches ...*vector.Batch) *logical.Query {
	return logical.NewQuery(&logical.Source{Op: &plan.Values{Batches: batches}, Schema: schema})
}

// Limit keeps the first n rows.
func Limit(input *logical.Query, n int64) *logical.Query {
	return logical.NewQuery(&logical.Slice{Limit: logical.Long(n)}, input)
}

func project(input *logical.Query, items ...*logical.Term) *logical.Query {
	return logical.NewQuery(&logical.Select{Items: items}, input)
}

func filter(input *logical.Query, condition *logical.Term) *logical.Query {
	return logical.NewQuery(&logical.Where{Condition: condition}, input)
}

// balanced applies an operator to many operands without nesting deeply.
func balanced(operator string, operands []*logical.Term) *logical.Term {
	if len(operands) == 1 {
		return operands[0]
	}
	half := len(operands) / 2
	return logical.Apply(operator, balanced(operator, operands[:half]), balanced(operator, operands[half:]))
}

func invalid(format string, args ...any) error {
	return fault.New("INVALID_PARAMETER_VALUE", format, args...)
}
