package adaptive

import (
	"context"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// Resolve implements rules.Scheduler.
func (b *branch) Resolve(node *plan.Node) (*plan.Node, error) {
	if b.rules.Rewritten.IsShared(node) {
		return b.resolveShared(node)
	}
	return b.resolveOperator(node)
}

// resolveOperator resolves a node for one parent, and calls the rules before and after.
func (b *branch) resolveOperator(node *plan.Node) (*plan.Node, error) {
	node, err := b.rules.BeforeInputs(b, node)
	if err != nil {
		return nil, err
	}
	if op, ok := node.Op.(*rules.Resolved); ok {
		return op.Fragment, nil
	}
	fragment, err := b.resolveInputs(node)
	if err != nil {
		return nil, err
	}
	return b.rules.AfterInputs(b, fragment)
}

// resolveInputs runs what a node needs. Most operators need all their inputs resolved, and then distributed.
func (b *branch) resolveInputs(node *plan.Node) (*plan.Node, error) {
	switch op := node.Op.(type) {
	case *plan.Scan:
		return b.resolveScan(node, op)
	case *plan.Kept:
		return b.resolveKept(node, op)
	case *plan.Join:
		return b.resolveJoin(node, op)
	case *plan.Recursive:
		return b.resolveRecursive(node, op)
	case *plan.Previous:
		return b.resolvePrevious(op)
	}
	inputs, err := b.resolveAll(node.Inputs)
	if err != nil {
		return nil, err
	}
	return b.distribute(node.With(node.Op, inputs...))
}

func (b *branch) resolveScan(node *plan.Node, op *plan.Scan) (*plan.Node, error) {
	planned, summary, err := b.PlanScan(op)
	if err != nil {
		return nil, err
	}
	b.ReportScan(summary)
	return node.With(planned), nil
}

// PlanScan implements rules.Scheduler. It opens files, so it counts against the capacity as a stage does.
func (b *branch) PlanScan(op *plan.Scan) (*plan.Scan, scan.Summary, error) {
	defer b.account(time.Now())
	if b.capacity.Acquire(b.ctx, b.leastWeight()) != nil {
		return nil, scan.Summary{}, context.Cause(b.ctx)
	}
	defer b.capacity.Release(b.leastWeight())
	query := b.query.forCluster()
	slots, err := query.Slots()
	if err != nil {
		return nil, scan.Summary{}, err
	}
	task := query.NewTask(b.ctx)
	task.Team = slots.Team(b.ctx)
	pruning := *op
	pruning.KeyFilters = slices.DeleteFunc(slices.Clone(op.KeyFilters), func(filter plan.KeyFilter) bool { return filter.RowsOnly })
	withKeys, err := b.runner.Inputs().Scan(task, &pruning)
	if err != nil {
		return nil, scan.Summary{}, err
	}
	// Seeded random values depend on the unit, and must be the same on every machine.
	if b.isDeterministic {
		withKeys.Slots = b.rules.Shape.Slots
	}
	planned, summary, err := withKeys.Plan(b.ctx)
	if err != nil {
		return nil, summary, err
	}
	planned.KeyFilters = op.KeyFilters
	return planned, summary, nil
}

func (b *branch) resolveKept(node *plan.Node, op *plan.Kept) (*plan.Node, error) {
	s := b.job.keptStage(op.Stage)
	if s == nil {
		return nil, fault.New("INTERNAL_ERROR", "the statement has not kept the output of stage %d", op.Stage)
	}
	read, err := b.Read(s, rules.AnyRows)
	if err != nil {
		return nil, err
	}
	return node.With(read.Op), nil // The columns keep the names that this query gives them.
}

// empty has node's columns and no rows.
func empty(node *plan.Node) *plan.Node {
	return &plan.Node{Op: &plan.Values{Batches: []*vector.Batch{}}, Schema: node.Schema}
}
