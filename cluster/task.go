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
	functions := *q.Functions
	functions.Context = ctx
	return &operator.Task{Context: ctx, Settings: q.Settings, Functions: &functions, Files: q.Files, Memory: q.Budget()}
}

// Host runs tasks in this process, each on as many workers as there are slots.
//
// Tasks of independent stages may run at the same time. Every worker holds buffers and hash tables, so a host
// does not multiply them: a task starts with one worker, and gains more only while the host has fewer workers
// than slots. A later task thus fills the slots that an earlier one leaves idle.
type Host struct {
	slots   *Slots
	inputs  *physical.Inputs
	workers chan struct{} // holds a token for each live worker
}

// NewHost makes a Host whose tasks read finished stages through inputs.
func NewHost(slots *Slots, inputs *physical.Inputs) *Host {
	return &Host{slots: slots, inputs: inputs, workers: make(chan struct{}, slots.Size())}
}

// attempt is one run of some units of a stage, by workers in this process.
type attempt struct {
	host     *Host
	stage    Stage
	task     *operator.Task
	pipeline *physical.Pipeline
	fail     context.CancelCauseFunc
	drained  chan struct{} // closed when the queue becomes empty

	mutex   sync.Mutex
	queue   []int // the units that no worker has taken
	outcome Outcome
}

// RunTask runs a stage's units from up to to. The output, if the stage has one, is the caller's to close.
// With an error, the outcome says how far the task came.
func (h *Host) RunTask(ctx context.Context, query Query, stage Stage, from, to int) (Outcome, *shuffle.Output, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	task := query.NewTask(ctx)
	task.Team = h.slots.Team(ctx)
	task.Attempt = cmp.Or(stage.Attempt, strings.ToLower(rand.Text()[:8]))
	task.Units = make([]int, to-from)
	for i := range task.Units {
		task.Units[i] = from + i
	}
	task.Workers = min(h.slots.Size(), len(task.Units))
	if IsTiny(stage.Root) {
		task.Workers = min(task.Workers, 1)
	}
	results := newResults(task, stage.Emit)
	pipeline, err := physical.Prepare(task, stage.Root, h.inputs, results.newSink)
	if err != nil {
		return Outcome{}, nil, err
	}
	a := &attempt{host: h, stage: stage, task: task, pipeline: pipeline, fail: fail, queue: task.Units, drained: make(chan struct{})}

	succeeded := false
	var workers sync.WaitGroup
	defer func() { // This also runs if Emit panics.
		if !succeeded {
			fail(nil)
			workers.Wait()
			pipeline.Abort()
		}
	}()
	for number := 1; number < task.Workers; number++ {
		workers.Go(func() { a.workWhenAllowed(number) })
	}
	switch {
	case task.Workers == 0:
	case stage.Emit == nil:
		a.workAtOnce()
	default: // This goroutine is needed to deliver the rows.
		workers.Go(a.workAtOnce)
	}
	if err := results.deliver(); err != nil {
		fail(err)
	}
	workers.Wait()
	if err := context.Cause(ctx); err != nil {
		return a.measured(), nil, err
	}

	product, err := pipeline.Finish()
	succeeded = err == nil
	outcome := a.measured()
	outcome.Stats = product.Stats
	outcome.Files = product.Files
	return outcome, product.Shuffle, err
}

// measured gives the costs of the attempt, once its workers have ended.
func (a *attempt) measured() Outcome {
	outcome, metrics := a.outcome, &a.task.Metrics
	outcome.BytesIn = metrics.BytesIn.Load()
	outcome.RowsOut = metrics.RowsOut.Load()
	outcome.SpillBytes = metrics.SpillBytes.Load()
	outcome.PartialBypassed = metrics.PartialBypassed.Load()
	return outcome
}

// workAtOnce runs a task's first worker. It never waits for a token, so no task can be stuck behind another.
func (a *attempt) workAtOnce() {
	select {
	case a.host.workers <- struct{}{}:
		defer func() { <-a.host.workers }()
	default:
	}
	a.work(0)
}

// workWhenAllowed runs one more worker once the host has room for it, unless no unit is left by then.
func (a *attempt) workWhenAllowed(number int) {
	select {
	case a.host.workers <- struct{}{}:
		defer func() { <-a.host.workers }()
		a.work(number)
	case <-a.drained:
	case <-a.task.Context.Done():
	}
}

// IsTiny reports whether a plan reads only a few rows that are in memory. One worker is quicker for those,
// and keeps their order.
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
	lease := &slotLease{ctx: a.task.Context, pool: a.host.slots}
	worker := a.task.NewWorker(lease.wait, lease.yield)
	var run *TaskRun
	var taken []int // the worker's next units
	lease.take()
	defer lease.leave()
	err := a.pipeline.Work(worker, func() (int, bool) {
		if run != nil {
			run.Elapsed = time.Since(run.Start)
			run.Rows = worker.RowsIn
			worker.RowsIn = 0
			if a.stage.Finished != nil {
				a.stage.Finished()
			}
		}
		taken = a.next(run, taken)
		run = nil
		if len(taken) == 0 {
			return 0, false
		}
		run = &TaskRun{Task: taken[0], Worker: number, Start: time.Now()}
		taken = taken[1:]
		worker.UnitsAhead = len(taken)
		return run.Task, true
	})
	if err != nil {
		a.fail(cmp.Or(context.Cause(a.task.Context), err))
	}
	lease.leave()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if err != nil && run != nil {
		run.Elapsed, run.Rows, run.Interrupted = time.Since(run.Start), worker.RowsIn, true
		a.outcome.Timeline = append(a.outcome.Timeline, *run)
	}
	a.outcome.Wait = a.outcome.Wait + lease.waited
	a.outcome.Run = a.outcome.Run + lease.ran
}

// next records a finished unit, if there is one, and gives the worker's next units: those that it has taken, or else
// some from the queue. Units are taken in order and always finished, so a stage that stops early has the complete
// output of its first units.
func (a *attempt) next(finished *TaskRun, taken []int) []int {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if finished != nil {
		a.outcome.Timeline = append(a.outcome.Timeline, *finished)
	}
	if a.task.Context.Err() != nil {
		return nil
	}
	if len(taken) > 0 || len(a.queue) == 0 {
		return taken
	}
	if a.stage.StopAfter > 0 && a.task.Metrics.RowsOut.Load() >= a.stage.StopAfter {
		a.queue = nil
	} else {
		// A worker leaves each other worker twice as many units as it takes ahead, so that all end together.
		otherWorkers := a.task.Workers - 1
		shares := 1 + 2*otherWorkers
		count := 1 + min(a.stage.UnitsAhead, (len(a.queue)-1)/shares)
		taken, a.queue = a.queue[:count], a.queue[count:]
	}
	if len(a.queue) == 0 {
		close(a.drained)
	}
	return taken
}
