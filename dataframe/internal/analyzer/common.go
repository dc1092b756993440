package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// commonTable is an entry of WITH, and leads to those that were known before it.
type commonTable struct {
	name    string
	earlier *commonTable
	id      logical.ID
	scope   *logical.Scope // nil while a recursion's first rows are being analyzed

	dependent bool // on an outer query's row or a recursion's round, so that uses cannot share it
	recursing bool // a use stands for the round before
	uses      int
}

func (t *commonTable) find(name string) *commonTable {
	for t != nil && !strings.EqualFold(t.name, name) {
		t = t.earlier
	}
	return t
}

func (a *analyzer) with(clause *logical.With, body *logical.Query) *logical.Scope {
	names := make([]string, len(clause.Tables))
	for i, definition := range clause.Tables {
		names[i] = definition.Name
	}
	a.checkDistinctNames(names, "DUPLICATED_CTE_NAMES")
	before := a.tables
	for _, definition := range clause.Tables {
		table := &commonTable{name: definition.Name, earlier: a.tables, id: logical.NewID()}
		if clause.Recursive {
			a.tables = table
			table.scope = a.recursion(table, definition, definition.Query)
		} else {
			table.scope = a.alias(definition.Name, definition.Columns, a.query(definition.Query))
		}
		table.dependent = a.isDependent(table)
		a.tables = table
	}
	scope := a.query(body)
	a.tables, a.needsTidy = before, true
	return derive(scope, scope.Plan, scope.Attributes)
}

func (a *analyzer) isDependent(table *commonTable) bool {
	for t := table.earlier; t != nil; t = t.earlier {
		if t.recursing {
			return true
		}
	}
	return a.outer != nil && len(table.scope.Plan.OuterColumns()) > 0
}

func (a *analyzer) useCommonTable(table *commonTable) *logical.Scope {
	if table.scope == nil {
		a.fail("INVALID_RECURSIVE_CTE", "%q must start with rows that do not come from itself, and then add more with UNION ALL", table.name)
	}
	table.uses++
	body := table.scope.Plan
	node := &logical.Node{Op: &logical.Shared{ID: table.id, Label: table.name}, Inputs: []*logical.Node{body}, Columns: fresh(body.Columns)}
	if table.recursing {
		node.Op, node.Inputs = &plan.Previous{ID: int(table.id)}, nil
	} else if table.dependent {
		node, _ = logical.Refresh(body)
	}
	moved := make(map[logical.ID]*logical.Expr, len(body.Columns))
	for i, column := range body.Columns {
		moved[column.ID] = node.Columns[i]
	}
	scope := &logical.Scope{Plan: node, Broadcast: table.scope.Broadcast}
	for _, attribute := range table.scope.Attributes {
		column := renamed(moved[attribute.Column.ID], attribute.Column.Name)
		scope.Attributes = append(scope.Attributes, &logical.Attribute{Column: column, Visibility: attribute.Visibility})
	}
	return scope
}

// recursion analyzes an entry of WITH RECURSIVE, which need not refer to itself.
func (a *analyzer) recursion(table *commonTable, definition logical.CommonTable, query *logical.Query) *logical.Scope {
	union, isUnion := query.Clause.(*logical.SetOperation)
	if !isUnion || union.Kind != logical.Union {
		return a.alias(definition.Name, definition.Columns, a.query(query))
	}
	defer a.leave(a.enter(query.Site))
	last := len(query.Inputs) - 1
	start := query.Inputs[0]
	if last > 1 {
		start = logical.NewQuery(union, query.Inputs[:last]...)
	}
	first := scopeOf(exactPlan(a.alias(definition.Name, definition.Columns, a.query(start))))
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
	return scopeOf(&logical.Node{Op: op, Inputs: []*logical.Node{first.Plan, projectTo(step.Plan, exprs)}, Columns: fresh(first.Plan.Columns)})
}

// checkRecursion refuses a use of the round before in a place where one round is not enough to judge by.
func (a *analyzer) checkRecursion(node *logical.Node, table *commonTable) (uses bool) {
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
			a.fail("INVALID_RECURSIVE_REFERENCE", "%q cannot refer to itself under an aggregate, or on the optional side of a join", table.name)
		}
	}
	return uses
}

// unshareSingleUses turns each common table that is used only once into a plain part of the plan.
func unshareSingleUses(root *logical.Node) *logical.Node {
	uses := map[logical.ID]int{}
	root.Walk(func(n *logical.Node) {
		if shared, ok := n.Op.(*logical.Shared); ok {
			uses[shared.ID]++
		}
	})
	if len(uses) == 0 {
		return root
	}
	return root.Transform(func(n *logical.Node) *logical.Node {
		if shared, ok := n.Op.(*logical.Shared); ok && uses[shared.ID] == 1 {
			return logical.NewProject(n.Inputs[0], n.Columns, n.Inputs[0].Columns)
		}
		return n
	})
}
