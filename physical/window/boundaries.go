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
	calls  []*aggregate.Call // the summaries
	totals *vector.Batch     // a row for the unit's first partition, and one for its last
}

// NewEdges makes one worker's operator for the partial step.
func NewEdges(w *operator.Worker, node *plan.Node, input operator.Operator) (operator.Operator, error) {
	op := node.Op.(*plan.Window)
	cut, _ := PlanCut(op)
	totals := vector.NewBatch(node.Schema[len(node.Inputs[0].Schema):])
	b := &boundaries{window: newWindow(w, node, input), reach: cut.Reach, totals: totals}
	ordered := op.ReadsNeighbors
	for _, call := range op.Calls {
		ordered = ordered || call.Name == "dense_rank" || rankings[call.Name] == nil && !isCumulative(call)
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
	totals := new(vector.Batch).Take(b.totals, slices.Concat(make([]int32, length), slices.Repeat([]int32{1}, length)))
	b.all.Columns, b.cursor = slices.Concat(rows.Columns, totals.Columns), operator.Over(rows.Len)
	return nil
}
