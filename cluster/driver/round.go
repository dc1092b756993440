package driver

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

const (
	mostFailures = 4 // of one task
	reviewEvery  = 100 * time.Millisecond
	// A straggler has run for leastStragglerTime, and for stragglerFactor times as long as is usual.
	leastStragglerTime = 2 * time.Second
	stragglerFactor    = 3
)

// round is one go at the unfinished tasks of a stage, for as long as its inputs stay where they are.
// An executor has one task of the round at a time, on all its slots, and gets the next when it has finished.
// It may have tasks of other stages' rounds beside it.
type round struct {
	*job
	*stage
	encoded   []byte         // a protocol.Stage
	installed map[*link]bool // the executors that have been sent it
	holders   map[*link]bool // the processes that hold the stage's inputs

	retry   []*task
	idle    []*link
	running map[*link]*attempt
	paces   []time.Duration // for each finished task, the time that a slot took for a unit

	sizer taskSizer

	usableExecutors, usableSlots int
	lastHadExecutor              time.Time
}

// attempt is a task on its way.
type attempt struct {
	id    transfer.Attempt
	task  *task
	link  *link
	start time.Time
}

func (j *job) runOnExecutors(ctx context.Context, s *stage) error {
	j.connect()
	news, unsubscribe := j.subscribe()
	defer unsubscribe()
	r := &round{
		job: j, stage: s, sizer: taskSizer{stage: s, mostUnits: j.mostUnits}, lastHadExecutor: time.Now(),
		installed: map[*link]bool{}, holders: map[*link]bool{}, running: map[*link]*attempt{},
	}
	defer r.cancelAll()
	if err := r.encode(); err != nil {
		return err
	}
	if s.Emit == nil {
		s.settled, s.rows = 0, 0
	}
	r.retry = slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return t.done })
	r.requeueLost()
	ticks := time.NewTicker(reviewEvery)
	defer ticks.Stop()
	err := r.review()
	for err == nil {
		r.assignTasks() // The executors work on while settle delivers rows.
		err = r.settle(ctx)
		if err != nil || r.isFinished() {
			break
		}
		r.assignTasks()
		err = r.await(ctx, news, ticks.C)
	}
	return err
}

func (r *round) isFinished() bool {
	return r.enough || r.settled == len(r.tasks) && r.assignedUnits() == r.units
}

// await waits for news of the executors, or for the next review, and acts on it.
func (r *round) await(ctx context.Context, news *mailbox[event], ticks <-chan time.Time) error {
	reviewIsDue := false
	r.unlocked(func() {
		select {
		case <-ctx.Done():
		case <-r.ctx.Done():
		case <-news.filled:
		case <-ticks:
			reviewIsDue = true
		}
	})
	err := cmp.Or(ctx.Err(), r.ctx.Err())
	for _, e := range news.take() {
		err = cmp.Or(err, r.handle(e))
	}
	if err == nil && reviewIsDue {
		return r.review()
	}
	return err
}

// encode prepares the message that describes the stage to an executor.
func (r *round) encode() (err error) {
	query := r.runner.query
	message := protocol.Stage{
		ID: r.ID, StopAfter: r.StopAfter, UnitsAhead: r.unitsAhead(), Inputs: map[int]*transfer.Source{},
		Settings: query.Settings.Public(), Now: query.Functions.Now, Seed: query.Functions.Seed,
		Functions: slices.Collect(maps.Keys(query.Functions.User)), PythonFunctions: r.userCode.pythonFunctions,
	}
	message.Root, message.Scans = protocol.StripScans(r.Root)
	for _, input := range r.stage.inputs {
		for _, t := range input.tasks {
			r.holders[t.holder] = r.holders[t.holder] || t.hasOutput()
		}
		if r.holders[r.self] {
			if r.self.Address, err = r.listen(); err != nil {
				return err
			}
		}
		message.Inputs[input.ID] = input.source(input.tasks)
	}
	r.encoded, err = peer.Encode(message)
	return err
}

// assignedUnits is the number of units that are in some task.
func (s *stage) assignedUnits() int {
	if len(s.tasks) == 0 {
		return 0
	}
	return s.tasks[len(s.tasks)-1].to
}

func (r *round) mayUse(l *link) bool { return !l.lost && !l.leaving && r.userCode.runsOn(l.Member) }

func (r *round) isFree(l *link) bool {
	return l.ready && r.running[l] == nil && r.mayUse(l) && !l.isSuspect()
}

// assignTasks gives each idle executor a task, as far as there are any.
func (r *round) assignTasks() {
	for ; len(r.idle) > 0; r.idle = r.idle[1:] {
		if l := r.idle[0]; r.isFree(l) {
			t := r.nextTask(l)
			if t == nil {
				return
			}
			r.start(t, l)
		}
	}
}

func (r *round) nextTask(l *link) (t *task) {
	if len(r.retry) > 0 {
		t, r.retry = r.retry[0], r.retry[1:]
		return t
	}
	from := r.assignedUnits()
	if from == r.units || r.Emit != nil && len(r.tasks)-r.settled >= 2*max(r.usableExecutors, 1) {
		return nil
	}
	size := r.sizer.next(from, l.Slots, max(r.usableSlots, l.Slots))
	t = &task{from: from, to: min(from+size, r.units)}
	r.tasks = append(r.tasks, t)
	return t
}

func (r *round) start(t *task, l *link) {
	a := &attempt{id: transfer.Attempt(r.lastAttempt.Add(1)), task: t, link: l, start: time.Now()}
	t.running = append(t.running, a)
	r.running[l] = a
	r.runner.files.expect(r.Root, a.id)
	scans := protocol.ScanParts(r.Root, t.from, t.to)
	order := protocol.Order{Task: &protocol.Task{Stage: r.ID, Attempt: a.id, From: t.from, To: t.to, Scans: scans}}
	if !r.installed[l] {
		r.installed[l] = true
		order.Stage = r.encoded
	}
	l.hasTasks = true
	l.orders.put(order)
}

// forget stops tracking an attempt, and makes its executor idle.
func (r *round) forget(a *attempt) {
	a.task.running = slices.DeleteFunc(a.task.running, func(other *attempt) bool { return other == a })
	delete(r.running, a.link)
	r.idle = append(r.idle, a.link)
}

func (r *round) cancel(a *attempt) {
	r.forget(a)
	a.link.orders.put(protocol.Order{Drop: []transfer.Attempt{a.id}})
}

func (r *round) cancelAll() {
	r.interrupted = cluster.Outcome{}
	for _, a := range r.running {
		run := cluster.TaskRun{Task: a.task.from, Executor: a.link.Address, Start: a.start, Elapsed: time.Since(a.start), Interrupted: true}
		r.interrupted.Timeline = append(r.interrupted.Timeline, run)
		r.cancel(a)
	}
}

func (r *round) handle(e event) error {
	a, result := r.running[e.link], e.reply.Result
	switch {
	case e.ended:
		return r.lose(e.link)
	case e.link.lost: // An event that says so follows.
	case e.first:
		r.idle = append(r.idle, e.link)
	case result == nil || a == nil || a.id != result.Attempt: // The attempt was cancelled, or belongs to another stage.
	case result.Failure != nil:
		return r.fail(a, result.Failure)
	default:
		r.succeed(a, result)
	}
	return nil
}

func (r *round) succeed(a *attempt, result *protocol.Result) {
	t := a.task
	r.forget(a)
	for len(t.running) > 0 {
		r.cancel(t.running[0])
	}
	t.done = true
	t.attempt = a.id
	t.holder = a.link
	t.rows = result.Outcome.Stats.Rows
	t.result = result
	r.sizer.finished(t.to-t.from, result.Outcome.Stats.Bytes)
	r.paces = append(r.paces, time.Since(a.start)/a.unitsPerSlot())
	for i := range result.Outcome.Timeline {
		result.Outcome.Timeline[i].Executor = a.link.Address
		if r.Finished != nil {
			r.Finished()
		}
	}
}

// unitsPerSlot is how many units each of the executor's slots has to run.
func (a *attempt) unitsPerSlot() time.Duration {
	return time.Duration((a.task.to - a.task.from + a.link.Slots - 1) / a.link.Slots)
}

// fail retries a task only if the fault was not the query's own.
func (r *round) fail(a *attempt, failure *protocol.Failure) error {
	switch fetch := failure.Fetch; {
	case fetch != nil && fetch.Holder == r.self.Name:
		r.refusal = fault.New("DRIVER_UNREACHABLE", "the executor at %s must be able to connect to the driver, and %w",
			a.link.Address, failure.Err())
		r.giveUp(a.link, excludeFor, r.refusal)
		return r.lose(a.link)
	case fetch != nil:
		r.forget(a)
		return r.fetchFailed(fetch)
	case failure.Transient:
		return r.retryTask(a, failure.Err())
	default:
		r.failedAt = a.link.Address
		return failure.Err()
	}
}

// fetchFailed gives up the executor that did not serve its output.
func (j *job) fetchFailed(fetch *transfer.FetchError) error {
	if l := j.links[fetch.Holder]; l != nil && !l.lost {
		j.giveUp(l, excludeFor, fault.New("FETCH_FAILED", "%s", fetch.Error()))
	}
	return errInputLost
}

func (r *round) retryTask(a *attempt, cause error) error {
	t := a.task
	r.forget(a)
	t.failures++
	if t.failures == mostFailures {
		return fault.New("TASK_KEEPS_FAILING", "a task was tried %d times; the last time, %w", mostFailures, cause)
	}
	if len(t.running) == 0 {
		r.retry = append(r.retry, t)
		r.note("retried a task that was running at %s", a.link.Address)
	}
	return nil
}

// lose recovers from an executor that has been given up. It may be called twice for the same link.
func (r *round) lose(l *link) (err error) {
	if a := r.running[l]; a != nil {
		err = r.retryTask(a, r.lastLoss)
	}
	if r.holders[l] {
		return cmp.Or(err, errInputLost)
	}
	if l.ready {
		r.requeueLost()
	}
	return err
}

// requeueLost queues the tasks whose output is gone. That is safe, because either nothing has read the output yet
// or the stage is repeatable.
func (r *round) requeueLost() {
	first := 0
	if r.Emit != nil {
		first = r.settled
	}
	for _, t := range r.tasks[first:] {
		if t.isLost() {
			t.done, t.holder, t.result = false, nil, nil
			r.retry = append(r.retry, t)
			if r.Emit == nil {
				r.settled, r.rows = 0, 0
			}
		}
	}
}

// settle moves past the finished tasks that have no unfinished task before them, and emits their rows if the stage emits.
func (r *round) settle(ctx context.Context) error {
	for r.settled < len(r.tasks) && r.tasks[r.settled].done {
		t := r.tasks[r.settled]
		if r.Emit != nil {
			if delivered, err := r.deliver(ctx, t); !delivered {
				return err
			}
		}
		r.settled, r.rows = r.settled+1, r.rows+t.rows
		if r.StopAfter > 0 && r.rows >= r.StopAfter {
			for _, spare := range r.tasks[r.settled:] {
				r.discard(spare)
			}
			r.tasks, r.enough = r.tasks[:r.settled], true
		}
	}
	return nil
}

// review counts the executors, and fails if there has been none for too long.
func (r *round) review() error {
	r.idle, r.usableExecutors, r.usableSlots = r.idle[:0], 0, 0
	hasExecutor := len(r.running) > 0
	for _, l := range r.links {
		if r.mayUse(l) {
			r.usableExecutors++
			r.usableSlots += l.Slots
			hasExecutor = hasExecutor || l.ready
		}
		if r.isFree(l) {
			r.idle = append(r.idle, l)
		}
	}
	switch wait := settings.ClusterWait.Get(r.runner.query.Settings); {
	case hasExecutor:
		r.lastHadExecutor = time.Now()
	case r.usableExecutors == 0 && r.refusal != nil:
		return r.refusal
	case time.Since(r.lastHadExecutor) > wait:
		return fault.New("NO_EXECUTORS", "no executor is left to run the query, and none came within %s (%s); the last news: %v",
			wait, settings.ClusterWait.Name, cmp.Or(r.lastLoss, errLeft))
	}
	r.assignTasks()
	r.speculate()
	return nil
}

var errLeft = errors.New("they were told to leave")

// speculate gives executors that have nothing to do a second attempt at tasks that lag.
func (r *round) speculate() {
	if len(r.idle) == 0 {
		return
	}
	slices.Sort(r.paces)
	for _, a := range r.running {
		elapsed := time.Since(a.start)
		lags := len(r.paces) > 0 && elapsed > max(leastStragglerTime, stragglerFactor*r.paces[len(r.paces)/2]*a.unitsPerSlot())
		if len(r.idle) > 0 && len(a.task.running) == 1 && (lags || a.link.isSuspect()) {
			r.note("gave a slow task at %s a second attempt", a.link.Address)
			r.start(a.task, r.idle[0])
			r.idle = r.idle[1:]
		}
	}
}
