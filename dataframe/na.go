package dataframe

import (
	"maps"
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Missing handles a frame's missing values: NULL, and in floating-point columns NaN.
// Its methods apply to the named columns, or to all if none is named.
type Missing struct{ frame *Frame }

// NA returns the methods that drop, fill or replace missing values.
func (f *Frame) NA() Missing { return Missing{f} }

// fields finds the named columns, or lists all.
func (f *Frame) fields(names []string) (types.Schema, error) {
	schema, err := f.schemaNow()
	if err != nil || len(names) == 0 {
		return schema, err
	}
	var found types.Schema
	for _, name := range names {
		i := schema.Index(name)
		if i < 0 {
			return nil, fault.New("UNRESOLVED_COLUMN", "no column %q%s", name, fault.DidYouMean(name, schema.Names()))
		}
		found = append(found, schema[i])
	}
	return found, nil
}

// exactly refers to a column whose name may hold dots.
func exactly(field types.Field) Column { return newColumn(*logical.Named(field.Name)) }

func isMissing(field types.Field) Column {
	if field.Type.IsFloating() {
		return exactly(field).IsNull().Or(exactly(field).IsNaN())
	}
	return exactly(field).IsNull()
}

// Drop leaves out the rows that miss any of the values.
func (m Missing) Drop(names ...string) *Frame {
	return m.keep(names, func(columns int) int { return columns })
}

// DropAll leaves out the rows that miss all of the values.
func (m Missing) DropAll(names ...string) *Frame { return m.DropBelow(1, names...) }

// DropBelow leaves out the rows that have fewer than least of the values.
func (m Missing) DropBelow(least int, names ...string) *Frame {
	return m.keep(names, func(int) int { return least })
}

func (m Missing) keep(names []string, least func(columns int) int) *Frame {
	fields, err := m.frame.fields(names)
	if err != nil {
		return m.frame.then(nil, err)
	}
	present := each(fields, func(field types.Field) Column { return isMissing(field).Not() })
	if least(len(fields)) == len(fields) {
		return m.frame.Filter(balanced("and", append(present, Lit(true))))
	}
	counts := each(present, func(c Column) Column { return c.Cast(types.Int) })
	return m.frame.Filter(balanced("+", append(counts, Lit(0))).Ge(least(len(fields))))
}

// balanced applies an operator to many operands without nesting deeply.
func balanced(operator string, operands []Column) Column {
	if len(operands) == 1 {
		return operands[0]
	}
	half := len(operands) / 2
	return Call(operator, balanced(operator, operands[:half]), balanced(operator, operands[half:]))
}

// Fill puts a value in place of the missing ones, in the columns of its kind: a number in numeric
// columns, a string in string columns, and so on.
func (m Missing) Fill(value any, names ...string) *Frame {
	constant := Lit(value)
	return m.change(names, constant, func(field types.Field) Column { return filled(field, constant) })
}

// FillEach fills each of the map's columns with its own value, cast to the column's type.
func (m Missing) FillEach(values map[string]any) *Frame {
	if len(values) == 0 {
		return m.frame
	}
	names := slices.Sorted(maps.Keys(values))
	fields, err := m.frame.fields(names)
	if err != nil {
		return m.frame.then(nil, err)
	}
	changes := map[string]Column{}
	for i, field := range fields {
		changes[field.Name] = filled(field, Lit(values[names[i]]))
	}
	return m.frame.WithColumns(changes)
}

func filled(field types.Field, value Column) Column {
	return When(isMissing(field), value.Cast(field.Type)).Otherwise(exactly(field))
}

// Replace takes a Go map, and replaces each of its keys with its value, in the columns of the keys' kind.
func (m Missing) Replace(replacements any, names ...string) *Frame {
	entries := reflect.ValueOf(replacements)
	if entries.Kind() != reflect.Map || entries.Len() == 0 {
		return m.frame.then(nil, misuse("Replace takes a map from old values to new ones"))
	}
	olds := entries.MapKeys()
	return m.change(names, Lit(olds[0].Interface()), func(field types.Field) Column {
		var branches []Column
		for old, replacement := range entries.Seq2() {
			branches = append(branches, exactly(field).Eq(Lit(old.Interface())), Lit(replacement.Interface()).Cast(field.Type))
		}
		return newColumn(logical.Term{Kind: logical.CaseTerm}, append(branches, exactly(field))...)
	})
}

// change rewrites those of the columns that are of the same kind as the constant like.
func (m Missing) change(names []string, like Column, rewrite func(types.Field) Column) *Frame {
	fields, err := m.frame.fields(names)
	if err == nil && (like.term == nil || like.term.Kind != logical.LiteralTerm) {
		err = misuse("want a number, a string or another plain value")
	}
	if err != nil {
		return m.frame.then(nil, err)
	}
	changes := map[string]Column{}
	for _, field := range fields {
		if t := like.term.Type; field.Type.Kind == t.Kind || field.Type.IsNumeric() && t.IsNumeric() {
			changes[field.Name] = rewrite(field)
		}
	}
	return m.frame.WithColumns(changes)
}
