package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// named is an expression with the name of the column that it would make.
type named struct {
	name      string
	expr      *logical.Expr
	qualifier []string
}

// star lists what a StarTerm stands for.
func (a *analyzer) star(in *env, term *logical.Term) []named {
	defer a.leave(a.enter(term.Site))
	var all []named
	for _, attribute := range a.starAttributes(in, term) {
		if !attribute.IsInternal() {
			all = append(all, named{attribute.Column.Name, attribute.Column, attribute.Qualifier})
		}
	}
	if all == nil && len(term.Path) > 0 {
		all = a.structStar(in, term)
	}
	for _, except := range term.Args {
		all = a.except(all, except.Path)
	}
	in.uses++
	return all
}

func (a *analyzer) starAttributes(in *env, term *logical.Term) []*logical.Attribute {
	if term.Query != nil && len(term.Path) == 0 {
		attributes := attributesWith(a.query(term.Query), logical.Visible)
		for i, attribute := range attributes {
			column := a.name(in, logical.ColumnAt(term.Query, i, attribute.Column.Name))
			attributes[i] = &logical.Attribute{Column: column, Qualifier: attribute.Qualifier}
		}
		return attributes
	}
	visible := attributesWith(in.scope, logical.Visible)
	if len(term.Path) == 0 {
		return visible
	}
	for at := in; at != nil; at = at.outer {
		all := append(attributesWith(at.scope, logical.QualifiedOnly), attributesWith(at.scope, logical.Visible)...)
		all = slices.DeleteFunc(all, func(x *logical.Attribute) bool { return !isQualifiedBy(x, term.Path) })
		if len(all) > 0 {
			return all
		}
	}
	return nil
}

func (a *analyzer) structStar(in *env, term *logical.Term) []named {
	name := &logical.Term{Path: term.Path, Query: term.Query}
	if found, _ := a.lookup(in, name); found == nil && in.outer == nil && !strings.EqualFold(term.Path[0], metadataName) {
		a.fail("CANNOT_RESOLVE_STAR_EXPAND", "no table or struct %q to take * from", strings.Join(term.Path, "."))
	}
	parent := a.name(in, name)
	if parent.Type.Kind != types.KindStruct {
		a.fail("CANNOT_RESOLVE_STAR_EXPAND", "%q is of type %s, and only a table or a struct has a *",
			strings.Join(term.Path, "."), parent.Type)
	}
	return fieldsOf(parent)
}

func fieldsOf(parent *logical.Expr) []named {
	fields := make([]named, len(parent.Type.Fields))
	for i, field := range parent.Type.Fields {
		fields[i] = named{name: field.Name, expr: fieldOf(parent, i)}
	}
	return fields
}

// except leaves out a column, or a field of one.
func (a *analyzer) except(all []named, path []string) []named {
	attributes := make([]*logical.Attribute, len(all))
	for i, item := range all {
		attributes[i] = &logical.Attribute{Column: &logical.Expr{Name: item.name, ID: logical.ID(i)}, Qualifier: item.qualifier}
	}
	found, fields := a.find(attributes, path)
	if found == nil {
		a.unresolved(strings.Join(path, "."), &logical.Scope{Attributes: attributes})
	}
	if len(fields) == 0 {
		return slices.Delete(all, int(found.ID), int(found.ID)+1)
	}
	item := &all[found.ID]
	if item.expr.Type.Kind != types.KindStruct {
		a.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "cannot leave a field out of %q, which is of type %s", item.name, item.expr.Type)
	}
	a.fieldIndex(item.expr.Type, fields[0])
	rest := a.structOf(a.except(fieldsOf(item.expr), fields))
	item.expr = a.conditional([]*logical.Expr{a.call("isnotnull", item.expr), rest})
	return all
}

func (a *analyzer) structOf(fields []named) *logical.Expr {
	var args []*logical.Expr
	for _, field := range fields {
		args = append(args, stringLiteral(field.name), field.expr)
	}
	return a.call("named_struct", args...)
}
