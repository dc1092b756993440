package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/rewrite"
)

// shareScans runs the shared reads that the rule of the same name in package rewrite has planned; its comment has an
// example. The first scan to need a read measures its keys. If they are as few as was expected, the table is read once
// and every user takes its rows from that stage. Otherwise each user reads the table on its own.
//
//	Scan sales [amount] where amount > 5    =>    Project amount
//	                                                Filter amount > 5
//	                                                  ShuffleRead stage 1  (the rows that all users want)
var shareScans = Rule{
	Setting:      settings.Rule("adaptive.share_scans"),
	BeforeInputs: useSharedRead,
}

func useSharedRead(c *Context, node *plan.Node) (*plan.Node, error) {
	op, ok := node.Op.(*plan.Scan)
	if !ok || op.Shared == nil {
		return node, nil
	}
	use := op.Shared
	s, err := c.Once(use.Read.Scan, func() (*Stage, error) { return runSharedRead(c, use.Read) })
	if s == nil || err != nil {
		return node, err
	}
	rows, err := c.Read(s, AnyRows)
	if err != nil {
		return nil, err
	}
	if len(use.Filters) > 0 {
		rows = rows.With(&plan.Filter{Condition: &plan.Expr{Kind: plan.And, Type: types.Boolean, Args: use.Filters}}, rows)
	}
	project := new(plan.Project)
	for i, field := range node.Schema {
		project.Exprs = append(project.Exprs, &plan.Expr{Kind: plan.Column, Type: field.Type, Name: field.Name, Index: use.Output[i]})
	}
	return node.With(project, rows), nil
}

// runSharedRead gives the rows that the users want, or nil if those would be too many to hold.
func runSharedRead(c *Context, read *plan.SharedRead) (*Stage, error) {
	op := *read.Scan.Op.(*plan.Scan)
	node := read.Scan.With(&op)
	if read.Keys != nil {
		keys, err := c.Measure(read.Keys)
		if err != nil || float64(keys.Rows) > read.MostKeys || keys.Bytes > sharedKeysLimit(c) {
			return nil, err
		}
		op.KeyFilters = []plan.KeyFilter{{Column: read.ScanColumn, Stage: keys.ID, Key: read.KeyColumn}}
		tooMuch, err := matchesMuchText(c, node, read.ScanColumn)
		if tooMuch || err != nil {
			return nil, err
		}
	}
	s, err := c.Measure(node)
	if err != nil {
		return nil, err
	}
	c.record(s, "%s read once for %d scans, which want %d rows", op.Label, read.Users, s.Rows)
	return s, nil
}

func sharedKeysLimit(c *Context) int64 {
	if c.Shape.Distributed {
		return settings.BroadcastLimit.Get(c.Settings)
	}
	return c.Shape.Memory / 12
}

// matchesMuchText tries a scan's key filter on a sample, because a few keys may still match most of a skewed table.
// A scan without strings is not tried: its rows cost too little to hold for the trial to pay.
func matchesMuchText(c *Context, node *plan.Node, keyColumn int) (bool, error) {
	if !slices.ContainsFunc(node.Schema, func(f types.Field) bool { return vector.ClassOf(f.Type) == vector.Strings }) {
		return false, nil
	}
	sample, err := planSample(c, onlyColumns(node.Op.(*plan.Scan), []int{keyColumn}, node.Schema[keyColumn:keyColumn+1]))
	if sample == nil || err != nil {
		return false, err
	}
	matches, err := c.Measure(resolved(sample))
	if err != nil {
		return false, err
	}
	c.Release(matches)
	var sampledRows int64
	for _, split := range sample.Op.(*plan.Scan).Splits {
		sampledRows += split.End - split.Start
	}
	return float64(matches.Rows) > rewrite.LargestSharedRows*float64(sampledRows), nil
}
