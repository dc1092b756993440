package backfill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

const (
	defaultParallel = 4
	firstPause      = 500 * time.Millisecond
	longestPause    = 30 * time.Second
)

func (r *run) execute(ctx context.Context) {
	var pending []int
	for i := range r.report.Outcomes {
		if o := &r.report.Outcomes[i]; o.Status == Planned {
			o.Status, pending = NotRun, append(pending, i)
		}
	}
	r.ended = len(r.report.Outcomes) - len(pending)
	var running errgroup.Group
	running.SetLimit(cmp.Or(r.Parallel, defaultParallel))
	exists := r.exists
	for _, i := range pending {
		switch {
		case ctx.Err() != nil:
		case exists && !r.Sequential:
			running.Go(func() error {
				r.runInterval(ctx, i, false)
				return nil
			})
		case r.runInterval(ctx, i, !exists): // One interval alone makes the table.
			exists = true
		case r.Sequential:
			return
		}
	}
	_ = running.Wait() // The outcomes hold the errors.
}

// runInterval reports whether the interval was written.
func (r *run) runInterval(ctx context.Context, i int, create bool) bool {
	o, start := r.report.Outcomes[i], time.Now()
	o.Rows, o.Err = r.attempt(ctx, i, create)
	// Whoever has cancelled an interval's statement, from the page or the cluster, does not want it to start again.
	for retry := 0; o.Err != nil && !errors.Is(o.Err, context.Canceled) && retry < r.Retries && ctx.Err() == nil; retry++ {
		select {
		case <-time.After(min(firstPause<<min(retry, 10), longestPause)):
			o.Rows, o.Err = r.attempt(ctx, i, create)
		case <-ctx.Done():
		}
	}
	if o.Err != nil && ctx.Err() != nil {
		return false // An interrupted interval counts as not run.
	}
	o.Status, o.Elapsed = Written, time.Since(start)
	if o.Err != nil {
		o.Status = Failed
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.report.Outcomes[i] = o
	r.ended++
	if r.OnOutcome != nil {
		r.OnOutcome(o, r.ended, len(r.report.Outcomes))
	}
	return o.Err == nil
}

func (r *run) attempt(ctx context.Context, i int, create bool) (rows int64, err error) {
	defer fault.Recover(&err)
	in := r.report.Outcomes[i].Interval
	table := r.table.UserMetadata("backfill of " + in.String())
	if !r.onSpark {
		table = table.Once(r.appID(in), r.version(i))
	}
	ctx = dataframe.WithLabel(ctx, "backfill of "+in.String())
	var report *dataframe.WriteReport
	if r.statement != "" {
		report, err = r.change(ctx, table, in)
	} else {
		report, err = r.replace(ctx, table, in, create)
	}
	if err != nil {
		return 0, err
	}
	rows = report.Rows
	if r.statement != "" { // The written rows include those that were only copied.
		m := report.Commit.Metrics
		rows = m["numUpdatedRows"] + m["numTargetRowsUpdated"] + m["numTargetRowsInserted"] + m["numTargetRowsDeleted"]
	}
	return rows, r.checkRecorded(ctx, i, report)
}

func (r *run) change(ctx context.Context, table dataframe.DeltaTable, in Interval) (*dataframe.WriteReport, error) {
	inside, err := sql.ParseExpr(in.condition(r.column()))
	if err != nil {
		return nil, err
	}
	session.SetChecks(&table, session.Checks{
		Guard:    func(st *session.Statement, n *logical.Node) error { return checkClock(st, n, false) },
		Interval: inside,
	})
	return table.RetryConflicts().Exec(ctx, r.statement, r.arguments(in)...)
}

func (r *run) replace(ctx context.Context, table dataframe.DeltaTable, in Interval, create bool) (*dataframe.WriteReport, error) {
	rows := r.Rows(r.session, in)
	write := rows.Write().ReplaceWhere(in.Contains(r.column()))
	if create {
		schema, err := rows.Schema(ctx)
		if err != nil {
			return nil, err
		}
		if byDate, err := r.isByDate(schema); err != nil {
			return nil, err
		} else if byDate && len(schema) > 1 { // The files need a column that is not the partition column.
			write = write.PartitionBy(r.Column)
		}
	}
	return table.Write(ctx, write)
}

// checkRecorded makes sure that a commit which was skipped as done was done by this very job.
func (r *run) checkRecorded(ctx context.Context, i int, report *dataframe.WriteReport) error {
	if r.onSpark || !report.Commit.Skipped {
		return nil
	}
	stored, err := r.table.AppVersion(ctx, r.appID(r.report.Outcomes[i].Interval))
	if err == nil && stored != r.version(i) {
		err = invalid("%s does not show this interval as done: another backfill has written it meanwhile", r.Table)
	}
	return err
}

// finalError returns an error if any interval has failed or has not run.
func (r *run) finalError(ctx context.Context) error {
	outcomes := r.report.Outcomes
	if r.readsTarget && ctx.Err() == nil {
		r.noteStale(ctx)
	}
	undone := slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.Status != Failed && o.Status != NotRun })
	if len(undone) == 0 {
		return nil
	}
	cause := ctx.Err()
	if i := slices.IndexFunc(undone, func(o Outcome) bool { return o.Err != nil }); i >= 0 {
		cause = fmt.Errorf("%s: %w", undone[i].Interval, undone[i].Err)
	}
	return fault.New("BACKFILL_INCOMPLETE",
		"%d of %d intervals are not done, and keep their old rows; the same command resumes. %w",
		len(undone), len(outcomes), cause)
}

// noteStale adds a note about later rows that were computed from the rows which this run has replaced.
func (r *run) noteStale(ctx context.Context) {
	stale := r.whole
	for _, o := range r.report.Outcomes {
		if o.Status == Written {
			stale.Start = o.End
		}
	}
	if stale.Start.Equal(r.whole.Start) {
		return
	}
	start, _ := stale.Bounds()
	column := dataframe.Col(r.column())
	latest := r.table.Frame().Filter(column.Ge(start)).Agg(dataframe.Call("max", column).Cast("string"))
	last, err := dataframe.First[*string](ctx, latest)
	switch {
	case err != nil:
		r.note("Any intervals from %s on are now stale; looking for them failed: %v", stale.format(stale.Start), err)
	case last != nil:
		r.note("The intervals from %s to %s are now stale, as they were computed from the old rows. Run them too.",
			stale.format(stale.Start), *last)
	}
}
