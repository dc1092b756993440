package delta

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
)

// transaction is one attempt at an operation, against one version of the table. It implements
// [table.Transaction], and collects the actions that package io/delta then commits. It also tracks
// the files that it writes, so that they can be deleted if it does not commit.
type transaction struct {
	snapshot
	log     deltalog.Transaction
	options session.CommitOptions
	claim   *claim

	identityLosses int64 // how often earlier attempts have lost their identity values to other writers

	written []string // the paths of all the files that it has written
	// An append that loses its commit need not write its files again. reusable has such files for the
	// next attempt, and carried has those of the previous one.
	reusable, carried *stagedFiles
	// described has the added and removed files whose changes are in its change data files.
	described map[*deltalog.File]bool
	// completions take back what each call of complete has written.
	completions []func()

	report    *adaptive.Report // of the query that wrote its rows
	version   int64            // that it leaves the table at
	committed bool
}

const backfillAppPrefix = "shoal.backfill."

func newTransaction(st *session.Statement, operation string, options session.CommitOptions) *transaction {
	return &transaction{
		snapshot: snapshot{st: st},
		options:  options,
		log: deltalog.Transaction{
			Operation: operation, UserMetadata: options.UserMetadata, KeepsRowIDs: operation != restoreOperation,
			Parameters: map[string]string{}, Metrics: map[string]int64{},
			// A backfill promises that an interval holds the job's rows and no others.
			Serializable: options.App != nil && strings.HasPrefix(options.App.AppID, backfillAppPrefix),
		},
	}
}

func (tx *transaction) begin(base *deltalog.Snapshot) {
	tx.base, tx.log.Base, tx.version = base, base, base.Version
	tx.redefine(nil)
}

// redefine sets the definition that the commit gives the table. nil keeps the present one.
func (tx *transaction) redefine(d *deltalog.Definition) {
	tx.log.Definition, tx.definition = d, cmp.Or(d, &tx.base.Definition)
}

// change applies statements to the transaction.
func (tx *transaction) change() dml.Change { return dml.In(tx.st, tx) }

func (tx *transaction) Record() table.Record {
	return table.Record{Operation: tx.log.Operation, Parameters: tx.log.Parameters, Metrics: tx.log.Metrics}
}

func (tx *transaction) DependOn(filter *table.Filter) {
	earlier, parser := tx.log.Reads, tx.partitions()
	tx.log.Reads = func(add *deltalog.File) bool {
		return earlier != nil && earlier(add) || filter.MayMatch(&dataFile{add, parser})
	}
}

func (tx *transaction) Allows(table.Removal) error { return tx.base.CheckRemovable() }

func (tx *transaction) RemoveFiles(files []table.File) {
	tx.log.Remove = append(tx.log.Remove, unwrap(files)...)
}

// Evolve implements [table.Evolver].
func (tx *transaction) Evolve(changes []table.ColumnChange) error {
	d, changed := tx.definition.Edit(), false
	for _, change := range changes {
		name := change.Path[len(change.Path)-1]
		parents, err := d.Columns.Find(change.Path[:len(change.Path)-1]...)
		if err != nil {
			return err
		}
		siblings := &d.Columns
		if len(parents) > 0 {
			siblings = &parents.Last().Children
		}
		if change.IsNew {
			*siblings = append(*siblings, deltalog.ColumnsOf(types.Schema{{Name: name, Type: change.Type}})...)
			changed = true
		} else if d.Enabled(deltalog.TypeWidening) && !tx.hasFixedType(d.Columns[d.Columns.Index(change.Path[0])]) {
			changed = (*siblings)[siblings.Index(name)].Widen(change.Type) == nil || changed
		}
	}
	if !changed {
		return nil
	}
	tx.redefine(d)
	return d.Settle(&tx.base.Definition)
}

// advanceApp puts the application's new version into the commit, or ends the operation if the table has reached it.
func (tx *transaction) advanceApp() error {
	app, after := tx.options.App, tx.options.After
	if app == nil {
		return nil
	}
	stored, found := tx.base.AppVersion(app.AppID)
	if !found {
		stored = -1
	}
	switch {
	case after != nil && max(*after, -1) != stored:
		return fault.New(string(deltalog.ConcurrentApp),
			"the application %q is at version %d, and no longer at %d; nothing was changed", app.AppID, stored, *after)
	case found && stored >= app.Version:
		return errNothingToDo
	}
	tx.log.Apps = append(tx.log.Apps, deltalog.AppVersion{AppID: app.AppID, Version: app.Version})
	return nil
}

// rewindApps puts the state of loads and backfills back to that of another version. It leaves alone
// the application that the statement itself commits for.
func (tx *transaction) rewindApps(to *deltalog.Snapshot) error {
	apps, err := tx.base.RewindApps(tx.st.Context, to)
	for _, app := range apps {
		if own := tx.options.App; own == nil || own.AppID != app.AppID {
			tx.log.Apps = append(tx.log.Apps, app)
		}
	}
	return err
}

func (tx *transaction) isEmpty() bool {
	log := &tx.log
	return log.Definition == nil && len(log.Add)+len(log.Remove)+len(log.Apps) == 0 && log.UserMetadata == ""
}

// countFiles fills in the metrics about files, under the names that Delta for Spark uses.
func (tx *transaction) countFiles() {
	metrics, added, removed := tx.log.Metrics, tx.log.Add, tx.log.Remove
	metrics["numAddedFiles"], metrics["numAddedBytes"] = int64(len(added)), totalSize(added)
	metrics["numRemovedFiles"], metrics["numRemovedBytes"] = int64(len(removed)), totalSize(removed)
	if tx.log.Operation == "MERGE" {
		metrics["numTargetFilesAdded"], metrics["numTargetFilesRemoved"] = int64(len(added)), int64(len(removed))
	}
}

func totalSize(files []*deltalog.File) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

func (tx *transaction) result() session.Result {
	commit := &session.Commit{Version: tx.version, Skipped: !tx.committed, Metrics: tx.log.Metrics}
	return session.Result{Report: tx.report, Commit: commit}
}

// abort deletes the files of a transaction that did not commit, apart from those that are spared for
// the next attempt. A file that stays behind is harmless, and VACUUM removes it.
func (tx *transaction) abort(spared *stagedFiles) {
	paths := slices.Clone(tx.written)
	if tx.carried != nil {
		paths = append(paths, tx.carried.paths...)
	}
	if spared != nil {
		isSpared := map[string]bool{}
		for _, path := range spared.paths {
			isSpared[path] = true
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return isSpared[path] })
	}
	tx.deleteFiles(paths)
}

func (tx *transaction) deleteFiles(paths []string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(tx.st.Context), time.Minute)
	defer cancel()
	_ = store.Each(paths, func(_ int, path string) error { return tx.st.Files.Store.Delete(ctx, path) })
}
