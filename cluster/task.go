package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// Budget is the memory that a query may use.
func (q Query) Budget() memory.Budget {
	if limit := settings.Memory.Get(q.Settings); limit > 0 {
		return memory.Budget(limit)
	}
	return memory.Budget(memory.DefaultLimit())
}

// NewTask gives operators what they need to know of the query.
func (q Query) NewTask(ctx context.Context) *operator.Task {
	return &operator.Task{Context: ctx, Settings: q.Settings, Functions: q.Functions, Files: q.Files, Memory: q.Budget()}
}

// attempt is one run of some units of a stage, by workers in this process.
type attempt struct {
	stage    Stage
	task     *operator.Task
	slots    *Slots
	pipeline *physical.Pipeline
	fail     context.CancelCauseFunc

	mutex   sync.Mutex
	queue   []int
	outcome Outcome
}

// Units lists those from up to to.
func Units(from, to int) []int {
	units := make([]int, to-from)
	for i := range units {
		units[i] = from + i
	}
	return units
}

// RunTask runs some units of a stage. The output, if the stage has one, is the caller's to close.
func RunTask(ctx context.Context, query Query, slots *Slots, inputs *physical.Inputs, stage Stage, units []int) (Outcome, *shuffle.Output, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	a := &attempt{stage: stage, task: query.NewTask(ctx), slots: slots, fail: fail, queue: units}
	a.task.Units, a.task.Attempt = units, cmp.Or(stage.Attempt, strings.ToLower(rand.Text()[:8]))
	a.task.Workers = min(slots.Size(), len(units))
	if IsTiny(stage.Root) {
		a.task.Workers = min(a.task.Workers, 1)
	}
	results := newResults(a.task, stage.Emit)
	var err error
	if a.pipeline, err = physical.Prepare(a.task, stage.Root, inputs, results.newSink); err != nil {
		return Outcome{}, nil, err
	}
	succeeded := false
	var workers sync.WaitGroup
	defer func() { // also if Emit panics
		if !succeeded {
			fail(nil)
			workers.Wait()
			a.pipeline.Abort()
		}
	}()
	for number := range a.task.Workers {
		if stage.Emit == nil && number == a.task.Workers-1 {
			a.work(number)
		} else {
			workers.Go(func() { a.work(number) })
		}
	}
	if err := results.deliver(); err != nil {
		fail(err)
	}
	workers.Wait()
	if err := context.Cause(ctx); err != nil {
		return Outcome{}, nil, err
	}
	product, err := a.pipeline.Finish()
	succeeded = err == nil
	metrics, outcome := &a.task.Metrics, a.outcome
	outcome.Stats, outcome.Files, outcome.PartialBypassed = product.Stats, product.Files, metrics.PartialBypassed.Load()
	outcome.BytesIn, outcome.RowsOut, outcome.SpillBytes = metrics.BytesIn.Load(), metrics.RowsOut.Load(), metrics.SpillBytes.Load()
	return outcome, product.Shuffle, err
}

// IsTiny spots a union of a few rows in memory. One worker is quicker for it, and keeps its order.
func IsTiny(node *plan.Node) bool {
	const tinyRows = 1 << 12
	switch op := node.Op.(type) {
	case *plan.Range:
		return op.Len() <= tinyRows && op.Partitions <= 1
	case *plan.Values:
		return len(op.Batches) == 0 || len(op.Batches) == 1 && op.Batches[0].Len <= tinyRows
	case *plan.ShuffleRead:
		return len(op.Slices) <= 1 && node.Rows <= tinyRows
	}
	for _, input := range node.Inputs {
		if !IsTiny(input) {
			return false
		}
	}
	return len(node.Inputs) > 0
}

func (a *attempt) work(number int) {
	seat := &seat{ctx: a.task.Context, pool: a.slots}
	worker := &operator.Worker{Task: a.task, Wait: seat.wait, Yield: seat.yield}
	var run *TaskRun
	seat.take()
	defer seat.leave()
	err := a.pipeline.Work(worker, func() (int, bool) {
		if run != nil {
			run.Elapsed, run.Rows, worker.RowsIn = time.Since(run.Start), worker.RowsIn, 0
			if a.stage.Finished != nil {
				a.stage.Finished()
			}
		}
		unit, ok := a.next(run)
		run = &TaskRun{Task: unit, Worker: number, Start: time.Now()}
		return unit, ok
	})
	if err != nil {
		a.fail(cmp.Or(context.Cause(a.task.Context), err))
	}
	seat.leave()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.outcome.Wait, a.outcome.Run = a.outcome.Wait+seat.waited, a.outcome.Run+seat.ran
}

// next records a finished unit, if any, and takes another. As units are taken in order and each is
// finished, stopping leaves the first of them complete.
func (a *attempt) next(finished *TaskRun) (unit int, ok bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if finished != nil {
		a.outcome.Timeline = append(a.outcome.Timeline, *finished)
	}
	enough := a.stage.StopAfter > 0 && a.task.Metrics.RowsOut.Load() >= a.stage.StopAfter
	if len(a.queue) == 0 || enough || a.task.Context.Err() != nil {
		return 0, false
	}
	unit, a.queue = a.queue[0], a.queue[1:]
	return unit, true
}
