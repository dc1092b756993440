package dml

import (
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// HasLength reports whether a field is, or contains, a CHAR or a VARCHAR.
func HasLength(field types.Field) bool {
	return field.Length > 0 || slices.ContainsFunc(field.Type.Fields, HasLength)
}

// EnforceLengths returns a plan that fails at the first string that is longer than declared.
// A string that is too long only by spaces at its end is cut to fit, and a CHAR is padded.
func EnforceLengths(st *session.Statement, rows *logical.Node, declared types.Schema) (*logical.Node, error) {
	if !slices.ContainsFunc(declared, HasLength) {
		return rows, nil
	}
	exprs, scope := slices.Clone(rows.Columns), logical.ScopeOver(rows)
	for i, column := range rows.Columns {
		at := declared.Index(column.Name)
		if at < 0 || !HasLength(declared[at]) {
			continue
		}
		var err error
		fitted := analyzer.MapStrings(logical.Named(column.Name), declared[at], column.Name, HasLength, withinLength)
		exprs[i], err = analyzer.Expr(st, fitted, scope)
		if err != nil {
			return nil, err
		}
	}
	return logical.NewProject(rows, logical.MarkChars(logical.NewColumns(rows.Schema()), declared, false), exprs), nil
}

// withinLength is the [analyzer.StringRule] that checks a string's length.
func withinLength(value *logical.Term, field types.Field, name string) *logical.Term {
	limit := intTerm(int(field.Length))
	isTooLong := func(s *logical.Term) *logical.Term { return logical.Apply(">", logical.Apply("length", s), limit) }
	message := fmt.Sprintf("a value is too long for the column %s, which is %s", name, catalog.DeclaredTypeSQL(field))
	raise := logical.Apply("raise_class", textTerm("EXCEED_LIMIT_LENGTH"), textTerm(message)).CastTo(types.String)
	shortened := logical.Apply("if", isTooLong(logical.Apply("rtrim", value)), raise, logical.Apply("left", value, limit))
	if field.Fixed {
		return logical.Apply("if", isTooLong(value), shortened, logical.Apply("rpad", value, limit))
	}
	return logical.Apply("if", isTooLong(value), shortened, value)
}
