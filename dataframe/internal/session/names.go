package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Catalog returns the catalog that the statement's settings name.
func (st *Statement) Catalog() (catalog.Catalog, error) {
	return catalog.Open(settings.Warehouse.Get(st.Settings), st.Files.Store)
}

// Namespace resolves the qualifier of a table's name. An empty qualifier stands for the default namespace.
func (st *Statement) Namespace(qualifier []string) (string, error) {
	if len(qualifier) == 0 {
		return catalog.DefaultNamespace, nil
	}
	namespaces, err := st.Namespaces()
	if err != nil {
		return "", err
	}
	written := strings.ToLower(strings.Join(qualifier, "."))
	if namespace := strings.TrimPrefix(written, catalog.Name+"."); slices.Contains(namespaces, namespace) {
		return namespace, nil
	}
	return "", fault.New("SCHEMA_NOT_FOUND", "no database %q; the catalog has only %s", written, strings.Join(namespaces, ", "))
}

// Namespaces lists the catalog's namespaces.
func (st *Statement) Namespaces() ([]string, error) {
	tables, err := st.Catalog()
	if err != nil {
		return nil, err
	}
	return tables.Namespaces(st.Context)
}

// Identify resolves a name of one to three parts. No table need have that name yet.
func (st *Statement) Identify(path []string) (catalog.Identifier, error) {
	namespace, err := st.Namespace(path[:len(path)-1])
	if err != nil {
		return catalog.Identifier{}, err
	}
	name := strings.ToLower(path[len(path)-1])
	return catalog.Identifier{Namespace: namespace, Name: name}, catalog.CheckName(name)
}

// Find looks a persistent table or view up in the catalog. It returns nil if there is none.
func (st *Statement) Find(path []string) (*catalog.Entry, error) {
	id, err := st.Identify(path)
	if fault.HasClass(err, "SCHEMA_NOT_FOUND", "INVALID_SCHEMA_OR_RELATION_NAME") {
		return nil, nil // Nothing can have been stored under such a name.
	} else if err != nil {
		return nil, err
	}
	return st.Load(id)
}

// Load is Find for a name that has been resolved.
func (st *Statement) Load(id catalog.Identifier) (*catalog.Entry, error) {
	if entry := st.entries[id]; entry != nil {
		return entry, nil
	}
	tables, err := st.Catalog()
	if err != nil {
		return nil, err
	}
	st.entries[id], err = tables.Load(st.Context, id)
	return st.entries[id], err
}

// NotFound is the error for a name that stands for no table or view. It suggests a similar name.
func (st *Statement) NotFound(path []string) error {
	var names []string
	if tables, err := st.Catalog(); err == nil {
		names, _ = tables.List(st.Context, catalog.DefaultNamespace) // A failure only costs the suggestion.
	}
	names = slices.AppendSeq(names, maps.Keys(st.state.views))
	slices.Sort(names)
	suggestion := fault.DidYouMean(path[len(path)-1], names)
	return fault.New("TABLE_OR_VIEW_NOT_FOUND", "no table or view %q%s", strings.Join(path, "."), suggestion)
}

// Save records an entry in the catalog, as [catalog.Catalog] describes.
func (st *Statement) Save(entry catalog.Entry, replace bool) error {
	tables, err := st.Catalog()
	if err != nil {
		return err
	}
	delete(st.entries, entry.Identifier)
	return tables.Save(st.Context, entry, replace)
}

// Drop removes an entry from the catalog, and a managed table's files with it.
func (st *Statement) Drop(entry *catalog.Entry) error {
	tables, err := st.Catalog()
	if err != nil {
		return err
	}
	delete(st.entries, entry.Identifier)
	return tables.Drop(st.Context, entry)
}

// Tables lists the persistent tables and views of a namespace by name, and then the temporary views.
func (st *Statement) Tables(namespace string) ([]Listing, error) {
	listings, err := st.Session.Backend.Tables(st, namespace)
	for _, name := range slices.Sorted(maps.Keys(st.state.views)) {
		listings = append(listings, Listing{Name: name, View: true, Temporary: true})
	}
	return listings, err
}
