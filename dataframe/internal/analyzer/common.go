package analyzer

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// cte is a common table expression: one entry of a WITH clause. The entries that are in scope form a linked list, with
// the innermost first.
type cte struct {
	name    string
	earlier *cte
	id      logical.ID
	scope   *logical.Scope // nil while a recursion's first rows are being analyzed

	correlated bool // it depends on an outer row or on a recursion's iteration, so its uses cannot share it
	recursing  bool // its recursive step is being analyzed, where a use reads the previous iteration
	uses       int
}

func (t *cte) find(name string) *cte {
	for t != nil && !strings.EqualFold(t.name, name) {
		t = t.earlier
	}
	return t
}

func (a *analyzer) with(clause *logical.With, body func() *logical.Scope) *logical.Scope {
	names := make([]string, len(clause.Tables))
	for i, definition := range clause.Tables {
		names[i] = definition.Name
	}
	a.checkDistinctNames(names, "DUPLICATED_CTE_NAMES")
	before := a.tables
	for _, definition := range clause.Tables {
		table := &cte{name: definition.Name, earlier: a.tables, id: logical.NewID()}
		if clause.Recursive {
			a.tables = table
			table.scope = a.recursion(table, definition, definition.Query)
		} else {
			table.scope = a.alias([]string{definition.Name}, definition.Columns, a.query(definition.Query))
		}
		table.correlated = a.isCorrelated(table)
		a.tables = table
	}
	scope := body()
	a.tables, a.hasSubplans = before, true
	return derive(scope, scope.Plan, scope.Attributes)
}

func (a *analyzer) isCorrelated(table *cte) bool {
	for t := table.earlier; t != nil; t = t.earlier {
		if t.recursing {
			return true
		}
	}
	return a.outer != nil && len(table.scope.Plan.OuterColumns()) > 0
}

func (a *analyzer) useCTE(table *cte) *logical.Scope {
	if table.scope == nil {
		a.fail("INVALID_RECURSIVE_CTE",
			"%q must start with rows that do not come from itself, and then add more with UNION ALL", table.name)
	}
	table.uses++
	body := table.scope.Plan
	node := &logical.Node{Op: &logical.Shared{ID: table.id, Label: table.name}, Inputs: []*logical.Node{body}, Columns: fresh(body.Columns)}
	if table.recursing {
		node.Op, node.Inputs = &plan.Previous{ID: int(table.id)}, nil
	} else if table.correlated {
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
