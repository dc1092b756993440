package window

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// OnlyNumbers is true of a window that numbers all rows as they come, and so holds none.
func OnlyNumbers(op *plan.Window) bool {
	return len(op.PartitionBy)+len(op.OrderBy) == 0 &&
		!slices.ContainsFunc(op.Calls, func(call plan.WindowCall) bool { return call.Name != "row_number" })
}

type numbering struct {
	operator.Operator
	calls   int
	count   int64
	numbers vector.Vector
	out     vector.Batch
}

func (n *numbering) Start(unit int) error {
	n.count = 0
	return n.Operator.Start(unit)
}

func (n *numbering) Next() (*vector.Batch, error) {
	batch, err := n.Operator.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	n.numbers.Reset(types.Int, batch.Len)
	for i := range n.numbers.Ints {
		n.count++
		n.numbers.Ints[i] = n.count
	}
	n.out.Len = batch.Len
	n.out.Columns = append(n.out.Columns[:0], batch.Columns...)
	for range n.calls {
		n.out.Columns = append(n.out.Columns, &n.numbers)
	}
	return &n.out, nil
}
