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

// patience is how long the writer of a fresh journal is left to move its files, before it is taken for dead.
var patience = func(dir string) time.Duration {
	if store.IsLocal(dir) {
		return 2 * time.Second
	}
	return 30 * time.Second
}

// view is the contents of a folder at one moment, as they will be when its pending journals are finished.
type view struct {
	files   []located // hidden ones too, by name
	links   []string  // links to folders, which were followed
	head    uint64    // the number of the folder's own newest journal
	pending []*journal
}

// survey lists what g may match below root. A listing takes time, so it counts only
// if the journals that bear on it were the same before and after.
func survey(ctx context.Context, s store.Store, root string, g glob) (*view, error) {
	homes, start := tableFolders(root), time.Now()
	for attempt := 0; attempt < maxAttempts; {
		before, err := readHeads(ctx, s, homes)
		if err != nil {
			return nil, err
		}
		if time.Since(start) < patience(root) && slices.ContainsFunc(before, head.isFresh) {
			if err := pause(ctx, patience(root)/200); err != nil {
				return nil, err
			}
			continue
		}
		attempt++
		walk := walker{store: s, files: map[string]located{}, homes: slices.Clone(homes)}
		if err := walk.visit(ctx, root, g, 0); err != nil {
			return nil, err
		}
		if len(walk.homes) > len(homes) {
			homes = walk.homes
			continue
		}
		v := &view{links: walk.links, head: before[0].number}
		failure := v.applyJournals(ctx, s, before, walk.files)
		after, err := readHeads(ctx, s, homes)
		if err != nil {
			return nil, err
		}
		if slices.EqualFunc(before, after, head.equal) {
			v.files = slices.SortedFunc(maps.Values(walk.files), func(a, b located) int { return strings.Compare(a.name, b.name) })
			return v, failure
		}
	}
	return nil, fault.New("CONCURRENT_WRITE", "%s keeps changing while it is listed; use a Delta table for data that is written this often", root)
}

func (v *view) applyJournals(ctx context.Context, s store.Store, heads []head, files map[string]located) error {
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
			files[final] = located{Entry: entry, name: final}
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

// walker gathers files, and the folders that have journals.
type walker struct {
	store store.Store
	files map[string]located
	homes []string
	links []string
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
			if home := store.Join(dir, below[:at]); !slices.Contains(w.homes, home) {
				w.homes = append(w.homes, home)
			}
			continue
		}
		switch name := store.Base(e.Path); {
		case !e.IsDir:
			w.files[e.Path] = located{Entry: e, name: e.Path}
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
