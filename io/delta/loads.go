package delta

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	// ShoalAppPrefix starts the application ids whose versions are part of a table's contents:
	// RESTORE rewinds them, and REPLACE clears them.
	ShoalAppPrefix = "shoal."

	loadApp         = ShoalAppPrefix + "load"
	noAppVersion    = -1 // as the protocol cannot remove an application
	manifestVersion = 1
	manifestEnding  = ".json.gz"
)

func isShoalApp(id string) bool { return strings.HasPrefix(id, ShoalAppPrefix) }

// RewindApps gives the entries that put Shoal's own applications back to where they were in another snapshot.
// The list of loaded files is stored anew, since the old one goes when that snapshot leaves the log.
func (s *Snapshot) RewindApps(ctx context.Context, to *Snapshot) (apps []AppVersion, err error) {
	for _, id := range slices.Sorted(maps.Keys(s.Apps)) {
		then, found := to.AppVersion(id)
		if !found {
			then = noAppVersion
		}
		if !isShoalApp(id) || then == s.Apps[id].Version {
			continue
		}
		app := AppVersion{AppID: id, Version: then}
		if id == loadApp && then > 0 {
			loads, err := to.Loads(ctx)
			if err == nil {
				app, err = loads.write(ctx, nil, true)
			}
			if err != nil {
				return nil, err
			}
		}
		apps = append(apps, app)
	}
	return apps, nil
}

// LoadedFile is a source file as it was when it was loaded.
type LoadedFile struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

// LoadedAs is what would be recorded of a file.
func LoadedAs(e store.Entry) LoadedFile { return LoadedFile{e.Size, e.Modified.UnixMilli()} }

// manifest lists some loaded files, and leads to a larger one of those before. It never changes.
type manifest struct {
	Version int                   `json:"version"`
	Parent  int64                 `json:"parent,omitempty"`
	Files   map[string]LoadedFile `json:"files"`
	Expires bool                  `json:"expires,omitempty"` // without it, a RESTORE at any later version may name this one
	id      int64
}

// Loads are the source files that have been loaded into a table, by canonical path.
//
// The list is kept outside the log, so that a million loaded files do not slow opening the table. It is a chain
// of manifests under _shoal/loads, and the log's txn action for the application "shoal.load" names the newest.
type Loads struct {
	table *Table
	chain []*manifest // newest first
}

func (t *Table) manifestDir() string { return store.Join(t.dir, "_shoal", "loads") }

func (t *Table) manifestPath(id int64) string {
	return store.Join(t.manifestDir(), fmt.Sprintf("%020d%s", id, manifestEnding))
}

// Loads reads the list of loaded files. Only the manifests that the table has not read before cost anything.
// If the log has been cleaned past the snapshot meanwhile, the error is a [Conflict].
func (s *Snapshot) Loads(ctx context.Context) (*Loads, error) {
	t := s.Table
	newest, _ := s.AppVersion(loadApp)
	chain, err := t.readChain(ctx, newest)
	if errors.Is(err, fs.ErrNotExist) {
		if exists, unknown := t.stillExists(ctx, s); !exists && unknown == nil {
			return nil, s.expiredConflict()
		}
	}
	if err != nil {
		return nil, err
	}
	t.manifest.Clear()
	for _, m := range chain {
		t.manifest.Store(m.id, m)
	}
	return &Loads{t, chain}, nil
}

func (t *Table) readChain(ctx context.Context, id int64) (chain []*manifest, err error) {
	for id > 0 {
		m, err := t.readManifest(ctx, id)
		if err != nil {
			return nil, fault.New("DELTA_LOAD_STATE_DAMAGED",
				"cannot tell which files have been loaded, from %s: %w", t.manifestPath(id), err)
		}
		chain, id = append(chain, m), m.Parent
	}
	return chain, nil
}

// cleanManifests deletes the manifests that are older than that of the log's oldest version, and not in its chain.
// No later version needs them, as each extends that chain or starts its own. A load that is still under way on an
// earlier version will fail to commit anyway.
func (s *Snapshot) cleanManifests(ctx context.Context, oldest []AppVersion, expired time.Time) error {
	i := slices.IndexFunc(oldest, func(app AppVersion) bool { return app.AppID == loadApp })
	if i < 0 || oldest[i].Version <= 0 {
		return nil
	}
	t, needed := s.Table, map[string]bool{}
	newest, _ := s.AppVersion(loadApp)
	for _, id := range []int64{oldest[i].Version, newest} {
		chain, err := t.readChain(ctx, id)
		if err != nil {
			return err
		}
		for _, m := range chain {
			needed[t.manifestPath(m.id)] = true
		}
	}
	entries, err := t.store.List(ctx, t.manifestDir(), store.ListOptions{})
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e store.Entry) bool {
		return needed[e.Path] || e.Path > t.manifestPath(oldest[i].Version) ||
			e.Modified.After(expired) || !strings.HasSuffix(e.Path, manifestEnding)
	})
	// The manifests that are not marked to expire are the oldest, so the search ends at the first of them.
	slices.Reverse(entries)
	var foundUnmarked atomic.Bool
	return store.Each(entries, func(_ int, e store.Entry) error {
		if foundUnmarked.Load() {
			return nil
		}
		id, _ := strconv.ParseInt(strings.TrimSuffix(store.Base(e.Path), manifestEnding), 10, 64)
		switch m, err := t.readManifest(ctx, id); {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !m.Expires:
			foundUnmarked.Store(true)
			return nil
		}
		return t.store.Delete(ctx, e.Path)
	})
}

func (t *Table) readManifest(ctx context.Context, id int64) (*manifest, error) {
	if known, ok := t.manifest.Load(id); ok {
		return known.(*manifest), nil
	}
	data, err := store.ReadFile(ctx, t.store, t.manifestPath(id))
	if err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	m := &manifest{id: id}
	if err = json.NewDecoder(text).Decode(m); err == nil && (m.Version != manifestVersion || m.Parent >= id) {
		err = fmt.Errorf("it is not a manifest of format version %d", manifestVersion)
	}
	return m, err
}

// Lookup finds a file that has been loaded.
func (l *Loads) Lookup(path string) (LoadedFile, bool) {
	for _, m := range l.chain {
		if file, found := m.Files[path]; found {
			return file, true
		}
	}
	return LoadedFile{}, false
}

// Record stores the list with more files in it. That counts once the returned entry is in a commit.
// Manifests merge like the digits of a binary counter, so there are few, and a file is rarely rewritten.
func (l *Loads) Record(ctx context.Context, files []store.Entry) (AppVersion, error) {
	return l.write(ctx, files, false)
}

// write stores a new manifest. It absorbs the earlier manifests that are up to twice as long, or all if whole is set.
func (l *Loads) write(ctx context.Context, files []store.Entry, whole bool) (AppVersion, error) {
	m, id := manifest{Version: manifestVersion, Expires: true, Files: map[string]LoadedFile{}}, time.Now().UnixMicro()
	for _, file := range files {
		m.Files[file.Path] = LoadedAs(file)
	}
	for _, older := range l.chain {
		id = max(id, older.id+1)
		if !whole && len(older.Files) > 2*len(m.Files) {
			m.Parent = older.id
			break
		}
		merged := maps.Clone(older.Files)
		maps.Copy(merged, m.Files)
		m.Files = merged
	}
	var data bytes.Buffer
	text, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // the level is valid
	if err := errors.Join(json.NewEncoder(text).Encode(m), text.Close()); err != nil {
		return AppVersion{}, err
	}
	for ; ; id++ {
		err := store.WriteFile(ctx, l.table.store, l.table.manifestPath(id), data.Bytes(), store.Exclusive)
		if !errors.Is(err, fs.ErrExist) {
			return AppVersion{AppID: loadApp, Version: id}, err
		}
	}
}
