package dataframe

import (
	"context"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// StatementState is a statement at one moment. A statement is one SQL statement, or one action of the Go API.
// The secrets in its Label and Err are masked.
type StatementState struct {
	// ID is unique across processes. Logs, the execution page, kept reports and [Session.CancelQuery] all use it.
	ID      string
	Label   string // from [WithLabel]; by default the statement's SQL, or the line of Go that ran it
	Start   time.Time
	Elapsed time.Duration // 0 until it is done
	Done    bool
	Err     error
	// Queries holds its last 200 queries, in the order in which they began. QueriesOmitted counts the earlier ones.
	Queries        []QueryState
	QueriesOmitted int
	// Cancel stops the statement, which then fails with OPERATION_CANCELED and the reason. It is nil once the statement is done.
	Cancel func(reason string)
}

// Status is "running", "done", "failed" or "cancelled".
func (s StatementState) Status() string { return statusOf(s.Done, s.Err) }

func statusOf(done bool, err error) string {
	switch {
	case !done:
		return "running"
	case err == nil:
		return string(querylog.Done)
	case fault.HasClass(err, querylog.CancelledClass):
		return string(querylog.Cancelled)
	}
	return string(querylog.Failed)
}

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
	RestartReason  string
	StoppedEarly   bool // whoever was reading its rows wanted no more
	Err            error
}

// Status is "running", "done", "stopped early", "restarted", "failed" or "cancelled".
func (q QueryState) Status() string {
	switch {
	case q.Restarted:
		return string(querylog.Restarted)
	case q.StoppedEarly:
		return "stopped early"
	}
	return statusOf(q.Done, q.Err)
}

// watchers holds the callbacks that follow a session's work.
type watchers struct {
	onStatement []func(StatementState)
	onQuery     []func(QueryState)
}

// OnStatement calls watch when each statement starts, as its queries advance, and when it ends. That includes statements
// that run no query or cannot be parsed, but not a mere look at a frame's columns or at the catalog.
// Statements that run at the same time call it concurrently.
func OnStatement(watch func(StatementState)) Option {
	return func(c *config) { c.onStatement = append(c.onStatement, watch) }
}

// OnQuery calls watch when each query starts, as its tasks finish, and when it ends. Queries that run at the same time
// call it concurrently.
func OnQuery(watch func(QueryState)) Option {
	return func(c *config) { c.onQuery = append(c.onQuery, watch) }
}

type labelKey struct{}

// WithLabel gives the statements that run under the returned context a label, such as their text.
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
