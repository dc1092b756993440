package adaptive

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// scope holds the stages that several parts of a plan read. A query has one scope, and each round of a recursion
// has another inside it, for whatever depends on the rows of the round before.
type scope struct {
	outer     *scope       // nil for the query's own scope
	recursion int          // the ID of the Recursive operator
	previous  *rules.Stage // the rows of the round before

	mutex  sync.Mutex
	shared map[*plan.Node]*sharedStage
}

type sharedStage struct {
	lock     chan struct{} // a mutex that can be waited for with a context
	computed bool
	stage    *rules.Stage
}

func newScope(outer *scope) *scope {
	return &scope{outer: outer, recursion: -1, shared: map[*plan.Node]*sharedStage{}}
}

// entry finds a node's place in the innermost scope on which it depends.
func (s *scope) entry(node *plan.Node) *sharedStage {
	if s.outer != nil && !readsPrevious(node, s.recursion) {
		return s.outer.entry(node)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.shared[node] == nil {
		s.shared[node] = &sharedStage{lock: make(chan struct{}, 1)}
	}
	return s.shared[node]
}

// Once implements rules.Scheduler. A failure is not remembered: the branch that was computing the stage may only have
// been abandoned, and then the next branch that needs the stage takes over.
func (b *branch) Once(node *plan.Node, compute func() (*rules.Stage, error)) (*rules.Stage, error) {
	entry := b.scope.entry(node)
	start := time.Now()
	select {
	case entry.lock <- struct{}{}:
		defer func() { <-entry.lock }()
	case <-b.ctx.Done():
		return nil, context.Cause(b.ctx)
	}
	b.account(start)
	if !entry.computed {
		s, err := compute()
		if err != nil {
			return nil, err
		}
		if s != nil {
			b.pin(s)
		}
		entry.stage, entry.computed = s, true
	}
	return entry.stage, nil
}

// resolveShared computes a node that has several parents once, and gives each parent a read of its rows.
func (b *branch) resolveShared(node *plan.Node) (*plan.Node, error) {
	s, err := b.Once(node, func() (*rules.Stage, error) {
		fragment, err := b.resolveOperator(node)
		if err != nil {
			return nil, err
		}
		s, err := b.gather(fragment)
		if err == nil && b.rules.Rewritten.IsReused(node) {
			reason := fmt.Sprintf("identical subplans computed once: %d rows", s.Rows)
			b.ReportDecision(s, Decision{Rule: settings.ReuseExchanges.Name, Reason: reason})
		}
		return s, err
	})
	if err != nil {
		return nil, err
	}
	return b.Read(s, rules.AnyRows)
}
