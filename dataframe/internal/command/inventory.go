package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// These functions tell programs what the catalog holds. A nil schema is the current one. Those that
// find one thing return nil if there is none.

// SchemaInfo describes a schema.
type SchemaInfo struct{ Name, Comment, Location string }

// TableInfo describes a table or a view.
type TableInfo = session.Listing

// ColumnInfo describes a column of a table or a view.
type ColumnInfo struct {
	Name      string
	Type      types.Type
	Nullable  bool
	Partition bool // the table is partitioned by it
	Cluster   bool // the table is clustered by it
	Comment   string
}

// FunctionInfo describes a function.
type FunctionInfo struct {
	Name      string
	Schema    string // of a persistent function
	Comment   string
	Temporary bool // it is the session's own
	BuiltIn   bool
}

// Schemas lists the schemas by name.
func Schemas(st *session.Statement) (schemas []SchemaInfo, err error) {
	names, err := st.Namespaces()
	if err != nil {
		return nil, err
	}
	schemas = make([]SchemaInfo, len(names))
	return schemas, store.Each(names, func(i int, name string) (err error) {
		schemas[i], err = describeNamespace(st, name)
		return err
	})
}

// FindSchema looks a schema up.
func FindSchema(st *session.Statement, path []string) (*SchemaInfo, error) {
	name, err := st.Namespace(path)
	if fault.HasClass(err, "SCHEMA_NOT_FOUND", "INVALID_SCHEMA_OR_RELATION_NAME") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	schema, err := describeNamespace(st, name)
	return &schema, err
}

func describeNamespace(st *session.Statement, name string) (SchemaInfo, error) {
	schema := SchemaInfo{Name: name}
	tables, err := st.Catalog()
	editor, keepsRecords := tables.(catalog.NamespaceEditor)
	if !keepsRecords {
		return schema, err
	}
	namespace, err := editor.LoadNamespace(st.Context, name)
	if namespace != nil {
		schema.Comment, schema.Location = namespace.Comment, editor.NamespaceLocation(name)
	}
	return schema, err
}

// listTables lists a schema's tables and views, and then the temporary views. It opens no table.
func listTables(st *session.Statement, schema []string) (listings []TableInfo, err error) {
	namespace, err := st.NamespaceName(schema)
	if err != nil {
		return nil, err
	}
	switch namespace {
	case catalog.GlobalNamespace:
		for _, name := range st.GlobalViewNames() {
			listings = append(listings, TableInfo{Name: name, Schema: namespace, View: true, Temporary: true})
		}
	case catalog.InformationNamespace:
		for _, name := range informationViews {
			listings = append(listings, TableInfo{Name: name, Schema: namespace, View: true})
		}
	default:
		if schema != nil { // The current one may be a server's.
			_, err = st.Namespace(schema)
		}
		if err == nil {
			listings, err = st.Session.Backend.Tables(st, namespace)
		}
	}
	for _, name := range st.TemporaryViewNames() {
		listings = append(listings, TableInfo{Name: name, View: true, Temporary: true})
	}
	return listings, err
}

// Tables lists a schema's tables and views by name, and then the temporary views.
func Tables(st *session.Statement, schema []string) ([]TableInfo, error) {
	listings, err := listTables(st, schema)
	if err != nil {
		return nil, err
	}
	return listings, store.Each(listings, func(i int, _ TableInfo) error {
		addComment(st.Nested(), &listings[i])
		return st.Context.Err()
	})
}

// TableNames is Tables without the comments that only a table's log has.
func TableNames(st *session.Statement) ([]TableInfo, error) { return listTables(st, nil) }

// addComment reads the comment of a table that keeps its own definition. A table that cannot be read is still listed.
func addComment(st *session.Statement, info *TableInfo) {
	if table.IsTransactional(info.Format) {
		if definition, _ := readDefinition(st, &catalog.Entry{Format: info.Format, Location: info.Location}); definition != nil {
			info.Comment = definition.Comment
		}
	}
}

// FindTable looks a table or a view up.
func FindTable(st *session.Statement, name []string) (*TableInfo, error) {
	if st.IsTemporaryView(name) {
		schema := strings.ToLower(strings.Join(name[:len(name)-1], "."))
		return &TableInfo{Name: strings.ToLower(name[len(name)-1]), Schema: schema, View: true, Temporary: true}, nil
	}
	entry, err := table.Find(st, name)
	if entry == nil {
		return nil, err
	}
	if entry.Name == "" { // A path names a table only if there is one.
		if definition, err := readDefinition(st, entry); definition == nil {
			return nil, err
		}
	}
	info := listingOf(entry)
	addComment(st, &info)
	return &info, nil
}

func listingOf(entry *catalog.Entry) TableInfo {
	info := TableInfo{
		Name: entry.Name, Schema: entry.Namespace, View: entry.IsView(), Format: entry.Format, Location: entry.Location, Managed: entry.Managed,
	}
	if !table.IsTransactional(entry.Format) {
		info.Comment = entry.Comment
	}
	return info
}

// Columns lists the columns of a table or a view, in order.
func Columns(st *session.Statement, name []string) ([]ColumnInfo, error) {
	schema, err := analyzer.Schema(st, tableQuery(name))
	if err != nil {
		return nil, err
	}
	definition := new(table.Definition)
	if entry, _ := table.Find(st, name); entry != nil && !st.IsTemporaryView(name) { // A server's catalog cannot be read from here.
		if _, definition, err = findDefinition(st, name); err != nil {
			return nil, err
		}
	}
	columns := make([]ColumnInfo, len(schema))
	for i, field := range schema {
		columns[i] = ColumnInfo{Name: field.Name, Type: field.Type, Nullable: true, Partition: slices.Contains(definition.PartitionBy, field.Name)}
		columns[i].Cluster = slices.Contains(definition.ClusterBy, field.Name)
		if at := definition.Columns.Index(field.Name); at >= 0 {
			columns[i].Nullable, columns[i].Comment = !definition.Columns[at].Declared.NotNull, definition.Columns[at].Comment
		}
	}
	return columns, nil
}

// Functions lists the built-in functions, the session's own, and a schema's persistent ones.
func Functions(st *session.Statement, schema []string) (functions []FunctionInfo, err error) {
	namespace, err := st.NamespaceName(schema)
	if schema != nil {
		_, err = st.Namespace(schema)
	}
	if err != nil {
		return nil, err
	}
	var paths [][]string
	for _, name := range sortedSet(append(analyzer.FunctionNames(), st.UserFunctions()...)) {
		paths = append(paths, []string{name})
	}
	stored, err := storedFunctionNames(st, namespace)
	if err != nil {
		return nil, err
	}
	for _, name := range stored {
		paths = append(paths, []string{namespace, name})
	}
	for _, path := range paths {
		function, err := FindFunction(st, path)
		if err != nil {
			return nil, err
		} else if function != nil {
			functions = append(functions, *function)
		}
	}
	return functions, nil
}

// FindFunction looks up the function that a call of a name would use.
func FindFunction(st *session.Statement, path []string) (*FunctionInfo, error) {
	function, _, err := findFunction(st, path)
	return function, err
}

// findFunction also returns the definition of a function in SQL.
func findFunction(st *session.Statement, path []string) (*FunctionInfo, *sql.CreateFunction, error) {
	name := strings.ToLower(strings.Join(path, "."))
	if defined := st.SQLFunction(name); defined != nil {
		return &FunctionInfo{Name: name, Comment: defined.Comment, Temporary: true}, defined, nil
	}
	if isUser := isUserFunction(st, name); isUser || analyzer.IsBuiltIn(name) {
		function := &FunctionInfo{Name: name, Temporary: isUser, BuiltIn: !isUser}
		if f := st.Functions.Lookup(name); f != nil {
			function.Comment = f.Doc
		}
		return function, nil, nil
	}
	defined, err := st.FindFunction(path)
	if defined == nil {
		return nil, nil, err
	}
	return &FunctionInfo{Schema: defined.Name[0], Name: defined.Name[1], Comment: defined.Comment}, defined, nil
}
