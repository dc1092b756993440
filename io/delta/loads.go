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
	"strings"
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
)

func isShoalApp(id string) bool { return strings.HasPrefix(id, ShoalAppPrefix) }

// RewindApps gives the entries that put Shoal's own applications back to where they were in another snapshot.
func (s *Snapshot) RewindApps(to *Snapshot) []AppVersion {
	var apps []AppVersion
	for _, id := range slices.Sorted(maps.Keys(s.Apps)) {
		then, found := to.AppVersion(id)
		if !found {
			then = noAppVersion
		}
		if isShoalApp(id) && then != s.Apps[id].Version {
			apps = append(apps, AppVersion{AppID: id, Version: then})
		}
	}
	return apps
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
	id      int64
}

// Loads are the source files that have been loaded into a table, by canonical path.
type Loads struct {
	table *Table
	chain []*manifest // newest first
}

func (t *Table) manifestPath(id int64) string {
	return store.Join(t.dir, "_shoal", "loads", fmt.Sprintf("%020d.json.gz", id))
}

// Loads reads the list of loaded files. Only the manifests that the table has not read before cost anything.
func (s *Snapshot) Loads(ctx context.Context) (*Loads, error) {
	t, loads := s.Table, &Loads{table: s.Table}
	for id, _ := s.AppVersion(loadApp); id > 0; id = loads.chain[len(loads.chain)-1].Parent {
		m, err := t.readManifest(ctx, id)
		if err != nil {
			return nil, fault.New("DELTA_LOAD_STATE_DAMAGED", "cannot tell which files have been loaded, from %s: %w", t.manifestPath(id), err)
		}
		loads.chain = append(loads.chain, m)
	}
	t.manifest.Clear()
	for _, m := range loads.chain {
		t.manifest.Store(m.id, m)
	}
	return loads, nil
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
	m, id := manifest{Version: manifestVersion, Files: map[string]LoadedFile{}}, time.Now().UnixMicro()
	for _, file := range files {
		m.Files[file.Path] = LoadedAs(file)
	}
	for _, older := range l.chain {
		if id = max(id, older.id+1); len(older.Files) > 2*len(m.Files) {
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
		if err := store.WriteFile(ctx, l.table.store, l.table.manifestPath(id), data.Bytes(), store.Exclusive); !errors.Is(err, fs.ErrExist) {
			return AppVersion{AppID: loadApp, Version: id}, err
		}
	}
}
