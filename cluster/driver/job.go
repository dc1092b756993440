package driver

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// mostRounds bounds how often a stage is taken up again after losing some of its input.
const mostRounds = 10

// errInputLost interrupts a stage until what it reads has been made again.
var errInputLost = errors.New("an executor was lost with some of a stage's input")

// job is one query on the cluster. All its methods are called by one goroutine.
type job struct {
	*Cluster
	ctx   context.Context
	end   context.CancelFunc
	query cluster.Query
	hello protocol.Hello
	shape cluster.Shape

	members  []peer.Member
	links    map[string]*link // by name; nil until an executor is needed
	events   mailbox[event]
	lastLoss error
	refusal  error

	self   *link // holds what ran on the driver
	slots  *cluster.Slots
	reader *transfer.Stages
	inputs *physical.Inputs

	stages map[int]*stage
	lastID int // of the stages that the job adds itself, which count down from 0
	notes  []string
	files  files
}

// Begin checks that the executors share the query's paths.
func (c *Cluster) Begin(ctx context.Context, query cluster.Query) (cluster.Job, error) {
	slots, err := cluster.SlotsFor(query.Settings)
	if err != nil {
		return nil, err
	}
	j := &job{Cluster: c, query: query, slots: slots, stages: map[int]*stage{}}
	j.ctx, j.end = context.WithCancel(ctx)
	j.events.open()
	j.members, j.lastLoss = c.list(ctx, listEvery) // executors may yet come back
	j.self = &link{Member: peer.Member{Name: c.name}, ctx: context.Background()}
	j.reader = &transfer.Stages{
		Self: transfer.Holder{Name: c.name, Address: net.JoinHostPort(c.host, "0")}, Store: c.shuffleStore, Dialer: c.dialer, Compression: settings.ClusterCompression.Get(query.Settings),
	}
	j.inputs = physical.NewInputs(j.reader)
	j.hello = protocol.Hello{
		Driver: c.name, Settings: query.Settings.Public(), Now: query.Functions.Now, Seed: query.Functions.Seed,
		Functions: slices.Collect(maps.Keys(query.Functions.User)),
	}
	j.shape = cluster.Shape{Distributed: true, Processes: max(len(j.members), 1), Memory: int64(query.Budget())}
	for _, member := range j.members {
		j.shape.Slots, j.shape.Memory = j.shape.Slots+member.Slots, min(j.shape.Memory, member.Memory)
	}
	j.shape.Slots = max(j.shape.Slots, 1)
	if j.hello.Paths, err = j.paths(ctx); err == nil && len(j.hello.Paths) > 0 {
		err = j.greet(ctx)
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

func (j *job) Shape() cluster.Shape     { return j.shape }
func (j *job) Inputs() *physical.Inputs { return j.inputs }

func (j *job) Run(ctx context.Context, work cluster.Stage) (outcome cluster.Outcome, err error) {
	j.notes = nil
	if _, writes := work.Root.Op.(*plan.Write); writes {
		outcome, err = j.write(ctx, work)
	} else {
		s := j.newStage(work)
		if err = j.complete(ctx, s); err == nil && work.Emit == nil {
			j.reader.Locate(s.ID, s.source(s.tasks))
		}
		if outcome = s.outcome(); work.Emit != nil {
			outcome.Stats = shuffle.Stats{}
		}
	}
	for _, s := range j.stages {
		if s.revived {
			j.Release(s.ID)
		}
	}
	if outcome.Notes = j.notes; err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // which ends the links too, and so looks like the loss of every executor
	}
	return outcome, err
}

// complete runs those of a stage's tasks that have no output, and first those of its inputs.
func (j *job) complete(ctx context.Context, s *stage) error {
	for rounds := 1; ; rounds++ {
		for _, input := range s.inputs {
			if err := j.restore(ctx, input); err != nil {
				return err
			}
		}
		run := j.runOnExecutors
		if s.onDriver {
			run = j.runOnDriver
		}
		switch err := run(ctx, s); {
		case !errors.Is(err, errInputLost):
			return err
		case rounds == mostRounds:
			return fault.New("EXECUTORS_KEEP_FAILING", "a stage lost its input %d times; the last time, %v", rounds, j.lastLoss)
		}
	}
}

// restore makes a finished stage whole again.
func (j *job) restore(ctx context.Context, s *stage) error {
	switch {
	case s.isWhole():
		return nil
	case !s.repeatable:
		return j.lostForGood(s)
	}
	j.note("computed lost output of stage %d again", s.ID)
	s.revived = s.released
	err := j.complete(ctx, s)
	if err == nil {
		j.reader.Locate(s.ID, s.source(s.tasks))
	}
	return err
}

// lostError is cluster.ErrOutputLost for one stage.
type lostError struct{ stage int }

func (lostError) Error() string { return cluster.ErrOutputLost.Error() }
func (lostError) Unwrap() error { return cluster.ErrOutputLost }

func (j *job) lostForGood(s *stage) error {
	return fault.New("SHUFFLE_OUTPUT_LOST", "%w, and might come out differently if it were computed again, so the query must be run again: %v", lostError{s.ID}, j.lastLoss)
}

func (j *job) Release(id int) {
	s := j.stages[id]
	s.released, s.revived = true, false
	for _, t := range s.tasks {
		j.discard(t)
	}
	j.inputs.Release(id)
	for _, l := range j.links {
		if l.installed != nil && !l.lost {
			l.orders.put(protocol.Order{Release: []int{id}})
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

func (j *job) Close() {
	j.end()
	for id := range j.stages {
		j.Release(id)
	}
	j.cleanUp()
}
