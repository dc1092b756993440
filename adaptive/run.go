// Package adaptive cuts a plan into stages, runs them, and plans the rest from what they measured.
//
// It works through the plan from the top, running what each operator needs first. What is left
// of a subtree once its exchanges have run is a fragment: operators over scans and finished stages.
package adaptive

import (
	"context"
	"errors"
	"slices"
	"time"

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
	Cluster   cluster.Cluster    // nil runs it in this process
	Progress  func(Progress)     // may be nil; called by one goroutine at a time
	RuleTimes settings.RuleTimes // of the rules that made the plan, for the report
}

func (q Query) shared() cluster.Query {
	return cluster.Query{Plan: q.Plan, Settings: q.Settings, Functions: q.Functions, Files: q.Files}
}

// execution is the state of one running query.
type execution struct {
	Query
	ctx      context.Context
	job      cluster.Job
	report   *Report
	stages   []*stage
	parents  map[*plan.Node]int
	reused   map[*plan.Node]bool   // of those, the ones that stand for several identical subplans
	computed map[*plan.Node]*stage // of the nodes that have several parents
	previous map[int]*stage        // the last round of each recursion

	identical   map[*plan.Node]*plan.Node // for each node, the first that is identical with it
	sharedScans []*sharedScan
}

// Run runs a query. emit borrows each batch of the result, in order, on the caller's goroutine.
// The report covers what was done even if the query fails.
func Run(ctx context.Context, query Query, emit func(*vector.Batch) error) (*Report, error) {
	report := &Report{Start: time.Now()}
	defer func() { report.Elapsed = time.Since(report.Start) }()
	if err := checkCost(ctx, query); err != nil {
		return report, err
	}
	leave, err := cluster.Admit(ctx, query.Settings)
	if err != nil {
		return report, err
	}
	defer leave()
	report.Queued = time.Since(report.Start)
	if query.Cluster == nil {
		query.Cluster = cluster.Local{}
	}
	counted := func(batch *vector.Batch) error {
		leave() // the caller may run other queries as it reads, and must not queue behind itself
		report.Rows += int64(batch.Len)
		if emit == nil {
			return nil
		}
		return emit(batch)
	}
	for {
		err := runJob(ctx, query, report, counted)
		if !errors.Is(err, cluster.ErrOutputLost) || report.Rows > 0 || report.Restarts == mostRestarts {
			return report, err
		}
		*report = Report{Start: report.Start, Queued: report.Queued, Restarts: report.Restarts + 1}
	}
}

// mostRestarts bounds how often a query begins again after losing output.
const mostRestarts = 3

func runJob(ctx context.Context, query Query, report *Report, emit func(*vector.Batch) error) error {
	job, err := query.Cluster.Begin(ctx, query.shared())
	if err != nil {
		return err
	}
	defer job.Close()
	e := &execution{Query: query, ctx: ctx, job: job, report: report, computed: map[*plan.Node]*stage{}, previous: map[int]*stage{}}
	last, err := e.lastStage()
	if err != nil {
		return err
	}
	if _, writes := last.Root.Op.(*plan.Write); !writes {
		last.Emit = emit
	}
	_, err = e.run(last)
	return err
}

// lastStage runs all the others.
func (e *execution) lastStage() (_ cluster.Stage, err error) {
	defer fault.Recover(&err)
	root := e.reuseIdentical(e.Plan)
	e.parents = countParents(root)
	e.shareScans(root)
	op, writes := root.Op.(*plan.Write)
	if !writes {
		fragment, err := e.resolve(root)
		return cluster.Stage{Root: fragment}, err
	}
	input, err := e.resolve(root.Inputs[0])
	if err != nil {
		return cluster.Stage{}, err
	}
	write := *op
	write.FilePerUnit = op.FilePerUnit || !settings.Adaptive.Get(e.Settings) && followsShuffle(input)
	return cluster.Stage{Root: root.With(&write, input)}, nil
}

// followsShuffle reports whether a fragment's units are the partitions of a shuffle.
func followsShuffle(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.ShuffleRead:
		return true
	case *plan.Join:
		probe, _ := op.Sides()
		return followsShuffle(node.Inputs[probe.Input])
	default:
		return slices.ContainsFunc(node.Inputs, followsShuffle)
	}
}

func countParents(root *plan.Node) map[*plan.Node]int {
	parents := map[*plan.Node]int{}
	var visit func(*plan.Node)
	visit = func(node *plan.Node) {
		if parents[node]++; parents[node] == 1 {
			for _, input := range node.Inputs {
				visit(input)
			}
		}
	}
	visit(root)
	return parents
}

// enabled reports whether an adaptive rule is on.
func (e *execution) enabled(rule settings.Key[bool]) bool {
	return settings.Adaptive.Get(e.Settings) && rule.Get(e.Settings)
}
