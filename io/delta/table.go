// Package delta reads and writes the log of a Delta Lake table: snapshots, time travel, commits
// with conflict detection, checkpoints and VACUUM. It deals in files, and leaves rows to an engine.
//
//	table, err := delta.Open(store.Default, "lake/orders")
//	snapshot, err := table.Latest(ctx)
//	version, err := table.Commit(ctx, &delta.Transaction{Base: snapshot, Operation: "WRITE", Add: files})
package delta

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	logFolder      = "_delta_log"
	lastCheckpoint = "_last_checkpoint"
	versionDigits  = 20
	newest         = 1<<63 - 1
)

// ErrNoTable is the cause of the error for a folder that has no Delta log.
var ErrNoTable = errors.New("there is no Delta table")

// Table is a table's log: the folder _delta_log, which holds one JSON file of actions for each
// version, and a Parquet checkpoint of the whole state every few versions.
//
// Reading gives a [Snapshot], and [Table.Commit] adds a version. A Table is safe for concurrent use. It
// remembers the newest snapshot that it has read, so that the next one costs only the commits since.
type Table struct {
	store    store.Store
	dir      string
	latest   atomic.Pointer[Snapshot]
	manifest sync.Map // of loaded files, by id
}

// Open names a table, which need not exist yet. It reads nothing.
func Open(s store.Store, path string) (*Table, error) {
	if path == "" {
		return nil, fault.New("PATH_NOT_FOUND", "the path is empty")
	}
	dir, err := store.Canonical(path)
	return &Table{store: s, dir: dir}, err
}

// Dir is the table's folder, in canonical form.
func (t *Table) Dir() string { return t.dir }

func (t *Table) inLog(name string) string { return t.dir + "/" + logFolder + "/" + name }

func (t *Table) commitPath(version int64) string { return t.inLog(fmt.Sprintf("%020d.json", version)) }

// Latest reads the newest version.
func (t *Table) Latest(ctx context.Context) (s *Snapshot, err error) {
	if known := t.latest.Load(); known != nil {
		s, err = t.advance(ctx, known)
	}
	if s == nil && err == nil {
		s, err = t.load(ctx, newest)
	}
	if err == nil {
		t.latest.Store(s)
	}
	return s, err
}

// At reads a version, with its own columns and protocol.
func (t *Table) At(ctx context.Context, version int64) (*Snapshot, error) {
	if version < 0 {
		return nil, fault.New("DELTA_VERSION_NOT_FOUND", "a version cannot be negative")
	}
	return t.load(ctx, version)
}

// fingerprint identifies a snapshot's last log file by its path and its first bytes. While those
// are unchanged, the table has not been dropped and made anew.
type fingerprint struct {
	path string
	head []byte
}

const fingerprintBytes = 1024

func (t *Table) readFingerprint(ctx context.Context, path string) (fingerprint, error) {
	f, err := t.store.Open(ctx, path)
	if err != nil {
		return fingerprint{}, err
	}
	defer f.Close()
	head := make([]byte, fingerprintBytes)
	n, err := f.ReadAt(head, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return fingerprint{path, head[:n]}, err
}

// stillExists reports whether a snapshot's version is still in the log.
func (t *Table) stillExists(ctx context.Context, s *Snapshot) (bool, error) {
	now, err := t.readFingerprint(ctx, s.fingerprint.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && bytes.Equal(now.head, s.fingerprint.head), err
}

// advance brings a snapshot up to date without listing the log. It gives nil if starting afresh is better.
func (t *Table) advance(ctx context.Context, s *Snapshot) (*Snapshot, error) {
	const mostCommits = 16
	var commits []*commit
	for version := s.Version + 1; len(commits) < mostCommits; version++ {
		next, err := t.readCommit(ctx, version)
		if err == nil {
			commits = append(commits, next)
			continue
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if written, err := t.wasWritten(ctx, s, version); written || err != nil {
			return nil, err
		}
		if exists, err := t.stillExists(ctx, s); !exists {
			return nil, err
		}
		return s.after(commits)
	}
	return nil, nil
}

// commit is the actions that led to a version: those of its own file, or all in a checkpoint.
type commit struct {
	actions
	version     int64
	fingerprint fingerprint
}

func (t *Table) readCommit(ctx context.Context, version int64) (*commit, error) {
	path := t.commitPath(version)
	data, err := store.ReadFile(ctx, t.store, path)
	if err != nil {
		return nil, err
	}
	c := &commit{version: version, fingerprint: fingerprint{path, bytes.Clone(data[:min(len(data), fingerprintBytes)])}}
	if err := c.parse(data); err != nil {
		return nil, damaged(path, err)
	}
	return c, nil
}

func damaged(path string, err error) error {
	return fault.New("DELTA_LOG_DAMAGED", "cannot read %s: %w", path, err)
}

func (t *Table) noTable() error {
	return fault.New("DELTA_TABLE_NOT_FOUND", "%w at %s", ErrNoTable, t.dir)
}

// checkpointHint gives the version that _last_checkpoint names, or -1. That file may be stale or damaged.
func (t *Table) checkpointHint(ctx context.Context) (int64, error) {
	hint, err := store.ReadFile(ctx, t.store, t.inLog(lastCheckpoint))
	if version := gjson.GetBytes(hint, "version"); version.Exists() {
		return version.Int(), nil
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return -1, err
}

// load reads a version from scratch. It trusts _last_checkpoint only as a place to start looking.
func (t *Table) load(ctx context.Context, version int64) (*Snapshot, error) {
	const mostListings = 8
	hint, _ := t.checkpointHint(ctx) // Without the hint, the whole log is listed.
	if hint > 0 && hint <= version {
		if l, err := t.list(ctx, hint); err == nil && len(l.checkpoints) > 0 {
			if s, err := t.rebuild(ctx, l, version); err == nil {
				return s, nil
			}
		}
	}
	// Another writer's clean-up may delete the listed files before they are read,
	// so a failure counts only if the log is still as it was listed.
	var previous *listing
	var failure error
	for range mostListings {
		l, err := t.list(ctx, 0)
		if err != nil {
			return nil, err
		} else if previous != nil && l.equal(previous) {
			break
		}
		s, err := t.rebuild(ctx, l, version)
		if err == nil || hint < 0 && len(l.all) == 0 {
			return s, err
		}
		previous, failure = l, err
	}
	return nil, failure
}

// rebuild reads a version from the newest readable checkpoint that is not past it, and from the commits since.
func (t *Table) rebuild(ctx context.Context, l *listing, version int64) (*Snapshot, error) {
	switch {
	case l.last() < 0:
		return nil, t.noTable()
	case version == newest:
		version = l.last()
	case version > l.last() || version < l.first():
		return nil, fault.New("DELTA_VERSION_NOT_FOUND", "%s has no version %d; it has versions %d to %d",
			t.dir, version, l.first(), l.last())
	}
	var unreadable error
	for _, parts := range slices.Backward(l.checkpoints) {
		if parts[0].version > version {
			continue
		}
		checkpoint, err := t.readCheckpoint(ctx, l, parts)
		if err == nil {
			return t.replay(ctx, checkpoint, parts[0].Path, version)
		}
		if unreadable == nil {
			unreadable = err
		}
	}
	if unreadable != nil && l.first() > 0 {
		return nil, unreadable
	}
	return t.replay(ctx, nil, t.commitPath(0), version)
}

// replay applies the commits up to a version to a checkpoint, or to an empty table if checkpoint is nil.
// start is the path of that checkpoint, or of the first commit.
// It reads commits by their numbers, since a listing may miss one that was made while it ran.
func (t *Table) replay(ctx context.Context, checkpoint *commit, start string, to int64) (*Snapshot, error) {
	const batchSize = 4 * store.Parallel
	var commits []*commit
	var from int64
	if checkpoint != nil {
		commits, from = append(commits, checkpoint), checkpoint.version+1
	}
	for ; from <= to; from += batchSize {
		batch := make([]*commit, min(to-from+1, batchSize))
		err := store.Each(batch, func(i int, _ *commit) (err error) {
			version := from + int64(i)
			if batch[i], err = t.readCommit(ctx, version); errors.Is(err, fs.ErrNotExist) {
				return fault.New("DELTA_VERSIONS_NOT_CONTIGUOUS", "the log of %s lacks version %d, so version %d cannot be read",
					t.dir, version, to)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		commits = append(commits, batch...)
	}
	s, err := t.Empty().after(commits)
	if err == nil && len(commits) > 1 && s.cleansLogEagerly() {
		// Clean-up deletes the start first. While that exists, none of the commits was a stray one.
		_, err = t.store.Stat(ctx, start)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}
