package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/plan"
)

// markCounted tells the scan below an aggregate of the columns that are only counted, as it need not read those where they have no NULL.
func (e *execution) markCounted(node *plan.Node, op *plan.Aggregate) *plan.Node {
	input := node.Inputs[0]
	scan, ok := input.Op.(*plan.Scan)
	if !ok || e.isShared(input) {
		return node
	}
	needed := scan.TestedColumns()
	for _, key := range op.Keys {
		needed = append(needed, scan.Output[key])
	}
	for _, call := range op.Calls {
		read := slices.Clone(call.Args)
		if call.Name == "count" {
			read = slices.DeleteFunc(read, func(arg *plan.Expr) bool { return arg.Kind == plan.Column })
		}
		if call.Filter != nil {
			read = append(read, call.Filter)
		}
		_, columns := (&plan.Expr{Kind: plan.And, Args: read}).Compact()
		for _, c := range columns {
			needed = append(needed, scan.Output[c])
		}
	}
	marked := *scan
	marked.Counted = slices.DeleteFunc(slices.Clone(scan.Output), func(c int) bool { return slices.Contains(needed, c) })
	return node.With(op, input.With(&marked))
}
