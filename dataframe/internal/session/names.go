package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
)

// Catalog returns the catalog that the statement's settings name.
func (st *Statement) Catalog() (catalog.Catalog, error) {
	return catalog.Open(settings.Warehouse.Get(st.Settings), st.Files.Store)
}

// CatalogAs returns the catalog for a statement that needs more than every catalog offers. operation names the statement.
func CatalogAs[T any](st *Statement, operation string) (T, error) {
	tables, err := st.Catalog()
	capable, ok := tables.(T)
	if err == nil && !ok {
		err = fault.Unsupported("%s in this kind of catalog", operation)
	}
	return capable, err
}

// CurrentNamespace is the one that USE has chosen.
func (st *Statement) CurrentNamespace() string { return st.state.namespace }

// Within has unqualified names looked up in a namespace, until restore is called.
func (st *Statement) Within(namespace string) (restore func()) {
	before := st.DefaultNamespace
	st.DefaultNamespace = namespace
	return func() { st.DefaultNamespace = before }
}

// NamespaceName resolves the qualifier of a table's name, which may be empty. No namespace need have that name yet.
func (st *Statement) NamespaceName(qualifier []string) (string, error) {
	if len(qualifier) == 0 {
		return st.DefaultNamespace, nil
	}
	if len(qualifier) > 2 || len(qualifier) == 2 && !strings.EqualFold(qualifier[0], catalog.Name) {
		return "", fault.New("SCHEMA_NOT_FOUND", "no schema %q: there is no catalog %q, but only %s",
			strings.Join(qualifier, "."), strings.Join(qualifier[:len(qualifier)-1], "."), catalog.Name)
	}
	name := strings.ToLower(qualifier[len(qualifier)-1])
	return name, catalog.CheckName(name)
}

// Namespace is NamespaceName for a namespace that must exist.
func (st *Statement) Namespace(qualifier []string) (string, error) {
	name, err := st.NamespaceName(qualifier)
	if err != nil || name == catalog.DefaultNamespace {
		return name, err
	}
	namespaces, err := st.Namespaces()
	switch {
	case err != nil || slices.Contains(namespaces, name):
		return name, err
	case name == catalog.GlobalNamespace || name == catalog.InformationNamespace:
		return name, fault.New("SCHEMA_NOT_FOUND", "%s is not a stored schema: its views can only be read, as %[1]s.NAME", name)
	case format.IsForeign(name):
		return name, fault.New("SCHEMA_NOT_FOUND", "the format %s is not supported, and there is no schema of that name", name)
	}
	return name, fault.New("SCHEMA_NOT_FOUND", "no schema %q%s", name, fault.DidYouMean(name, namespaces))
}

// Namespaces lists the catalog's namespaces.
func (st *Statement) Namespaces() ([]string, error) {
	tables, err := st.Catalog()
	if err != nil {
		return nil, err
	}
	return tables.Namespaces(st.Context)
}

// Identify resolves a name of one to three parts, whose namespace must exist. Nothing need have that name yet.
func (st *Statement) Identify(path []string) (catalog.Identifier, error) {
	if _, err := st.Namespace(path[:len(path)-1]); err != nil {
		return catalog.Identifier{}, err
	}
	return st.Identifier(path)
}

// Identifier is Identify without asking the catalog. It fails only for a name that nothing can have.
func (st *Statement) Identifier(path []string) (catalog.Identifier, error) {
	namespace, err := st.NamespaceName(path[:len(path)-1])
	name := strings.ToLower(path[len(path)-1])
	return catalog.Identifier{Namespace: namespace, Name: name}, cmp.Or(err, catalog.CheckName(name))
}

// Find looks a persistent table or view up in the catalog. It returns nil if there is none.
func (st *Statement) Find(path []string) (*catalog.Entry, error) {
	id, err := st.Identifier(path)
	if err != nil {
		return nil, nil // Nothing can have been stored under such a name.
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
	entry, err := tables.Load(st.Context, id)
	if err != nil {
		return nil, err
	}
	st.entries[id], err = entry.Current(st.Context, st.Files.Store)
	return st.entries[id], err
}

// NotFound is the error for a name that stands for no table or view. It says what is nearest to that name.
func (st *Statement) NotFound(path []string) error {
	return fault.New("TABLE_OR_VIEW_NOT_FOUND", "no table or view %q%s", strings.Join(path, "."), st.hintFor(path))
}

// hintFor ignores the catalog's failures, which only cost the hint.
func (st *Statement) hintFor(path []string) string {
	qualifier, name := path[:len(path)-1], strings.ToLower(path[len(path)-1])
	if len(path) == 2 && strings.EqualFold(path[0], catalog.GlobalNamespace) {
		return fault.DidYouMean(name, st.GlobalViewNames())
	}
	namespace, err := st.Namespace(qualifier)
	if fault.HasClass(err, "SCHEMA_NOT_FOUND") {
		return ": " + fault.From(err, "").Message
	}
	tables, catalogErr := st.Catalog()
	if err != nil || catalogErr != nil {
		return "."
	}
	namespaces, _ := tables.Namespaces(st.Context)
	for _, other := range append(namespaces, catalog.GlobalNamespace) {
		elsewhere := []string{other, name}
		if entry, _ := st.Find(elsewhere); other != namespace && (entry != nil || st.IsTemporaryView(elsewhere)) {
			return fmt.Sprintf(" in the schema %s; did you mean %q?", namespace, other+"."+name)
		}
	}
	names, _ := tables.List(st.Context, namespace)
	if len(qualifier) == 0 {
		names = append(names, st.TemporaryViewNames()...)
	}
	return fault.DidYouMean(name, names)
}

// Save records an entry in the catalog, as [catalog.Catalog] describes. A managed table that the statement
// has loaded is replaced only if it still has its name, since two names must never own one folder.
func (st *Statement) Save(entry catalog.Entry, replace bool) error {
	tables, err := st.Catalog()
	if err != nil {
		return err
	}
	if loaded := st.entries[entry.Identifier]; replace && loaded != nil && loaded.Managed {
		if err := catalog.CheckUnmoved(st.Context, tables, loaded); err != nil {
			return err
		}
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

// FindFunction looks a persistent function up in the catalog. It returns nil if there is none.
func (st *Statement) FindFunction(path []string) (*sql.CreateFunction, error) {
	id, err := st.Identifier(path)
	if err != nil || st.functions[id] != nil {
		return st.functions[id], nil
	}
	functions, err := CatalogAs[catalog.FunctionStore](st, "a persistent function")
	var stored *catalog.Function
	if err == nil {
		stored, err = functions.LoadFunction(st.Context, id)
	}
	if fault.HasClass(err, "UNSUPPORTED_FEATURE") {
		return nil, nil // The catalog has no functions, or is a server's and cannot be read from here.
	} else if stored == nil {
		return nil, err
	}
	st.functions[id], err = stored.Parse()
	return st.functions[id], err
}
