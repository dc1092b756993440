package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// updateField is parent with the field at path set to value, or left out if value is nil. A NULL struct stays NULL.
func (a *analyzer) updateField(parent *logical.Expr, path []string, value *logical.Expr) *logical.Expr {
	if parent.Type.Kind != types.KindStruct {
		a.fail("DATATYPE_MISMATCH", "only a struct has fields to change, and this is of type %s", parent.Type)
	}
	return a.let(parent, func(parent *logical.Expr) *logical.Expr {
		changed := value
		if len(path) > 1 {
			changed = a.updateField(a.field(parent, path[0]), path[1:], value)
		}
		fields := withField(fieldsOf(parent), path[0], changed)
		if len(fields) == 0 {
			a.fail("DATATYPE_MISMATCH", "cannot leave out all the fields of a struct")
		}
		return a.conditional([]*logical.Expr{a.call("isnotnull", parent), a.structOf(fields)})
	})
}

// withField replaces or adds the fields of a name, or removes them if value is nil.
func withField(fields []named, name string, value *logical.Expr) []named {
	hasName := func(field named) bool { return strings.EqualFold(field.name, name) }
	if value == nil {
		return slices.DeleteFunc(fields, hasName)
	}
	if !slices.ContainsFunc(fields, hasName) {
		return append(fields, named{name: name, expr: value})
	}
	for i, field := range fields {
		if hasName(field) {
			fields[i] = named{name: name, expr: value}
		}
	}
	return fields
}

func (a *analyzer) updateFieldTerm(in *env, term *logical.Term) *logical.Expr {
	args := append(a.exprs(in, term.Args), nil)
	return a.updateField(args[0], term.Path, args[1])
}

func (a *analyzer) displayUpdate(term *logical.Term) string {
	if len(term.Args) == 1 {
		return "update_fields(" + a.display(term.Args[0]) + ", dropfield())"
	}
	return "update_fields(" + a.display(term.Args[0]) + ", WithField(" + a.display(term.Args[1]) + "))"
}
