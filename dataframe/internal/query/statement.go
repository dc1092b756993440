package query

import (
	"context"
	"errors"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/vector"
)

// errAbandoned is the outcome of a statement whose work never returned.
var errAbandoned = errors.New("the code that was reading the result panicked or ended its goroutine")

// Statement runs work as one statement of a session, under the eyes of the session's tracker. If the types that were
// guessed for a text file prove wrong, it runs work again with exact ones.
func Statement(caller context.Context, s *session.Session, options session.Options, work func(*session.Statement) error) error {
	ctx, cancel := context.WithCancelCause(caller)
	defer cancel(nil)
	outcome := errAbandoned
	var reports []*adaptive.Report
	if options.Tracker == nil && s.Track != nil {
		options.Tracker = s.Track(s, options, func(reason string) { cancel(querylog.Cancellation(reason)) })
		defer func() { options.Tracker.End(reports, outcome) }()
	}
	attempt := func(exact bool) error {
		st := s.Begin(ctx, options)
		outcome = errAbandoned
		defer func() { st.End(outcome) }()
		st.Exact = exact
		err := withNullValueHint(st, work(st))
		outcome, reports = explainCancellation(ctx, err), st.Reports()
		if !exact && NeedsExactTypes(err) {
			outcome = querylog.ErrRestarted
		}
		return err
	}
	err := attempt(false)
	if NeedsExactTypes(err) {
		err = attempt(true)
	}
	if caller.Err() == nil {
		return outcome // A caller who did not cancel the statement needs to hear who did.
	}
	return err
}

// explainCancellation replaces an error that only says that ctx has ended with one that says why.
// Any other error stands, since it may say what became of the user's data.
func explainCancellation(ctx context.Context, err error) error {
	cause := context.Cause(ctx)
	if err == nil || cause == nil {
		return err
	}
	isCancellation := errors.Is(err, ctx.Err()) || errors.Is(err, cause)
	if _, isClassified := errors.AsType[*fault.Error](err); isClassified {
		isCancellation = fault.HasClass(err, querylog.CancelledClass, fault.From(cause, "").Class)
	}
	switch {
	case !isCancellation:
		return err
	case errors.Is(cause, context.DeadlineExceeded):
		return fault.New(querylog.CancelledClass, "its time ran out: %w", cause)
	case cause.Error() == context.Canceled.Error():
		return querylog.Cancellation("cancelled by the program that ran it, as happens on Ctrl-C")
	}
	return querylog.Cancellation(fault.From(cause, "").Message)
}

// Collect runs a plan whose result is small, and returns its rows.
func Collect(st *session.Statement, n *logical.Node) (*vector.Batch, error) {
	rows := vector.NewBatch(n.Schema())
	_, err := Run(st, n, func(batch *vector.Batch) error {
		rows.Append(batch)
		return nil
	})
	return rows, err
}
