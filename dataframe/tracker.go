package dataframe

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// These bound what is kept of one statement.
const (
	longestLabel = 16 << 10
	mostQueries  = 200
)

// observers is all that hears of the statements of a session and of its children.
type observers struct {
	watchers
	logger  *slog.Logger
	queries atomic.Int64 // numbers them
}

// tracker follows one statement. It logs the statement, tells the watchers of each change, and keeps its report.
// A session that has none of these pays only for the ID: the label is not even redacted.
type tracker struct {
	*observers
	origin     cluster.Origin
	visibility session.Visibility
	queryLabel string // only what WithLabel gave
	reportsDir string

	mutex   sync.Mutex // held while watchers are called
	isShown bool       // its start has been announced
	state   StatementState
}

// track is the session's [session.Track].
func (o *observers) track(s *session.Session, options session.Options, cancel func(reason string)) session.Tracker {
	id, start := strings.ToLower(rand.Text()[:12]), time.Now()
	label := sync.OnceValue(func() string {
		// Redact reads the whole text as SQL. The slower search for anything else that may be secret follows the cut.
		text := cmp.Or(options.Label, Redact(options.Description))
		return querylog.Redact(querylog.Shorten(strings.TrimSpace(text), longestLabel))
	})
	t := &tracker{
		observers: o, visibility: options.Visibility, queryLabel: options.Label, reportsDir: settings.ReportsDir.Get(s.Settings()),
		origin: cluster.Origin{ID: id, Label: label, Start: start, Logger: querylog.For(o.logger, id), Cancel: cancel},
		state:  StatementState{ID: id, Start: start, Cancel: cancel},
	}
	if t.visibility == session.Visible {
		t.update(func() {})
	}
	return t
}

// update changes the state, and tells those who watch statements. The first call also logs the start.
func (t *tracker) update(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.isShown && t.logs(slog.LevelInfo) {
		querylog.Start(t.origin.Logger, t.origin.Label())
	}
	t.isShown = true
	change()
	for _, watch := range t.onStatement {
		watch(t.snapshot())
	}
}

func (t *tracker) logs(level slog.Level) bool { return t.logger.Enabled(context.Background(), level) }

// snapshot gives a copy of the state that no later change affects.
func (t *tracker) snapshot() StatementState {
	state := t.state
	state.Label = t.origin.Label()
	state.Queries = slices.Clone(state.Queries)
	return state
}

func (t *tracker) Origin() *cluster.Origin { return &t.origin }

func (t *tracker) StartQuery(root *plan.Node) session.QueryWatcher {
	if t.visibility == session.Hidden {
		return nil
	}
	if len(t.onStatement) == 0 && len(t.onQuery) == 0 && t.reportsDir == "" {
		t.update(func() {})
		return nil
	}
	state := QueryState{ID: t.queries.Add(1), Label: t.queryLabel, Start: time.Now(), Schema: root.Schema}
	if write, ok := root.Op.(*plan.Write); ok {
		state.TargetFileSize = write.TargetSize
	}
	w := &watchedQuery{tracker: t, state: state}
	t.update(func() {
		if len(t.state.Queries) == mostQueries {
			t.state.Queries = slices.Delete(t.state.Queries, 0, 1)
			t.state.QueriesOmitted++
		}
		w.position = t.state.QueriesOmitted + len(t.state.Queries)
		t.state.Queries = append(t.state.Queries, state)
		w.publish()
	})
	return w
}

func (t *tracker) End(reports []*adaptive.Report, outcome error) {
	hasFailed := querylog.EndingOf(outcome).Status == querylog.Failed
	if !t.isShown && (t.visibility != session.VisibleIfEventful || !hasFailed) {
		return
	}
	t.update(func() {
		t.state.Elapsed, t.state.Done = time.Since(t.state.Start), true
		t.state.Err, t.state.Cancel = redacted(outcome), nil
		for i := range t.state.Queries {
			if q := &t.state.Queries[i]; !q.Done { // A panic has passed through it.
				q.Done, q.Err = true, t.state.Err
			}
		}
	})
	t.logEnd(reports)
	if t.reportsDir == "" {
		return
	}
	// The statement may have committed, so it must not fail over its report.
	if err := keepReport(t.reportsDir, t.snapshot()); err != nil {
		t.origin.Logger.Error("cannot keep the query's report", slog.String("error", err.Error()))
	}
}

func (t *tracker) logEnd(reports []*adaptive.Report) {
	if !t.logs(slog.LevelWarn) {
		return
	}
	var stages, files int
	var rows int64
	for _, report := range reports {
		stages += len(report.Stages)
		files += len(report.Files)
		rows = report.Rows
		for _, decision := range report.Decisions() {
			t.origin.Logger.Debug("adaptive decision", slog.String("rule", decision.Rule), slog.String("reason", decision.Reason))
		}
	}
	querylog.End(t.origin.Logger, querylog.EndingOf(t.state.Err), t.state.Elapsed,
		slog.Int("stages", stages), slog.Int64("rows", rows), slog.Int("files", files))
}

// redacted gives an error as an *Error whose message holds no secret.
func redacted(err error) error {
	if err == nil {
		return nil
	}
	known := fault.From(err, "EXECUTION_FAILED")
	known.Message = querylog.Redact(known.Message)
	return (*Error)(known)
}

// watchedQuery is one query of a tracked statement. The tracker's mutex guards it.
type watchedQuery struct {
	tracker  *tracker
	position int // among all the statement's queries, including the omitted ones
	state    QueryState
}

func (w *watchedQuery) Progress(progress adaptive.Progress) {
	w.tracker.update(func() {
		w.state.Progress = progressOf(progress)
		w.publish()
	})
}

func (w *watchedQuery) End(report *adaptive.Report, err error) {
	w.tracker.update(func() {
		state := &w.state
		state.Report, state.Elapsed, state.Done = (*Report)(report), time.Since(state.Start), true
		switch {
		case query.NeedsExactTypes(err):
			state.Restarted, state.RestartReason = true, querylog.Redact(query.WhyExactTypes(err))
		case errors.Is(err, errStop):
			state.StoppedEarly = true
		default:
			state.Err = redacted(err)
		}
		w.publish()
	})
}

// publish puts the query's state into its statement's, and tells those who watch queries.
func (w *watchedQuery) publish() {
	statement := &w.tracker.state
	if at := w.position - statement.QueriesOmitted; at >= 0 {
		statement.Queries[at] = w.state
	}
	for _, watch := range w.tracker.onQuery {
		watch(w.state)
	}
}
