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
	Progress func(adaptive.Progress)
	Finished func(*adaptive.Report) // is also called after a failure
	// Watch is called as each query starts, and may return nil.
	Watch func(st *session.Statement, root *plan.Node) Watcher
}

// Watcher follows one query.
type Watcher interface {
	Progress(adaptive.Progress)
	End(*adaptive.Report, error)
}

// Run implements [session.Backend].
func (e *Engine) Run(st *session.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	guessed := !st.Exact && hasGuessedTypes(n)
	if guessed && mayStopEarly(n) {
		return nil, errUnverified
	}
	q, err := e.plan(st, n)
	if err != nil && guessed {
		return nil, blameGuess(st, err)
	} else if err != nil {
		return nil, err
	}
	return e.observe(st, q, func(q adaptive.Query) (*adaptive.Report, error) {
		if guessed {
			return runGuessed(st, q, emit)
		}
		return adaptive.Run(st.Context, q, emit)
	})
}

// Explain implements [session.Backend].
func (e *Engine) Explain(st *session.Statement, n *logical.Node) (string, error) {
	q, err := e.plan(st, n)
	if err != nil {
		return "", err
	}
	return adaptive.Explain(q.Plan) + adaptive.Placement(st.Context, q), nil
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
		Cluster: e.Cluster, Progress: e.Progress, RuleTimes: ruleTimes,
	}, err
}

// observe calls run, and tells the engine's observers how the query goes.
func (e *Engine) observe(
	st *session.Statement, q adaptive.Query, run func(adaptive.Query) (*adaptive.Report, error),
) (*adaptive.Report, error) {
	var watcher Watcher
	if e.Watch != nil && !st.Unwatched {
		watcher = e.Watch(st, q.Plan)
	}
	if watcher != nil {
		q.Progress = func(progress adaptive.Progress) {
			watcher.Progress(progress)
			if e.Progress != nil {
				e.Progress(progress)
			}
		}
	}
	report, err := run(q)
	if watcher != nil {
		watcher.End(report, err)
	}
	if e.Finished != nil {
		e.Finished(report)
	}
	return report, err
}
