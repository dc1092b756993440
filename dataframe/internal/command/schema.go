package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// use has the back end check the name, and then makes it the session's current namespace.
func use(st *session.Statement, s *sql.Use) error {
	if _, err := st.Session.Backend.Execute(st, s); err != nil {
		return err
	}
	namespace := strings.ToLower(s.Name[len(s.Name)-1])
	if namesCatalog(s) {
		namespace = catalog.DefaultNamespace
	}
	st.Session.SetNamespace(namespace)
	return nil
}

func namesCatalog(s *sql.Use) bool {
	return s.Catalog || len(s.Name) == 1 && strings.EqualFold(s.Name[0], catalog.Name)
}

func checkUse(st *session.Statement, s *sql.Use) error {
	if namesCatalog(s) {
		return checkCatalogName(s.Name)
	}
	_, err := st.Namespace(s.Name)
	return err
}

func checkCatalogName(path []string) error {
	if name := strings.Join(path, "."); !strings.EqualFold(name, catalog.Name) {
		return fault.New("CATALOG_NOT_FOUND", "no catalog %q; the only one is %s", name, catalog.Name)
	}
	return nil
}

func createSchema(st *session.Statement, s *sql.CreateSchema) error {
	name, err := st.NamespaceName(s.Name)
	if err != nil {
		return err
	}
	if name == catalog.Name || name == catalog.GlobalNamespace || name == catalog.InformationNamespace {
		return fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "%q is reserved, and cannot name a schema", name)
	}
	if _, err := table.Lookup(name); err == nil && !table.IsPathless(name) {
		return fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "%q cannot name a schema, since %s.x means the files at the path x", name, name)
	}
	editor, err := session.CatalogAs[catalog.NamespaceEditor](st, "CREATE SCHEMA")
	if err != nil {
		return err
	}
	if s.Location != "" {
		if location, err := store.Canonical(s.Location); err != nil || location != editor.NamespaceLocation(name) {
			return fault.New("UNSUPPORTED_FEATURE", "CREATE SCHEMA with a LOCATION is not supported: the schema's folder is %s; "+
				"give each table a LOCATION, or change the setting warehouse", editor.NamespaceLocation(name))
		}
	}
	err = editor.SaveNamespace(st.Context, catalog.Namespace{Name: name, Comment: s.Comment, Properties: s.Properties}, false)
	if s.IfNotExists && fault.HasClass(err, "SCHEMA_ALREADY_EXISTS") {
		return nil
	}
	return err
}

// loadSchema loads a schema that must exist. operation names the statement in errors.
func loadSchema(st *session.Statement, path []string, operation string) (catalog.NamespaceEditor, *catalog.Namespace, error) {
	name, err := st.Namespace(path)
	if err != nil {
		return nil, nil, err
	}
	editor, err := session.CatalogAs[catalog.NamespaceEditor](st, operation)
	if err != nil {
		return nil, nil, err
	}
	namespace, err := editor.LoadNamespace(st.Context, name)
	if namespace == nil {
		return nil, nil, cmp.Or[error](err, fault.New("SCHEMA_NOT_FOUND", "the schema %q has just been dropped", name))
	}
	namespace.Name = name
	return editor, namespace, nil
}

func alterSchema(st *session.Statement, s *sql.AlterSchema) error {
	editor, namespace, err := loadSchema(st, s.Name, "ALTER SCHEMA")
	if err != nil {
		return err
	}
	if s.Comment != nil {
		namespace.Comment = *s.Comment
	}
	if namespace.Properties == nil {
		namespace.Properties = map[string]string{}
	}
	maps.Copy(namespace.Properties, s.Set)
	for _, key := range s.Unset {
		delete(namespace.Properties, key)
	}
	return editor.SaveNamespace(st.Context, *namespace, true)
}

// dropSchema removes the schema last, so that the statement can be run again after a crash.
func dropSchema(st *session.Statement, s *sql.DropSchema) error {
	editor, namespace, err := loadSchema(st, s.Name, "DROP SCHEMA")
	if s.IfExists && fault.HasClass(err, "SCHEMA_NOT_FOUND") {
		return nil
	} else if err != nil {
		return err
	}
	name := namespace.Name
	if name == catalog.DefaultNamespace {
		return fault.Unsupported("dropping the schema %s", name)
	}
	entries, err := loadEntries(st, name)
	if err != nil {
		return err
	}
	functions, err := storedFunctionNames(st, name)
	if err != nil {
		return err
	}
	if !s.Cascade && len(entries)+len(functions) > 0 {
		return fault.New("SCHEMA_NOT_EMPTY", "the schema %q still holds %d tables or views and %d functions; add CASCADE to drop them too",
			name, len(entries), len(functions))
	}
	for _, entry := range entries {
		if err := st.Drop(entry); err != nil {
			return err
		}
	}
	for _, function := range functions {
		if err := dropStoredFunction(st, catalog.Identifier{Namespace: name, Name: function}); err != nil {
			return err
		}
	}
	return editor.DropNamespace(st.Context, name)
}

func describeSchema(st *session.Statement, s *sql.DescribeSchema) (session.Result, error) {
	editor, namespace, err := loadSchema(st, s.Name, "DESCRIBE SCHEMA")
	if err != nil {
		return session.Result{}, err
	}
	shown := newListing("info_name", "info_value")
	shown.add("Catalog Name", catalog.Name)
	shown.add("Namespace Name", namespace.Name)
	shown.add("Comment", namespace.Comment)
	shown.add("Location", editor.NamespaceLocation(namespace.Name))
	if s.Extended {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(namespace.Properties)) {
			pairs = append(pairs, "("+key+","+namespace.Properties[key]+")")
		}
		properties := strings.Join(pairs, ", ")
		if properties != "" {
			properties = "(" + properties + ")"
		}
		shown.add("Properties", properties)
	}
	return shown.result(), nil
}

// loadEntries loads all the tables and views of a namespace, in parallel.
func loadEntries(st *session.Statement, namespace string) ([]*catalog.Entry, error) {
	tables, err := st.Catalog()
	if err != nil {
		return nil, err
	}
	names, err := tables.List(st.Context, namespace)
	if err != nil {
		return nil, err
	}
	entries := make([]*catalog.Entry, len(names))
	err = store.Each(names, func(i int, name string) error {
		entry, err := tables.Load(st.Context, catalog.Identifier{Namespace: namespace, Name: name})
		if err == nil {
			entries[i], err = entry.Current(st.Context, st.Files.Store)
		}
		return err
	})
	isGone := func(entry *catalog.Entry) bool { return entry == nil } // It has been dropped or renamed since the listing.
	return slices.DeleteFunc(entries, isGone), err
}
