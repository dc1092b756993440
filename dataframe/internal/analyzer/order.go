package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// orderBy analyzes ORDER BY. The keys are resolved inside a SELECT that is directly below, so that they can use its
// aggregates and its input's columns.
func (a *analyzer) orderBy(clause *logical.OrderBy, input *logical.Query) *logical.Scope {
	var b *block
	var descend func(*logical.Query) *logical.Scope
	descend = func(q *logical.Query) (scope *logical.Scope) {
		switch below := q.Clause.(type) {
		case *logical.Hint:
			scope = a.hint(below, func() *logical.Scope { return descend(q.Inputs[0]) })
		case *logical.Select:
			defer a.useSeedOf(q)()
			before := a.enter(q.Site)
			b = a.newSelect(q, below)
			a.leave(before)
			b.order = a.orderKeys(b.env("ORDER BY", aliasesFirst), clause, columnsOf(b.outputs()))
			defer a.leave(a.enter(q.Site))
			scope = b.finish()
		default:
			return a.query(q)
		}
		scope.Query = q
		return scope
	}
	scope := descend(input)
	sort, in := &logical.Sort{Local: clause.Local}, a.newEnv(scope, "ORDER BY")
	in.resolvesMissing = true
	if b != nil {
		sort.Keys = b.order
	} else {
		sort.Keys = a.orderKeys(in, clause, visibleColumns(scope))
	}
	if len(sort.Keys) == 0 {
		return derive(scope, scope.Plan, scope.Attributes)
	}
	return derive(scope, over(in.plan, sort), scope.Attributes)
}

func (a *analyzer) orderKeys(in *env, clause *logical.OrderBy, outputs []*logical.Expr) []logical.SortKey {
	var keys []logical.SortKey
	for _, term := range clause.Keys {
		var columns []*logical.Expr
		if clause.Ordinals {
			columns = a.ordinalColumns(unsorted(term), outputs)
		}
		if columns == nil {
			keys = append(keys, a.sortKey(in, term))
		}
		for _, column := range columns {
			keys = append(keys, logical.SortKey{Expr: a.orderable(column), Descending: term.Descending, NullsLast: term.NullsLast})
		}
	}
	return keys
}

// ordinalColumns returns the column that an ordinal refers to, or all columns for ALL. For any other term it returns
// nil.
func (a *analyzer) ordinalColumns(term *logical.Term, outputs []*logical.Expr) []*logical.Expr {
	if column, is := position(a, outputs, term, "ORDER_BY_POS_OUT_OF_RANGE"); is {
		return []*logical.Expr{column}
	}
	isAll := func(name string) bool { return strings.EqualFold(name, "all") }
	if term.Kind == logical.NameTerm && len(term.Path) == 1 && isAll(term.Path[0]) && !slices.ContainsFunc(namesOf(outputs), isAll) {
		return outputs
	}
	return nil
}
