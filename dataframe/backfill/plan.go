package backfill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/delta"
)

// run is one run of a job. It first plans: it cuts the range into intervals, analyzes their work
// without running it, and compares their fingerprints with those in the table to see which are done.
// It then executes the other intervals, several at a time. Only report and ended change after
// planning, under the mutex.
type run struct {
	Job
	Options
	session         *dataframe.Session
	table           dataframe.DeltaTable
	snapshot        *delta.Snapshot // when the run began; nil if there was no table, and on Spark
	exists, onSpark bool
	statement       string   // an UPDATE or MERGE, in place of Rows
	changed         []string // the name of the table that it changes
	whole           Interval

	fingerprints []int64 // for each interval, a fingerprint of all that its rows depend on
	generation   int64
	readsTarget  bool

	mutex  sync.Mutex
	report *Report
	ended  int

	// substituted holds the values of the script's parameters and variables, so that a new value counts as a new query.
	substituted string
}

func newRun(ctx context.Context, s *dataframe.Session, job Job, options Options) (*run, error) {
	r := &run{Job: job, Options: options, session: s, table: s.DeltaAt(job.Table), report: new(Report)}
	if (job.Rows == nil) == (job.SQL == "") || job.Table == "" || job.Column == "" || options.Parallel < 0 || options.Retries < 0 {
		return nil, invalid("a job needs a table, a column, and one of Rows and SQL, and no count may be negative")
	}
	if job.SQL != "" {
		if err := r.readScript(ctx); err != nil {
			return nil, err
		}
		r.table = s.DeltaAt(job.Table) // The script may have chosen another schema.
	}
	zone, err := zoneOf(s)
	if err != nil {
		return nil, err
	}
	intervals, err := splitRange(options.Start.In(zone), options.End.In(zone), cmp.Or(options.Every, Day))
	if err != nil {
		return nil, err
	}
	r.whole = Interval{intervals[0].Start, intervals[len(intervals)-1].End, intervals[0].wholeDays}
	for _, in := range intervals {
		r.report.Outcomes = append(r.report.Outcomes, Outcome{Interval: in, Status: Planned})
	}
	return r, r.findTable(ctx)
}

func (r *run) findTable(ctx context.Context) (err error) {
	// Spark keeps the log to itself, so a run there cannot record its progress or see what it reads.
	if r.snapshot, err = r.table.Snapshot(ctx); fault.HasClass(err, "UNSUPPORTED_FEATURE") && r.statement == "" {
		r.onSpark, r.Sequential = true, true
		_, err = r.table.Frame().Schema(ctx)
	}
	r.exists = err == nil
	isMissing := errors.Is(err, delta.ErrNoTable) ||
		fault.HasClass(err, "TABLE_OR_VIEW_NOT_FOUND", "PATH_NOT_FOUND", "DELTA_TABLE_NOT_FOUND")
	if isMissing && r.statement == "" { // The first interval will make the table.
		return nil
	}
	return err
}

func zoneOf(s *dataframe.Session) (*time.Location, error) {
	name, err := s.Setting(settings.TimeZone.Name)
	if err != nil {
		return nil, err
	}
	return settings.ParseZone(name)
}

// checkChanged refuses a statement that changes another table than the job's, which is the one that keeps its progress.
func (r *run) checkChanged(ctx context.Context) error {
	if r.changed == nil {
		return nil
	}
	var parts []string
	for _, part := range r.changed {
		parts = append(parts, quoted(part))
	}
	changed, err := r.session.DeltaByName(strings.Join(parts, ".")).Snapshot(ctx)
	if err == nil && changed.Table.Dir() != r.snapshot.Table.Dir() {
		err = invalid("the statement changes %s, but the job's table is %s", changed.Table.Dir(), r.snapshot.Table.Dir())
	}
	return err
}

// column is the job's column, as an expression would name it.
func (r *run) column() string { return quoted(r.Column) }

func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func (r *run) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	r.report.Notes = append(r.report.Notes, note)
	if r.OnNote != nil {
		r.OnNote(note)
	}
}

// plan checks the job, and decides which intervals are to run.
func (r *run) plan(ctx context.Context) error {
	if err := r.checkChanged(ctx); err != nil {
		return err
	}
	if err := r.inspectAll(ctx); err != nil {
		return err
	}
	if r.readsTarget && !r.Sequential {
		r.Sequential = true
		r.note("The job reads its own table, so the intervals run in order.")
	}
	r.resume()
	if !r.exists {
		return nil
	}
	schema, err := r.table.Frame().Schema(ctx)
	if err == nil {
		_, err = r.isByDate(schema)
	}
	if err == nil && r.MissingOnly {
		err = r.skipPresent(ctx)
	}
	if err == nil && !r.AllowEmpty && !r.MissingOnly && r.statement == "" {
		err = r.refuseClearing(ctx)
	}
	return err
}

// isByDate checks the job's column among some columns, and reports whether it is a date.
func (r *run) isByDate(schema types.Schema) (bool, error) {
	i := schema.Index(r.Column)
	if i < 0 {
		return false, invalid("there is no column %q among %s", r.Column, strings.Join(schema.Names(), ", "))
	}
	switch t := schema[i].Type; {
	case t.Kind == types.KindDate && !r.whole.wholeDays:
		return false, invalid("%q is a date, so the intervals must be whole days in the session's time zone", r.Column)
	case !slices.Contains([]types.Kind{types.KindDate, types.KindTimestamp, types.KindTimestampNTZ}, t.Kind):
		return false, invalid("%q is of type %s, and must be a date or a timestamp", r.Column, t)
	case t.Kind == types.KindTimestampNTZ && r.hasRepeatedHour():
		return false, invalid("%q has no time zone, so it cannot tell apart the hours that the session's zone repeats; "+
			"set time_zone to UTC", r.Column)
	default:
		return t.Kind == types.KindDate, nil
	}
}

func (r *run) hasRepeatedHour() bool {
	return slices.ContainsFunc(r.report.Outcomes, func(o Outcome) bool {
		return o.End.Format(time.DateTime) <= o.Start.Format(time.DateTime)
	})
}

func (r *run) hasRows(ctx context.Context, in Interval) (bool, error) {
	empty, err := r.table.Frame().Filter(in.Contains(r.column())).IsEmpty(ctx)
	return !empty, err
}

func (r *run) skipPresent(ctx context.Context) error {
	for i, o := range r.report.Outcomes {
		if present, err := r.hasRows(ctx, o.Interval); err != nil {
			return err
		} else if present {
			r.report.Outcomes[i].Status = Present
		}
	}
	return nil
}

// refuseClearing stops a run that would only delete rows: a source that has gone astray is the likelier cause.
func (r *run) refuseClearing(ctx context.Context) error {
	if present, err := r.hasRows(ctx, r.whole); err != nil || !present {
		return err
	}
	clears := false
	for _, o := range r.report.Outcomes {
		empty, err := r.Rows(r.session, o.Interval).IsEmpty(ctx)
		if err == nil && !empty {
			return nil
		}
		clears = clears || err == nil // An interval that fails will say so when it runs.
	}
	if !clears {
		return ctx.Err()
	}
	return invalid("the job gives no rows from %s, where the table has some; pass --allow-empty to clear them", r.whole)
}
