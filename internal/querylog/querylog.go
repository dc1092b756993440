// Package querylog writes the log records of a statement's start and end. A driver and its executors all use it, so
// their records have the same messages and keys, and one search for a statement's ID finds them all.
package querylog

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
)

// CancelledClass is the error class of a statement that was stopped from outside.
const CancelledClass = "OPERATION_CANCELED"

// Status says how a statement ended.
type Status string

// The ways in which a statement ends.
const (
	Done      Status = "done"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	Restarted Status = "restarted" // it begins again at once, under the same ID
)

// ErrRestarted is the outcome of an attempt at a statement that another attempt follows.
var ErrRestarted = errors.New("the statement begins again")

// Ending is a statement's outcome as plain data, which holds no secret.
type Ending struct {
	Status Status
	Reason string
}

// EndingOf describes the error, or the nil, with which a statement ended.
func EndingOf(outcome error) Ending {
	switch {
	case outcome == nil:
		return Ending{Status: Done}
	case errors.Is(outcome, ErrRestarted):
		return Ending{Status: Restarted}
	case fault.HasClass(outcome, CancelledClass):
		return Ending{Cancelled, Redact(outcome.Error())}
	}
	return Ending{Failed, Redact(outcome.Error())}
}

// Cancellation is the error of a statement that was cancelled for the given reason. It matches [context.Canceled].
func Cancellation(reason string) error { return fault.New(CancelledClass, "%w", cancellation(reason)) }

type cancellation string

func (c cancellation) Error() string { return string(c) }
func (cancellation) Unwrap() error   { return context.Canceled }

// For returns a logger whose records carry a statement's ID.
func For(logger *slog.Logger, id string) *slog.Logger {
	return logger.With(slog.String("query_id", id))
}

// Start logs that a statement has begun. Its label must already be redacted.
func Start(logger *slog.Logger, label string, more ...slog.Attr) {
	const longestLabel = 1000
	attrs := append([]slog.Attr{slog.String("label", Shorten(label, longestLabel))}, more...)
	logger.LogAttrs(context.Background(), slog.LevelInfo, "query started", attrs...)
}

// End logs how a statement ended. A failure is only a warning, since the process that logs it is still sound.
func End(logger *slog.Logger, ending Ending, elapsed time.Duration, more ...slog.Attr) {
	level, message := slog.LevelInfo, "query "+string(ending.Status)
	switch ending.Status {
	case Done:
		message = "query ended"
	case Failed:
		level = slog.LevelWarn
	}
	attrs := append([]slog.Attr{slog.Duration("elapsed", elapsed)}, more...)
	if ending.Reason != "" {
		attrs = append(attrs, slog.String("error", ending.Reason))
	}
	logger.LogAttrs(context.Background(), level, message, attrs...)
}
