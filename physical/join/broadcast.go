package join

import (
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Broadcast is a join whose one table is shared by all the workers of a task.
//
// If the result has unpaired build rows, as that of an outer join may, they come from extra units after the probe
// side's. Those units wait until all probing is done, so the task must then cover the whole stage.
type Broadcast struct {
	node       *plan.Node
	table      *Table
	index      *candidateIndex // may be nil
	marks      marks
	probeUnits int
	buildUnits int
	unprobed   atomic.Int64
	probed     chan struct{}
}

// NewBroadcast prepares a join for one task.
func NewBroadcast(task *operator.Task, node *plan.Node, table *Table) *Broadcast {
	op := node.Op.(*plan.Join)
	probe, build := op.Sides()
	b := &Broadcast{
		node:       node,
		table:      table,
		index:      sharedCandidateIndex(task, node, table),
		probeUnits: node.Inputs[probe.Input].Units(),
		buildUnits: node.Inputs[build.Input].BuildUnits(),
		probed:     make(chan struct{}),
	}
	if build.Unpaired != plan.Never {
		b.marks = newMarks(table.rows.Len)
	}
	b.unprobed.Store(int64(b.probeUnits) + 1)
	b.finishUnit()
	return b
}

func (b *Broadcast) finishUnit() {
	if b.unprobed.Add(-1) == 0 {
		close(b.probed)
	}
}

// NewOperator makes one worker's operator over its own probe input.
func (b *Broadcast) NewOperator(w *operator.Worker, input operator.Operator) (operator.Operator, error) {
	if b.node.Op.(*plan.Join).Kind == plan.Left && b.probeUnits == 1 {
		input = &firstRowsSingly{Operator: input}
	}
	p, err := newProber(w, b.node, input)
	if err != nil {
		return nil, err
	}
	p.marks = b.marks
	p.buildHasRows, p.buildHasNull = b.table.rows.Len > 0, b.table.hasNull
	return &broadcastOperator{Broadcast: b, prober: p}, p.use(b.table, b.index)
}

type broadcastOperator struct {
	*Broadcast
	prober  *prober
	probing bool
	first   int
	cursor  operator.Cursor
}

func (o *broadcastOperator) Start(unit int) error {
	o.stopProbing()
	o.prober.batch = nil
	o.cursor = operator.Over(0)
	if unit < o.probeUnits {
		o.probing = true
		return o.prober.input.Start(unit)
	}
	w := o.prober.worker
	w.Wait(func() {
		select {
		case <-o.probed:
		case <-w.Context.Done():
		}
	})
	rows, part := o.table.rows.Len, unit-o.probeUnits
	o.first = rows * part / o.buildUnits
	o.cursor = operator.Over(rows*(part+1)/o.buildUnits - o.first)
	return w.Context.Err()
}

func (o *broadcastOperator) Next() (*vector.Batch, error) {
	if !o.probing {
		return o.prober.unpairedBuildRows(&o.cursor, o.first)
	}
	batch, err := o.prober.next()
	if batch == nil && err == nil {
		o.stopProbing()
	}
	return batch, err
}

func (o *broadcastOperator) stopProbing() {
	if o.probing {
		o.probing = false
		o.finishUnit()
	}
}

func (o *broadcastOperator) Close() {
	o.stopProbing() // a LIMIT may have left the unit unfinished
	o.prober.input.Close()
}
