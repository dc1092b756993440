package query

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer"
	"github.com/shoal-engine/shoal/dataframe/internal/planner"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Engine runs plans on Shoal's own engine. It implements the query methods of [session.Backend], and
// is safe for concurrent use. The zero Engine runs in this process and tells nobody.
type Engine struct {
	Cluster  cluster.Cluster // nil runs all tasks in this process
	Tenant   *cluster.Tenant // set if other sessions share the engine
	Progress func(adaptive.Progress)
	Finished func(*adaptive.Report) // is also called after a failure
}

// Run implements [session.Backend].
func (e *Engine) Run(st *session.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	job := st.Job(e.Cluster)
	return e.execute(st, n, func(q adaptive.Query) (*adaptive.Report, error) {
		if emit != nil && isGuessing(st, n) {
			return runWithheld(st, job, q, emit)
		}
		return job.Run(st.Context, q, emit)
	})
}

func (e *Engine) materialize(st *session.Statement, n *logical.Node) (kept *plan.Kept, report *adaptive.Report, err error) {
	report, err = e.execute(st, n, func(q adaptive.Query) (report *adaptive.Report, err error) {
		kept, report, err = st.Job(e.Cluster).Keep(st.Context, q)
		return report, err
	})
	return kept, report, err
}

func (e *Engine) release(st *session.Statement, kept *plan.Kept) { st.Job(e.Cluster).Release(kept) }

// Explain implements [session.Backend].
func (e *Engine) Explain(st *session.Statement, n *logical.Node) (string, error) {
	q, err := e.plan(st, n)
	if err != nil {
		return "", err
	}
	return adaptive.Explain(q.Plan) + adaptive.Placement(st.Context, e.Cluster, q), nil
}

// DryRun implements [session.Backend].
func (e *Engine) DryRun(st *session.Statement, n *logical.Node) ([]adaptive.Scan, error) {
	q, err := e.plan(st, n)
	if err != nil {
		return nil, err
	}
	return adaptive.DryRun(st.Context, q)
}

// plan optimizes an analyzed plan, and makes a physical plan of it.
func (e *Engine) plan(st *session.Statement, n *logical.Node) (adaptive.Query, error) {
	optimized, ruleTimes, err := optimizer.Optimize(st.Functions, st.Settings, n)
	if err != nil {
		return adaptive.Query{}, err
	}
	optimized, err = logical.ListFiles(optimized)
	if err != nil {
		return adaptive.Query{}, err
	}
	physical, err := planner.Plan(st.Functions, optimized)
	return adaptive.Query{
		Plan: physical, Settings: st.Settings, Functions: st.Functions, Files: st.Files,
		Tenant: e.Tenant, RuleTimes: ruleTimes,
	}, err
}

// execute plans a query, calls run, and tells the engine's observers how that goes.
func (e *Engine) execute(
	st *session.Statement, n *logical.Node, run func(adaptive.Query) (*adaptive.Report, error),
) (*adaptive.Report, error) {
	if isGuessing(st, n) && mayStopEarly(n) {
		return nil, errUnverified
	}
	q, err := e.plan(st, n)
	if err != nil {
		return nil, blameGuess(st, n, err)
	}
	var watcher session.QueryWatcher
	if st.Tracker != nil {
		q.Origin = st.Tracker.Origin()
		watcher = st.Tracker.StartQuery(q.Plan)
	}
	q.Progress = e.progressOf(st, watcher)
	report, err := run(q)
	err = blameGuess(st, n, err)
	if watcher != nil {
		watcher.End(report, explainCancellation(st.Context, err))
	}
	if e.Finished != nil {
		e.Finished(report)
	}
	return report, err
}
