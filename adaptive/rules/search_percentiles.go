package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// searchPercentiles finds the exact percentiles of a whole table on all slots. One slot would otherwise get every row.
// It stores the rows, and makes passes over them that each narrow down the range in which the percentiles lie.
// The aggregate itself then keeps only the few rows in those ranges, so it can have a partial step.
// searchLargeGroups does the same for a very large group of a GROUP BY.
//
//	SELECT median(latency), count(*) FROM events
//
//	Aggregate median(latency), count()          Aggregate final median(latency), count()
//	  Scan events                         =>      ...
//	                                                Aggregate partial median(latency), count()
//	                                                  ShuffleRead stage 0  (read twice before, for histograms)
var searchPercentiles = Rule{
	Setting:      settings.Rule("adaptive.search_percentiles"),
	BeforeInputs: narrowPercentiles,
	AfterInputs:  searchLargeGroups,
}

func narrowPercentiles(c *Context, node *plan.Node) (*plan.Node, error) {
	op, ok := node.Op.(*plan.Aggregate)
	if !ok || len(op.Keys) > 0 {
		return node, nil
	}
	open := searchableCalls(c, op)
	if len(open) == 0 {
		return node, nil
	}
	stored, err := c.Measure(node.Inputs[0])
	if err != nil {
		return nil, err
	}
	rows, err := c.Read(stored, AnyRows)
	if err != nil {
		return nil, err
	}
	if stored.Rows <= c.Thresholds.SearchedRows {
		return node.With(op, resolved(rows)), nil
	}

	calls := slices.Clone(op.Calls)
	for _, i := range open {
		calls[i].Search = new(plan.Search)
	}
	passes := 0
	for ; len(open) > 0; passes++ {
		c.Retain(stored)
		if err := runPass(c, rows, calls, open); err != nil {
			return nil, err
		}
		open = slices.DeleteFunc(open, func(i int) bool { return calls[i].Search.IsLast })
	}
	c.record(stored, "percentiles narrowed down in %d passes", passes)
	return node.With(&plan.Aggregate{Calls: calls}, resolved(rows)), nil
}

// searchableCalls lists the exact percentiles among an aggregate's calls. It lists none if another call depends on
// the order of the rows, which a partial step would lose.
func searchableCalls(c *Context, op *plan.Aggregate) (searchable []int) {
	for i, call := range op.Calls {
		bound, err := expr.BindAggregate(c.Functions, call)
		if err != nil || bound.OrderSensitive {
			return nil
		}
		if bound.InSearch != nil {
			searchable = append(searchable, i)
		}
	}
	return searchable
}

// runPass takes the searches of the open calls one pass further.
func runPass(c *Context, rows *plan.Node, calls []plan.AggregateCall, open []int) error {
	pass := new(plan.Aggregate)
	var schema types.Schema
	for _, i := range open {
		pass.Calls = append(pass.Calls, calls[i])
		schema = append(schema, types.Field{Name: "progress", Type: function.ProgressType})
	}
	results, _, err := c.Collect(&plan.Node{Op: pass, Inputs: []*plan.Node{resolved(rows)}, Schema: schema, Rows: 1})
	if err != nil {
		return err
	}
	for column, i := range open {
		search := new(plan.Search)
		for _, number := range results.Columns[column].Value(0).Items {
			search.Progress = append(search.Progress, number.Int)
		}
		search.IsLast = function.Search(*search).RowsLeft() <= c.Thresholds.SearchedRows
		calls[i].Search = search
	}
	return nil
}
