package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// planSample gives a fragment that reads a few evenly spaced splits of a scan, among them the first and the last.
// It gives nil if the scan has so few splits that a sample would save nothing.
func planSample(c *Context, node *plan.Node) (*plan.Node, error) {
	planned, _, err := c.PlanScan(node.Op.(*plan.Scan))
	most := c.Thresholds.SampledSplits
	if err != nil || len(planned.Splits) < most {
		return nil, err
	}
	all := planned.Splits
	sample := *planned
	sample.Splits = make([]plan.ScanSplit, min(max(len(all)/most, 2), most))
	for i := range sample.Splits {
		sample.Splits[i] = all[i*(len(all)-1)/(len(sample.Splits)-1)]
	}
	return node.With(&sample), nil
}

// onlyColumns is a scan that yields some of its Columns, and fetches no others except those that it filters by.
func onlyColumns(op *plan.Scan, columns []int, schema types.Schema) *plan.Node {
	narrow := *op
	narrow.Output = columns
	narrow.Columns = slices.Clone(op.Columns)
	tested := op.TestedColumns()
	for c := range narrow.Columns {
		if !slices.Contains(columns, c) && !slices.Contains(tested, c) {
			// A constant takes the column's place, so that the filters' column numbers stay right.
			narrow.Columns[c] = plan.ScanColumn{Field: types.Field{Type: types.Long}, Origin: plan.FromFileIndex}
		}
	}
	return &plan.Node{Op: &narrow, Schema: schema}
}

// predicate calls a function that returns a boolean.
func predicate(name string, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.Call, Name: name, Type: types.Boolean, Args: args}
}
