package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// dedupeSorted makes OrderBy(...).DropDuplicates(...) keep the first row of each key. The shuffle that
// finds the duplicates would lose the order, so the sort keys move into the operator:
//
//	Dedupe by id                     =>    Dedupe by id, keeping the first by time desc
//	  Sort time desc                         Scan
//	    Scan
func dedupeSorted(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Dedupe)
	if !ok || len(op.Order) > 0 {
		return n
	}
	if input, order := o.takeOrder(n.Inputs[0]); order != nil {
		return logical.Over(input, &logical.Dedupe{Keys: op.Keys, Order: order})
	}
	return n
}

// takeOrder removes the sort that orders n's rows, and returns its keys, which it adds to n's columns.
func (o *optimizer) takeOrder(n *node) (*node, []logical.SortKey) {
	switch op := n.Op.(type) {
	case *logical.Sort:
		if op.Local {
			break
		}
		order := slices.Clone(op.Keys)
		var columns, exprs []*expr
		for i, key := range order {
			order[i].Expr = logical.NewColumn("order", key.Expr.Type)
			columns, exprs = append(columns, order[i].Expr), append(exprs, key.Expr)
		}
		return extend(n.Inputs[0], columns, exprs), order
	case *logical.Filter, *logical.Project:
		input, order := o.takeOrder(n.Inputs[0])
		if order == nil || anyExpr(n, o.volatile) {
			break
		}
		if project, ok := op.(*logical.Project); ok {
			keys := input.Columns[len(input.Columns)-len(order):]
			return logical.NewProject(input, slices.Concat(n.Columns, keys), slices.Concat(project.Exprs, keys)), order
		}
		return logical.Over(input, op), order
	}
	return n, nil
}
