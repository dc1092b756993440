package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// withColumns is a select list of the input's columns, some replaced, and then the new ones.
func (a *analyzer) withColumns(clause *logical.WithColumns, input *logical.Scope) *logical.Scope {
	a.checkDistinctNames(clause.Names, "COLUMN_ALREADY_EXISTS")
	b := a.newBlock(new(logical.Select), input)
	b.findTimeWindow(clause.Terms...)
	in := b.env("WithColumn", noAliases)
	attributes := slices.DeleteFunc(slices.Clone(input.Attributes), func(x *logical.Attribute) bool {
		return x.Visibility == logical.QualifiedOnly
	})
	for i, name := range clause.Names {
		aliased := clause.Terms[i].As(name)
		if clause.Metadata != nil {
			aliased.Metadata = clause.Metadata[i]
		}
		b.addItem(in, aliased)
		made, found := &b.items[i].Attribute, false
		for j, attribute := range attributes {
			if attribute.Visibility == logical.Visible && strings.EqualFold(attribute.Column.Name, name) {
				attributes[j], found = made, true
			}
		}
		if !found && clause.Existing {
			a.unresolved(name, input)
		} else if !found {
			attributes = append(attributes, made)
		}
	}
	if b.grouped {
		a.fail("MISSING_GROUP_BY", "WithColumn cannot use an aggregate; use Agg, or give it a window with Over")
	} else if len(b.groupingCalls) > 0 {
		a.failWithoutSets()
	}
	node := b.generateAndWindow(b.input.Plan)
	return derive(input, b.project(node, uniqueColumns(columnsOf(attributes))), attributes)
}

func (a *analyzer) rename(clause *logical.Rename, input *logical.Scope) *logical.Scope {
	names := clause.To
	if clause.From != nil {
		names = namesOf(visibleColumns(input))
		for i, from := range clause.From {
			for j, name := range names {
				if strings.EqualFold(name, from) {
					names[j] = clause.To[i]
				}
			}
		}
	}
	return a.renameAll(input, names, "ASSIGNMENT_ARITY_MISMATCH")
}

// renameAll names the visible columns by position. One whose name changes becomes a new column.
func (a *analyzer) renameAll(input *logical.Scope, names []string, class string) *logical.Scope {
	attributes := attributesWith(input, logical.Visible)
	if len(names) != len(attributes) {
		a.fail(class, "there are %d columns, but %d names are given", len(attributes), len(names))
	}
	attributes = append(attributes, attributesWith(input, logical.Metadata)...)
	var columns, exprs []*logical.Expr
	passed := map[logical.ID]bool{}
	for i, attribute := range attributes {
		column := attribute.Column
		if i < len(names) && names[i] != column.Name || passed[column.ID] {
			attributes[i] = &logical.Attribute{Column: columnFor(names[i], column)}
		} else {
			passed[column.ID] = true
		}
		columns = append(columns, attributes[i].Column)
		exprs = append(exprs, column)
	}
	return derive(input, logical.NewProject(input.Plan, columns, exprs), attributes)
}

func (a *analyzer) alias(qualifier, columns []string, input *logical.Scope) *logical.Scope {
	if columns != nil {
		class := "ASSIGNMENT_ARITY_MISMATCH"
		if _, inline := input.Query.Clause.(*logical.Inline); inline {
			class = "INVALID_INLINE_TABLE"
		}
		input = a.renameAll(input, columns, class)
	}
	scope := a.qualify(input, qualifier)
	scope.Inputs = []*logical.Scope{input}
	return scope
}

func (a *analyzer) drop(clause *logical.Drop, input *logical.Scope) *logical.Scope {
	attributes := slices.Clone(input.Attributes)
	for _, term := range clause.Columns {
		var column *logical.Expr
		var fields []string
		if term.Kind != logical.NameTerm {
			a.unsupported("dropping anything but a column")
		} else if clause.Strict || term.Query != nil || len(term.Path) > 1 {
			column, fields = a.lookup(a.newEnv(input, "Drop"), term)
		}
		attributes = slices.DeleteFunc(attributes, func(x *logical.Attribute) bool {
			if column != nil {
				return len(fields) == 0 && x.Column.ID == column.ID
			}
			return !clause.Strict && term.Query == nil && strings.EqualFold(x.Column.Name, strings.Join(term.Path, "."))
		})
	}
	return derive(input, projectTo(input.Plan, uniqueColumns(columnsOf(attributes))), attributes)
}
