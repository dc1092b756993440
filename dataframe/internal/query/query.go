// Package query takes an analyzed plan through the optimizer and the planner, and runs it.
package query

import (
	"context"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer"
	"github.com/shoal-engine/shoal/dataframe/internal/planner"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Engine says where the queries of a statement run, and who hears of them. Any field may be nil.
type Engine struct {
	Cluster  cluster.Cluster
	Progress func(adaptive.Progress)
	Finished func(*adaptive.Report)                    // also after a failure
	Watch    func(context.Context, *plan.Node) Watcher // called as each query starts; may return nil
}

type engineKey struct{}

// WithEngine has the statements that begin with the returned context use engine.
func WithEngine(ctx context.Context, engine Engine) context.Context {
	return context.WithValue(ctx, engineKey{}, engine)
}

// Guard sees each analyzed plan before it is optimized, and may refuse it.
type Guard func(st *catalog.Statement, n *logical.Node) error

type guardKey struct{}

// WithGuard has guard see the plans of the statements that begin with the returned context.
func WithGuard(ctx context.Context, guard Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

func askGuard(st *catalog.Statement, n *logical.Node) error {
	if guard, ok := st.Context.Value(guardKey{}).(Guard); ok {
		return guard(st, n)
	}
	return nil
}

func engineOf(st *catalog.Statement) Engine {
	engine, _ := st.Context.Value(engineKey{}).(Engine)
	return engine
}

// Run runs a plan. emit, which may be nil, borrows each batch of the result in order.
// An error for which [NeedsExactTypes] holds comes before any batch.
func Run(st *catalog.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	n, err := FillCaches(st, n)
	if err != nil {
		return nil, err
	}
	if remote := st.Session.Remote; remote != nil {
		return remote.Run(st, n, emit)
	}
	if !st.Exact && hasGuessedTypes(n) {
		return runGuessed(st, n, emit)
	}
	return run(st, n, emit)
}

func run(st *catalog.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	q, err := prepare(st, n)
	if err != nil {
		return nil, err
	}
	report, err := runWatched(st, q, emit)
	if finished := engineOf(st).Finished; finished != nil {
		finished(report)
	}
	return report, err
}

// Explain shows the physical plan.
func Explain(st *catalog.Statement, n *logical.Node) (string, error) {
	if remote := st.Session.Remote; remote != nil {
		if err := askGuard(st, n); err != nil {
			return "", err
		}
		return remote.Explain(st, hideCaches(n))
	}
	q, err := prepare(st, hideCaches(n))
	if err != nil {
		return "", err
	}
	return adaptive.Explain(q.Plan) + adaptive.Placement(st.Context, q), nil
}

// DryRun says what the plan would scan. It counts nothing for a cached frame.
func DryRun(st *catalog.Statement, n *logical.Node) ([]adaptive.Scan, error) {
	if st.Session.Remote != nil {
		return nil, fault.Unsupported("a dry run on Spark")
	}
	q, err := prepare(st, hideCaches(n))
	if err != nil {
		return nil, err
	}
	return adaptive.DryRun(st.Context, q)
}

func prepare(st *catalog.Statement, n *logical.Node) (adaptive.Query, error) {
	if err := askGuard(st, n); err != nil {
		return adaptive.Query{}, err
	}
	var physical *plan.Node
	n, ruleTimes, err := optimizer.Optimize(st.Functions, st.Settings, n)
	if err == nil {
		physical, err = planner.Plan(st.Functions, n)
	}
	engine := engineOf(st)
	return adaptive.Query{
		Plan: physical, Settings: st.Settings, Functions: st.Functions, Files: st.Files,
		Cluster: engine.Cluster, Progress: engine.Progress, RuleTimes: ruleTimes,
	}, err
}
