package window

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// edges is the partial step. For each unit it yields the head rows and then as many tail rows.
type edges struct {
	*window
	reach  int
	calls  []*aggregate.Call
	totals *vector.Batch // a row for the unit's first partition, and one for its last
}

// NewEdges makes one worker's operator for the partial step.
func NewEdges(w *operator.Worker, node *plan.Node, input operator.Operator) (operator.Operator, error) {
	op := node.Op.(*plan.Window)
	cut, _ := PlanCut(op)
	e := &edges{window: newWindow(w, node, input), reach: cut.Reach, totals: vector.NewBatch(node.Schema[len(node.Inputs[0].Schema):])}
	ordered := false
	for _, call := range op.Calls {
		ordered = ordered || call.Name == "dense_rank" || rankings[call.Name] == nil && !isCumulative(call)
		if isCumulative(call) {
			bound, err := aggregate.NewCall(w, asAggregate(call).AggregateCall)
			if err != nil {
				return nil, err
			}
			e.calls = append(e.calls, bound)
			ordered = ordered || bound.Bound.OrderSensitive
		}
	}
	if !ordered { // only the totals are read, so the rows need not be sorted within their partitions
		e.op = &plan.Window{PartitionBy: op.PartitionBy, Step: op.Step}
	}
	return e, nil
}

func (e *edges) Start(unit int) error {
	if err := e.load(unit); err != nil || e.buffer.Len == 0 {
		return err
	}
	bounds, n := e.rows.partitions, e.rows.Len
	ends := [2][2]int{{0, int(bounds[1])}, {int(bounds[len(bounds)-2]), n}}
	e.totals.Reset()
	for _, rows := range ends {
		peers := len(vector.Where(nil, e.rows.newPeers[rows[0]:rows[1]], true))
		for c, total := range [...]int{edgeUnit: unit, edgeRows: rows[1] - rows[0], edgePeers: peers} {
			e.totals.Columns[c].AppendValue(vector.Value{Int: int64(total)})
		}
	}
	for i, call := range e.calls {
		call.Resize(0)
		call.Resize(len(ends))
		for group, rows := range ends {
			for part := range slices.Chunk(vector.AllRows(n)[rows[0]:rows[1]], vector.BatchRows) {
				if err := call.AddRows(slices.Repeat([]int32{int32(group)}, len(part)), &e.rows.Batch, part); err != nil {
					return err
				}
			}
		}
		if err := call.State(0, len(ends), e.totals.Columns[edgeStates+i]); err != nil {
			return err
		}
	}
	length := min(e.reach, n)
	rows := new(vector.Batch).Take(&e.rows.Batch, slices.Concat(vector.AllRows(length), vector.AllRows(n)[n-length:]))
	totals := new(vector.Batch).Take(e.totals, slices.Concat(make([]int32, length), slices.Repeat([]int32{1}, length)))
	e.all.Columns, e.cursor = slices.Concat(rows.Columns, totals.Columns), operator.Over(rows.Len)
	return nil
}
