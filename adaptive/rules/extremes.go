package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// extremes answers min, max and count(*) over a whole table from the few row groups whose statistics reach furthest.
// Statistics are only bounds, so the answer counts only if the values that were read attain them.
// Otherwise the whole table is scanned after all.
//
//	SELECT max(day) FROM events
//
//	Aggregate max(day)                  Filter max(day) >= the largest maximum in the statistics
//	  Scan events (900 row groups)  =>    Aggregate max(day)
//	                                        Scan events (1 row group)
var extremes = Rule{
	Setting:      settings.Rule("adaptive.extremes"),
	BeforeInputs: readExtremes,
}

func readExtremes(c *Context, node *plan.Node) (*plan.Node, error) {
	op, ok := node.Op.(*plan.Aggregate)
	if !ok || len(op.Keys) > 0 {
		return node, nil
	}
	input := node.Inputs[0]
	table, ok := input.Op.(*plan.Scan)
	if !ok || c.Rewritten.IsShared(input) || table.TableRows < c.Thresholds.ExtremesRows || !statisticsDescribe(table) {
		return node, nil
	}
	wanted, resultColumns := wantedExtremes(op, table)
	if len(wanted) == 0 {
		return node, nil
	}
	planned, summary, err := scan.Scan{Scan: table, Functions: c.Functions, Input: c.Files}.PlanExtremes(c.Context(), wanted)
	if err != nil || summary.RowGroupsSkipped <= summary.RowGroups {
		return node, err
	}
	c.ReportScan(summary)

	checked := node.With(op, resolved(input.With(planned)))
	for i, extreme := range wanted {
		if !extreme.Bounded {
			continue
		}
		comparison := ">="
		if extreme.Sign < 0 {
			comparison = "<="
		}
		result := plan.ColumnOf(node.Schema, resultColumns[i])
		attainsBound := predicate(comparison, result, plan.LiteralOf(result.Type, extreme.Bound))
		checked = checked.With(&plan.Filter{Condition: attainsBound}, checked)
	}
	s, err := c.Measure(checked)
	if err != nil || s.Rows == 0 {
		return node, err
	}
	c.record(s, "the extremes of %s found in %d of its row groups", table.Label, summary.RowGroups)
	return c.Read(s, AnyRows)
}

// statisticsDescribe reports whether a scan yields exactly the rows that its files' statistics describe.
func statisticsDescribe(table *plan.Scan) bool {
	return format.CapabilitiesOf(table.Format).Statistics && !scan.HasDeletions(table) &&
		len(table.Filters) == 0 && len(table.KeyFilters) == 0 && table.Shared == nil
}

// wantedExtremes lists the extremes that an aggregate asks for, and the columns of its result that hold them.
// It lists none if some call needs more than extremes and the number of rows.
func wantedExtremes(op *plan.Aggregate, table *plan.Scan) (wanted []*scan.Extreme, resultColumns []int) {
	for i, call := range op.Calls {
		if call.Name == "count" && call.Filter == nil && len(call.Args) == 0 {
			continue
		}
		sign := map[string]int{"max": 1, "min": -1}[call.Name]
		if sign == 0 || call.Filter != nil || call.Args[0].Kind != plan.Column {
			return nil, nil
		}
		// Statistics say nothing of NaN, which is the greatest float.
		if t := call.Args[0].Type; !t.IsScalar() || t.IsFloating() && sign > 0 {
			return nil, nil
		}
		wanted = append(wanted, &scan.Extreme{Column: table.Output[call.Args[0].Index], Sign: sign})
		resultColumns = append(resultColumns, i)
	}
	return wanted, resultColumns
}
