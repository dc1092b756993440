package dataframe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// Changes reads the table's change data feed from one version to another, both included. A negative end is the newest
// version. Each row has the table's columns, and then _change_type, _commit_version and _commit_timestamp.
func (t DeltaTable) Changes(start, end int64) *Frame {
	options := format.Options{
		table.ChangeFeedOption.Key():      "true",
		table.StartingVersionOption.Key(): strconv.FormatInt(start, 10),
	}
	if end >= 0 {
		options[table.EndingVersionOption.Key()] = strconv.FormatInt(end, 10)
	}
	return t.read(options)
}

// read is Frame with the options of a read.
func (t DeltaTable) read(options format.Options) *Frame {
	if t.commit.err != nil {
		return t.session.failed(t.commit.err)
	}
	frame := t.session.from(&logical.Table{Path: t.target.Table, Options: options})
	if t.namespace != "" {
		frame.query = logical.NewQuery(&logical.InNamespace{Name: t.namespace}, frame.query)
	}
	if t.target.Alias != "" {
		return frame.As(t.target.Alias)
	}
	return frame
}

// Change is a [Merge] or a [Writer] that has not run yet.
type Change interface {
	// applyTo runs the change on a table, with that table's Once and After.
	applyTo(ctx context.Context, target DeltaTable) (*WriteReport, error)
}

var errOwnOnce = errors.New("the change of an incremental job cannot have a Once of its own")

func (m Merge) applyTo(ctx context.Context, target DeltaTable) (*WriteReport, error) {
	switch {
	case !slices.Equal(m.table.target.Table, target.target.Table) || m.table.namespace != target.namespace:
		return nil, misuse("the job must merge into the table on which ApplyChanges is called, under the same name")
	case m.table.commit.App != nil:
		return nil, misuse("%v", errOwnOnce)
	}
	m.table.commit.App = target.commit.App
	m.table.commit.After = target.commit.After
	return m.Exec(ctx)
}

func (w Writer) applyTo(ctx context.Context, target DeltaTable) (*WriteReport, error) {
	if w.commit.App != nil || w.commit.After != nil {
		return nil, misuse("%v", errOwnOnce)
	}
	if w.write.Mode != sql.Overwrite {
		w = w.Mode(Append)
	}
	return target.Write(ctx, w)
}

// positionPrefix starts the application id under which a job's position is stored. The job's name and the source's
// id follow. RESTORE rewinds such an application, so the position goes back together with the job's results.
const positionPrefix = "shoal.changes.v1/"

// ApplyChanges runs one step of an incremental job that keeps this table up to date with a source table.
//
// It calls step with the source's changes since the job's last run, as [DeltaTable.Changes] gives them. In the first run those
// are all the source's rows, as inserts. step returns a merge into this table, or a write, which appends unless it
// overwrites. That commits together with the job's new position, so each change is applied exactly once, whatever crashes.
//
// If the source has no new version, step is not called and the report says Skipped. Of two instances that run at once,
// one fails with DELTA_CONCURRENT_TRANSACTION and changes nothing.
func (t DeltaTable) ApplyChanges(
	ctx context.Context, job string, source DeltaTable, step func(changes *Frame) (Change, error),
) (*WriteReport, error) {
	if job == "" || strings.Contains(job, "/") || step == nil {
		return nil, located(misuse("ApplyChanges takes a job's name, which has no slash, and a function"), caller())
	}
	// The target is read first. Another instance could otherwise store a position that is past the source's snapshot.
	present, err := t.Snapshot(ctx)
	if errors.Is(err, delta.ErrNoTable) || fault.HasClass(err, "TABLE_OR_VIEW_NOT_FOUND") {
		present = &delta.Snapshot{Version: -1}
	} else if err != nil {
		return nil, err
	}
	newest, err := source.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	app, position, err := findPosition(present, newest, job)
	if err != nil {
		return nil, located(err, caller())
	}
	if position == newest.Version {
		report := newWriteReport(new(Report))
		report.Commit = &Committed{Version: present.Version, Skipped: true}
		return report, nil
	}

	changes := source.Changes(position+1, newest.Version)
	reached := newest.Version
	if position < 0 {
		if changes, reached, err = source.rowsAsInserts(ctx); err != nil {
			return nil, err
		}
	}
	change, err := step(changes)
	if err != nil || change == nil {
		return nil, cmp.Or(err, located(misuse("the job returned no change"), caller()))
	}
	return change.applyTo(ctx, t.Once(app, reached).After(position))
}

// findPosition returns a job's application id, and the last version of the source that it has applied, or -1.
func findPosition(target, source *delta.Snapshot, job string) (app string, position int64, err error) {
	if !source.Enabled(delta.ChangeDataFeed) {
		return "", 0, fault.New("DELTA_MISSING_CHANGE_DATA",
			"%s records no changes; set its property %s to true", source.Table.Dir(), delta.ChangeDataFeed)
	}
	prefix := positionPrefix + job + "/"
	app, position = prefix+source.Metadata.ID, -1
	for id := range target.Apps {
		version, found := target.AppVersion(id)
		if !found || !strings.HasPrefix(id, prefix) {
			continue
		}
		if id != app || version > source.Version {
			return "", 0, fault.New("DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE",
				"the job %q has read another table than the one now at %s; to start over, empty its target with CREATE OR REPLACE",
				job, source.Table.Dir())
		}
		position = version
	}
	return app, position, source.CheckFeedColumns()
}

// rowsAsInserts reads the newest version as if its commit had inserted all its rows.
func (t DeltaTable) rowsAsInserts(ctx context.Context) (rows *Frame, version int64, err error) {
	history, err := t.History(ctx, 1)
	if err != nil || len(history) == 0 {
		return nil, 0, cmp.Or(err, error(fault.New("DELTA_NO_COMMITS_FOUND", "the source's log has no commits")))
	}
	last := history[0]
	rows = t.read(format.Options{table.VersionOption.Key(): strconv.FormatInt(last.Version, 10)}).
		WithColumn(delta.ChangeTypeColumn, Lit(string(delta.Insert))).
		WithColumn(delta.CommitVersionColumn, Lit(last.Version)).
		WithColumn(delta.CommitTimestampColumn, Lit(last.Time))
	if t.target.Alias != "" {
		rows = rows.As(t.target.Alias)
	}
	return rows, last.Version, nil
}
