package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// A top-N looks ahead if it keeps at most one row in this many, and the scan has so many columns.
	lookAheadShare   = 20_000
	lookAheadColumns = 3
)

// pushTopKeys finds the winning values of a top-N's first key from that column alone, and pushes them
// into the scan as a join would. The other columns are then read only where a winner is.
func (e *execution) pushTopKeys(node *plan.Node, op *plan.TopN) (*plan.Node, error) {
	input, key := node.Inputs[0], op.Keys[0]
	below, column := input, key.Column
	if project, ok := input.Op.(*plan.Project); ok && project.Exprs[column].Kind == plan.Column {
		below, column = input.Inputs[0], project.Exprs[column].Index
	}
	scan, ok := below.Op.(*plan.Scan)
	if !ok || !e.enabled(settings.PushJoinKeys) || scan.Format != "parquet" || len(scan.Output) < lookAheadColumns || op.Count == 0 ||
		float64(op.Count)*lookAheadShare > below.Rows || e.isShared(input) || e.isShared(below) || expr.IsVolatile(e.Functions, scan.Filters...) {
		return node, nil
	}
	keys := &plan.Node{Op: onlyColumn(scan, column), Schema: below.Schema[column : column+1]}
	key.Column = 0
	notNull := &plan.Expr{Kind: plan.Call, Name: "isnotnull", Type: types.Boolean, Args: []*plan.Expr{plan.ColumnOf(keys.Schema, 0)}}
	keys, err := e.resolve(keys)
	if err == nil {
		keys, err = e.resolveTopN(keys, &plan.TopN{Keys: []plan.SortKey{key}, Count: op.Count})
	}
	if err != nil {
		return nil, err
	}
	s, err := e.gather(keys.With(&plan.Filter{Condition: notNull}, keys))
	if err != nil || s.Rows < op.Count { // keys cannot stand for a NULL that has won
		return node, err
	}
	e.decide(s, settings.PushJoinKeys, "the top %d keys pushed into the scan of %s", s.Rows, scan.Label)
	push := &keyPush{execution: e, filter: plan.KeyFilter{Stage: s.id}}
	return node.With(op, push.into(input, op.Keys[0].Column)), nil
}

// onlyColumn is a scan that yields one of its output columns, and fetches no others but its filters'.
func onlyColumn(scan *plan.Scan, column int) *plan.Scan {
	narrow := *scan
	narrow.Output, narrow.Columns = scan.Output[column:column+1], slices.Clone(scan.Columns)
	_, needed := (&plan.Expr{Kind: plan.And, Args: scan.Filters}).Compact()
	for _, filter := range scan.KeyFilters {
		needed = append(needed, filter.Column)
	}
	for c := range narrow.Columns {
		if c != narrow.Output[0] && !slices.Contains(needed, c) { // a constant holds its place, so that the filters' numbers stay right
			narrow.Columns[c] = plan.ScanColumn{Field: types.Field{Type: types.Long}, Origin: plan.FromFileIndex}
		}
	}
	return &narrow
}
