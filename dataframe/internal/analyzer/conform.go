package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
)

// conform gives the input the columns of a schema, by name and by the rules for storing a value in a table.
func (a *analyzer) conform(clause *logical.Conform, input *logical.Scope) *logical.Scope {
	visible := attributesWith(input, logical.Visible)
	described := logical.Describe(exactPlan(input))
	columns := logical.DeclaredColumns(clause.Schema)
	exprs := make([]*logical.Expr, len(columns))
	for i, column := range columns {
		found, _ := a.find(visible, []string{column.Name})
		at := slices.IndexFunc(described, func(field types.Field) bool { return strings.EqualFold(field.Name, column.Name) })
		switch {
		case found == nil && column.Declared.NotNull:
			a.unresolved(column.Name, input)
		case found == nil:
			found = null(column.Type)
		case column.Declared.NotNull && !described[at].NotNull:
			a.fail("NULLABLE_COLUMN_OR_FIELD", "the column %q may be NULL, but the schema does not allow that", column.Name)
		}
		found = a.alignFields(a.keepFields(found, sharedFields(found.Type, column.Type)), column.Type, true)
		if !function.CanStore(found.Type, column.Type) {
			a.fail("INVALID_COLUMN_OR_FIELD_DATA_TYPE", "the column %q is of type %s, and cannot become %s without a cast",
				column.Name, found.Type, column.Type)
		}
		exprs[i] = a.cast(found, column.Type)
	}
	return scopeOf(logical.NewProject(input.Plan, columns, exprs))
}

// sharedFields is t without the struct fields that another type lacks.
func sharedFields(t, other types.Type) types.Type {
	if t.Kind != types.KindStruct || other.Kind != types.KindStruct {
		return t
	}
	var shared []types.Field
	for _, field := range t.Fields {
		if i := types.Schema(other.Fields).Index(field.Name); i >= 0 {
			shared = append(shared, types.Field{Name: field.Name, Type: sharedFields(field.Type, other.Fields[i].Type)})
		}
	}
	return types.Struct(shared...)
}
