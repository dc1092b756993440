package dataframe

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	deltatable "github.com/shoal-engine/shoal/dataframe/internal/table/delta"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
)

// DeltaTable changes and maintains a Delta table. Each action works on the version that is newest when
// it starts, and takes effect whole or not at all. The methods that are not actions return a changed copy.
type DeltaTable struct {
	session *Session
	target  sql.Target
	// namespace was the current one when the table was named, so that a later USE does not change which table is meant.
	namespace string
	commit    commitOptions
	checked
}

// Delta names the table in a folder.
func (s *Session) Delta(path string) DeltaTable {
	return DeltaTable{session: s, target: sql.Target{Table: []string{deltatable.Name, path}}}
}

// DeltaByName names a table as SQL does: "orders", "sales.orders" or "delta.`lake/orders`".
func (s *Session) DeltaByName(name string) DeltaTable {
	path, err := sql.ParseName(name)
	return DeltaTable{
		session: s, target: sql.Target{Table: path}, namespace: s.state.Namespace(), commit: commitOptions{err: located(err, caller())},
	}
}

// DeltaAt is Delta for text that looks like a path, and DeltaByName for any other.
func (s *Session) DeltaAt(nameOrPath string) DeltaTable {
	if table.LooksLikePath(nameOrPath) {
		return s.Delta(nameOrPath)
	}
	return s.DeltaByName(nameOrPath)
}

// As lets conditions name the table's columns as "alias.column".
func (t DeltaTable) As(alias string) DeltaTable {
	t.target.Alias = alias
	return t
}

// Once makes the next change happen exactly once, as [Writer.Once] does.
func (t DeltaTable) Once(appID string, version int64) DeltaTable {
	t.commit.once(appID, version)
	return t
}

// After makes Once conditional, as [Writer.After] does.
func (t DeltaTable) After(version int64) DeltaTable {
	t.commit.After = &version
	return t
}

// UserMetadata is text that the table's history keeps with the change, which then commits even if it alters no row.
func (t DeltaTable) UserMetadata(text string) DeltaTable {
	t.commit.UserMetadata = text
	return t
}

// RetryConflicts makes a change start again on the newest version after any conflict with another writer. By default
// it does so only after a conflict with a compaction.
func (t DeltaTable) RetryConflicts() DeltaTable {
	t.commit.Retry = true
	return t
}

// Frame reads the table.
func (t DeltaTable) Frame() *Frame { return t.read(nil) }

// Append adds rows, whose columns are matched by name. It makes the table if there is none.
func (t DeltaTable) Append(ctx context.Context, rows *Frame) (*WriteReport, error) {
	return t.Write(ctx, rows.Write().Mode(Append))
}

// Write carries out a write to this table, with the table's Once, UserMetadata and RetryConflicts.
func (t DeltaTable) Write(ctx context.Context, w Writer) (*WriteReport, error) {
	w.write.Table, w.write.Format, w.namespace = t.target.Table, deltatable.Name, t.namespace
	w.commit.App, w.commit.After = cmp.Or(w.commit.App, t.commit.App), cmp.Or(w.commit.After, t.commit.After)
	w.commit.UserMetadata, w.commit.Retry, w.err = t.commit.UserMetadata, t.commit.Retry, cmp.Or(w.err, t.commit.err)
	return w.run(ctx)
}

// Exec runs a statement that changes a Delta table, with this table's Once, UserMetadata and RetryConflicts.
func (t DeltaTable) Exec(ctx context.Context, text string, args ...any) (*WriteReport, error) {
	statement, _, err := t.session.parse(text, args)
	return t.run(ctx, statement, err)
}

// Delete removes the rows for which a condition is true. Lit(true) removes all.
func (t DeltaTable) Delete(ctx context.Context, where Column) (*WriteReport, error) {
	condition, err := termOf(where)
	return t.run(ctx, &sql.Delete{Target: t.target, Where: condition}, err)
}

// Assignments give columns, or fields as "address.city", their new values.
type Assignments map[string]Column

func (set Assignments) list() (list []sql.Assignment, err error) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		value, failed := termOf(set[name])
		column := sql.ParseColumn(name)
		if column.Kind != logical.NameTerm {
			failed = misuse("%q is not a column to set", name)
		}
		list, err = append(list, sql.Assignment{Column: column.Path, Value: value}), cmp.Or(err, failed)
	}
	if len(list) == 0 {
		err = misuse("there is no column to set")
	}
	return list, err
}

func termOf(c Column) (*logical.Term, error) {
	if c.err == nil && c.term == nil {
		return nil, misuse("the Column is empty; make one with Col, Lit or Expr")
	}
	return c.term, c.err
}

// Update changes the rows for which a condition is true. All values are computed from the old row.
func (t DeltaTable) Update(ctx context.Context, where Column, set Assignments) (*WriteReport, error) {
	condition, badCondition := termOf(where)
	list, err := set.list()
	return t.run(ctx, &sql.Update{Target: t.target, Set: list, Where: condition}, cmp.Or(badCondition, err))
}

// OptimizeOptions narrow or widen what [DeltaTable.Optimize] does.
type OptimizeOptions struct {
	Where    Column   // on partition columns; the zero Column takes all partitions
	ZOrderBy []string // clusters each partition by these columns
	Full     bool     // clusters all of a clustered table anew
}

// Optimize packs small files to the target size, or clusters the table if it has clustering columns.
func (t DeltaTable) Optimize(ctx context.Context, options ...OptimizeOptions) (*WriteReport, error) {
	s, err := &sql.Optimize{Table: t.target.Table}, error(nil)
	for _, o := range options {
		s.Where, s.Full, err = cmp.Or(o.Where.term, s.Where), s.Full || o.Full, cmp.Or(err, o.Where.err)
		for _, name := range o.ZOrderBy {
			s.ZOrderBy = append(s.ZOrderBy, sql.ParseColumn(name).Path)
		}
	}
	return t.run(ctx, s, err)
}

// Purge rewrites the files that still hold deleted rows or dropped columns, so that Vacuum can delete that data.
func (t DeltaTable) Purge(ctx context.Context) (*WriteReport, error) {
	return t.run(ctx, &sql.Optimize{Table: t.target.Table, Purge: true}, nil)
}

// Restore makes the rows and columns of an earlier version the newest, in a new commit.
func (t DeltaTable) Restore(ctx context.Context, version int64) (*WriteReport, error) {
	number := logical.Constant(types.Long, vector.Value{Int: version})
	return t.run(ctx, &sql.Restore{To: &logical.Table{Path: t.target.Table, Version: number}}, nil)
}

// RestoreTo is Restore for the version that was newest at a time.
func (t DeltaTable) RestoreTo(ctx context.Context, at time.Time) (*WriteReport, error) {
	timestamp := logical.Constant(types.String, vector.Value{Text: at.UTC().Format(time.RFC3339Nano)})
	return t.run(ctx, &sql.Restore{To: &logical.Table{Path: t.target.Table, Timestamp: timestamp}}, nil)
}

// VacuumOptions say what [DeltaTable.Vacuum] keeps.
type VacuumOptions struct {
	Retain *time.Duration // nil is the table's own retention, by default seven days
	DryRun bool
}

// Vacuum deletes the files that no version within the retention needs, and returns their paths.
func (t DeltaTable) Vacuum(ctx context.Context, options ...VacuumOptions) (paths []string, err error) {
	s := &sql.Vacuum{Table: t.target.Table}
	for _, o := range options {
		s.Retain, s.DryRun = cmp.Or(o.Retain, s.Retain), s.DryRun || o.DryRun
	}
	err = t.statement(ctx, func(st *session.Statement) (err error) {
		_, paths, err = command.Vacuum(st, s)
		return err
	})
	return paths, err
}

// History lists the table's commits, newest first: at most limit, unless that is negative.
func (t DeltaTable) History(ctx context.Context, limit int) (history []delta.Commit, err error) {
	err = t.withLog(ctx, func(ctx context.Context, log *delta.Table) (err error) {
		history, err = log.History(ctx, limit)
		return err
	})
	return history, err
}

// Snapshot is the table's newest version: its columns, properties and files.
// The error for a folder that has no table wraps [delta.ErrNoTable].
func (t DeltaTable) Snapshot(ctx context.Context) (snapshot *delta.Snapshot, err error) {
	err = t.withLog(ctx, func(ctx context.Context, log *delta.Table) (err error) {
		snapshot, err = log.Latest(ctx)
		return err
	})
	return snapshot, err
}

// AppVersion is the last version that an application has committed with Once. It is -1 if there is none, or no table yet.
func (t DeltaTable) AppVersion(ctx context.Context, appID string) (int64, error) {
	snapshot, err := t.Snapshot(ctx)
	if errors.Is(err, delta.ErrNoTable) {
		return -1, nil
	} else if err != nil {
		return -1, err
	}
	if version, found := snapshot.AppVersion(appID); found {
		return version, nil
	}
	return -1, nil
}

func (t DeltaTable) withLog(ctx context.Context, use func(context.Context, *delta.Table) error) error {
	return t.statement(ctx, func(st *session.Statement) error {
		opened, err := table.OpenAs[*deltatable.Table](st, t.target.Table, "this call")
		if err != nil {
			return err
		}
		return use(st.Context, opened.Log())
	})
}

// check returns the first mistake in how the table was named or its options were set.
func (t DeltaTable) check() error {
	if t.session == nil {
		return misuse("the table was not named by a session")
	}
	return t.commit.check()
}

func (t DeltaTable) options() session.Options {
	return session.Options{DefaultNamespace: t.namespace, Commit: t.commit.CommitOptions, Checks: session.ChecksOf(t.checked)}
}

func (t DeltaTable) statement(ctx context.Context, work func(*session.Statement) error) error {
	err := t.check()
	if err == nil {
		err = t.session.statement(ctx, t.options(), work)
	}
	return located(err, caller())
}

func (t DeltaTable) run(ctx context.Context, s sql.Statement, invalid error) (report *WriteReport, err error) {
	t.commit.err = cmp.Or(t.commit.err, invalid)
	err = t.statement(ctx, func(st *session.Statement) error {
		result, err := command.Run(st, s)
		if err == nil {
			report = reportOf(result)
		}
		return err
	})
	return report, err
}
