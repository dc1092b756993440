package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// distinctLimit answers a LIMIT of a DISTINCT from the first rows of a large table, if enough of those differ.
// Otherwise the whole table is scanned after all.
//
//	SELECT DISTINCT country FROM events LIMIT 5
//
//	Limit 5                       Limit 5
//	  Aggregate by country   =>     Aggregate by country
//	    Scan events                   Limit 20000
//	                                    Scan events
var distinctLimit = Rule{
	Setting:      settings.Rule("adaptive.distinct_limit"),
	BeforeInputs: tryFirstRows,
}

func tryFirstRows(c *Context, node *plan.Node) (*plan.Node, error) {
	headRows := c.Thresholds.DistinctHeadRows
	limit, ok := node.Op.(*plan.Limit)
	if !ok || limit.Count <= 0 || limit.Count > headRows-limit.Offset {
		return node, nil
	}
	input, distinct := node.Inputs[0], node.Inputs[0]
	if _, ok := input.Op.(*plan.Project); ok && !c.Rewritten.IsShared(input) {
		distinct = input.Inputs[0]
	}
	grouping, ok := distinct.Op.(*plan.Aggregate)
	if !ok || len(grouping.Calls) > 0 || c.Rewritten.IsShared(distinct) {
		return node, nil
	}
	rows := distinct.Inputs[0]
	if !isProjectedScan(c, rows) || rows.Rows < c.Thresholds.DistinctHeadRatio*float64(headRows) {
		return node, nil
	}

	s, err := c.Measure(distinct.With(grouping, rows.With(&plan.Limit{Count: headRows}, rows)))
	if err != nil || s.Rows < limit.Count+limit.Offset {
		return node, err
	}
	c.record(s, "%d distinct rows found among the first %d", s.Rows, headRows)
	found, err := c.Read(s, AnyRows)
	if err != nil {
		return nil, err
	}
	if distinct != input {
		found = input.With(input.Op, found)
	}
	return node.With(limit, found), nil
}

func isProjectedScan(c *Context, node *plan.Node) bool {
	if c.Rewritten.IsShared(node) {
		return false
	}
	switch op := node.Op.(type) {
	case *plan.Project:
		return isProjectedScan(c, node.Inputs[0])
	case *plan.Scan:
		return format.CapabilitiesOf(op.Format).Columnar
	default:
		return false
	}
}
