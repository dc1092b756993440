package driver

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical"
)

// mostRounds bounds how often a stage is taken up again after losing some of its input.
const mostRounds = 10

// errInputLost interrupts a stage until what it reads has been computed again.
var errInputLost = errors.New("an executor was lost with some of a stage's input")

// job is one statement on the cluster: its links to the executors, and the stages of all its queries.
//
// One mutex guards the job with its links, stages and tasks. The exported methods take it, and all other methods
// expect it to be held. It is released, through unlocked, only around waiting and real work. So each running stage
// has a goroutine of its own, while the bookkeeping reads as if there were only one.
type job struct {
	*Cluster
	ctx context.Context
	end context.CancelFunc
	// linksCtx outlasts ctx, so that the executors can still be told how a cancelled statement ended.
	linksCtx context.Context
	endLinks context.CancelFunc
	self     *link // holds what ran on the driver
	reader   *transfer.Stages
	inputs   *physical.Inputs
	events   mailbox[event] // from the links, for watchLinks

	mutex        sync.Mutex
	tenant       *cluster.Tenant // of the job's queries
	origin       *cluster.Origin // of the job's queries
	members      []peer.Member
	links        map[string]*link // by name; nil until an executor is needed
	subscribers  map[*mailbox[event]]bool
	silenceLimit time.Duration
	checks       []protocol.PathCheck // of the running queries, for executors that join later
	lastQuery    int
	lastLoss     error
	refusal      error
	notes        []string

	stages      map[int]*stage
	lastWriteID int // The job numbers the passes of a write itself, from -1 downwards.
}

// NewJob implements cluster.Cluster.
func (c *Cluster) NewJob(ctx context.Context) cluster.Job {
	j := &job{Cluster: c, stages: map[int]*stage{}, subscribers: map[*mailbox[event]]bool{}}
	j.ctx, j.end = context.WithCancel(ctx)
	j.linksCtx, j.endLinks = context.WithCancel(context.WithoutCancel(ctx))
	j.events.open()
	j.self = &link{Member: peer.Member{Name: c.name}, ctx: context.Background()}
	j.reader = &transfer.Stages{
		Self:  transfer.Holder{Name: c.name, Address: net.JoinHostPort(c.host, "0")},
		Store: c.shuffleStore, Dialer: c.dialer,
	}
	j.inputs = physical.NewInputs(j.reader)
	return j
}

// unlocked calls block with the job's mutex released. Anything about the job may have changed when it returns.
func (j *job) unlocked(block func()) {
	j.mutex.Unlock()
	defer j.mutex.Lock()
	block()
}

// complete runs those of a stage's tasks that have no output, after restoring any of its inputs that are not whole.
func (j *job) complete(ctx context.Context, s *stage) error {
	for _, input := range s.inputs {
		input.readers++
	}
	defer func() {
		for _, input := range s.inputs {
			input.readers--
			j.freeIfUnused(input)
		}
	}()
	run := j.runOnExecutors
	if s.onDriver {
		run = j.runOnDriver
	}
	for rounds := 1; ; rounds++ {
		for _, input := range s.inputs {
			if err := j.restore(ctx, input); err != nil {
				return err
			}
		}
		// One input may have been lost while another was being restored.
		err := errInputLost
		if s.hasWholeInputs() {
			err = run(ctx, s)
		}
		switch {
		case !errors.Is(err, errInputLost):
			return err
		case rounds == mostRounds:
			return fault.New("EXECUTORS_KEEP_FAILING", "a stage lost its input %d times; the last time, %v", rounds, j.lastLoss)
		}
	}
}

// restore computes the lost part of a finished stage's output again.
func (j *job) restore(ctx context.Context, s *stage) (err error) {
	for s.restoring != nil { // Another reader of the stage is restoring it.
		restored := s.restoring
		j.unlocked(func() {
			select {
			case <-restored:
			case <-ctx.Done():
			}
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	switch {
	case s.isWhole():
		return nil
	case !s.repeatable:
		return fault.New("SHUFFLE_OUTPUT_LOST",
			"%w, and might come out differently if it were computed again, so the query must be run again: %v",
			cluster.LostError{Stage: s.ID}, j.lastLoss)
	}
	j.note("computed lost output of stage %d again", s.ID)
	s.restoring = make(chan struct{})
	defer func() {
		close(s.restoring)
		s.restoring = nil
	}()
	if err := j.complete(ctx, s); err != nil {
		return err
	}
	j.reader.Locate(s.ID, s.source(s.tasks))
	return nil
}

// Release implements cluster.Job.
func (j *job) Release(id int) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if s := j.stages[id]; s != nil {
		j.release(s)
	}
}

// release forgets a stage. The stages that read it still point to it, as their lineage.
func (j *job) release(s *stage) {
	delete(j.stages, s.ID)
	s.released = true
	j.freeIfUnused(s)
}

// freeIfUnused frees a released stage's output, unless it is being read to restore another stage.
func (j *job) freeIfUnused(s *stage) {
	if !s.released || s.readers > 0 {
		return
	}
	for _, t := range s.tasks {
		j.discard(t)
	}
	j.inputs.Release(s.ID)
	for _, l := range j.links {
		if l.hasTasks && !l.lost {
			l.orders.put(protocol.Order{Release: []int{s.ID}})
		}
	}
}

// discard frees a task's output.
func (j *job) discard(t *task) {
	switch {
	case t.holder == j.self:
		j.shuffleStore.Drop(t.attempt)
	case t.hasOutput() && t.holder != nil && !t.holder.lost:
		t.holder.orders.put(protocol.Order{Drop: []transfer.Attempt{t.attempt}})
	}
	t.holder = nil
}

// Close implements cluster.Job.
func (j *job) Close(outcome error) {
	j.end()
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, s := range j.stages {
		j.release(s)
	}
	j.disconnect(outcome)
}
