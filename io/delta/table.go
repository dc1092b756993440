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
	"strconv"
	"strings"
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

// Table is a table's log. It is safe for concurrent use, and remembers the newest snapshot
// that it has read, so that the next one costs only the commits since.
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

// anchor is the start of a snapshot's last log file. While that is unchanged, the table has been
// neither made anew nor cleaned up past the snapshot.
type anchor struct {
	path string
	head []byte
}

const anchorBytes = 1024

func (t *Table) readAnchor(ctx context.Context, path string) (anchor, error) {
	f, err := t.store.Open(ctx, path)
	if err != nil {
		return anchor{}, err
	}
	defer f.Close()
	head := make([]byte, anchorBytes)
	n, err := f.ReadAt(head, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return anchor{path, head[:n]}, err
}

func (t *Table) stillHolds(ctx context.Context, s *Snapshot) (bool, error) {
	now, err := t.readAnchor(ctx, s.anchor.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && bytes.Equal(now.head, s.anchor.head), err
}

// advance brings a snapshot up to date without listing the log. It gives nil if starting afresh is better.
func (t *Table) advance(ctx context.Context, s *Snapshot) (*Snapshot, error) {
	const mostCommits = 16
	var commits []*commit
	for len(commits) < mostCommits {
		next, err := t.readCommit(ctx, s.Version+1+int64(len(commits)))
		if errors.Is(err, fs.ErrNotExist) {
			if holds, err := t.stillHolds(ctx, s); !holds {
				return nil, err
			}
			return s.after(commits)
		} else if err != nil {
			return nil, err
		}
		commits = append(commits, next)
	}
	return nil, nil
}

// commit is the actions that led to a version: those of its own file, or all in a checkpoint.
type commit struct {
	actions
	version int64
	anchor  anchor
}

func (t *Table) readCommit(ctx context.Context, version int64) (*commit, error) {
	path := t.commitPath(version)
	data, err := store.ReadFile(ctx, t.store, path)
	if err != nil {
		return nil, err
	}
	c := &commit{version: version, anchor: anchor{path, bytes.Clone(data[:min(len(data), anchorBytes)])}}
	if err := c.parse(data); err != nil {
		return nil, damaged(path, err)
	}
	return c, nil
}

func damaged(path string, err error) error {
	return fault.New("DELTA_LOG_DAMAGED", "cannot read %s: %w", path, err)
}

// listing is what the log's folder holds, oldest first.
type listing struct {
	commits     []logFile
	checkpoints [][]logFile // only complete ones, each as its parts
	all         []logFile
}

type logFile struct {
	store.Entry
	version int64
}

func (t *Table) list(ctx context.Context, from int64) (*listing, error) {
	entries, err := t.store.List(ctx, t.dir+"/"+logFolder, store.ListOptions{After: t.inLog(fmt.Sprintf("%020d", from))})
	l, partial := new(listing), map[string][]logFile{}
	for _, entry := range entries {
		words := strings.Split(store.Base(entry.Path), ".")
		version, err := strconv.ParseInt(words[0], 10, 64)
		if err != nil || len(words[0]) != versionDigits || len(words) < 2 || entry.IsDir {
			continue
		}
		file, extension := logFile{entry, version}, words[len(words)-1]
		switch l.all = append(l.all, file); {
		case len(words) == 2 && extension == "json":
			l.commits = append(l.commits, file)
		case words[1] != "checkpoint" || entry.Size == 0 || extension != "parquet" && extension != "json":
		case len(words) == 5:
			key := words[0] + words[3]
			if partial[key] = append(partial[key], file); fmt.Sprintf("%010d", len(partial[key])) == words[3] {
				l.checkpoints = append(l.checkpoints, partial[key])
			}
		default:
			l.checkpoints = append(l.checkpoints, []logFile{file})
		}
	}
	return l, err
}

// last is the newest version, or -1.
func (l *listing) last() int64 {
	last := int64(-1)
	if n := len(l.commits); n > 0 {
		last = l.commits[n-1].version
	}
	if n := len(l.checkpoints); n > 0 {
		last = max(last, l.checkpoints[n-1][0].version)
	}
	return last
}

// first is the oldest version that can be rebuilt.
func (l *listing) first() int64 {
	if len(l.checkpoints) == 0 || len(l.commits) > 0 && l.commits[0].version == 0 {
		return 0
	}
	return l.checkpoints[0][0].version
}

func (t *Table) noTable() error {
	return fault.New("DELTA_TABLE_NOT_FOUND", "%w at %s", ErrNoTable, t.dir)
}

// load trusts _last_checkpoint only as a place to start looking.
func (t *Table) load(ctx context.Context, version int64) (*Snapshot, error) {
	hint, _ := store.ReadFile(ctx, t.store, t.inLog(lastCheckpoint))
	if from := gjson.GetBytes(hint, "version").Int(); from > 0 && from <= version {
		if s, err := t.loadFrom(ctx, from, version); err == nil {
			return s, nil
		}
	}
	return t.loadFrom(ctx, 0, version)
}

func (t *Table) loadFrom(ctx context.Context, from, version int64) (*Snapshot, error) {
	l, err := t.list(ctx, from)
	switch {
	case err != nil:
		return nil, err
	case l.last() < 0 || from > 0 && len(l.checkpoints) == 0:
		return nil, t.noTable()
	case version == newest:
		version = l.last()
	case version > l.last() || version < l.first():
		return nil, fault.New("DELTA_VERSION_NOT_FOUND", "%s has no version %d; it has versions %d to %d", t.dir, version, l.first(), l.last())
	}
	var unreadable error
	for _, parts := range slices.Backward(l.checkpoints) {
		if parts[0].version > version {
			continue
		}
		checkpoint, err := t.readCheckpoint(ctx, l, parts)
		if err == nil {
			return t.replay(ctx, []*commit{checkpoint}, checkpoint.version+1, version)
		}
		if unreadable == nil {
			unreadable = err
		}
	}
	if unreadable != nil && l.first() > 0 {
		return nil, unreadable
	}
	return t.replay(ctx, nil, 0, version)
}

// replay reads commits by their numbers, since a listing may miss one that was made while it ran.
func (t *Table) replay(ctx context.Context, commits []*commit, from, to int64) (*Snapshot, error) {
	for ; from <= to; from += 4 * store.Parallel {
		batch := make([]*commit, min(to-from+1, 4*store.Parallel))
		err := store.Each(batch, func(i int, _ *commit) (err error) {
			if batch[i], err = t.readCommit(ctx, from+int64(i)); errors.Is(err, fs.ErrNotExist) {
				return fault.New("DELTA_VERSIONS_NOT_CONTIGUOUS", "the log of %s lacks version %d, so version %d cannot be read", t.dir, from+int64(i), to)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		commits = append(commits, batch...)
	}
	return t.Empty().after(commits)
}
