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
// A string that is too long only by spaces at its end is cut to fit.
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
		exprs[i], err = analyzer.Expr(st, withinLength(logical.Named(column.Name), declared[at], column.Name), scope)
		if err != nil {
			return nil, err
		}
	}
	return logical.NewProject(rows, logical.NewColumns(rows.Schema()), exprs), nil
}

// withinLength rebuilds a value with each of its strings checked. name is the value's path, for errors.
func withinLength(value *logical.Term, field types.Field, name string) *logical.Term {
	if !HasLength(field) {
		return value
	}
	parts := field.Type.Fields
	// transform applies a function whose lambda takes all the parts of an array or a map, and returns one of them.
	transform := func(functionName string, collection *logical.Term, part int) *logical.Term {
		var parameters []string
		for _, p := range parts {
			parameters = append(parameters, name+"."+p.Name)
		}
		body := withinLength(logical.Named(parameters[part]), parts[part], parameters[part])
		return logical.Apply(functionName, collection, lambdaTerm(parameters, body))
	}
	switch field.Type.Kind {
	case types.KindArray:
		return transform("transform", value, 0)
	case types.KindMap:
		return transform("transform_values", transform("transform_keys", value, 0), 1)
	case types.KindStruct:
		var args []*logical.Term
		for _, p := range parts {
			args = append(args, textTerm(p.Name), withinLength(fieldTerm(value, p.Name), p, name+"."+p.Name))
		}
		return logical.Apply("if", logical.Apply("isnull", value), value, logical.Apply("named_struct", args...))
	}
	limit := intTerm(int(field.Length))
	isTooLong := func(s *logical.Term) *logical.Term { return logical.Apply(">", logical.Apply("length", s), limit) }
	message := fmt.Sprintf("a value is too long for the column %s, which is %s", name, catalog.DeclaredTypeSQL(field))
	raise := logical.Apply("raise_class", textTerm("EXCEED_LIMIT_LENGTH"), textTerm(message)).CastTo(types.String)
	shortened := logical.Apply("if", isTooLong(logical.Apply("rtrim", value)), raise, logical.Apply("left", value, limit))
	return logical.Apply("if", isTooLong(value), shortened, value)
}
