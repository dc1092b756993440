package analyzer

import (
	"slices"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A CHAR(n) is a string that is padded with spaces to n characters. As in Spark, it is padded when it is written, and
// again when it is read, since other writers may not have done so. See [logical.Char].

// StringRule changes one string of a value. field is that string's declaration, and name is its path.
type StringRule func(value *logical.Term, field types.Field, name string) *logical.Term

// MapStrings rebuilds a value, with a rule applied to the strings that isWanted leads to. name is the value's own path.
func MapStrings(value *logical.Term, field types.Field, name string, isWanted func(types.Field) bool, rule StringRule) *logical.Term {
	if !isWanted(field) {
		return value
	}
	parts := field.Type.Fields
	// transform applies a function whose lambda takes all the parts of an array or a map, and returns one of them.
	transform := func(functionName string, collection *logical.Term, part int) *logical.Term {
		var parameters []string
		for _, p := range parts {
			parameters = append(parameters, name+"."+p.Name)
		}
		body := MapStrings(logical.Named(parameters[part]), parts[part], parameters[part], isWanted, rule)
		return logical.Apply(functionName, collection, &logical.Term{Kind: logical.LambdaTerm, Path: parameters, Args: []*logical.Term{body}})
	}
	switch field.Type.Kind {
	case types.KindArray:
		return transform("transform", value, 0)
	case types.KindMap:
		return transform("transform_values", transform("transform_keys", value, 0), 1)
	case types.KindStruct:
		var args []*logical.Term
		for _, p := range parts {
			part := &logical.Term{Kind: logical.FieldTerm, Name: p.Name, Args: []*logical.Term{value}}
			args = append(args, logical.Constant(types.String, vector.Value{Text: p.Name}), MapStrings(part, p, name+"."+p.Name, isWanted, rule))
		}
		return logical.Apply("if", logical.Apply("isnull", value), value, logical.Apply("named_struct", args...))
	}
	return rule(value, field, name)
}

// Padded pads each CHAR within a value to its declared length. It cuts none that is longer.
func Padded(value *logical.Term, declared types.Field) *logical.Term {
	return MapStrings(value, declared, "value", logical.HasChar, func(text *logical.Term, field types.Field, _ string) *logical.Term {
		length := logical.Constant(types.Int, vector.Value{Int: int64(field.Length)})
		return logical.Apply("rpad", text, logical.Apply("greatest", logical.Apply("length", text), length))
	})
}

// pad applies Padded to a resolved value.
func (a *analyzer) pad(value *logical.Expr, declared types.Field) *logical.Expr {
	in := &env{scope: new(logical.Scope), params: map[string]*logical.Expr{"text": value.WithChar(nil)}}
	return a.fold(a.expr(in, Padded(logical.Named("text"), declared)))
}

// padStored pads a column that comes straight from a table's files, and leaves any other alone.
func (a *analyzer) padStored(column *logical.Expr) *logical.Expr {
	if column.Char == nil || !column.Char.Stored {
		return column
	}
	return a.pad(column, column.Char.Declared).WithChar(&logical.Char{Declared: column.Char.Declared})
}

// padScan has a scan's names stand for padded values.
func (a *analyzer) padScan(scope *logical.Scope) {
	var columns, exprs []*logical.Expr
	for _, attribute := range scope.Attributes {
		if padded := a.padStored(attribute.Column); padded != attribute.Column {
			attribute.Column = columnFor(attribute.Column.Name, padded)
			columns, exprs = append(columns, attribute.Column), append(exprs, padded)
		}
	}
	scope.Plan = extend(scope.Plan, columns, exprs)
}

// columnFor makes a new column for a value. A CHAR under another name is still a CHAR.
func columnFor(name string, value *logical.Expr) *logical.Expr {
	column := logical.NewColumn(name, value.Type)
	column.Char = charOf(value)
	return column
}

// charOf follows a value's mark into the fields of structs and the items of arrays and maps.
func charOf(e *logical.Expr) *logical.Char {
	isItem := e.Kind == logical.Call && e.Name == "getitem"
	if e.Char != nil || e.Kind != logical.Field && !isItem {
		return e.Char
	}
	parent := charOf(e.Args[0])
	if parent == nil {
		return nil
	}
	parts := parent.Declared.Type.Fields
	part := parts[len(parts)-1]
	if !isItem {
		part = parts[e.Index]
	}
	if !logical.HasChar(part) || !part.Type.Equal(e.Type) {
		return nil
	}
	return &logical.Char{Declared: part, Stored: parent.Stored}
}

var comparisons = []string{"=", "!=", "<", "<=", ">", ">=", "<=>"}

// padAlike pads values that are compared to one length, if some are CHARs and the others are constant strings.
func (a *analyzer) padAlike(values []*logical.Expr) []*logical.Expr {
	isChar := func(e *logical.Expr) bool { return e.Type.Kind == types.KindString && charOf(e) != nil }
	if !slices.ContainsFunc(values, isChar) {
		return values
	}
	padded, lengths := slices.Clone(values), make([]int32, len(values))
	for i, value := range values {
		switch constant := a.fold(value); {
		case isChar(value):
			lengths[i] = charOf(value).Declared.Length
		case constant.Kind != logical.Literal || !constant.Value.Null && constant.Type.Kind != types.KindString:
			return values
		default:
			padded[i], lengths[i] = constant, int32(utf8.RuneCountInString(constant.Value.Text))
		}
	}
	longest := types.Field{Type: types.String, Length: slices.Max(lengths), Fixed: true}
	for i, value := range padded {
		if lengths[i] < longest.Length && value.Type.Kind == types.KindString {
			padded[i] = a.pad(value, longest)
		}
	}
	return padded
}

// keepSharedChars takes the mark off each new column of a union for which an input has other values than that CHAR.
func keepSharedChars(union, input []*logical.Expr) {
	for i, column := range union {
		if other := input[i].Char; column.Char != nil && (other == nil || other.Declared.Length != column.Char.Declared.Length) {
			column.Char = nil
		}
	}
}
