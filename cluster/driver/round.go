package driver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	mostFailures = 4 // of one task
	reviewEvery  = 100 * time.Millisecond
	// A straggler has run for leastStraggle, and for straggleFactor times as long as is usual.
	leastStraggle  = 2 * time.Second
	straggleFactor = 3
	// emittedUnits is the most units for each slot in a task whose rows go to the caller.
	emittedUnits = 4
)

// round is one go at the unfinished tasks of a stage, while its inputs stay where they are.
// An executor has one task at a time, on all its slots, and gets the next when it has finished.
type round struct {
	*job
	*stage
	encoded []byte         // a protocol.Stage
	holders map[*link]bool // of its inputs

	retry       []*task
	idle        []*link
	attempts    map[*attempt]bool
	paces       []time.Duration // for each finished task, the time that a slot took for a unit
	able, slots int             // the executors that may get tasks, and their slots
	lastStaffed time.Time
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
	r := &round{job: j, stage: s, holders: map[*link]bool{}, attempts: map[*attempt]bool{}, lastStaffed: time.Now()}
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
	for err := r.review(); ; {
		if err == nil {
			r.deal()
			err = r.settle(ctx)
		}
		if err != nil || s.enough || s.settled == len(s.tasks) && s.dealt() == s.units {
			return err
		}
		r.deal()
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-ticks.C:
			err = r.review()
		case <-j.events.filled:
			for _, e := range j.events.take() {
				err = cmp.Or(err, r.handle(e))
			}
		}
	}
}

func (r *round) encode() (err error) {
	message := protocol.Stage{StopAfter: r.StopAfter, Inputs: map[int]*transfer.Source{}}
	message.Root, message.Scans = protocol.StripScans(r.Root)
	for _, input := range r.stage.inputs {
		if !input.isWhole() {
			return errInputLost
		}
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

func (s *stage) dealt() int {
	if len(s.tasks) == 0 {
		return 0
	}
	return s.tasks[len(s.tasks)-1].to
}

func (r *round) mayUse(l *link) bool { return !l.lost && !l.leaving && canCall(l.Member, r.functions) }

func (r *round) isFree(l *link) bool {
	return l.ready && l.running == nil && r.mayUse(l) && !l.isSuspect()
}

// deal gives each idle executor a task, as far as there are any.
func (r *round) deal() {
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
	from := r.dealt()
	if from == r.units || r.Emit != nil && len(r.tasks)-r.settled >= 2*max(r.able, 1) {
		return nil
	}
	t = &task{from: from, to: min(from+r.taskSize(l), r.units)}
	r.tasks = append(r.tasks, t)
	return t
}

// taskSize starts large, since each task has a cost, and shrinks so that all executors end together.
func (r *round) taskSize(l *link) int {
	if r.indivisible {
		return r.units
	}
	slots, dealt := max(r.slots, l.Slots), r.dealt()
	perSlot := min((r.units-dealt+2*slots-1)/(2*slots), r.mostUnits)
	switch _, writes := r.Root.Op.(*plan.Write); {
	case r.Emit != nil: // the first rows should come soon, and the caller may want no more
		perSlot = min(perSlot, dealt/slots+1, emittedUnits)
	case r.StopAfter > 0:
		perSlot = min(perSlot, dealt/slots+1)
	case writes: // each task leaves a remainder
		perSlot = max(perSlot, min(r.units/(4*slots), r.mostUnits))
	}
	return perSlot * l.Slots
}

func (r *round) start(t *task, l *link) {
	a := &attempt{id: transfer.Attempt(r.lastAttempt.Add(1)), task: t, link: l, start: time.Now()}
	t.running, l.running, r.attempts[a] = append(t.running, a), a, true
	r.files.expect(r.Root, a.id)
	order := protocol.Order{Task: &protocol.Task{Attempt: a.id, From: t.from, To: t.to, Scans: protocol.ScanParts(r.Root, t.from, t.to)}}
	if l.installed != r {
		l.installed, order.Stage = r, r.encoded
	}
	l.orders.put(order)
}

// forget takes an attempt off the books, and frees its executor.
func (r *round) forget(a *attempt) {
	a.task.running = slices.DeleteFunc(a.task.running, func(other *attempt) bool { return other == a })
	a.link.running, r.idle = nil, append(r.idle, a.link)
	delete(r.attempts, a)
}

func (r *round) cancel(a *attempt) {
	r.forget(a)
	a.link.orders.put(protocol.Order{Drop: []transfer.Attempt{a.id}})
}

func (r *round) cancelAll() {
	for a := range r.attempts {
		r.cancel(a)
	}
}

func (r *round) handle(e event) error {
	l := e.link
	wasReady := l != nil && l.ready
	switch result := e.reply.Result; {
	case r.observe(e):
		return r.lose(l)
	case l == nil || l.lost:
	case !wasReady:
		r.idle = append(r.idle, l)
	case result == nil || l.running == nil || l.running.id != result.Attempt: // it was cancelled
	case result.Failure != nil:
		return r.fail(l.running, result.Failure)
	default:
		r.succeed(l.running, result)
	}
	return nil
}

func (r *round) succeed(a *attempt, result *protocol.Result) {
	t := a.task
	r.forget(a)
	for len(t.running) > 0 {
		r.cancel(t.running[0])
	}
	t.done, t.attempt, t.holder, t.rows, t.result = true, a.id, a.link, result.Outcome.Stats.Rows, result
	r.paces = append(r.paces, time.Since(a.start)/a.turns())
	for i := range result.Outcome.Timeline {
		if result.Outcome.Timeline[i].Executor = a.link.Address; r.Finished != nil {
			r.Finished()
		}
	}
}

// turns is how many units each of the executor's slots has to run.
func (a *attempt) turns() time.Duration {
	return time.Duration((a.task.to - a.task.from + a.link.Slots - 1) / a.link.Slots)
}

// fail retries a task only if the fault was not the query's own.
func (r *round) fail(a *attempt, failure *protocol.Failure) error {
	switch fetch := failure.Fetch; {
	case fetch != nil && fetch.Holder == r.self.Name:
		r.refusal = fault.New("DRIVER_UNREACHABLE", "the executor at %s must be able to connect to the driver, and %w", a.link.Address, failure.Err())
		r.giveUp(a.link, shunFor, r.refusal)
		return r.lose(a.link)
	case fetch != nil:
		r.forget(a)
		return r.accuse(fetch)
	case failure.Transient:
		return r.again(a, failure.Err())
	default:
		return failure.Err()
	}
}

// accuse gives up the executor that did not serve its output.
func (j *job) accuse(fetch *transfer.FetchError) error {
	if l := j.links[fetch.Holder]; l != nil && !l.lost {
		j.giveUp(l, shunFor, fault.New("FETCH_FAILED", "%s", fetch.Error()))
	}
	return errInputLost
}

func (r *round) again(a *attempt, cause error) error {
	t := a.task
	r.forget(a)
	if t.failures++; t.failures == mostFailures {
		return fault.New("TASK_KEEPS_FAILING", "a task was tried %d times; the last time, %w", mostFailures, cause)
	}
	if len(t.running) == 0 {
		r.retry = append(r.retry, t)
		r.note("retried a task that was running at %s", a.link.Address)
	}
	return nil
}

// lose makes up for an executor that has been given up.
func (r *round) lose(l *link) (err error) {
	if l.running != nil {
		err = r.again(l.running, r.lastLoss)
	}
	if r.holders[l] {
		return cmp.Or(err, errInputLost)
	}
	if l.ready {
		r.requeueLost()
	}
	return err
}

// requeueLost runs the tasks again whose output is gone. Nothing has read it, or else it is repeatable.
func (r *round) requeueLost() {
	first := 0
	if r.Emit != nil {
		first = r.settled
	}
	for _, t := range r.tasks[first:] {
		if t.isLost() {
			t.done, t.holder, t.result, r.retry = false, nil, nil, append(r.retry, t)
			if r.Emit == nil {
				r.settled, r.rows = 0, 0
			}
		}
	}
}

// settle passes the finished tasks that have none unfinished before them.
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
	r.idle, r.able, r.slots = r.idle[:0], 0, 0
	staffed := len(r.attempts) > 0
	for _, l := range r.links {
		if r.mayUse(l) {
			r.able, r.slots, staffed = r.able+1, r.slots+l.Slots, staffed || l.ready
		}
		if r.isFree(l) {
			r.idle = append(r.idle, l)
		}
	}
	switch wait := settings.ClusterWait.Get(r.query.Settings); {
	case staffed:
		r.lastStaffed = time.Now()
	case r.able == 0 && r.refusal != nil:
		return r.refusal
	case time.Since(r.lastStaffed) > wait:
		return fault.New("NO_EXECUTORS", "no executor is left to run the query, and none came within %s (%s); the last news: %v",
			wait, settings.ClusterWait.Name, cmp.Or(r.lastLoss, errLeft))
	}
	r.deal()
	r.helpStragglers()
	return nil
}

var errLeft = errors.New("they were told to leave")

// helpStragglers gives executors that have nothing to do a second attempt at tasks that lag.
func (r *round) helpStragglers() {
	if len(r.idle) == 0 {
		return
	}
	slices.Sort(r.paces)
	for a := range r.attempts {
		elapsed := time.Since(a.start)
		lags := len(r.paces) > 0 && elapsed > max(leastStraggle, straggleFactor*r.paces[len(r.paces)/2]*a.turns())
		if len(r.idle) > 0 && len(a.task.running) == 1 && (lags || a.link.isSuspect()) {
			r.note("gave a slow task at %s a second attempt", a.link.Address)
			r.start(a.task, r.idle[0])
			r.idle = r.idle[1:]
		}
	}
}
