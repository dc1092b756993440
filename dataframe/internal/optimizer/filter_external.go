package optimizer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// filterExternal shows a filter to the database below it, so that fewer rows cross the network.
// The filter stays, since the database takes only the conditions that mean the same there:
//
//	Filter id = 5 AND f(s)           Filter id = 5 AND f(s)
//	  External database        =>      External database where "id" = 5
func filterExternal(_ *optimizer, n *node) *node {
	op, isFilter := n.Op.(*logical.Filter)
	if !isFilter {
		return n
	}
	input := n.Inputs[0]
	source, isExternal := input.Op.(*plan.External)
	if !isExternal || source.Narrow == nil {
		return n
	}
	var conditions []*plan.Expr
	available := logical.SetOf(input.Columns...)
	for _, conjunct := range op.Condition.Conjuncts() {
		if conjunct.Kind == logical.MayHold {
			conjunct = conjunct.Args[0]
		}
		if available.Covers(conjunct) {
			conditions = append(conditions, conjunct.Lower(input.Position))
		}
	}
	columns := make([]int, len(input.Columns))
	for i := range columns {
		columns[i] = i
	}
	return over(&node{Op: source.Narrow(columns, conditions), Columns: input.Columns}, n)
}
