package aggregate

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

const (
	// After this many groups the partial step asks whether its table is worth having.
	trialGroups = 1 << 17
	// It is if it still finds one row in five in the table.
	leastHitShare = 0.2
	// A table of more groups would miss every cache, and the final step does better on partitions.
	largestPartial = 1 << 20
	// Keys that come in order never recur, so their table is handed on while it is still in the cache.
	largestOrdered = 1 << 14
	// Passing rows by stops now and then, in case the data has changed.
	passedBetweenTrials = 32 * trialGroups
)

// passer is a reducer that can make a summary of one batch without reducing it.
type passer interface {
	Pass(batch *vector.Batch) (*vector.Batch, error)
}

// keyed is a reducer that knows whether its keys have come in order.
type keyed interface{ Ordered() bool }

// partial reduces one worker's rows on their way to a shuffle. It never spills: when its
// table is large or memory is short, it hands on what it has and starts again.
type partial struct {
	operator.Sink
	worker     *operator.Worker
	reducer    operator.Reducer
	reserved   *memory.Reservation
	mayBypass  bool
	toPass     int // rows to pass by before the next trial
	rows, hits int // of late
	trialAt    int
}

// NewPartial puts a reducer in front of a sink.
func NewPartial(w *operator.Worker, reducer operator.Reducer, sink operator.Sink) operator.Sink {
	_, canPass := reducer.(passer)
	return &partial{
		Sink: sink, worker: w, reducer: reducer, reserved: w.Memory.Reserve(), trialAt: trialGroups,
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
	groups := p.reducer.Len()
	if k, ok := p.reducer.(keyed); ok && groups > largestOrdered && k.Ordered() {
		return p.handOn()
	}
	if groups > p.trialAt/2 {
		p.rows, p.hits = p.rows+batch.Len, p.hits+batch.Len-(groups-before)
	}
	if groups >= p.trialAt && p.mayBypass {
		if float64(p.hits) < leastHitShare*float64(p.rows) {
			p.toPass = passedBetweenTrials
			p.worker.Metrics.PartialBypassed.Store(true)
			return p.handOn()
		}
		p.rows, p.hits, p.trialAt = 0, 0, 2*groups
	}
	// Buffers grow by doubling, so they may take twice what they hold.
	if size := p.reducer.Size(); groups > largestPartial || !p.reserved.TryResize(max(2*size, p.reserved.Bytes())) {
		return p.handOn()
	}
	return nil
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
