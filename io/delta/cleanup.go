package delta

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Cleaning the log frees the names of old versions. A writer that has fallen behind could then create such a
// version a second time. No reader would look at that stray commit, and its rows would be lost. This file
// holds the clean-up, and the checks that keep writers from taking a cleaned version for a free one.

// CleanLog deletes the log's files from before the newest checkpoint that is past the table's log retention, and
// the sidecars and lists of loaded files that only they led to. [Table.Commit] does this by itself after a checkpoint.
func (s *Snapshot) CleanLog(ctx context.Context) error {
	retention, err := s.Period(LogRetention)
	if err != nil || !s.Enabled(LogCleanup) {
		return err
	}
	t, expired := s.Table, time.Now().Add(-retention)
	if first, err := t.store.Stat(ctx, t.commitPath(0)); err == nil && first.Modified.After(expired) {
		return nil // A young table is spared the listing.
	}
	l, err := t.list(ctx, 0)
	if err != nil {
		return err
	}
	young := slices.IndexFunc(l.commits, func(f logFile) bool { return f.Modified.After(expired) })
	for _, parts := range slices.Backward(l.checkpoints) {
		version := parts[0].version
		if version > s.Version || young >= 0 && version >= l.commits[young].version {
			continue
		}
		old := l.all[:slices.IndexFunc(l.all, func(f logFile) bool { return f.version >= version })]
		if len(old) == 0 {
			return nil
		}
		// The checkpoint is about to be the only record of those versions, so it must be readable.
		oldest, err := t.readCheckpoint(ctx, l, parts)
		if err != nil {
			return err
		}
		if err := t.deleteLogFiles(ctx, old); err != nil {
			return err
		}
		err = s.cleanManifests(ctx, oldest.apps, expired)
		if slices.Contains(s.Protocol.WriterFeatures, "v2Checkpoint") {
			err = errors.Join(err, t.cleanSidecars(ctx, parts[0].Modified))
		}
		return err
	}
	return nil
}

// deleteLogFiles deletes in parallel. The files from which a replay can start go first,
// so that a clean-up which is interrupted leaves no start with a gap after it.
func (t *Table) deleteLogFiles(ctx context.Context, files []logFile) error {
	var starts, others []string
	for _, file := range files {
		if file.version == 0 || strings.Contains(store.Base(file.Path), ".checkpoint.") {
			starts = append(starts, file.Path)
		} else {
			others = append(others, file.Path)
		}
	}
	remove := func(_ int, path string) error { return t.store.Delete(ctx, path) }
	if err := store.Each(starts, remove); err != nil {
		return err
	}
	return store.Each(others, remove)
}

// longestCommit is far more than the time from a writer's last look at the log to the end of its commit.
const longestCommit = time.Hour

// cleansLogEagerly reports whether the retention is so short that a version can be written and
// cleaned within one commit of another writer. Only such tables pay for the extra checks.
func (d *Definition) cleansLogEagerly() bool {
	retention, err := d.Period(LogRetention)
	return err == nil && retention < longestCommit
}

// wasWritten reports whether the log has reached a version, also if that version's file has been cleaned since.
// Only versions before a checkpoint are cleaned, so the hint usually spares the listing.
func (t *Table) wasWritten(ctx context.Context, base *Snapshot, version int64) (bool, error) {
	if !base.cleansLogEagerly() {
		if hint, err := t.checkpointHint(ctx); hint < version {
			return false, err
		}
	}
	l, err := t.list(ctx, version)
	return l.last() >= version, err
}

// confirm makes sure that a commit which has just been written counts, and is no stray one.
func (t *Table) confirm(ctx context.Context, tx *Transaction, version int64) error {
	if !tx.Base.cleansLogEagerly() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), resolveTimeout)
	defer cancel()
	if l, err := t.list(ctx, version); err == nil && l.hasCommit(version) && l.lastCheckpoint() <= version {
		return nil // Without a later checkpoint, nobody can have cleaned this version.
	}
	if applied, known := t.wasApplied(ctx, tx, version); applied {
		return nil
	} else if known {
		_ = t.store.Delete(ctx, t.commitPath(version)) // Otherwise the next clean-up deletes it.
		return tx.Base.expiredConflict()
	}
	exists, err := t.stillExists(ctx, tx.Base)
	if err != nil {
		return fault.New("DELTA_COMMIT_FAILED", "%w",
			fmt.Errorf("cannot confirm version %d of %s: %w; %w", version, t.dir, err, ErrUnknownOutcome))
	}
	if exists {
		return nil
	}
	return fault.New("DELTA_COMMIT_FAILED", "%w", fmt.Errorf(
		"the log of %s was cleaned while version %d was written, as %s is so short; %w", t.dir, version, LogRetention, ErrUnknownOutcome))
}

// wasApplied looks in the newest version for a file that only this transaction can have added.
func (t *Table) wasApplied(ctx context.Context, tx *Transaction, version int64) (applied, known bool) {
	before := tx.Base.knownPaths()
	witness := slices.IndexFunc(tx.Add, func(f *File) bool { return !before[unescape(f.Path)] })
	if witness < 0 {
		return false, false
	}
	latest, err := t.load(ctx, newest)
	if err != nil || latest.Version < version {
		return false, false
	}
	applied = latest.knownPaths()[unescape(tx.Add[witness].Path)]
	// A later commit may have removed the file, so its absence is proof only while tombstones are kept.
	retention, err := latest.Period(DeletedFileRetention)
	return applied, applied || err == nil && retention >= longestCommit
}

// knownPaths is the set of the paths of the snapshot's files and tombstones.
func (s *Snapshot) knownPaths() map[string]bool {
	paths := make(map[string]bool, len(s.Files)+len(s.Tombstones))
	for _, f := range s.Files {
		paths[unescape(f.Path)] = true
	}
	for _, removed := range s.Tombstones {
		paths[unescape(removed.Path)] = true
	}
	return paths
}
