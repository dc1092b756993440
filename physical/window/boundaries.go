package window

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// boundaries is the partial step of a Cut. For each unit it yields the first few rows, and then as many of the last.
// Each of those rows has the totals of the unit's part of its partition after the input's columns.
type boundaries struct {
	*window
	reach  int
	isRead []bool            // whether the final step reads each of the input's columns
	calls  []*aggregate.Call // the summaries
	totals *vector.Batch     // a row for the unit's first partition, and one for its last
}

// NewEdges makes one worker's operator for the partial step.
func NewEdges(w *operator.Worker, node *plan.Node, input operator.Operator) (operator.Operator, error) {
	op := node.Op.(*plan.Window)
	cut, _ := PlanCut(op)
	totals := vector.NewBatch(node.Schema[len(node.Inputs[0].Schema):])
	b := &boundaries{window: newWindow(w, node, input), reach: cut.Reach, totals: totals}
	b.isRead = columnsReadAtBoundaries(op, len(node.Inputs[0].Schema))
	ordered := op.ReadsNeighbors
	for _, call := range op.Calls {
		ordered = ordered || call.Name == "dense_rank" || readsNearbyRows(call)
		if summary, ok := summaryOf(w.Functions, op, call); ok {
			bound, err := aggregate.NewCall(w, summary)
			if err != nil {
				return nil, err
			}
			b.calls = append(b.calls, bound)
			ordered = ordered || bound.Bound.OrderSensitive
		}
	}
	if !ordered { // Only the totals are read, so the rows need not be sorted within their partitions.
		b.op = &plan.Window{PartitionBy: op.PartitionBy, Step: op.Step}
	}
	return b, nil
}

// columnsReadAtBoundaries marks the columns that the final step reads in boundary rows. The others are sent as NULL,
// because every process holds the boundary rows of all units, and a column may have long values.
func columnsReadAtBoundaries(op *plan.Window, columns int) []bool {
	isRead := make([]bool, columns)
	for _, column := range op.PartitionBy {
		isRead[column] = true
	}
	for _, key := range op.OrderBy {
		isRead[key.Column] = isRead[key.Column] || op.ReadsNeighbors || slices.ContainsFunc(op.Calls, readsNearbyRows)
	}
	for _, call := range op.Calls {
		if op.ReadsNeighbors || !readsNearbyRows(call) {
			continue
		}
		for _, arg := range append(slices.Clip(call.Args), call.Filter) {
			if arg != nil && arg.Kind == plan.Column {
				isRead[arg.Index] = true
			}
		}
	}
	return isRead
}

func (b *boundaries) Start(unit int) error {
	if err := b.load(unit); err != nil || b.buffer.Len == 0 {
		return err
	}
	bounds, n := b.rows.partitions, b.rows.Len
	ends := [2][2]int{{0, int(bounds[1])}, {int(bounds[len(bounds)-2]), n}}
	b.totals.Reset()
	for _, rows := range ends {
		peers := len(vector.Where(nil, b.rows.newPeers[rows[0]:rows[1]], true))
		for c, total := range [...]int{boundaryUnit: unit, boundaryRows: rows[1] - rows[0], boundaryPeers: peers} {
			b.totals.Columns[c].AppendValue(vector.Value{Int: int64(total)})
		}
	}
	for i, call := range b.calls {
		call.Resize(0)
		call.Resize(len(ends))
		for group, rows := range ends {
			for part := range slices.Chunk(vector.AllRows(n)[rows[0]:rows[1]], vector.BatchRows) {
				if err := call.AddRows(slices.Repeat([]int32{int32(group)}, len(part)), &b.rows.Batch, part); err != nil {
					return err
				}
			}
		}
		if err := call.State(0, len(ends), b.totals.Columns[boundaryStates+i]); err != nil {
			return err
		}
	}
	length := min(b.reach, n)
	rows := new(vector.Batch).Take(&b.rows.Batch, slices.Concat(vector.AllRows(length), vector.AllRows(n)[n-length:]))
	for c, column := range rows.Columns {
		if !b.isRead[c] {
			rows.Columns[c] = vector.New(column.Type, 0)
			rows.Columns[c].AppendNulls(rows.Len)
		}
	}
	totals := new(vector.Batch).Take(b.totals, slices.Concat(make([]int32, length), slices.Repeat([]int32{1}, length)))
	b.all.Columns, b.cursor = slices.Concat(rows.Columns, totals.Columns), operator.Over(rows.Len)
	return nil
}
