package command

import (
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
)

// declaredKey, in a Delta column's metadata, is where Spark keeps a type that has a CHAR or a VARCHAR in it.
const declaredKey = "__CHAR_VARCHAR_TYPE_STRING"

func hasLength(field types.Field) bool {
	return field.Length > 0 || slices.ContainsFunc(field.Type.Fields, hasLength)
}

// declareLengths gives a struct's fields each their own, which then follow them when they are renamed or dropped.
func declareLengths(c *delta.Column, field types.Field) {
	if c.SetText(declaredKey, ""); field.Type.Kind == types.KindStruct {
		for i, child := range field.Type.Fields {
			declareLengths(c.Children[i], child)
		}
	} else if hasLength(field) {
		c.SetText(declaredKey, catalog.SpellDeclared(field))
	}
}

// declaredFields is the columns' schema, with their lengths.
func declaredFields(columns delta.Columns) types.Schema {
	return declaredAs(columns, nil, types.KindStruct)
}

// declaredAs takes the lengths that the columns do not state from those that their parent has for them.
func declaredAs(columns delta.Columns, inherited types.Schema, parent types.Kind) (fields types.Schema) {
	for i, c := range columns {
		var declared types.Field
		if parent == types.KindStruct {
			i = inherited.Index(c.Name)
		}
		if spelled := c.Text(declaredKey); spelled != "" {
			declared, _ = types.ParseField(spelled) // one that only Spark can read sets no limit
		} else if i >= 0 && i < len(inherited) {
			declared = inherited[i]
		}
		field := types.Field{Name: c.Name, Type: c.Type}
		if field.Type.Fields = declaredAs(c.Children, declared.Type.Fields, c.Type.Kind); c.Type.Kind == types.KindString {
			field.Length, field.Fixed = declared.Length, declared.Fixed
		}
		fields = append(fields, field)
	}
	return fields
}

// shortens reports whether, of two fields of one type, the first can hold a string that the second cannot.
func shortens(from, to types.Field) bool {
	return to.Length > 0 && (from.Length == 0 || from.Length > to.Length) ||
		!slices.EqualFunc(from.Type.Fields, to.Type.Fields, func(from, to types.Field) bool { return !shortens(from, to) })
}

// withinLengths makes rows fail at the first string that is longer than declared. Spaces at its end are cut to fit.
func withinLengths(st *catalog.Statement, rows *logical.Node, declared types.Schema) (_ *logical.Node, err error) {
	if !slices.ContainsFunc(declared, hasLength) {
		return rows, nil
	}
	exprs, scope := slices.Clone(rows.Columns), scopeOver(rows)
	for i, column := range rows.Columns {
		if at := declared.Index(column.Name); at >= 0 && hasLength(declared[at]) {
			if exprs[i], err = analyzer.Expr(st, fitted(logical.Named(column.Name), declared[at], column.Name), scope); err != nil {
				return nil, err
			}
		}
	}
	return logical.NewProject(rows, logical.NewColumns(rows.Schema()), exprs), nil
}

func fitted(value *logical.Term, field types.Field, name string) *logical.Term {
	if !hasLength(field) {
		return value
	}
	parts := field.Type.Fields
	// each applies a function whose lambda takes all the parts of an array or a map, and gives one of them.
	each := func(function string, all *logical.Term, part int) *logical.Term {
		var variables []string
		for _, p := range parts {
			variables = append(variables, name+"."+p.Name)
		}
		body := fitted(logical.Named(variables[part]), parts[part], variables[part])
		return logical.Apply(function, all, &logical.Term{Kind: logical.LambdaTerm, Path: variables, Args: []*logical.Term{body}})
	}
	switch field.Type.Kind {
	case types.KindArray:
		return each("transform", value, 0)
	case types.KindMap:
		return each("transform_values", each("transform_keys", value, 0), 1)
	case types.KindStruct:
		var args []*logical.Term
		for _, p := range parts {
			args = append(args, textTerm(p.Name), fitted(&logical.Term{Kind: logical.FieldTerm, Name: p.Name, Args: []*logical.Term{value}}, p, name+"."+p.Name))
		}
		return logical.Apply("if", logical.Apply("isnull", value), value, logical.Apply("named_struct", args...))
	}
	length := logical.Constant(types.Int, vector.Value{Int: int64(field.Length)})
	exceeds := func(text *logical.Term) *logical.Term {
		return logical.Apply(">", logical.Apply("length", text), length)
	}
	complaint := fmt.Sprintf("a value is too long for the column %s, which is %s", name, catalog.SpellDeclared(field))
	raise := logical.Apply("raise_class", textTerm("EXCEED_LIMIT_LENGTH"), textTerm(complaint)).CastTo(types.String)
	return logical.Apply("if", exceeds(value), logical.Apply("if", exceeds(logical.Apply("rtrim", value)), raise, logical.Apply("left", value, length)), value)
}
