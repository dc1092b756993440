package folder

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	maxAttempts  = 100
	maxLinkDepth = 8
)

// gracePeriod is how long a reader waits for the writer of a new journal to move its files.
// After that the writer is presumed dead, and the reader uses the staged files where they are.
var gracePeriod = func(dir string) time.Duration {
	if store.IsLocal(dir) {
		return 2 * time.Second
	}
	return 30 * time.Second
}

// snapshot is the contents of a folder at one moment. A write that has committed but not yet moved its files
// counts in full: the files that it adds are listed, from where they are staged, and those that it removes are not.
type snapshot struct {
	files   []foundFile // hidden ones too, by name
	links   []string    // links to folders, which were followed
	head    uint64      // the number of the folder's own newest journal
	pending []*journal
}

// takeSnapshot lists what g may match below root. A listing is not atomic, so it is taken again
// unless the newest journals of all the folders that it covers were the same before and after.
func takeSnapshot(ctx context.Context, s store.Store, root string, g glob) (*snapshot, error) {
	journalDirs, start := tableFolders(root), time.Now()
	for attempt := 0; attempt < maxAttempts; {
		before, err := readHeads(ctx, s, journalDirs)
		if err != nil {
			return nil, err
		}
		if time.Since(start) < gracePeriod(root) && slices.ContainsFunc(before, head.isFresh) {
			if err := pause(ctx, gracePeriod(root)/200); err != nil {
				return nil, err
			}
			continue
		}
		attempt++
		walk := walker{store: s, files: map[string]foundFile{}, journalDirs: slices.Clone(journalDirs)}
		if err := walk.visit(ctx, root, g, 0); err != nil {
			return nil, err
		}
		if len(walk.journalDirs) > len(journalDirs) {
			journalDirs = walk.journalDirs
			continue
		}
		v := &snapshot{links: walk.links, head: before[0].number}
		failure := v.applyJournals(ctx, s, before, walk.files)
		after, err := readHeads(ctx, s, journalDirs)
		if err != nil {
			return nil, err
		}
		if slices.EqualFunc(before, after, head.equal) {
			v.files = slices.SortedFunc(maps.Values(walk.files), func(a, b foundFile) int { return strings.Compare(a.name, b.name) })
			return v, failure
		}
	}
	return nil, fault.New("CONCURRENT_WRITE",
		"%s keeps changing while it is listed; use a Delta table for data that is written this often", root)
}

// applyJournals changes files to what they will be once the pending journals are finished.
func (v *snapshot) applyJournals(ctx context.Context, s store.Store, heads []head, files map[string]foundFile) error {
	for _, h := range heads {
		if !h.pending {
			continue
		}
		j, err := readJournal(ctx, s, h)
		if err != nil {
			return err
		}
		v.pending = append(v.pending, j)
		for _, name := range j.Remove {
			delete(files, store.Join(j.dir, name))
		}
		for _, name := range j.Add {
			final := store.Join(j.dir, name)
			if _, moved := files[final]; moved {
				continue
			}
			entry, err := s.Stat(ctx, j.staged(name))
			if errors.Is(err, fs.ErrNotExist) {
				entry, err = s.Stat(ctx, final)
			}
			if err != nil {
				return j.explain(err)
			}
			files[final] = foundFile{Entry: entry, name: final}
		}
	}
	return nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// walker goes through a tree of folders, and gathers the files and the folders that have journals.
type walker struct {
	store       store.Store
	files       map[string]foundFile
	journalDirs []string
	links       []string
}

func (w *walker) visit(ctx context.Context, dir string, g glob, linkDepth int) error {
	whole := len(g) == 0 || g[0] == "**"
	entries, err := w.store.List(ctx, dir, store.ListOptions{Recursive: whole})
	if err != nil {
		return err
	}
	for _, e := range entries {
		below := e.Path[len(dir):]
		if at := strings.Index(below+"/", "/"+stateFolder+"/"); at >= 0 {
			if journalDir := store.Join(dir, below[:at]); !slices.Contains(w.journalDirs, journalDir) {
				w.journalDirs = append(w.journalDirs, journalDir)
			}
			continue
		}
		switch name := store.Base(e.Path); {
		case !e.IsDir:
			w.files[e.Path] = foundFile{Entry: e, name: e.Path}
		case slices.ContainsFunc(strings.Split(below, "/"), IsHidden):
		case !whole && matches(g[0], name):
			err = w.visit(ctx, e.Path, g[1:], linkDepth)
		case whole && linkDepth == maxLinkDepth:
			err = fault.New("INVALID_PATH", "the links at %s form a loop, or are more than %d deep", e.Path, maxLinkDepth)
		case whole:
			w.links = append(w.links, e.Path)
			err = w.visit(ctx, e.Path, nil, linkDepth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
