package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Totals are joined only if the rows are many, and the table of totals stays in the cache.
const (
	leastRowsPerTotal = 20
	mostTotals        = 200_000
)

// joinTotals speeds up x / sum(x) OVER (PARTITION BY k). A window whose frames are whole partitions
// is an aggregate, which can be joined to the rows. They then need no shuffle and no sort:
//
//	Window sum(x) by k               =>    Join on k <=> k
//	  Scan                                   Scan
//	                                         Aggregate sum(x) by k
//	                                           Scan
func joinTotals(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Window)
	if !ok || len(op.OrderBy) > 0 || anyExpr(n, o.volatile) || !all(op.Calls, o.isTotal) {
		return n
	}
	rows := o.estimates.Rows(n)
	groups := o.estimates.Groups(n.Inputs[0], op.PartitionBy)
	if rows < o.thresholds.JoinedTotalsRows || groups > min(mostTotals, rows/leastRowsPerTotal) ||
		len(op.PartitionBy) > 0 && !o.isCheapToRepeat(n.Inputs[0]) {
		return n
	}
	input := o.rereadable(n.Inputs[0])
	totals, _ := aggregate(input, op.PartitionBy, nil, nil)
	for i, call := range op.Calls {
		addCall(totals, call.AggregateCall, added(n)[i].Type)
	}
	totals = refreshed(totals)
	var equal []*expr
	for i, key := range op.PartitionBy {
		equal = append(equal, predicate("<=>", key, totals.Columns[i]))
	}
	joined := join(plan.Inner, input, totals, equal...)
	return logical.NewProject(joined, n.Columns, slices.Concat(input.Columns, totals.Columns[len(equal):]))
}

func (o *optimizer) isTotal(call logical.WindowCall) bool {
	f := o.env.Lookup(call.Name)
	if f == nil || f.Aggregate == nil || call.IgnoreNulls || call.Start.Kind != plan.Unbounded || call.End.Kind != plan.Unbounded {
		return false
	}
	bound, err := o.bindAggregate(call.Name, call.Args...)
	return err == nil && !bound.OrderSensitive
}
