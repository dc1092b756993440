package executor

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// job is one query's state on an executor. It lasts as long as the driver's stream.
type job struct {
	*Executor
	ctx     context.Context
	query   cluster.Query
	slots   *cluster.Slots
	stages  *transfer.Stages
	inputs  *physical.Inputs
	read    map[int]bool // the stages that may have been broadcast
	stage   protocol.Stage
	scans   protocol.Scans
	workers sync.WaitGroup

	sending sync.Mutex
	stream  protocol.Stream[protocol.Reply, protocol.Order]

	mutex    sync.Mutex
	attempts map[transfer.Attempt]context.CancelFunc // that are running, or have left output
}

func (e *Executor) serve(call flight.FlightService_DoExchangeServer) error {
	ctx, cancel := context.WithCancel(call.Context())
	j := &job{Executor: e, ctx: ctx, read: map[int]bool{}, attempts: map[transfer.Attempt]context.CancelFunc{}}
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
	if err := j.begin(first.Hello); err != nil {
		return j.stream.Send(protocol.Reply{Refusal: protocol.FailureOf(err)})
	}
	var leave func()
	j.slots, leave = e.admit(first.Hello.Driver)
	defer leave()
	j.workers.Go(j.beat)
	for {
		order, err := j.stream.Receive()
		if err != nil && ctx.Err() != nil {
			return nil
		}
		if err == nil {
			err = j.obey(order)
		}
		if err != nil {
			return j.reply(protocol.Reply{Refusal: protocol.FailureOf(err)})
		}
	}
}

func (j *job) begin(hello *protocol.Hello) (err error) {
	values := settings.Values{}
	for name, text := range hello.Settings {
		if values, err = values.With(name, text); err != nil {
			return err
		}
	}
	for _, own := range []string{settings.Memory.Name, settings.SpillDir.Name} {
		delete(values, own)
		if text, set := j.config.Settings[own]; set {
			values[own] = text
		}
	}
	zone := settings.TimeZone.Get(values)
	j.query = cluster.Query{
		Settings:  values,
		Functions: &function.Env{Zone: zone, Now: hello.Now, Seed: hello.Seed, User: j.functionsFor(hello)},
		Files:     format.Input{Store: j.config.Store, Zone: zone, Cache: new(format.Cache)},
	}
	j.stages = &transfer.Stages{
		Self: transfer.Holder{Name: j.self.Name, Address: j.self.Address}, Store: j.shuffleStore, Dialer: j.dialer,
		Compression: settings.ClusterCompression.Get(values),
	}
	j.inputs = physical.NewInputs(j.stages)
	return protocol.CheckPaths(j.ctx, j.config.Store, j.self.Address, hello.Paths)
}

// functionsFor keeps the executor's own functions from hiding built-in ones that the driver means.
func (j *job) functionsFor(hello *protocol.Hello) map[string]*function.Function {
	functions := map[string]*function.Function{}
	for _, name := range hello.Functions {
		functions[name] = j.config.Functions[name]
	}
	return functions
}

func (j *job) beat() {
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

func (j *job) obey(order protocol.Order) (err error) {
	defer fault.Recover(&err)
	for _, attempt := range order.Drop {
		j.drop(attempt)
	}
	for _, stage := range order.Release {
		j.workers.Go(func() { j.inputs.Release(stage) }) // it waits for a task that is still fetching
	}
	if order.Stage != nil {
		if j.stage, err = peer.Decode[protocol.Stage](order.Stage); err != nil {
			return err
		}
		j.scans = j.stage.AllocateScans()
		for stage, source := range j.stage.Inputs {
			j.read[stage] = true
			j.stages.Locate(stage, source)
		}
	}
	if order.Task != nil {
		j.start(order.Task)
	}
	return nil
}

func (j *job) start(task *protocol.Task) {
	j.scans.Fill(task.Scans)
	stage := cluster.Stage{Root: j.stage.Root, StopAfter: j.stage.StopAfter, Attempt: task.Attempt.String()}
	ctx, cancel := context.WithCancel(j.ctx)
	j.mutex.Lock()
	j.attempts[task.Attempt] = cancel
	j.mutex.Unlock()
	j.counters.running.Add(1)
	j.workers.Go(func() {
		defer j.counters.running.Add(-1)
		defer cancel()
		outcome, output, err := cluster.RunTask(ctx, j.query, j.slots, j.inputs, stage, cluster.Units(task.From, task.To))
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

// deleteFiles removes, as far as it can, those of an attempt that the driver will never hear of.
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
	if wanted = j.attempts[attempt] != nil; wanted && rows > 0 {
		j.shuffleStore.Put(attempt, output)
	} else if delete(j.attempts, attempt); output != nil {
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

// free follows the end of the job's context.
func (j *job) free() {
	j.workers.Wait()
	for attempt := range j.attempts {
		j.shuffleStore.Drop(attempt)
	}
	for stage := range j.read {
		j.inputs.Release(stage)
	}
}
