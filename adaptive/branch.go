package adaptive

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/plan"
)

// branch resolves one part of a plan, on one goroutine. It is the rules' Scheduler.
type branch struct {
	*execution
	ctx   context.Context
	scope *scope
	// accounted is the time that the branch has spent on stages, on waiting, and in rules that have returned.
	// A rule's own time is what passes during its hook without being accounted for.
	accounted time.Duration
}

// Context implements rules.Scheduler.
func (b *branch) Context() context.Context { return b.ctx }

// future is the result of work that may run beside the branch that started it.
type future[T any] struct {
	wait func() (T, error) // gives the result; only the branch that started the work may call it
	stop func()            // abandons the work if it is unfinished, and returns when nothing of it is running
}

// start begins work on a new branch. The caller must call the future's stop, usually by defer.
// Unless concurrently is set and there are several slots, the work is put off until its result is asked for.
func start[T any](b *branch, concurrently bool, work func(*branch) (T, error)) future[T] {
	if !concurrently || b.runner.Shape().Slots == 1 {
		return future[T]{wait: sync.OnceValues(func() (T, error) { return work(b) }), stop: func() {}}
	}
	ctx, cancel := context.WithCancel(b.ctx)
	forked := &branch{execution: b.execution, ctx: ctx, scope: b.scope}
	done := make(chan struct{})
	var result T
	var err error
	go func() {
		defer close(done)
		defer fault.Recover(&err)
		result, err = work(forked)
	}()
	return future[T]{
		wait: func() (T, error) {
			defer b.account(time.Now())
			<-done
			return result, err
		},
		stop: func() {
			defer b.account(time.Now())
			cancel()
			<-done
		},
	}
}

// startResolving resolves a plan, at the same time as the caller's own work if the plan has stages to run.
func (b *branch) startResolving(node *plan.Node) future[*plan.Node] {
	return start(b, b.needsStages(node), func(b *branch) (*plan.Node, error) { return b.Resolve(node) })
}

// resolveAll resolves plans at the same time. If several fail, it gives the error of the first in the list.
func (b *branch) resolveAll(nodes []*plan.Node) ([]*plan.Node, error) {
	if len(nodes) == 1 {
		fragment, err := b.Resolve(nodes[0])
		return []*plan.Node{fragment}, err
	}
	futures := make([]future[*plan.Node], len(nodes))
	for i, node := range nodes {
		// The first plan needs no goroutine, since this branch would only wait for it.
		futures[i] = start(b, i > 0 && b.needsStages(node), func(b *branch) (*plan.Node, error) { return b.Resolve(node) })
		defer futures[i].stop()
	}
	fragments := make([]*plan.Node, len(nodes))
	for i, f := range futures {
		fragment, err := f.wait()
		if err != nil {
			return nil, err
		}
		fragments[i] = fragment
	}
	return fragments, nil
}

// needsStages reports whether resolving a plan is likely to run any stage.
func (b *branch) needsStages(node *plan.Node) bool {
	if b.rules.Rewritten.IsShared(node) {
		return true
	}
	switch node.Op.(type) {
	case *plan.Filter, *plan.Project, *plan.Expand, *plan.Generate, *plan.MapBatches, *plan.Union:
		return slices.ContainsFunc(node.Inputs, b.needsStages)
	default:
		return len(node.Inputs) > 0
	}
}

// Await implements rules.Scheduler.
func (b *branch) Await(done <-chan struct{}) error {
	defer b.account(time.Now())
	select {
	case <-done:
		return nil
	case <-b.ctx.Done():
		return context.Cause(b.ctx)
	}
}

// account keeps the time since start out of the time of any rule whose hook is running.
func (b *branch) account(start time.Time) { b.accounted += time.Since(start) }

// TimeRule implements rules.Scheduler.
func (b *branch) TimeRule(rule string, hook func() error) error {
	start, accounted := time.Now(), b.accounted
	err := hook()
	own := time.Since(start) - (b.accounted - accounted)
	b.accounted += own
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.report.Rules.Add(rule, own)
	return err
}
