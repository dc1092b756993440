package folder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// A folder's writes are numbered. A write commits by creating the journal with the next number. The file is created
// exclusively, so only one writer succeeds, and a writer tries only after the previous write is finished. Once the
// journal exists, any process may finish the write: it moves the staged files in, deletes the replaced files, and
// empties the journal. The empty journal stays, so that the next writer knows which number comes next.
const (
	stateFolder    = "_shoal"
	journalPrefix  = "write-"
	stagingPrefix  = "staging-"
	journalVersion = 1
)

// journal is one committed write. Its paths are relative to the folder.
type journal struct {
	Version int      `json:"version"`
	ID      string   `json:"id"`
	Add     []string `json:"add"`
	Remove  []string `json:"remove"`

	dir    string
	number uint64
}

// head is the state of a folder's newest journal. Number 0 means that there is none.
type head struct {
	dir      string
	number   uint64
	pending  bool
	modified time.Time
}

func (h head) equal(o head) bool { return h.number == o.number && h.pending == o.pending }

func (h head) isFresh() bool { return h.pending && time.Since(h.modified) < gracePeriod(h.dir) }

func journalPath(dir string, number uint64) string {
	return store.Join(dir, stateFolder, fmt.Sprintf("%s%010d", journalPrefix, number))
}

func journalNumber(path string) uint64 {
	digits, ok := strings.CutPrefix(store.Base(path), journalPrefix)
	if number, err := strconv.ParseUint(digits, 10, 64); ok && err == nil {
		return number
	}
	return 0
}

// IsUnfinishedCommit reports whether a file is the journal of a write whose rows count, but may not be in place yet.
func IsUnfinishedCommit(e store.Entry) bool {
	return e.Size > 0 && journalNumber(e.Path) > 0 && store.Base(store.Dir(e.Path)) == stateFolder
}

func stagingPath(dir, id string) string { return store.Join(dir, stateFolder, stagingPrefix+id) }

func readHead(ctx context.Context, s store.Store, dir string) (head, error) {
	entries, err := s.List(ctx, store.Join(dir, stateFolder), store.ListOptions{})
	h := head{dir: dir}
	for _, e := range entries {
		if number := journalNumber(e.Path); number > h.number {
			h = head{dir, number, e.Size > 0, e.Modified}
		}
	}
	return h, err
}

// readHeads reads the head of each folder. It ignores a denied listing of any but the
// first, since a user may have access to one partition and not to the table above it.
func readHeads(ctx context.Context, s store.Store, dirs []string) ([]head, error) {
	heads := make([]head, len(dirs))
	return heads, store.Each(dirs, func(i int, dir string) (err error) {
		if heads[i], err = readHead(ctx, s, dir); i > 0 && errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
}

func readJournal(ctx context.Context, s store.Store, h head) (*journal, error) {
	j := &journal{dir: h.dir, number: h.number}
	data, err := store.ReadFile(ctx, s, j.path())
	if err != nil || len(data) == 0 {
		return j, err
	}
	if err := json.Unmarshal(data, j); err != nil {
		return nil, fault.New("CORRUPT_JOURNAL", "cannot read %s: %w", j.path(), err)
	}
	if j.Version != journalVersion {
		return nil, fault.New("CORRUPT_JOURNAL",
			"%s has format version %d, and this Shoal knows %d; upgrade it", j.path(), j.Version, journalVersion)
	}
	for _, name := range slices.Concat(j.Add, j.Remove, []string{j.ID}) {
		if !filepath.IsLocal(name) || slices.ContainsFunc(strings.Split(name, "/"), IsHidden) {
			return nil, fault.New("CORRUPT_JOURNAL", "%s names %q, which is no data file of its folder", j.path(), name)
		}
	}
	return j, nil
}

func (j *journal) path() string { return journalPath(j.dir, j.number) }

func (j *journal) staged(name string) string { return store.Join(stagingPath(j.dir, j.ID), name) }

// explain turns the error for a missing file into advice on how to recover.
func (j *journal) explain(err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fault.New("CORRUPT_JOURNAL", "%s records an interrupted write, one of whose files is gone (%w); "+
		"delete the journal and the files that it lists under \"add\" to go back to the old rows", j.path(), err)
}

// finish carries the journal out. It is idempotent, and several processes may run it at once.
func (j *journal) finish(ctx context.Context, s store.Store) error {
	err := store.Each(j.Add, func(_ int, name string) error {
		err := s.Rename(ctx, j.staged(name), store.Join(j.dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			_, err = s.Stat(ctx, store.Join(j.dir, name))
		}
		return err
	})
	if err != nil {
		if h, failed := readHead(ctx, s, j.dir); failed == nil && h.number > j.number {
			return nil // another writer finished it, and has already replaced its files
		}
		return j.explain(err)
	}
	err = store.Each(j.Remove, func(_ int, name string) error { return s.Delete(ctx, store.Join(j.dir, name)) })
	if err != nil {
		return err
	}
	if err := store.WriteFile(ctx, s, j.path(), nil, store.Replace); err != nil {
		return err
	}
	j.removeLeftovers(ctx, s)
	return nil
}

// removeLeftovers deletes the staging folder and empty partition folders. No reader sees those, so failures are ignored.
func (j *journal) removeLeftovers(ctx context.Context, s store.Store) {
	_ = store.DeleteAll(ctx, s, stagingPath(j.dir, j.ID))
	if !store.IsLocal(j.dir) {
		return
	}
	for _, name := range j.Remove {
		_ = s.Delete(ctx, store.Join(j.dir, folderOf(name), "."+store.Base(name)+".crc")) // Hadoop's checksum
		for dir := folderOf(name); dir != "" && s.Delete(ctx, store.Join(j.dir, dir)) == nil; {
			dir = folderOf(dir)
		}
	}
}
