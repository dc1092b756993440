package executor

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// job is one statement's state on an executor. It lives as long as the driver's stream.
// The stream's goroutine handles the orders one by one, and starts a goroutine for each task.
type job struct {
	*Executor
	query       protocol.Query // as the driver described it at helloAt
	helloAt     time.Time
	running     atomic.Int64 // tasks
	ctx         context.Context
	host        *cluster.Host
	sources     *transfer.Stages
	inputs      *physical.Inputs
	fileCache   *format.Cache
	read        map[int]bool // the stages that may have been broadcast
	stages      map[int]*installedStage
	workers     sync.WaitGroup
	failedCheck int // the ID of the path check for which the executor refuses the job

	sending sync.Mutex
	stream  protocol.Stream[protocol.Reply, protocol.Order]

	mutex    sync.Mutex
	attempts map[transfer.Attempt]context.CancelFunc // that are running, or have left output
}

// installedStage is a stage that the driver has sent, ready for its tasks.
type installedStage struct {
	protocol.Stage
	query cluster.Query
	scans protocol.Scans
}

func (e *Executor) serve(call flight.FlightService_DoExchangeServer) error {
	ctx, cancel := context.WithCancel(call.Context())
	j := &job{
		Executor: e, ctx: ctx, fileCache: new(format.Cache),
		read: map[int]bool{}, stages: map[int]*installedStage{}, attempts: map[transfer.Attempt]context.CancelFunc{},
	}
	j.stream.Flight = call
	defer j.free()
	defer cancel()
	first, err := j.stream.Receive()
	if err != nil {
		return err
	}
	if first.Hello.Executor != e.self.Name {
		return errors.New("another executor has taken its address")
	}
	j.query, j.helloAt = first.Hello.Query, time.Now()
	slots, leave := e.admit(j, first.Hello.Driver)
	defer leave()
	self := transfer.Holder{Name: e.self.Name, Address: e.self.Address}
	j.sources = &transfer.Stages{Self: self, Store: e.shuffleStore, Dialer: e.dialer}
	j.inputs = physical.NewInputs(j.sources)
	j.host = cluster.NewHost(slots, j.inputs)

	logger := querylog.For(e.config.Logger, j.query.ID)
	querylog.Start(logger, j.query.Label, slog.String("driver", j.query.Driver))
	ending, err := j.obey(first)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		ending, err = querylog.Ending{Status: querylog.Failed, Reason: "the connection to the driver was lost"}, nil
	default:
		ending = querylog.EndingOf(err)
		err = j.reply(protocol.Reply{Refusal: protocol.FailureOf(err), Checked: j.failedCheck})
	}
	querylog.End(logger, ending, time.Since(j.helloAt))
	return err
}

// obey handles the driver's orders, until the last one says how the statement has ended.
func (j *job) obey(first protocol.Order) (querylog.Ending, error) {
	// The first heartbeat says that the executor is ready, so it must follow the checks in the first order.
	if err := j.handle(first); err != nil {
		return querylog.Ending{}, err
	}
	j.workers.Go(j.sendHeartbeats)
	for {
		order, err := j.stream.Receive()
		if err == nil {
			err = j.handle(order)
		}
		if err != nil {
			return querylog.Ending{}, err
		}
		if order.End != nil {
			return *order.End, nil
		}
	}
}

// install decodes a stage, and learns where its inputs are.
func (j *job) install(encoded []byte) error {
	stage, err := peer.Decode[protocol.Stage](encoded)
	if err != nil {
		return err
	}
	query, err := j.queryOf(stage)
	if err != nil {
		return err
	}
	j.stages[stage.ID] = &installedStage{Stage: stage, query: query, scans: stage.AllocateScans()}
	for id, source := range stage.Inputs {
		j.read[id] = true
		j.sources.Locate(id, source)
	}
	return nil
}

// queryOf combines what the driver says of a stage's query with what is the executor's own.
func (j *job) queryOf(stage protocol.Stage) (_ cluster.Query, err error) {
	values := settings.Values{}
	for name, text := range stage.Settings {
		if values, err = values.With(name, text); err != nil {
			return cluster.Query{}, err
		}
	}
	for _, own := range []string{settings.Memory.Name, settings.SpillDir.Name} {
		delete(values, own)
		if text, set := j.config.Settings[own]; set {
			values[own] = text
		}
	}
	// Only the driver's Go functions are bound, so that the executor's others cannot hide built-in ones.
	functions := map[string]*function.Function{}
	for _, name := range stage.Functions {
		functions[name] = j.config.Functions[name]
	}
	for name, f := range stage.PythonFunctions {
		j.config.Python.Adopt(f)
		functions[name] = function.OfPython(name, f)
	}
	stage.Root.Walk(func(node *plan.Node) {
		if op, ok := node.Op.(*plan.PythonMap); ok {
			j.config.Python.Adopt(op.Function)
		}
	})
	env := function.NewEnv(values, stage.Now, stage.Seed, functions)
	return cluster.Query{
		Settings:  values,
		Functions: env,
		Files:     format.Input{Store: j.config.Store, Zone: env.Zone, Cache: j.fileCache},
	}, nil
}

func (j *job) sendHeartbeats() {
	for ticks := time.Tick(protocol.Heartbeat); j.reply(protocol.Reply{}) == nil; {
		select {
		case <-ticks:
		case <-j.ctx.Done():
			return
		}
	}
}

func (j *job) reply(reply protocol.Reply) error {
	j.sending.Lock()
	defer j.sending.Unlock()
	reply.Leaving = j.leaving.Load()
	return j.stream.Send(reply)
}

func (j *job) handle(order protocol.Order) (err error) {
	defer fault.Recover(&err)
	for _, check := range order.Checks {
		if err := protocol.CheckPaths(j.ctx, j.config.Store, j.self.Address, check.Paths); err != nil {
			j.failedCheck = check.ID
			return err
		}
		if err := j.reply(protocol.Reply{Checked: check.ID}); err != nil {
			return err
		}
	}
	for _, attempt := range order.Drop {
		j.drop(attempt)
	}
	for _, stage := range order.Release {
		delete(j.stages, stage)
		j.workers.Go(func() { j.inputs.Release(stage) }) // Release waits for any task that is still fetching the stage.
	}
	if order.Stage != nil {
		if err := j.install(order.Stage); err != nil {
			return err
		}
	}
	if order.Task != nil {
		j.start(order.Task)
	}
	return nil
}

func (j *job) start(task *protocol.Task) {
	installed := j.stages[task.Stage]
	installed.scans.Fill(task.Scans)
	stage := cluster.Stage{Root: installed.Root, StopAfter: installed.StopAfter, UnitsAhead: installed.UnitsAhead, Attempt: task.Attempt.String()}
	ctx, cancel := context.WithCancel(j.ctx)
	j.mutex.Lock()
	j.attempts[task.Attempt] = cancel
	j.mutex.Unlock()
	j.counters.running.Add(1)
	j.running.Add(1)
	j.workers.Go(func() {
		defer j.running.Add(-1)
		defer j.counters.running.Add(-1)
		defer cancel()
		outcome, output, err := j.host.RunTask(ctx, installed.query, stage, task.From, task.To)
		j.counters.count(outcome, err)
		wanted := j.keep(task.Attempt, output, outcome.Stats.Rows)
		result := &protocol.Result{Attempt: task.Attempt, Outcome: outcome}
		if err != nil {
			result.Failure = protocol.FailureOf(err)
		}
		sizes := &result.Outcome.Stats.Partitions
		for len(*sizes) > 0 && (*sizes)[0].Rows == 0 {
			*sizes, result.Skipped = (*sizes)[1:], result.Skipped+1
		}
		if !wanted || j.reply(protocol.Reply{Result: result}) != nil {
			j.deleteFiles(stage.Root, outcome.Files)
		}
	})
}

// deleteFiles removes, as far as it can, the files of an attempt whose result the driver will never get.
func (j *job) deleteFiles(root *plan.Node, files []plan.WrittenFile) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_ = store.Each(files, func(_ int, file plan.WrittenFile) error {
		return j.config.Store.Delete(ctx, store.Join(root.Op.(*plan.Write).Dir, file.Path))
	})
}

// keep stores a finished attempt's output, unless it is empty or has been dropped meanwhile.
func (j *job) keep(attempt transfer.Attempt, output *shuffle.Output, rows int64) (wanted bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	wanted = j.attempts[attempt] != nil
	if wanted && rows > 0 {
		j.shuffleStore.Put(attempt, output)
		return true
	}
	delete(j.attempts, attempt)
	if output != nil {
		output.Close()
	}
	return wanted
}

func (j *job) drop(attempt transfer.Attempt) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if cancel := j.attempts[attempt]; cancel != nil {
		cancel()
		delete(j.attempts, attempt)
		j.shuffleStore.Drop(attempt)
	}
}

// free drops all that the job holds. It is called once the job's context has ended.
func (j *job) free() {
	j.workers.Wait()
	for attempt := range j.attempts {
		j.shuffleStore.Drop(attempt)
	}
	for stage := range j.read {
		j.inputs.Release(stage)
	}
}
