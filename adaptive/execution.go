package adaptive

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/rewrite"
)

// execution is one attempt at a query: the state that all its branches share.
type execution struct {
	job        *Job
	query      Query
	leaveQueue func() // gives up the query's place among those that may run at once
	runner     cluster.Runner
	rules      *rules.Query
	// capacity bounds the stages that run at the same time; see weightOf.
	capacity *semaphore.Weighted
	// isDeterministic says that no expression of the query depends on chance, or on how its rows are cut into units.
	isDeterministic bool

	progressMutex sync.Mutex // held while Query.Progress is called

	// mutex guards the rest. It is never held during a call to the cluster, the rules or the user's code.
	mutex    sync.Mutex
	stages   map[int]*stageState
	report   *Report
	snapshot *Report // a copy of the report for Progress; nil if the report has changed since
}

// run prepares the execution, calls body with the branch of the plan's root, and frees the output of all stages.
func (e *execution) run(ctx context.Context, body func(root *branch) error) (err error) {
	e.runner, err = e.job.cluster.Begin(ctx, e.query.forCluster())
	if err != nil {
		return err
	}
	defer e.runner.End()
	e.stages = map[int]*stageState{}
	defer e.releaseAll()
	e.capacity = semaphore.NewWeighted(e.totalWeight())
	if err := e.applyStaticRules(); err != nil {
		return err
	}
	return body(&branch{execution: e, ctx: ctx, scope: newScope(nil)})
}

func (e *execution) applyStaticRules() (err error) {
	defer fault.Recover(&err)
	rewritten := rewrite.Apply(e.query.Plan, e.query.Functions, e.query.Settings, &e.report.Rules)
	e.rules = rules.NewQuery(e.query.forCluster(), rewritten, e.runner.Shape())
	e.isDeterministic = true
	e.query.Plan.WalkOnce(func(node *plan.Node) {
		e.isDeterministic = e.isDeterministic && !expr.IsVolatile(e.query.Functions, node.Exprs()...)
	})
	return nil
}

// isOfEarlierQuery reports whether a stage belongs to the job, but not to this execution.
func (e *execution) isOfEarlierQuery(stage int) bool { return stage >= 0 && e.stages[stage] == nil }

// runToEnd runs the whole plan. Its last stage writes files or emits the result.
func (b *branch) runToEnd(emit func(*vector.Batch) error) error {
	fragment, err := b.resolveRoot()
	if err != nil {
		return err
	}
	last := cluster.Stage{Root: fragment}
	if _, writes := fragment.Op.(*plan.Write); !writes {
		last.Emit = func(batch *vector.Batch) error {
			b.leaveQueue() // The caller may run other queries as it reads, and those must not queue behind this one.
			b.updateReport(func(r *Report) { r.Rows += int64(batch.Len) })
			if emit == nil {
				return nil
			}
			return emit(batch)
		}
	}
	_, err = b.runStage(last)
	return err
}

// runAndKeep runs the whole plan into a stage that outlives the query.
func (b *branch) runAndKeep() (*rules.Stage, error) {
	fragment, err := b.resolveRoot()
	if err != nil {
		return nil, err
	}
	s, err := b.gather(fragment)
	if err != nil {
		return nil, err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	delete(b.stages, s.ID)
	return s, nil
}

func (b *branch) resolveRoot() (_ *plan.Node, err error) {
	defer fault.Recover(&err)
	return b.Resolve(b.rules.Rewritten.Root)
}
