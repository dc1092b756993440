package physical

import (
	"errors"
	"iter"
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

type rangeSource struct {
	worker  *operator.Worker
	op      *plan.Range
	units   uint64
	at, end uint64 // counted in steps from the start
	out     *vector.Batch
}

func newRange(w *operator.Worker, node *plan.Node) *rangeSource {
	return &rangeSource{worker: w, op: node.Op.(*plan.Range), units: uint64(node.Units()), out: vector.NewBatch(node.Schema)}
}

func (n *rangeSource) Start(unit int) error {
	n.at, n.end = n.edge(unit), n.edge(unit+1)
	return nil
}

func (n *rangeSource) edge(unit int) uint64 {
	hi, lo := bits.Mul64(n.op.Len(), uint64(unit))
	edge, _ := bits.Div64(hi, lo, n.units)
	return edge
}

func (n *rangeSource) Next() (*vector.Batch, error) {
	n.out.Len = int(min(n.end-n.at, vector.BatchRows))
	if n.out.Len == 0 {
		return nil, nil
	}
	for _, column := range n.out.Columns {
		column.Reset(types.Long, n.out.Len)
		x, step := n.op.Start+int64(n.at)*n.op.Step, n.op.Step
		for i := range column.Ints {
			column.Ints[i], x = x, x+step
		}
	}
	n.at += uint64(n.out.Len)
	n.worker.CountIn(n.out.Len)
	return n.out, n.worker.Yield()
}

func (*rangeSource) Close() {}

type values struct {
	worker          *operator.Worker
	op              *plan.Values
	parts           []plan.ValuesPart
	batch, at, left int
	out             vector.Batch
}

func (v *values) Start(unit int) error {
	v.batch = 0
	v.at = v.parts[unit].From
	v.left = v.parts[unit].To - v.parts[unit].From
	return nil
}

func (v *values) Next() (*vector.Batch, error) {
	if v.left == 0 {
		return nil, nil
	}
	for ; v.at >= v.op.Batches[v.batch].Len; v.batch++ {
		v.at -= v.op.Batches[v.batch].Len
	}
	batch := v.op.Batches[v.batch]
	n := min(v.left, batch.Len-v.at, vector.BatchRows)
	v.at, v.left = v.at+n, v.left-n
	v.worker.CountIn(n)
	return v.out.Slice(batch, v.at-n, v.at), v.worker.Yield()
}

func (*values) Close() {}

// batchSplitter hands a batch of any length on in batches of the usual length.
type batchSplitter struct {
	whole  *vector.Batch
	cursor operator.Cursor
	out    vector.Batch
}

func (c *batchSplitter) next(more func() (*vector.Batch, error)) (*vector.Batch, error) {
	for {
		if from, to := c.cursor.Next(); from < to {
			return c.out.Slice(c.whole, from, to), nil
		}
		var err error
		if c.whole, err = more(); c.whole == nil || err != nil {
			return nil, err
		}
		c.cursor = operator.Over(c.whole.Len)
	}
}

// external turns Go code that pushes batches into an operator from which they are pulled.
type external struct {
	worker   *operator.Worker
	op       *plan.External
	pull     func() (*vector.Batch, bool)
	stop     func()
	err      error
	splitter batchSplitter
}

var errStopped = errors.New("the query needs no more rows")

func (e *external) Start(unit int) error {
	e.Close()
	e.splitter.cursor, e.err = operator.Over(0), nil
	e.pull, e.stop = iter.Pull(func(yield func(*vector.Batch) bool) {
		e.err = e.op.Read(e.worker.Context, unit, func(batch *vector.Batch) error {
			if !yield(batch) {
				return errStopped
			}
			return nil
		})
	})
	return nil
}

func (e *external) Next() (*vector.Batch, error) {
	return e.splitter.next(func() (batch *vector.Batch, err error) {
		// The code may wait on a network, or run a query of its own.
		e.worker.Wait(func() { batch, _ = e.pull() })
		if batch == nil {
			return nil, e.err
		}
		e.worker.CountIn(batch.Len)
		return batch, e.worker.Yield()
	})
}

func (e *external) Close() {
	if e.stop != nil {
		e.stop()
	}
}
