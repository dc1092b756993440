package command

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// checkLocation refuses a folder that the user chose for a new table, if the warehouse owns that folder.
func checkLocation(st *session.Statement, entry *catalog.Entry) error {
	editor, err := session.CatalogAs[catalog.NamespaceEditor](st, "CREATE SCHEMA")
	if err != nil {
		return nil // Such a catalog has no folders of its own.
	}
	root := editor.NamespaceLocation(catalog.DefaultNamespace)
	if entry.Location == root && entry.Name != "" {
		return isSchemaFolder(root, catalog.DefaultNamespace)
	}
	below, isInside := store.Rel(root, entry.Location)
	if !isInside {
		return nil
	} else if strings.Contains(below, "/") {
		return checkNotInManagedTable(st, entry.Location)
	}
	name, looksLikeSchema := strings.CutSuffix(below, ".db")
	if !looksLikeSchema || editor.NamespaceLocation(name) != entry.Location {
		return nil
	}
	if namespace, err := editor.LoadNamespace(st.Context, name); namespace == nil {
		return err
	}
	return isSchemaFolder(entry.Location, name)
}

func isSchemaFolder(location, name string) error {
	return fault.New("LOCATION_ALREADY_EXISTS", "%s is the folder of the schema %q, and cannot also be a table's", location, name)
}

// checkWritePath is checkLocation for a write to a path, which makes a table only if there is no such folder yet.
func checkWritePath(st *session.Statement, path string) error {
	editor, err := session.CatalogAs[catalog.NamespaceEditor](st, "CREATE SCHEMA")
	if err != nil {
		return nil // Such a catalog has no folders of its own.
	}
	location, err := store.Canonical(path)
	if err != nil {
		return nil // The format says what is wrong with the path.
	}
	if below, _ := store.Rel(editor.NamespaceLocation(catalog.DefaultNamespace), location); !strings.Contains(below, "/") {
		return nil
	}
	if _, err := st.Files.Store.Stat(st.Context, location); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return checkNotInManagedTable(st, location)
}

// checkNotInManagedTable refuses a location that DROP of another table would delete, unless it is a partition of that table.
// It reads every entry, because a renamed table keeps its folder.
func checkNotInManagedTable(st *session.Statement, location string) error {
	if strings.Contains(store.Base(location), "=") {
		return nil
	}
	tables, err := st.Catalog()
	if err != nil {
		return err
	}
	namespaces, err := tables.Namespaces(st.Context)
	if err != nil {
		return err
	}
	for _, namespace := range namespaces {
		entries, err := loadEntries(st, namespace)
		if err != nil {
			return err
		}
		for _, owner := range entries {
			if _, isInside := store.Rel(owner.Location, location); owner.Managed && isInside {
				return fault.New("LOCATION_ALREADY_EXISTS", "%s is inside the folder of the table %q, and dropping that table "+
					"would delete it; choose another location", location, owner.Identifier)
			}
		}
	}
	return nil
}
