package analyzer

import (
	"fmt"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
)

// Store converts a value for a table's column, by the ANSI rules of assignment. With byName, the
// fields of structs are matched by their names.
func Store(st *session.Statement, value *logical.Expr, column types.Field, byName bool) (*logical.Expr, error) {
	return run(st, func(a *analyzer) *logical.Expr {
		if byName {
			value = a.alignFields(value, column.Type, false)
		}
		if !function.CanStore(value.Type, column.Type) {
			a.fail("INCOMPATIBLE_DATA_FOR_TABLE", "the column %q is of type %s, and cannot take %s without a CAST",
				column.Name, column.Type, value.Type)
		}
		value = a.checkedCast(value, column)
		if column.NotNull {
			value = a.coalesce(value, a.raise("NOT_NULL_ASSERT_VIOLATION", "the column %q cannot be NULL", column.Name))
		}
		return value
	})
}

// Struct puts values together.
func Struct(st *session.Statement, names []string, values []*logical.Expr) (*logical.Expr, error) {
	fields := make([]named, len(names))
	for i, name := range names {
		fields[i] = named{name: name, expr: values[i]}
	}
	return run(st, func(a *analyzer) *logical.Expr { return a.structOf(fields) })
}

// checkedCast is a cast that names the column if a number does not fit it.
func (a *analyzer) checkedCast(value *logical.Expr, column types.Field) *logical.Expr {
	if wider, _ := function.CommonType(value.Type, column.Type); !column.Type.IsNumeric() ||
		column.Type.IsFloating() || wider.Equal(column.Type) {
		return a.cast(value, column.Type)
	}
	return a.let(value, func(value *logical.Expr) *logical.Expr {
		overflow := a.raise("CAST_OVERFLOW_IN_TABLE_INSERT",
			"a value of type %s overflows the column %q, of type %s", value.Type, column.Name, column.Type)
		return a.coalesce(a.explicitCast("try_cast", value, column.Type),
			a.conditional([]*logical.Expr{a.call("isnotnull", value), overflow}))
	})
}

// raise fails the statement if a row reaches it.
func (a *analyzer) raise(class, format string, args ...any) *logical.Expr {
	return a.call("raise_class", stringLiteral(class), stringLiteral(fmt.Sprintf(format, args...)))
}
