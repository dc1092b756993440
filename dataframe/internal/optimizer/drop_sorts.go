package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// dropSorts removes each sort whose order nothing above it can observe, such as the ORDER BY of a view:
//
//	Aggregate count(*) by k          =>    Aggregate count(*) by k
//	  Sort time                              Scan
//	    Scan
//
// The result, a limit, and an aggregate such as first or collect_list do observe the order.
func dropSorts(o *optimizer, root *node) *node {
	tables := map[logical.ID]*node{}
	var visit func(n *node, observed bool) *node
	visit = func(n *node, observed bool) *node {
		switch op := n.Op.(type) {
		case *logical.Sort:
			if !observed {
				return visit(n.Inputs[0], false)
			}
			observed = op.Local
		case *logical.Shared:
			if tables[op.ID] == nil {
				tables[op.ID] = visit(n.Inputs[0], true)
			}
			return n.MapInputs(func(*node) *node { return tables[op.ID] })
		case *logical.Aggregate:
			observed = slices.ContainsFunc(op.Calls, func(call logical.AggregateCall) bool {
				bound, err := o.bindAggregate(call.Name, call.Args...)
				return err != nil || bound.OrderSensitive
			})
		case *logical.Join:
			observed = false
		case *logical.Project, *logical.Filter, *logical.Generate, *logical.Expand, *logical.Exchange, *plan.Union:
		default:
			observed = true
		}
		observed = observed || anyExpr(n, o.volatile)
		return n.MapInputs(func(input *node) *node { return visit(input, observed) })
	}
	return visit(root, true)
}
