package analyzer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// Align orders the fields of a value's structs as another type does, and makes NULL those that it lacks.
func Align(st *session.Statement, value *logical.Expr, to types.Type) (*logical.Expr, error) {
	return run(st, func(a *analyzer) *logical.Expr { return a.alignFields(value, to, true) })
}

// Overlay is Align for a value that replaces old. The struct fields that the value lacks keep what old has.
// Arrays and maps are replaced whole, since their elements have no old counterpart.
func Overlay(st *session.Statement, value, old *logical.Expr) (*logical.Expr, error) {
	return run(st, func(a *analyzer) *logical.Expr { return a.overlay(value, old) })
}

// KeepFields leaves out of a value's structs the fields that another type lacks. It does not look into arrays and maps.
func KeepFields(st *session.Statement, value *logical.Expr, to types.Type) (*logical.Expr, error) {
	return run(st, func(a *analyzer) *logical.Expr { return a.keepFields(value, to) })
}

func (a *analyzer) keepFields(e *logical.Expr, to types.Type) *logical.Expr {
	if to.Kind != types.KindStruct || e.Type.Equal(to) {
		return e
	}
	fields := make([]named, len(to.Fields))
	for i, field := range to.Fields {
		fields[i] = named{name: field.Name, expr: a.keepFields(a.field(e, field.Name), field.Type)}
	}
	return a.conditional([]*logical.Expr{a.call("isnotnull", e), a.structOf(fields)})
}

// MissingField is the path of the first struct field, at any depth, that to has and from lacks. It is nil if there is none.
func MissingField(from, to types.Type) []string {
	if from.Kind != to.Kind {
		return nil
	}
	for i, field := range to.Fields {
		at := i
		if to.Kind == types.KindStruct {
			at = types.Schema(from.Fields).Index(field.Name)
		}
		if at < 0 {
			return []string{field.Name}
		}
		if path := MissingField(from.Fields[at].Type, field.Type); path != nil {
			return append([]string{field.Name}, path...)
		}
	}
	return nil
}

// alignFields is the one conversion that goes by name. It puts the fields of every struct within e in the order
// that to has them in, so that a cast, which goes by position, pairs them rightly. It changes no other type.
func (a *analyzer) alignFields(e *logical.Expr, to types.Type, allowMissing bool) *logical.Expr {
	if e.Type.Kind != to.Kind || e.Type.Equal(to) {
		return e
	}
	// alignEach has a higher-order function align one part of a collection: its elements, keys or values.
	alignEach := func(collection *logical.Expr, function string, part int) *logical.Expr {
		var params []*logical.Expr
		for _, field := range collection.Type.Fields {
			params = append(params, &logical.Expr{Kind: logical.Variable, Type: field.Type, Name: field.Name, ID: logical.NewID()})
		}
		body := a.alignFields(params[part], to.Fields[part].Type, allowMissing)
		if body == params[part] {
			return collection
		}
		lambda := &logical.Expr{Kind: logical.Lambda, Type: body.Type, Args: append([]*logical.Expr{body}, params...)}
		return a.call(function, collection, lambda)
	}
	switch to.Kind {
	case types.KindArray:
		return alignEach(e, "transform", 0)
	case types.KindMap:
		return alignEach(alignEach(e, "transform_keys", 0), "transform_values", 1)
	case types.KindStruct:
		return a.let(e, func(e *logical.Expr) *logical.Expr { return a.alignStruct(e, to, allowMissing) })
	}
	return e
}

func (a *analyzer) alignStruct(e *logical.Expr, to types.Type, allowMissing bool) *logical.Expr {
	a.checkFieldsKnown(e.Type, to)
	fields := make([]named, len(to.Fields))
	for i, field := range to.Fields {
		fields[i] = named{name: field.Name, expr: null(field.Type)}
		if !allowMissing || hasField(e.Type, field.Name) {
			fields[i].expr = a.alignFields(a.field(e, field.Name), field.Type, allowMissing)
		}
	}
	return a.conditional([]*logical.Expr{a.call("isnotnull", e), a.structOf(fields)})
}

func (a *analyzer) overlay(value, old *logical.Expr) *logical.Expr {
	if value.Type.Kind != types.KindStruct || !keepsOldField(value.Type, old.Type) {
		return a.alignFields(value, old.Type, true)
	}
	a.checkFieldsKnown(value.Type, old.Type)
	fields := make([]named, len(old.Type.Fields))
	for i, field := range old.Type.Fields {
		fields[i] = named{name: field.Name, expr: fieldOf(old, i)}
		if hasField(value.Type, field.Name) {
			fields[i].expr = a.overlay(a.field(value, field.Name), fields[i].expr)
		}
	}
	exists := a.connective(logical.Or, []*logical.Expr{a.call("isnotnull", value), a.call("isnotnull", old)})
	return a.conditional([]*logical.Expr{exists, a.structOf(fields)})
}

// keepsOldField reports whether old has a field that value lacks, outside any array or map.
func keepsOldField(value, old types.Type) bool {
	if value.Kind != types.KindStruct || old.Kind != types.KindStruct {
		return false
	}
	for _, field := range old.Fields {
		at := types.Schema(value.Fields).Index(field.Name)
		if at < 0 || keepsOldField(value.Fields[at].Type, field.Type) {
			return true
		}
	}
	return false
}

// checkFieldsKnown fails if the struct from has a field that would be lost, because to lacks it.
func (a *analyzer) checkFieldsKnown(from, to types.Type) {
	for _, field := range from.Fields {
		a.fieldIndex(to, field.Name)
	}
}

func hasField(t types.Type, name string) bool { return types.Schema(t.Fields).Index(name) >= 0 }
