package analyzer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// recursion analyzes an entry of WITH RECURSIVE, which need not refer to itself.
func (a *analyzer) recursion(table *cte, definition logical.CommonTable, query *logical.Query) *logical.Scope {
	if inner, ok := query.Clause.(*logical.With); ok {
		return a.with(inner, func() *logical.Scope { return a.recursion(table, definition, query.Inputs[0]) })
	}
	union, isUnion := query.Clause.(*logical.SetOperation)
	if !isUnion || union.Kind != logical.Union {
		return a.alias([]string{definition.Name}, definition.Columns, a.query(query))
	}
	defer a.leave(a.enter(query.Site))
	last := len(query.Inputs) - 1
	start := query.Inputs[0]
	if last > 1 {
		start = logical.NewQuery(union, query.Inputs[:last]...)
	}
	first := scopeOf(exactPlan(a.alias([]string{definition.Name}, definition.Columns, a.query(start))))
	table.scope, table.recursing = first, true
	step := a.query(query.Inputs[last])
	table.recursing = false
	switch {
	case table.uses == 0:
		return a.setOperation(union, []*logical.Scope{first, step})
	case !union.All:
		a.fail("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "a recursion needs UNION ALL, not UNION")
	case table.uses > 1:
		a.fail("INVALID_RECURSIVE_REFERENCE", "%q refers to itself more than once", table.name)
	}
	exprs := visibleColumns(step)
	for i, t := range a.commonColumnTypes([][]*logical.Expr{first.Plan.Columns, exprs}) {
		if column := first.Plan.Columns[i]; !t.Equal(column.Type) {
			a.fail("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", "the column %q starts as %s, but the recursion gives it %s; cast the first rows",
				column.Name, column.Type, exprs[i].Type)
		}
		exprs[i] = a.cast(exprs[i], t)
	}
	a.checkRecursion(step.Plan, table)
	op := &plan.Recursive{ID: int(table.id), MaxRounds: cmp.Or(definition.MaxRounds, settings.MaxRecursion.Get(a.Settings))}
	return scopeOf(&logical.Node{
		Op: op, Inputs: []*logical.Node{first.Plan, projectTo(step.Plan, exprs)}, Columns: fresh(first.Plan.Columns),
	})
}

// checkRecursion refuses a recursive reference under an aggregate or on the optional side of a join, because those
// need all rows at once and an iteration has only some. It reports whether node has such a reference.
func (a *analyzer) checkRecursion(node *logical.Node, table *cte) (uses bool) {
	if previous, ok := node.Op.(*plan.Previous); ok {
		return previous.ID == int(table.id)
	}
	for i, input := range node.Inputs {
		if _, shared := node.Op.(*logical.Shared); shared || !a.checkRecursion(input, table) {
			continue
		}
		uses = true
		aggregate, _ := node.Op.(*logical.Aggregate)
		join, _ := node.Op.(*logical.Join)
		sides := [2][]plan.JoinKind{{plan.Inner, plan.Left, plan.Semi, plan.Anti}, {plan.Inner, plan.Right}}
		if aggregate != nil && len(aggregate.Calls) > 0 || join != nil && !slices.Contains(sides[i], join.Kind) {
			a.fail("INVALID_RECURSIVE_REFERENCE",
				"%q cannot refer to itself under an aggregate, or on the optional side of a join", table.name)
		}
	}
	return uses
}

// boundRecursion lets a LIMIT end a recursion that would not end by itself.
func boundRecursion(n *logical.Node) *logical.Node {
	limit, ok := n.Op.(*plan.Limit)
	if !ok || limit.Count < 0 {
		return n
	}
	var bound func(*logical.Node) *logical.Node
	bound = func(n *logical.Node) *logical.Node {
		switch op := n.Op.(type) {
		case *logical.Project:
			return n.MapInputs(bound)
		case *plan.Recursive:
			bounded := *op
			bounded.Enough = max(limit.Count+limit.Offset, 1)
			return &logical.Node{Op: &bounded, Inputs: n.Inputs, Columns: n.Columns}
		}
		return n
	}
	return n.MapInputs(bound)
}
