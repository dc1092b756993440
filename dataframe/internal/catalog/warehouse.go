package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	recordVersion = 1
	privateDir    = "_shoal"
)

// warehouse is the built-in Catalog: a folder with a subfolder for each managed table, and a record,
// which is one JSON file, for each table, view, function and namespace. A file appears whole and is
// created exclusively, so processes share a warehouse without locks. docs/formats.md has the layout.
type warehouse struct {
	root  string
	files store.Store
}

var _ interface {
	Catalog
	NamespaceEditor
	Renamer
	FunctionStore
} = warehouse{}

// relativePath is where a name lies, both among the warehouse's folders and among its records of one kind.
func relativePath(id Identifier) string { return path.Join(namespaceFolder(id.Namespace), id.Name) }

func (w warehouse) entryPath(id Identifier) string {
	return store.Join(w.root, privateDir, "catalog", relativePath(id)+".json")
}

func (w warehouse) ManagedLocation(id Identifier) (string, error) {
	return store.Join(w.root, relativePath(id)), nil
}

func (w warehouse) List(ctx context.Context, namespace string) ([]string, error) {
	return w.listRecords(ctx, store.Join(w.root, privateDir, "catalog", namespaceFolder(namespace)))
}

func (w warehouse) Load(ctx context.Context, id Identifier) (*Entry, error) {
	entry, err := w.readEntry(ctx, id)
	if entry == nil {
		return nil, err
	}
	if isGone, err := w.isRenamed(ctx, id); isGone || err != nil {
		return nil, err
	}
	return entry, nil
}

// readEntry is Load without regard to unfinished renames.
func (w warehouse) readEntry(ctx context.Context, id Identifier) (*Entry, error) {
	entry, err := readRecord[Entry](ctx, w.files, w.entryPath(id))
	if entry == nil {
		return nil, err
	}
	entry.Identifier = id
	if entry.Managed {
		folder := folderOf(entry)
		if !filepath.IsLocal(folder) || path.Clean(folder) == "." { // DROP would delete that folder.
			return nil, fault.New("CORRUPTED_CATALOG_ENTRY", "%s names the folder %q, which is not inside the warehouse", w.entryPath(id), folder)
		}
		entry.Location = store.Join(w.root, folder)
	}
	return entry, nil
}

// folderOf is a managed table's folder, relative to the warehouse.
func folderOf(entry *Entry) string { return cmp.Or(entry.Folder, relativePath(entry.Identifier)) }

func (w warehouse) Save(ctx context.Context, entry Entry, replace bool) error {
	if err := w.awaitRenames(ctx, entry.Identifier); err != nil {
		return err
	}
	return w.writeEntry(ctx, entry, replace)
}

func (w warehouse) writeEntry(ctx context.Context, entry Entry, replace bool) error {
	entry.Version = recordVersion
	if entry.Managed {
		entry.Location = ""
	}
	err := writeRecord(ctx, w.files, w.entryPath(entry.Identifier), entry, replace)
	if errors.Is(err, fs.ErrExist) {
		return AlreadyExists(entry.String())
	}
	return err
}

// Drop removes the entry before the files, so that nobody reads half a table.
func (w warehouse) Drop(ctx context.Context, entry *Entry) error {
	if err := w.awaitRenames(ctx, entry.Identifier); err != nil {
		return err
	}
	if err := CheckUnmoved(ctx, w, entry); err != nil {
		return err
	}
	record := w.entryPath(entry.Identifier)
	if !entry.Managed {
		return w.files.Delete(ctx, record)
	}
	return w.whileUnnamed(ctx, entry, func() error {
		if err := w.files.Delete(ctx, record); err != nil {
			return err
		}
		if err := store.DeleteAll(ctx, w.files, entry.Location); err != nil {
			return err
		}
		_ = w.files.Delete(ctx, w.markerPath(renamedMarker, entry)) // One that stays only sends the next table to another folder.
		return nil
	})
}

// listRecords returns the names of the records in a folder, in order.
func (w warehouse) listRecords(ctx context.Context, dir string) ([]string, error) {
	files, err := w.files.List(ctx, dir, store.ListOptions{})
	var names []string
	for _, file := range files {
		if name, isRecord := strings.CutSuffix(store.Base(file.Path), ".json"); isRecord && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, err
}

// readRecord returns nil if there is no such file.
func readRecord[T any](ctx context.Context, files store.Store, path string) (*T, error) {
	data, err := store.ReadFile(ctx, files, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var header struct {
		Version int `json:"version"`
	}
	record := new(T)
	if err := cmp.Or(json.Unmarshal(data, &header), json.Unmarshal(data, record)); err != nil {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY", "cannot read %s: %w", path, err)
	}
	if header.Version != recordVersion {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY",
			"%s has format version %d, and this Shoal reads version %d", path, header.Version, recordVersion)
	}
	return record, nil
}

// writeRecord fails with fs.ErrExist if there is such a file, unless replace is set.
func writeRecord[T any](ctx context.Context, files store.Store, path string, record T, replace bool) error {
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	mode := store.Exclusive
	if replace {
		mode = store.Replace
	}
	err = store.WriteFile(ctx, files, path, data, mode)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// If the file holds the record after all, only the reply was lost, or nothing had to change.
	if stored, _ := store.ReadFile(ctx, files, path); bytes.Equal(stored, data) {
		return nil
	}
	return err
}
