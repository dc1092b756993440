package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	entryVersion = 1
	privateDir   = "_shoal"
)

// warehouse is the built-in Catalog: a folder with a subfolder for each managed table, and one JSON
// file for each entry in _shoal/catalog. A file appears whole and is created exclusively, so
// processes share a warehouse without locks. It has only the default namespace.
type warehouse struct {
	root  string
	files store.Store
}

func (w warehouse) entryDir() string { return store.Join(w.root, privateDir, "catalog") }

func (w warehouse) entryPath(id Identifier) string { return store.Join(w.entryDir(), id.Name+".json") }

func (w warehouse) Namespaces(context.Context) ([]string, error) {
	return []string{DefaultNamespace}, nil
}

func (w warehouse) ManagedLocation(id Identifier) (string, error) {
	return store.Join(w.root, id.Name), nil
}

func (w warehouse) List(ctx context.Context, _ string) ([]string, error) {
	files, err := w.files.List(ctx, w.entryDir(), store.ListOptions{})
	var names []string
	for _, file := range files {
		if name, isEntry := strings.CutSuffix(store.Base(file.Path), ".json"); isEntry && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, err
}

func (w warehouse) Load(ctx context.Context, id Identifier) (*Entry, error) {
	path := w.entryPath(id)
	data, err := store.ReadFile(ctx, w.files, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entry := new(Entry)
	if err := json.Unmarshal(data, entry); err != nil {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY", "cannot read %s: %w", path, err)
	}
	if entry.Version != entryVersion {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY",
			"%s has format version %d, and this Shoal reads version %d", path, entry.Version, entryVersion)
	}
	entry.Identifier = id
	if entry.Managed {
		entry.Location = store.Join(w.root, cmp.Or(entry.Folder, id.Name))
	}
	return entry, nil
}

func (w warehouse) Save(ctx context.Context, entry Entry, replace bool) error {
	entry.Version = entryVersion
	if entry.Managed {
		entry.Location = ""
	}
	data, err := json.MarshalIndent(entry, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	mode := store.Exclusive
	if replace {
		mode = store.Replace
	}
	path := w.entryPath(entry.Identifier)
	err = store.WriteFile(ctx, w.files, path, data, mode)
	if errors.Is(err, fs.ErrExist) {
		return AlreadyExists(entry.Name)
	} else if err == nil {
		return nil
	}
	// If the file holds the entry after all, only the reply was lost, or nothing had to change.
	if stored, _ := store.ReadFile(ctx, w.files, path); bytes.Equal(stored, data) {
		return nil
	}
	return err
}

// Drop removes the entry before the files, so that nobody reads half a table.
func (w warehouse) Drop(ctx context.Context, entry *Entry) error {
	path := w.entryPath(entry.Identifier)
	if !entry.Managed {
		return w.files.Delete(ctx, path)
	}
	return w.whileUnnamed(ctx, entry, func() error {
		if err := w.files.Delete(ctx, path); err != nil {
			return err
		}
		return store.DeleteAll(ctx, w.files, entry.Location)
	})
}
