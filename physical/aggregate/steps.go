package aggregate

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// The partial step checks from time to time whether its table reduces the rows enough to be worth its cost.
// If it does not, the next rows bypass the table and go straight to the shuffle.
const (
	// A table is checked when it has its share of all the workers' checkedGroups, and again each time that it has doubled.
	// Sharing keeps the cost of trying the same however many workers there are.
	checkedGroups       = 1 << 18
	fewestCheckedGroups = 1 << 15
	// If not even one row in five finds its group there, so many rows for each group bypass it. Then it is tried again.
	hitShareToKeep   = 0.2
	bypassedPerGroup = 32
	// It grows past the size of a cache only if most rows do. Otherwise it is flushed, and goes on to catch the frequent keys.
	hitShareToGrow = 0.8
	cachedBytes    = 16 << 20
	// It also grows if it has half of the groups that the planner expects, and its hits bear that out.
	hitShareToHoldAll = 0.35
	// Many groups, evenly used, show their worth only in a large table. So the table may always grow to one group for
	// so many of the rows that the worker has seen, which bounds the cost of trying.
	rowsPerTrialGroup = 32

	// If the planner expects no reduction, the table is also checked after its first few rows.
	earlyCheckRows     = 1 << 12
	earlyCheckHitShare = 0.002
	// Few rows bypass it after that check, so that little is lost if the keys come round again, as in daily snapshots.
	earlyBypassedRows = 1 << 16

	// A table of more groups would miss every cache, and the final step does better on partitions.
	largestPartial = 1 << 20
	// Keys that come in order never recur, so their table is flushed while it is still in the cache.
	largestOrdered = 1 << 14
	// A flush copies the table's contents a few times, so the table may take only this part of a worker's memory.
	tableShare = 4
)

// bypasser is a reducer that can put one batch into the form of its output without reducing it.
type bypasser interface {
	Bypass(batch *vector.Batch) (*vector.Batch, error)
}

// keyed is a reducer that knows how its keys have come.
type keyed interface {
	Ordered() bool
	Lookups() int
}

// partial reduces one worker's rows on their way to a shuffle. It never spills: when its table is large or memory
// is short, it flushes the table into the sink and starts again. The final step merges the groups that then repeat.
type partial struct {
	operator.Sink
	worker    *operator.Worker
	reducer   operator.Reducer
	reserved  *memory.Reservation
	emptySize int64 // of the buffers that the reducer kept after the last flush
	mayBypass bool

	expectedGroups float64

	seen        int  // all the rows so far
	checksEarly bool // the early check is still to come
	checkAt     int  // the number of groups at which the next check comes
	rows, hits  int  // how many rows were looked up for that check, and how many found their group
	toBypass    int  // the rows that are still to bypass the table
}

// NewPartial puts a node's reducer in front of a sink.
func NewPartial(w *operator.Worker, node *plan.Node, reducer operator.Reducer, sink operator.Sink) operator.Sink {
	_, canBypass := reducer.(bypasser)
	return &partial{
		Sink: sink, worker: w, reducer: reducer, reserved: w.Memory.Reserve(), checkAt: firstCheck(w),
		expectedGroups: node.Rows,
		checksEarly:    node.Rows > node.Inputs[0].Rows/2 && node.Inputs[0].Rows > 0,
		mayBypass:      canBypass && settings.Adaptive.Get(w.Settings) && settings.BypassPartial.Get(w.Settings),
	}
}

func firstCheck(w *operator.Worker) int {
	return max(checkedGroups/max(w.Workers, 2), fewestCheckedGroups)
}

func (p *partial) Add(batch *vector.Batch) error {
	p.seen += batch.Len
	if p.toBypass > 0 {
		p.toBypass -= batch.Len
		states, err := p.reducer.(bypasser).Bypass(batch)
		if err == nil {
			err = p.Sink.Add(states)
		}
		if p.toBypass <= 0 {
			p.reducer.Reset()
		}
		return err
	}
	before := p.reducer.Len()
	if err := p.reducer.Add(batch); err != nil {
		return err
	}
	groups, lookups := p.reducer.Len(), batch.Len
	if k, ok := p.reducer.(keyed); ok {
		lookups = k.Lookups()
		if groups > largestOrdered && k.Ordered() {
			return p.flushTable()
		}
	}
	if p.checksEarly || groups > p.checkAt/2 {
		p.rows, p.hits = p.rows+lookups, p.hits+lookups-(groups-before)
	}
	if p.checksEarly && p.rows >= earlyCheckRows {
		p.checksEarly = false
		if p.mayBypass && float64(p.hits) < earlyCheckHitShare*float64(p.rows) {
			return p.bypass(earlyBypassedRows)
		}
		p.rows, p.hits = 0, 0
	}
	if groups >= p.checkAt && p.mayBypass {
		switch hitShare := float64(p.hits) / float64(p.rows); {
		case 2*groups < min(p.seen/rowsPerTrialGroup, largestPartial): // It grows on trial.
		case hitShare < hitShareToKeep:
			return p.bypass(bypassedPerGroup * groups)
		case p.expectedGroups <= float64(2*groups) && hitShare > hitShareToHoldAll: // It grows to hold every group.
		case hitShare < hitShareToGrow && 2*p.reducer.Size() > cachedBytes:
			return p.flushTable()
		}
		p.rows, p.hits, p.checkAt = 0, 0, 2*groups
	}
	// Buffers grow by doubling, so they may take twice what they hold.
	size := p.reducer.Size()
	isLarge := groups > largestPartial || size-p.emptySize > int64(p.worker.Share())/tableShare
	if isLarge || !p.reserved.TryResize(max(2*size, p.reserved.Bytes())) {
		return p.flushTable()
	}
	return nil
}

func (p *partial) bypass(rows int) error {
	p.toBypass = rows
	p.worker.Metrics.PartialBypassed.Store(true)
	return p.flushTable()
}

func (p *partial) flushTable() error {
	for {
		batch, err := p.reducer.Next()
		if err != nil {
			return err
		}
		if batch == nil {
			p.reducer.Reset()
			p.emptySize = p.reducer.Size()
			p.rows, p.hits, p.checkAt = 0, 0, firstCheck(p.worker)
			return nil
		}
		if err := p.Sink.Add(batch); err != nil {
			return err
		}
	}
}

func (p *partial) Flush() error {
	if p.toBypass <= 0 {
		if err := p.flushTable(); err != nil {
			return err
		}
	}
	return p.Sink.Flush()
}

func (p *partial) Close() {
	p.reserved.Release()
	p.Sink.Close()
}

// final is the operator that reduces each unit on its own. The shuffle below it has brought equal keys into one unit.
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
	for hash, ok := f.Reducer.(*Hash); ok && err == nil && hash.NextPass(); {
		err = operator.Read(f.input, unit, f.Add)
	}
	f.reserved.Resize(max(f.reserved.Bytes(), f.Size()))
	return err
}

func (f *final) Close() {
	f.reserved.Release()
	f.input.Close()
}
