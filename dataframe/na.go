package dataframe

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
)

// Missing handles a frame's missing values: NULL, and in floating-point columns NaN.
// Its methods apply to the named columns, or to all if none is named.
type Missing struct{ frame *Frame }

// NA returns the methods that drop, fill or replace missing values.
func (f *Frame) NA() Missing { return Missing{f} }

// Drop leaves out the rows that miss any of the values.
func (m Missing) Drop(names ...string) *Frame { return m.drop(names, nil) }

// DropAll leaves out the rows that miss all of the values.
func (m Missing) DropAll(names ...string) *Frame { return m.DropBelow(1, names...) }

// DropBelow leaves out the rows that have fewer than least of the values.
func (m Missing) DropBelow(least int, names ...string) *Frame { return m.drop(names, &least) }

func (m Missing) drop(names []string, least *int) *Frame {
	return m.frame.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.DropMissing(st, input, names, least)
	})
}

// Fill puts a value in place of the missing ones, in the columns of its kind: a number in numeric
// columns, a string in string columns, and so on.
func (m Missing) Fill(value any, names ...string) *Frame {
	constant, err := plainValue(value)
	return m.frame.step(err, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Fill(st, input, names, constant)
	})
}

// FillEach fills each of the map's columns with its own value, cast to the column's type.
func (m Missing) FillEach(values map[string]any) *Frame {
	if len(values) == 0 {
		return m.frame
	}
	names := slices.Sorted(maps.Keys(values))
	constants, err := terms(each(names, func(name string) Column { return Lit(values[name]) }))
	return m.frame.step(err, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.FillEach(st, input, names, constants)
	})
}

// Replace takes a Go map, and replaces each of its keys with its value, in the columns of the keys' kind.
func (m Missing) Replace(replacements any, names ...string) *Frame {
	entries := reflect.ValueOf(replacements)
	if entries.Kind() != reflect.Map || entries.Len() == 0 {
		return m.frame.then(nil, misuse("Replace takes a map from old values to new ones"))
	}
	var pairs []steps.Replacement
	for key, value := range entries.Seq2() {
		old, oldErr := plainValue(key.Interface())
		replacement, err := termOf(Lit(value.Interface()))
		if err = cmp.Or(oldErr, err); err != nil {
			return m.frame.then(nil, err)
		}
		pairs = append(pairs, steps.Replacement{Old: old, New: replacement})
	}
	return m.frame.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Replace(st, input, names, pairs)
	})
}

// plainValue is the literal of a Go value.
func plainValue(value any) (*logical.Term, error) {
	term := Lit(value).term
	if term == nil || term.Kind != logical.LiteralTerm {
		return nil, misuse("want a number, a string or another plain value")
	}
	return term, nil
}
