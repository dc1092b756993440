package adaptive

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// fewestForExtremes is the rows below which a whole scan is as quick.
const fewestForExtremes = 1 << 17

// resolveExtremes answers min, max and count(*) over a whole table from the row groups whose statistics
// reach furthest. Statistics are only bounds, so it returns nil unless the values read attain them.
func (e *execution) resolveExtremes(node *plan.Node, op *plan.Aggregate) (*plan.Node, error) {
	input := node.Inputs[0]
	table, ok := input.Op.(*plan.Scan)
	if !ok || !e.enabled(settings.ReadExtremes) || len(op.Keys) > 0 || e.isShared(input) || !format.CapabilitiesOf(table.Format).Statistics ||
		table.TableRows < fewestForExtremes || len(table.Filters)+len(table.KeyFilters)+table.Shared > 0 || scan.HasDeletions(table) {
		return nil, nil
	}
	extremes, results := wantedExtremes(op, table)
	if len(extremes) == 0 {
		return nil, nil
	}
	planned, summary, err := scan.Scan{Scan: table, Functions: e.Functions, Input: e.Files}.PlanExtremes(e.ctx, extremes)
	if err != nil || summary.RowGroupsSkipped <= summary.RowGroups {
		return nil, err
	}
	e.report.Scans = append(e.report.Scans, summary)
	fragment, err := e.resolveAggregate(node.With(op, input.With(planned)), op)
	if err != nil {
		return nil, err
	}
	for i, x := range extremes {
		if result := plan.ColumnOf(node.Schema, results[i]); x.Bounded {
			name := map[int]string{1: ">=", -1: "<="}[x.Sign]
			attained := &plan.Expr{Kind: plan.Call, Name: name, Type: types.Boolean, Args: []*plan.Expr{result, plan.LiteralOf(result.Type, x.Bound)}}
			fragment = fragment.With(&plan.Filter{Condition: attained}, fragment)
		}
	}
	s, err := e.gather(fragment)
	if err != nil || s.Rows == 0 {
		return nil, err
	}
	e.decide(s, settings.ReadExtremes, "the extremes of %s found in %d of its row groups", table.Label, summary.RowGroups)
	return e.readFreely(s), nil
}

// wantedExtremes lists the calls' extremes and their positions, or none if a call needs more.
func wantedExtremes(op *plan.Aggregate, table *plan.Scan) (extremes []*scan.Extreme, results []int) {
	for i, call := range op.Calls {
		if call.Name == "count" && call.Filter == nil && len(call.Args) == 0 {
			continue
		}
		sign := map[string]int{"max": 1, "min": -1}[call.Name]
		if sign == 0 || call.Filter != nil || call.Args[0].Kind != plan.Column {
			return nil, nil
		}
		// Statistics say nothing of NaN, which is the greatest float.
		if t := call.Args[0].Type; t.IsNested() || t.IsFloating() && sign > 0 {
			return nil, nil
		}
		extremes, results = append(extremes, &scan.Extreme{Column: table.Output[call.Args[0].Index], Sign: sign}), append(results, i)
	}
	return extremes, results
}
