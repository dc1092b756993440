// Package adaptive is the scheduler: it cuts a plan into stages and runs them.
//
// The planner places no exchanges, so the graph of stages is not known in advance. The scheduler resolves the plan
// from the top. For each operator it first runs the stages that the operator needs, and replaces them with reads of
// their measured output. What is then left of a subtree is a fragment: operators that can all run inside one stage.
// Inputs that do not depend on each other are resolved on separate goroutines, so their stages run at the same time.
//
// At fixed points the scheduler calls the rules of package rules, which change the rest of the plan according to
// what has been measured. It makes no such choice itself.
package adaptive

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Query is a plan with all that it needs to run.
type Query struct {
	Plan      *plan.Node
	Settings  settings.Values
	Functions *function.Env
	Files     format.Input
	Tenant    *cluster.Tenant    // may be nil
	Origin    *cluster.Origin    // may be nil
	Progress  func(Progress)     // may be nil; called by one goroutine at a time
	RuleTimes settings.RuleTimes // of the rules that made the plan, for the report
}

func (q Query) forCluster() cluster.Query {
	return cluster.Query{Plan: q.Plan, Settings: q.Settings, Functions: q.Functions, Files: q.Files, Tenant: q.Tenant, Origin: q.Origin}
}

// Job runs the queries of one statement, on one connection to the cluster. A query's result can be kept where it was
// computed, for the statement's later queries to read. A Job is safe for concurrent use, and must be closed.
type Job struct {
	cluster cluster.Job

	mutex       sync.Mutex
	nextStageID int
	kept        map[int]*rules.Stage
}

// NewJob opens a job on a cluster, or in this process if that is nil. It contacts no executor until a query needs one.
func NewJob(ctx context.Context, on cluster.Cluster) *Job {
	if on == nil {
		on = cluster.Local{}
	}
	return &Job{cluster: on.NewJob(ctx), kept: map[int]*rules.Stage{}}
}

// Close frees all that the job has kept, and tells the executors the statement's outcome. No query may be running.
func (j *Job) Close(outcome error) { j.cluster.Close(outcome) }

// Run runs a query. emit, which may be nil, borrows each batch of the result, in order, on the caller's goroutine.
// The report covers what was done even if the query fails.
func (j *Job) Run(ctx context.Context, query Query, emit func(*vector.Batch) error) (*Report, error) {
	return j.execute(ctx, query, func(root *branch) error { return root.runToEnd(emit) })
}

// Keep runs a query, and leaves its rows in the processes that computed them, where they spill like any shuffle.
// The returned operator is a leaf with the query's columns, which any later plan of this job may read, any number of times.
//
// Every reader sees the same rows. If an executor is lost with some of them, they are computed again only if that is
// proven to give the same rows. Otherwise the reader fails with [ErrKeptRowsLost].
func (j *Job) Keep(ctx context.Context, query Query) (*plan.Kept, *Report, error) {
	var kept *rules.Stage
	report, err := j.execute(ctx, query, func(root *branch) (err error) {
		kept, err = root.runAndKeep()
		return err
	})
	if err != nil {
		return nil, report, err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.kept[kept.ID] = kept
	return &plan.Kept{Stage: kept.ID, Rows: kept.Rows}, report, nil
}

// Release frees kept rows before the job is closed. No query may be reading them.
func (j *Job) Release(kept *plan.Kept) {
	j.mutex.Lock()
	delete(j.kept, kept.Stage)
	j.mutex.Unlock()
	j.cluster.Release(kept.Stage)
}

// ErrKeptRowsLost says that an executor was lost with rows that Keep had left there, and that they might come out
// differently if they were computed again. The statement may begin again from the call to Keep, if it discards
// everything that it has derived from those rows.
var ErrKeptRowsLost = errors.New("rows that the statement had computed earlier were lost")

// mostRestarts bounds how often a query begins again after losing output.
const mostRestarts = 3

// execute admits a query, and calls run until it succeeds or fails for another reason than lost output.
func (j *Job) execute(ctx context.Context, query Query, run func(root *branch) error) (*Report, error) {
	report := &Report{Start: time.Now()}
	defer func() { report.Elapsed = time.Since(report.Start) }()
	if err := checkCost(ctx, query); err != nil {
		return report, err
	}
	leaveQueue, err := cluster.Admit(ctx, query.forCluster())
	if err != nil {
		return report, err
	}
	defer leaveQueue()
	report.Queued = time.Since(report.Start)
	for {
		report.Rules = slices.Clone(query.RuleTimes)
		e := &execution{job: j, query: query, report: report, leaveQueue: leaveQueue}
		err := e.run(ctx, run)
		if lost, ok := errors.AsType[cluster.LostError](err); ok && e.isOfEarlierQuery(lost.Stage) {
			return report, fault.New("SHUFFLE_OUTPUT_LOST", "%w: %s", ErrKeptRowsLost, fault.From(err, "").Message)
		}
		if !errors.Is(err, cluster.ErrOutputLost) || report.Rows > 0 || report.Restarts == mostRestarts {
			return report, err
		}
		lost := *report
		lost.Elapsed, lost.LostRuns = time.Since(report.Start), nil
		*report = Report{
			Start: report.Start, Queued: report.Queued, Restarts: report.Restarts + 1,
			LostRuns: append(report.LostRuns, LostRun{Cause: fault.From(err, "").Message, Report: &lost}),
		}
	}
}

func (j *Job) newStageID() int {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.nextStageID++
	return j.nextStageID - 1
}

// keptStage gives nil if the job has not kept the stage.
func (j *Job) keptStage(id int) *rules.Stage {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.kept[id]
}
