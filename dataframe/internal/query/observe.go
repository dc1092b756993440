package query

import (
	"context"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
)

type progressKey struct{}

// WithProgress has the queries that run under the returned context call report as their tasks finish.
func WithProgress(ctx context.Context, report func(adaptive.Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// progressOf returns a function that tells all who follow a query of its progress, or nil if nobody does.
func (e *Engine) progressOf(st *session.Statement, watcher session.QueryWatcher) func(adaptive.Progress) {
	var listeners []func(adaptive.Progress)
	if watcher != nil {
		listeners = append(listeners, watcher.Progress)
	}
	if e.Progress != nil {
		listeners = append(listeners, e.Progress)
	}
	if report, ok := st.Context.Value(progressKey{}).(func(adaptive.Progress)); ok {
		listeners = append(listeners, report)
	}
	if len(listeners) == 0 {
		return nil
	}
	return func(progress adaptive.Progress) {
		for _, listener := range listeners {
			listener(progress)
		}
	}
}
