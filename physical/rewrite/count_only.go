package rewrite

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/plan"
)

// markCountedColumns tells the scan below an aggregate which columns are only counted. The scan need not read
// such a column in a row group whose statistics say that it has no NULL.
//
//	SELECT k, count(text) FROM t GROUP BY k
//
//	Aggregate count(text) by k    =>    Aggregate count(text) by k
//	  Scan t [k, text]                    Scan t [k, text] counting text
func markCountedColumns(p *Plan) {
	p.Root.WalkOnce(func(node *plan.Node) {
		grouping, ok := node.Op.(*plan.Aggregate)
		if !ok {
			return
		}
		input := node.Inputs[0]
		op, ok := input.Op.(*plan.Scan)
		if !ok || p.IsShared(input) {
			return
		}
		needed := op.TestedColumns()
		for _, column := range columnsWhoseValuesCount(grouping) {
			needed = append(needed, op.Output[column])
		}
		counted := slices.DeleteFunc(slices.Clone(op.Output), func(column int) bool { return slices.Contains(needed, column) })
		if len(counted) > 0 {
			marked := *op
			marked.Counted = counted
			input.Op = &marked
		}
	})
}

// columnsWhoseValuesCount lists the input columns of which an aggregate needs more than whether they are NULL.
func columnsWhoseValuesCount(grouping *plan.Aggregate) []int {
	var read []*plan.Expr
	for _, call := range grouping.Calls {
		for _, arg := range call.Args {
			if call.Name != "count" || arg.Kind != plan.Column {
				read = append(read, arg)
			}
		}
		if call.Filter != nil {
			read = append(read, call.Filter)
		}
	}
	_, columns := (&plan.Expr{Kind: plan.And, Args: read}).Compact()
	return append(columns, grouping.Keys...)
}
