package dataframe

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// QueryState is a query at one moment. A statement may run no query, or several.
type QueryState struct {
	ID             int64  // counts the session's queries from 1
	Label          string // from [WithLabel]
	Start          time.Time
	Schema         types.Schema // of its result, or of what it writes
	TargetFileSize int64        // 0 unless it writes files
	Progress                    // whose Report is nil until the first stage starts
	Done           bool
	Restarted      bool // it ended because a text file's types must be read exactly, and another query follows
	Err            error
}

// OnQuery calls watch when each query starts, as its tasks finish, and when it ends. Queries that run at the same time
// call it concurrently.
func OnQuery(watch func(QueryState)) Option {
	return func(c *config) { c.watchers = append(c.watchers, watch) }
}

type labelKey struct{}

// WithLabel gives the queries that run under the returned context a label, such as their text.
// Its secrets are masked, as by [Redact].
func WithLabel(ctx context.Context, label string) context.Context {
	return context.WithValue(ctx, labelKey{}, Redact(label))
}

// labelOf unpacks the label where a statement begins. From there on it is one of the statement's options.
func labelOf(ctx context.Context) string {
	label, _ := ctx.Value(labelKey{}).(string)
	return label
}

// holdsRows reports whether the frame only holds rows, as a statement's result does. Watchers do not
// hear of reading such a frame.
func (f *Frame) holdsRows() bool {
	if f.Err() != nil {
		return false
	}
	source, isSource := f.query.Clause.(*logical.Source)
	if !isSource {
		return false
	}
	_, isValues := source.Op.(*plan.Values)
	return isValues
}

// FormatSize formats a number of bytes as reports do, such as "3.4 MB".
func FormatSize(bytes int64) string { return settings.FormatSize(bytes) }

// queryWatchers holds the callbacks that observe a session's queries.
type queryWatchers struct {
	watchers []func(QueryState)
	queries  atomic.Int64
}

// watch is the session's query.Engine.Watch.
func (a *queryWatchers) watch(st *session.Statement, root *plan.Node) query.Watcher {
	if len(a.watchers) == 0 {
		return nil
	}
	state := QueryState{ID: a.queries.Add(1), Label: st.Label, Start: time.Now(), Schema: root.Schema}
	w := &watchedQuery{watchers: a.watchers, state: state}
	if write, ok := root.Op.(*plan.Write); ok {
		w.state.TargetFileSize = write.TargetSize
	}
	w.Progress(Progress{})
	return w
}

type watchedQuery struct {
	watchers []func(QueryState)
	mutex    sync.Mutex
	state    QueryState
}

func (w *watchedQuery) Progress(progress Progress) {
	w.tell(func(state *QueryState) { state.Progress = progress })
}

func (w *watchedQuery) End(report *Report, err error) {
	w.tell(func(state *QueryState) {
		state.Report, state.Elapsed, state.Done = report, time.Since(state.Start), true
		state.Restarted = query.NeedsExactTypes(err)
		if !state.Restarted && !errors.Is(err, errStop) {
			state.Err = err
		}
	})
}

func (w *watchedQuery) tell(change func(*QueryState)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change(&w.state)
	for _, watch := range w.watchers {
		watch(w.state)
	}
}
