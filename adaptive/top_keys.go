package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// A top-N bounds its scan if it keeps at most one row in this many.
	boundShare = 1000
	// A top-N looks ahead if it keeps at most one row in this many, and the scan has so many columns.
	lookAheadShare   = 20_000
	lookAheadColumns = 3
)

// pushTopKeys narrows the scan below a top-N.
func (e *execution) pushTopKeys(node *plan.Node, op *plan.TopN) (*plan.Node, error) {
	input, below := node.Inputs[0], node.Inputs[0]
	project, projected := input.Op.(*plan.Project)
	if projected {
		below = input.Inputs[0]
	}
	scan, ok := below.Op.(*plan.Scan)
	if !ok || !e.enabled(settings.PushJoinKeys) || !format.CapabilitiesOf(scan.Format).Statistics || op.Count == 0 || float64(op.Count)*boundShare > below.Rows ||
		e.isShared(input) || e.isShared(below) || expr.IsVolatile(e.Functions, slices.Concat(scan.Filters, input.Exprs())...) {
		return node, nil
	}
	var keys []plan.SortKey // the leading ones that the scan yields as they are
	for _, key := range op.Keys {
		if projected && project.Exprs[key.Column].Kind != plan.Column {
			break
		} else if projected {
			key.Column = project.Exprs[key.Column].Index
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return node, nil
	}
	scan, err := e.boundedByTop(below, keys[0], op.Count)
	if err == nil && len(scan.Output) >= lookAheadColumns && float64(op.Count)*lookAheadShare <= below.Rows {
		scan, err = e.lookAhead(below.With(scan), keys, op)
	}
	if err != nil {
		return nil, err
	}
	if below = below.With(scan); projected {
		below = input.With(project, below)
	}
	return node.With(op, below), nil
}

// lookAhead finds the winners of a top-N from some leading keys alone, and pushes their positions and
// first keys into the scan as a join would. The other columns are then read only where a winner is.
func (e *execution) lookAhead(node *plan.Node, keys []plan.SortKey, op *plan.TopN) (*plan.Scan, error) {
	scan := node.Op.(*plan.Scan)
	if len(keys) < len(op.Keys) || len(scan.Output) < len(keys)-1+lookAheadColumns {
		keys = keys[:1] // every row that ties with a winner on this key is read
	}
	var columns []int
	var schema types.Schema
	order := slices.Clone(keys)
	for i, key := range keys {
		order[i].Column, columns, schema = i, append(columns, scan.Output[key.Column]), append(schema, node.Schema[key.Column])
	}
	pushed := *scan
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
		return scan, err
	}
	e.decide(s, settings.PushJoinKeys, "the top %d keys pushed into the scan of %s", s.Rows, scan.Label)
	for _, key := range filtered {
		pushed.KeyFilters = append(slices.Clip(pushed.KeyFilters), plan.KeyFilter{Column: columns[key], Stage: s.id, Key: key})
	}
	return &pushed, nil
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
	needed := scan.TestedColumns()
	for c := range narrow.Columns {
		if !slices.Contains(columns, c) && !slices.Contains(needed, c) { // a constant holds its place, so that the filters' numbers stay right
			narrow.Columns[c] = plan.ScanColumn{Field: types.Field{Type: types.Long}, Origin: plan.FromFileIndex}
		}
	}
	return &plan.Node{Op: &narrow, Schema: schema}
}
