package aggregate

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// After this many groups the partial step asks whether its table is worth having.
	trialGroups = 1 << 17
	// It is if it still finds one row in five in the table.
	leastHitShare = 0.2
	// A table of more groups would miss every cache, and the final step does better on partitions.
	largestPartial = 1 << 20
	// If the planner expects no reduction and hardly any of the first keys recur, a short while is passed by at once.
	firstTrialGroups   = 1 << 12
	firstTrialHitShare = 0.002
	passedAtFirst      = trialGroups / 2 // little is lost if the keys come round again, as in daily snapshots
	// Keys that come in order never recur, so their table is handed on while it is still in the cache.
	largestOrdered = 1 << 14
	// Passing rows by stops now and then, in case the data has changed.
	passedBetweenTrials = 32 * trialGroups
)

// passer is a reducer that can make a summary of one batch without reducing it.
type passer interface {
	Pass(batch *vector.Batch) (*vector.Batch, error)
}

// keyed is a reducer that knows how its keys have come.
type keyed interface {
	Ordered() bool
	Looked() int
}

// partial reduces one worker's rows on their way to a shuffle. It never spills: when its
// table is large or memory is short, it hands on what it has and starts again.
type partial struct {
	operator.Sink
	worker     *operator.Worker
	reducer    operator.Reducer
	reserved   *memory.Reservation
	mayBypass  bool
	doubted    bool // the first trial is still to come
	toPass     int  // rows to pass by before the next trial
	rows, hits int  // of late
	trialAt    int
}

// NewPartial puts a node's reducer in front of a sink.
func NewPartial(w *operator.Worker, node *plan.Node, reducer operator.Reducer, sink operator.Sink) operator.Sink {
	_, canPass := reducer.(passer)
	return &partial{
		Sink: sink, worker: w, reducer: reducer, reserved: w.Memory.Reserve(), trialAt: trialGroups,
		doubted:   node.Rows > node.Inputs[0].Rows/2 && node.Inputs[0].Rows > 0,
		mayBypass: canPass && settings.Adaptive.Get(w.Settings) && settings.BypassPartial.Get(w.Settings),
	}
}

func (p *partial) Add(batch *vector.Batch) error {
	if p.toPass > 0 {
		p.toPass -= batch.Len
		states, err := p.reducer.(passer).Pass(batch)
		if err == nil {
			err = p.Sink.Add(states)
		}
		if p.toPass <= 0 {
			p.reducer.Reset()
		}
		return err
	}
	before := p.reducer.Len()
	if err := p.reducer.Add(batch); err != nil {
		return err
	}
	groups, looked := p.reducer.Len(), batch.Len
	if k, ok := p.reducer.(keyed); ok {
		if looked = k.Looked(); groups > largestOrdered && k.Ordered() {
			return p.handOn()
		}
	}
	if p.doubted || groups > p.trialAt/2 {
		p.rows, p.hits = p.rows+looked, p.hits+looked-(groups-before)
	}
	if p.doubted && p.rows >= firstTrialGroups {
		if p.doubted = false; p.mayBypass && float64(p.hits) < firstTrialHitShare*float64(p.rows) {
			return p.bypass(passedAtFirst)
		}
		p.rows, p.hits = 0, 0
	}
	if groups >= p.trialAt && p.mayBypass {
		if float64(p.hits) < leastHitShare*float64(p.rows) {
			return p.bypass(passedBetweenTrials)
		}
		p.rows, p.hits, p.trialAt = 0, 0, 2*groups
	}
	// Buffers grow by doubling, so they may take twice what they hold.
	if size := p.reducer.Size(); groups > largestPartial || !p.reserved.TryResize(max(2*size, p.reserved.Bytes())) {
		return p.handOn()
	}
	return nil
}

func (p *partial) bypass(rows int) error {
	p.toPass = rows
	p.worker.Metrics.PartialBypassed.Store(true)
	return p.handOn()
}

func (p *partial) handOn() error {
	for {
		batch, err := p.reducer.Next()
		if err != nil {
			return err
		}
		if batch == nil {
			p.reducer.Reset()
			p.rows, p.hits, p.trialAt = 0, 0, trialGroups
			return nil
		}
		if err := p.Sink.Add(batch); err != nil {
			return err
		}
	}
}

func (p *partial) Flush() error {
	if p.toPass <= 0 {
		if err := p.handOn(); err != nil {
			return err
		}
	}
	return p.Sink.Flush()
}

func (p *partial) Close() {
	p.reserved.Release()
	p.Sink.Close()
}

// final reduces each unit on its own.
type final struct {
	operator.Reducer
	input    operator.Operator
	reserved *memory.Reservation
}

// NewFinal makes an operator of a reducer.
func NewFinal(w *operator.Worker, reducer operator.Reducer, input operator.Operator) operator.Operator {
	return &final{reducer, input, w.Memory.Reserve()}
}

func (f *final) Start(unit int) error {
	f.Reset()
	err := operator.Read(f.input, unit, f.Add)
	f.reserved.Resize(max(f.reserved.Bytes(), f.Size()))
	return err
}

func (f *final) Close() {
	f.reserved.Release()
	f.input.Close()
}
