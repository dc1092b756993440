// Package backfill fills a Delta table one interval of time after another, and is safe to run again.
//
// A scheduled run and a backfill are the same job with other dates. Each interval replaces exactly
// its own rows in one commit, which also records that it is done, so an interrupted run resumes.
package backfill

import (
	"context"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

// Job says what to compute. Set one of Rows and SQL.
type Job struct {
	Table  string // a Delta table's name or path; it is made if it is missing
	Column string // the date or timestamp that puts each of its rows in an interval

	// Rows gives one interval's rows. It may be called more than once, and concurrently.
	Rows func(s *dataframe.Session, in Interval) *dataframe.Frame
	// Revision names the version of Rows. As code cannot be compared, a run resumes only under the same one.
	Revision string

	// SQL is a query, UPDATE or MERGE with the parameters :start and :end.
	// Statements before it, such as CREATE TEMPORARY VIEW, run once.
	SQL string
	// Params are the values of its other parameters, by name. Any of its statements may use them.
	Params map[string]string
}

// Options say which intervals to run, and how.
type Options struct {
	Start, End time.Time // End is outside the range
	Every      Step      // Day if empty

	Parallel    int  // how many intervals run at once; 0 is 4
	Sequential  bool // run in order, and stop at the first failure
	Retries     int  // for each interval
	Restart     bool // do not resume
	MissingOnly bool // leave the intervals that have rows
	AllowEmpty  bool // go on although that would clear the whole range
	DryRun      bool // only say what would run

	// OnOutcome, if set, is told of each interval as it ends, by one goroutine at a time.
	OnOutcome func(o Outcome, ended, all int)
	// OnNote, if set, is told each of the report's notes as it arises.
	OnNote func(note string)
}

// Status is what became of an interval.
type Status string

// The statuses.
const (
	Written Status = "written"
	Resumed Status = "done earlier"
	Present Status = "has rows"
	Failed  Status = "failed"
	NotRun  Status = "not run"
	Planned Status = "would run"
)

// Outcome is what became of one interval.
type Outcome struct {
	Interval
	Status  Status
	Rows    int64 // that were written, or that an UPDATE or MERGE changed
	Elapsed time.Duration
	Err     error
}

// Report says what a run did.
type Report struct {
	Outcomes []Outcome // in the order of time
	Notes    []string  // that it resumed, or which later rows are now stale
}

// Run runs a job. If an interval fails or ctx ends, it returns both the report and an error.
func Run(ctx context.Context, s *dataframe.Session, job Job, options Options) (*Report, error) {
	r, err := newRun(ctx, s, job, options)
	if err == nil {
		err = r.plan(ctx)
	}
	if err != nil {
		return nil, err
	}
	if options.DryRun {
		return r.report, nil
	}
	r.execute(ctx)
	return r.report, r.finalError(ctx)
}

// Summary has a row for each interval: start, end, status, rows, seconds and error.
func (r *Report) Summary(s *dataframe.Session) *dataframe.Frame {
	type row struct {
		Start, End, Status string
		Rows               int64
		Seconds            float64
		Error              *string
	}
	rows := make([]row, len(r.Outcomes))
	for i, o := range r.Outcomes {
		rows[i] = row{o.format(o.Start), o.format(o.End), string(o.Status), o.Rows, float64(o.Elapsed.Milliseconds()) / 1000, nil}
		if o.Err != nil {
			rows[i].Error = new(o.Err.Error())
		}
	}
	return dataframe.FromSlice(s, rows)
}
