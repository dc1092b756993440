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

// pushTopKeys finds the winners of a top-N from its key columns alone, and pushes their positions and
// first keys into the scan as a join would. The other columns are then read only where a winner is.
func (e *execution) pushTopKeys(node *plan.Node, op *plan.TopN) (*plan.Node, error) {
	input, below := node.Inputs[0], node.Inputs[0]
	project, projected := input.Op.(*plan.Project)
	if projected {
		below = input.Inputs[0]
	}
	scan, ok := below.Op.(*plan.Scan)
	if !ok || !e.enabled(settings.PushJoinKeys) || scan.Format != "parquet" || op.Count == 0 || float64(op.Count)*lookAheadShare > below.Rows ||
		e.isShared(input) || e.isShared(below) || expr.IsVolatile(e.Functions, slices.Concat(scan.Filters, input.Exprs())...) {
		return node, nil
	}
	var columns []int // of the scan, for the leading keys that it reads as they are
	var order []plan.SortKey
	var schema types.Schema
	for _, key := range op.Keys {
		column := key.Column
		if projected && project.Exprs[column].Kind != plan.Column {
			break
		} else if projected {
			column = project.Exprs[column].Index
		}
		key.Column = len(order)
		columns, order, schema = append(columns, scan.Output[column]), append(order, key), append(schema, below.Schema[column])
	}
	if len(order) == 0 || len(scan.Output) < lookAheadColumns {
		return node, nil
	}
	pushed := *scan
	if len(order) < len(op.Keys) || len(scan.Output) < len(order)-1+lookAheadColumns {
		columns, order, schema = columns[:1], order[:1], schema[:1] // every row that ties with a winner on this key is read
	}
	filtered := []int{0} // which of columns are pushed
	if len(order) == len(op.Keys) {
		for _, origin := range []plan.Origin{plan.FromFileIndex, plan.FromRowIndex} {
			filtered, columns = slices.Insert(filtered, 0, len(columns)), append(columns, len(pushed.Columns))
			position := types.Field{Name: "position", Type: types.Long}
			pushed.Columns, schema = append(slices.Clip(pushed.Columns), plan.ScanColumn{Field: position, Origin: origin}), append(schema, position)
		}
	}
	s, err := e.winners(onlyColumns(&pushed, columns, schema), &plan.TopN{Keys: order, Count: op.Count})
	if err != nil || s.Rows < op.Count { // keys cannot stand for a NULL that has won
		return node, err
	}
	e.decide(s, settings.PushJoinKeys, "the top %d keys pushed into the scan of %s", s.Rows, scan.Label)
	for _, key := range filtered {
		pushed.KeyFilters = append(slices.Clip(pushed.KeyFilters), plan.KeyFilter{Column: columns[key], Stage: s.id, Key: key})
	}
	if below = below.With(&pushed); projected {
		below = input.With(project, below)
	}
	return node.With(op, below), nil
}

// winners runs a top-N, and keeps the rows whose first column is not NULL.
func (e *execution) winners(keys *plan.Node, op *plan.TopN) (*stage, error) {
	notNull := &plan.Expr{Kind: plan.Call, Name: "isnotnull", Type: types.Boolean, Args: []*plan.Expr{plan.ColumnOf(keys.Schema, 0)}}
	keys, err := e.resolve(keys)
	if err == nil {
		keys, err = e.resolveTopN(keys, op)
	}
	if err != nil {
		return nil, err
	}
	return e.gather(keys.With(&plan.Filter{Condition: notNull}, keys))
}

// onlyColumns is a scan that yields some of its columns, and fetches no others but its filters'.
func onlyColumns(scan *plan.Scan, columns []int, schema types.Schema) *plan.Node {
	narrow := *scan
	narrow.Output, narrow.Columns = columns, slices.Clone(scan.Columns)
	_, needed := (&plan.Expr{Kind: plan.And, Args: scan.Filters}).Compact()
	for _, filter := range scan.KeyFilters {
		needed = append(needed, filter.Column)
	}
	for c := range narrow.Columns {
		if !slices.Contains(columns, c) && !slices.Contains(needed, c) { // a constant holds its place, so that the filters' numbers stay right
			narrow.Columns[c] = plan.ScanColumn{Field: types.Field{Type: types.Long}, Origin: plan.FromFileIndex}
		}
	}
	return &plan.Node{Op: &narrow, Schema: schema}
}
