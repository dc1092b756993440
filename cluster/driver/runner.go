package driver

import (
	"cmp"
	"context"
	"slices"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// runner is one query of a job.
type runner struct {
	*job
	id      int
	query   cluster.Query
	shape   cluster.Shape
	ownHost *cluster.Host // runs the stages that stay on the driver
	files   files
}

// Begin implements cluster.Job.
func (j *job) Begin(ctx context.Context, query cluster.Query) (cluster.Runner, error) {
	slots, err := query.Slots()
	if err != nil {
		return nil, err
	}
	r := &runner{job: j, query: query, ownHost: cluster.NewHost(slots, j.inputs)}
	if err := r.begin(ctx); err != nil {
		r.End()
		return nil, err
	}
	return r, nil
}

func (r *runner) begin(ctx context.Context) error {
	members, listErr := r.list(ctx, listEvery) // A failure is not final, since executors may yet come back.
	r.shape = cluster.Shape{Distributed: true, Processes: max(len(members), 1), Memory: int64(r.query.Budget())}
	for _, member := range members {
		r.shape.Slots += member.Slots
		r.shape.Memory = min(r.shape.Memory, member.Memory)
	}
	r.shape.Slots = max(r.shape.Slots, 1)
	paths, err := r.paths(ctx)
	if err != nil {
		return err
	}

	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.tenant = r.query.Tenant
	r.origin = cmp.Or(r.query.Origin, unknownOrigin)
	r.lastQuery++
	r.id = r.lastQuery
	r.silenceLimit = settings.ClusterTimeout.Get(r.query.Settings)
	r.refusal = nil
	if listErr != nil {
		r.lastLoss = listErr
	}
	r.setMembers(members)
	if len(paths) == 0 {
		return nil
	}
	return r.checkPaths(ctx, protocol.PathCheck{ID: r.id, Paths: paths})
}

func (r *runner) Shape() cluster.Shape     { return r.shape }
func (r *runner) Inputs() *physical.Inputs { return r.inputs }

// Run implements cluster.Runner.
func (r *runner) Run(ctx context.Context, work cluster.Stage) (outcome cluster.Outcome, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, writes := work.Root.Op.(*plan.Write); writes {
		outcome, err = r.write(ctx, work)
	} else {
		outcome, err = r.runStage(ctx, work)
	}
	if err != nil && ctx.Err() != nil {
		return outcome, context.Cause(ctx) // Cancelling may end the links too, which looks like the loss of every executor.
	}
	if err == nil {
		outcome.Notes = append(outcome.Notes, r.notes...)
		r.notes = nil
	}
	return outcome, err
}

func (r *runner) runStage(ctx context.Context, work cluster.Stage) (cluster.Outcome, error) {
	s := r.newStage(work)
	if err := r.complete(ctx, s); err != nil {
		return s.progress(), err
	}
	outcome := s.finish()
	if work.Emit == nil {
		r.reader.Locate(s.ID, s.source(s.tasks))
	} else {
		outcome.Stats = shuffle.Stats{}
	}
	return outcome, nil
}

// End implements cluster.Runner.
func (r *runner) End() {
	r.mutex.Lock()
	r.checks = slices.DeleteFunc(r.checks, func(check protocol.PathCheck) bool { return check.ID == r.id })
	r.mutex.Unlock()
	r.cleanUp()
}
