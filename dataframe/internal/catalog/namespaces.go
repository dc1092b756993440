package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Namespace is what a catalog records of a schema. The tags are a stored format: see docs/formats.md.
type Namespace struct {
	Version    int               `json:"version"`
	Name       string            `json:"name"`
	Comment    string            `json:"comment,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
}

// NamespaceEditor is a [Catalog] whose namespaces can be made, changed and dropped.
type NamespaceEditor interface {
	// LoadNamespace returns a namespace, or nil if there is none of that name.
	LoadNamespace(ctx context.Context, name string) (*Namespace, error)
	// SaveNamespace records a namespace. Unless replace is set, it fails with SCHEMA_ALREADY_EXISTS if the name is taken.
	SaveNamespace(ctx context.Context, namespace Namespace, replace bool) error
	// DropNamespace removes a namespace that the caller has emptied. It deletes no data.
	DropNamespace(ctx context.Context, name string) error
	// NamespaceLocation is the folder in which a namespace's managed tables are made.
	NamespaceLocation(name string) string
}

// namespaceFolder is relative to the warehouse. No table's name has a dot, so no managed table can have that folder.
func namespaceFolder(name string) string {
	if name == DefaultNamespace {
		return ""
	}
	return name + ".db"
}

func (w warehouse) namespaceDir() string { return store.Join(w.root, privateDir, "schemas") }

func (w warehouse) namespacePath(name string) string {
	return store.Join(w.namespaceDir(), name+".json")
}

func (w warehouse) NamespaceLocation(name string) string {
	return store.Join(w.root, namespaceFolder(name))
}

func (w warehouse) Namespaces(ctx context.Context) ([]string, error) {
	names, err := w.listRecords(ctx, w.namespaceDir())
	names = append(names, DefaultNamespace)
	slices.Sort(names)
	return slices.Compact(names), err
}

func (w warehouse) LoadNamespace(ctx context.Context, name string) (*Namespace, error) {
	namespace, err := readRecord[Namespace](ctx, w.files, w.namespacePath(name))
	if namespace == nil && err == nil && name == DefaultNamespace {
		return &Namespace{Name: name, Comment: "default database"}, nil // It has a record only once it has been changed.
	}
	return namespace, err
}

func (w warehouse) SaveNamespace(ctx context.Context, namespace Namespace, replace bool) error {
	exists := fault.New("SCHEMA_ALREADY_EXISTS", "there is already a schema %q; drop it, or add IF NOT EXISTS", namespace.Name)
	if !replace {
		if existing, err := w.LoadNamespace(ctx, namespace.Name); err != nil {
			return err
		} else if existing != nil {
			return exists
		}
		if err := w.checkNoTableAt(ctx, namespace.Name); err != nil {
			return err
		}
	}
	namespace.Version = recordVersion
	err := writeRecord(ctx, w.files, w.namespacePath(namespace.Name), namespace, replace)
	if errors.Is(err, fs.ErrExist) {
		return exists
	}
	return err
}

// checkNoTableAt refuses a namespace whose folder holds a table's own files. Folders of tables, as Spark leaves them, may be there.
func (w warehouse) checkNoTableAt(ctx context.Context, namespace string) error {
	files, err := w.files.List(ctx, w.NamespaceLocation(namespace), store.ListOptions{})
	for _, file := range files {
		name := store.Base(file.Path)
		isDataFile := !file.IsDir && !strings.HasPrefix(name, ".")
		if isDataFile || name == privateDir || name == "_delta_log" || strings.Contains(name, "=") {
			return fault.New("LOCATION_ALREADY_EXISTS", "cannot make the schema %q, because its folder is a table's: it holds %s; "+
				"move that away, or choose another name", namespace, file.Path)
		}
	}
	return err
}

func (w warehouse) DropNamespace(ctx context.Context, name string) error {
	if err := w.files.Delete(ctx, w.namespacePath(name)); err != nil {
		return err
	}
	if store.IsLocal(w.root) {
		_ = w.files.Delete(ctx, w.NamespaceLocation(name)) // This fails, as it should, if anything is left there.
	}
	return nil
}
