package command

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// deltaChange is a statement that changes a Delta table: queries, and then a commit.
type deltaChange struct {
	location  string
	operation string
	options   format.Options
	creates   bool // there need not be a table yet
	optional  bool // it gives up when it loses
	// prepare runs the queries and fills in the transaction. It is called again after a lost commit.
	prepare func(*attempt) error
	// survives says which conflicts are cause for another attempt, beside those that are for every statement.
	survives  func(*delta.Conflict) bool
	takeTurns bool // it is expected to meet others that it survives
}

// attempt is a change against one version of the table.
type attempt struct {
	delta.Transaction
	st       *catalog.Statement
	commit   catalog.CommitOptions
	report   *adaptive.Report
	priority rank
	staged   []string // the paths that it has written
	// keep has files that the next attempt would only write again, and kept those of the last one.
	keep, kept *stagedRows
}

// errNothingToDo ends a change without a commit.
var errNothingToDo = errors.New("there is nothing to commit")

const cleanupTimeout = time.Minute

func (c deltaChange) run(st *catalog.Statement) (*attempt, error) {
	log, err := st.Session.DeltaLog(c.location)
	if err != nil {
		return nil, err
	}
	commit, err := commitOptions(st, c.options)
	if err != nil {
		return nil, err
	}
	c.takeTurns = c.takeTurns || commit.Retry
	a, err := c.persist(st, log, commit)
	if err == nil && !st.Committed.Skipped && len(a.Add) > 0 && !a.Rearranges && a.Operation != "RESTORE" {
		autoCompact(a)
	}
	return a, err
}

// persist makes attempts until one commits, or loses in a way that the user must hear of.
func (c deltaChange) persist(st *catalog.Statement, log *catalog.DeltaLog, commit catalog.CommitOptions) (*attempt, error) {
	var kept *stagedRows
	priority := noPriority
	for losses := 0; ; losses++ {
		a := &attempt{st: st, commit: commit, kept: kept, priority: priority}
		a.Operation, a.UserMetadata, a.Parameters, a.Metrics = c.operation, commit.UserMetadata, map[string]string{}, map[string]int64{}
		err := c.try(a, log, losses)
		if err == nil && !st.Committed.Skipped || errors.Is(err, delta.ErrUnknownOutcome) {
			return a, err
		}
		conflict, lost := errors.AsType[*delta.Conflict](err)
		again := lost && (commit.Retry || conflict.Kind == delta.ConcurrentCompact && !c.optional || conflict.Kind == delta.ConcurrentApp ||
			!a.Base.Exists() || c.survives != nil && c.survives(conflict))
		if kept != nil {
			a.staged = append(a.staged, kept.paths...)
		}
		if kept = nil; again && a.keep != nil {
			kept = a.keep
		}
		discard(st, a.staged, kept)
		if !again {
			return a, err
		}
		if conflict.Kind == delta.ConcurrentCompact && priority == noPriority {
			if priority = changePriority; a.Rearranges {
				priority = optimizePriority
			}
			defer a.claimPriority(priority)()
		}
		time.Sleep(rand.N(time.Duration(min(losses, 20))*5*time.Millisecond + 1))
		st.Unpin()
	}
}

func (c deltaChange) try(a *attempt, log *catalog.DeltaLog, losses int) (err error) {
	st := a.st
	if turns := int64(1); c.takeTurns {
		if losses > 0 {
			turns = catalog.AllTurns
		}
		if err := log.Turns.Acquire(st.Context, turns); err != nil {
			return err
		}
		defer log.Turns.Release(turns)
	}
	if a.Base, err = st.Snapshot(log.Table); err != nil {
		return err
	} else if !a.Base.Exists() && !c.creates {
		return catalog.NoDeltaTable(log.Dir())
	}
	st.Committed = &catalog.Committed{Version: a.Base.Version, Skipped: true, Metrics: a.Metrics}
	if err = cmp.Or(a.Base.CheckWritable(), a.checkApp()); err == nil {
		err = c.prepare(a)
	}
	if errors.Is(err, errNothingToDo) || err == nil && a.Definition == nil && len(a.Add)+len(a.Remove)+len(a.Apps)+len(a.UserMetadata) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	a.countFiles()
	version, err := log.Commit(st.Context, &a.Transaction)
	if err == nil {
		st.Committed.Version, st.Committed.Skipped = version, false
	}
	return err
}

// commitOptions adds those that Delta takes as a write's options.
func commitOptions(st *catalog.Statement, options format.Options) (catalog.CommitOptions, error) {
	commit := st.Commit
	commit.UserMetadata = cmp.Or(commit.UserMetadata, options["usermetadata"])
	if id, spelled := options["txnappid"], options["txnversion"]; id+spelled != "" {
		version, err := strconv.ParseInt(spelled, 10, 64)
		if err != nil || id == "" {
			return commit, fault.New("DELTA_INVALID_IDEMPOTENT_WRITES_OPTIONS", "txnAppId and txnVersion go together, and the latter is a whole number")
		}
		commit.App = &delta.AppVersion{AppID: id, Version: version}
	}
	return commit, nil
}

func (a *attempt) checkApp() error {
	app, after := a.commit.App, a.commit.After
	if app == nil {
		return nil
	}
	stored, found := a.Base.AppVersion(app.AppID)
	if !found {
		stored = -1
	}
	switch {
	case after != nil && max(*after, -1) != stored:
		return fault.New(string(delta.ConcurrentApp), "the application %q is at version %d, and no longer at %d; nothing was changed", app.AppID, stored, *after)
	case found && stored >= app.Version:
		return errNothingToDo
	}
	a.Apps = append(a.Apps, *app)
	return nil
}

func (a *attempt) countFiles() {
	for prefix, files := range map[string][]*delta.File{"numAdded": a.Add, "numRemoved": a.Remove} {
		a.Metrics[prefix+"Files"], a.Metrics[prefix+"Bytes"] = int64(len(files)), totalSize(files)
	}
}

func totalSize(files []*delta.File) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

// discard deletes files that no commit names. One that stays behind is harmless, and VACUUM takes it.
func discard(st *catalog.Statement, paths []string, except *stagedRows) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(st.Context), cleanupTimeout)
	defer cancel()
	spared := map[string]bool{}
	if except != nil {
		for _, path := range except.paths {
			spared[path] = true
		}
	}
	_ = store.Each(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return spared[path] }), func(_ int, path string) error {
		return st.Files.Store.Delete(ctx, path)
	})
}

// definition is the one that the commit will leave the table with.
func (a *attempt) definition() *delta.Definition { return cmp.Or(a.Definition, &a.Base.Definition) }

func (a *attempt) newScan() *deltafiles.Scan {
	return deltafiles.NewScan(a.st.Files, a.Base.Table, a.definition())
}

func (a *attempt) scanOf(files []*delta.File) (*deltafiles.Scan, error) {
	scan := a.newScan()
	return scan, scan.Fill(a.st.Context, files)
}

func everyFile(*delta.File) bool { return true }

// readsTable reports whether a plan reads the table other than through own, which may be nil.
func (a *attempt) readsTable(n *logical.Node, own *logical.Files) (reads bool) {
	n.Walk(func(n *logical.Node) {
		files, ok := n.Op.(*logical.Files)
		reads = reads || ok && files != own && files.Label == a.Base.Table.Dir()
	})
	return reads
}

// counts is a result of one row, from pairs of a column's name and the metrics that add up to it.
func (a *attempt) counts(columns ...[]string) Result {
	schema, row := make(types.Schema, len(columns)), make([]vector.Value, len(columns))
	for i, column := range columns {
		schema[i] = types.Field{Name: column[0], Type: types.Long}
		for _, metric := range column[1:] {
			row[i].Int += a.Metrics[metric]
		}
	}
	return Result{Plan: logical.NewValues(schema, row), Report: a.report}
}

// deltaLocation finds the folder of a table that must be a Delta table.
func deltaLocation(st *catalog.Statement, name []string, statement string) (string, error) {
	spelled := strings.Join(name, ".")
	if len(name) == 1 && st.TemporaryView(name[0]) != nil {
		return "", fault.New("EXPECT_TABLE_NOT_VIEW", "%q is a view, and %s needs a table", spelled, statement)
	}
	switch table, err := st.Get(name); {
	case err != nil:
		return "", err
	case table.IsView():
		return "", fault.New("EXPECT_TABLE_NOT_VIEW", "%q is a view, and %s needs a table", spelled, statement)
	case table.Format != catalog.Delta:
		return "", fault.New("UNSUPPORTED_FEATURE", "%s needs a Delta table, and %q is stored as %s; CONVERT TO DELTA adopts Parquet", statement, spelled, table.Format)
	default:
		return table.Location, nil
	}
}

// runOn carries the change out on a named table.
func (c deltaChange) runOn(st *catalog.Statement, name []string) (a *attempt, err error) {
	if c.location, err = deltaLocation(st, name, c.operation); err != nil {
		return nil, err
	}
	return c.run(st)
}
