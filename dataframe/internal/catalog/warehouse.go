package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// The warehouse keeps one JSON file for each table or view, in _shoal/catalog. A file appears
// whole, and is created exclusively, so processes share a warehouse without locks.
const (
	entryVersion = 1
	privateDir   = "_shoal"
)

// The only catalog and database.
const (
	Name     = "spark_catalog"
	Database = "default"
)

// Table is a table or a lasting view. One that is reached as format.`path` has no Name.
type Table struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Comment string `json:"comment,omitempty"`

	Format string `json:"format,omitempty"`
	// Managed says that the table lives in the warehouse's folder of its name, which DROP deletes.
	Managed     bool              `json:"managed,omitempty"`
	Folder      string            `json:"folder,omitempty"`   // in place of the name, where a crash left that folder occupied
	Location    string            `json:"location,omitempty"` // not stored if Managed, so that a warehouse can move
	Options     format.Options    `json:"options,omitempty"`
	Columns     []Column          `json:"columns,omitempty"` // none if the format keeps them itself
	PartitionBy []string          `json:"partitionBy,omitempty"`
	Properties  map[string]string `json:"properties,omitempty"`

	// Query is a view's text, and QueryColumns what that yielded when the view was made.
	Query        string   `json:"query,omitempty"`
	QueryColumns []string `json:"queryColumns,omitempty"`
}

// Column is a column of a Table.
type Column struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NotNull bool   `json:"notNull,omitempty"`
	Comment string `json:"comment,omitempty"`
	Default string `json:"default,omitempty"` // in SQL
}

// IsView reports whether t is a view.
func (t *Table) IsView() bool { return t.Query != "" }

// Schema is nil if the table has no Columns.
func (t *Table) Schema() (types.Schema, error) {
	var schema types.Schema
	for _, column := range t.Columns {
		field, err := types.ParseField(column.Type)
		if err != nil {
			return nil, err
		}
		field.Name, field.NotNull = column.Name, column.NotNull
		schema = append(schema, field)
	}
	return schema, nil
}

// ColumnOf describes a field.
func ColumnOf(field types.Field) Column {
	return Column{Name: field.Name, Type: SpellType(field.Type), NotNull: field.NotNull}
}

// SpellType is Type.String with the names of fields quoted, so that it reads back.
func SpellType(t types.Type) string { return spell(types.Field{Type: t}, false) }

// SpellDeclared is SpellType with the lengths of CHAR and VARCHAR.
func SpellDeclared(field types.Field) string { return spell(field, true) }

func spell(field types.Field, lengths bool) string {
	t := field.Type
	switch limited := lengths && field.Length > 0; {
	case limited && field.Fixed:
		return fmt.Sprintf("char(%d)", field.Length)
	case limited:
		return fmt.Sprintf("varchar(%d)", field.Length)
	case !t.IsNested():
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, part := range t.Fields {
		if parts[i] = spell(part, lengths); t.Kind == types.KindStruct {
			parts[i] = sql.Quote(part.Name) + ":" + parts[i]
		}
	}
	kind, _, _ := strings.Cut(t.String(), "<")
	return kind + "<" + strings.Join(parts, ",") + ">"
}

// TableName is the last part of a name that is in the database, in lower case.
func TableName(path []string) (string, error) {
	qualifier, name := path[:len(path)-1], strings.ToLower(path[len(path)-1])
	if err := CheckDatabase(qualifier); err != nil {
		return "", err
	}
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || name == privateDir || len(name) > 200 || strings.ContainsFunc(name, odd) {
		return "", fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "%q cannot name a table: use up to 200 letters, digits and underscores", name)
	}
	return name, nil
}

// CheckDatabase refuses any qualifier but an empty one and the database's.
func CheckDatabase(qualifier []string) error {
	switch joined := strings.ToLower(strings.Join(qualifier, ".")); joined {
	case "", Database, Name + "." + Database:
		return nil
	default:
		return fault.New("SCHEMA_NOT_FOUND", "no database %q: the only one is %s", joined, Database)
	}
}

func (st *Statement) inWarehouse(names ...string) (string, error) {
	root, err := store.Canonical(settings.Warehouse.Get(st.Settings))
	return store.Join(root, names...), err
}

func (st *Statement) entryPath(name string) (string, error) {
	return st.inWarehouse(privateDir, "catalog", name+".json")
}

// ManagedLocation is the folder of a table that is made without LOCATION.
func (st *Statement) ManagedLocation(name string) (string, error) { return st.inWarehouse(name) }

// AtPath is the table that format.`path` stands for, or nil if path is not of that form.
func AtPath(path []string) *Table {
	if name := strings.ToLower(path[0]); len(path) == 2 && IsFormat(name) {
		return &Table{Format: name, Location: path[1]}
	}
	return nil
}

// Find looks up a lasting table or view, or format.`path`. It is nil if there is none.
func (st *Statement) Find(path []string) (*Table, error) {
	if table := AtPath(path); table != nil {
		return table, nil
	}
	name, err := TableName(path)
	if err != nil {
		return nil, nil // nothing can have been stored under such a name
	}
	if st.tables[name] == nil {
		st.tables[name], err = st.load(name)
	}
	return st.tables[name], err
}

// Get is Find with an error for a table that is not there.
func (st *Statement) Get(path []string) (*Table, error) {
	table, err := st.Find(path)
	if table != nil || err != nil {
		return table, err
	}
	names, _ := st.names() // only for the suggestion
	for name := range st.state.views {
		names = append(names, name)
	}
	slices.Sort(names)
	return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "no table or view %q%s", strings.Join(path, "."), fault.DidYouMean(path[len(path)-1], names))
}

func (st *Statement) load(name string) (*Table, error) {
	path, err := st.entryPath(name)
	if err != nil {
		return nil, err
	}
	data, err := store.ReadFile(st.Context, st.Files.Store, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	table := new(Table)
	if err := json.Unmarshal(data, table); err != nil {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY", "cannot read %s: %w", path, err)
	}
	if table.Version != entryVersion {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY", "%s has format version %d, and this Shoal reads version %d", path, table.Version, entryVersion)
	}
	if table.Name = name; table.Managed {
		table.Location, err = st.ManagedLocation(cmp.Or(table.Folder, name))
	}
	return table, err
}

// AlreadyExists is the error for a name that is taken.
func AlreadyExists(name string) error {
	return fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a table or view %q; drop it, or add IF NOT EXISTS", name)
}

// Save records a table. Of several that race to create one name, one succeeds.
func (st *Statement) Save(table Table, replace bool) error {
	path, err := st.entryPath(table.Name)
	if err != nil {
		return err
	}
	if table.Version = entryVersion; table.Managed {
		table.Location = ""
	}
	data, err := json.MarshalIndent(table, "", "  ")
	if err != nil {
		return err
	}
	mode := store.Exclusive
	if replace {
		mode = store.Replace
	}
	delete(st.tables, table.Name)
	data = append(data, '\n')
	if err = store.WriteFile(st.Context, st.Files.Store, path, data, mode); errors.Is(err, fs.ErrExist) {
		return AlreadyExists(table.Name)
	} else if err == nil {
		return nil
	}
	if stored, _ := store.ReadFile(st.Context, st.Files.Store, path); bytes.Equal(stored, data) { // only the reply was lost, or nothing had to change
		return nil
	}
	return err
}

// Remove forgets a table, and then deletes its files if it is managed. In that order, nobody reads half a table.
func (st *Statement) Remove(table *Table) error {
	path, err := st.entryPath(table.Name)
	if err != nil {
		return err
	}
	delete(st.tables, table.Name)
	if !table.Managed {
		return st.Files.Store.Delete(st.Context, path)
	}
	return st.Unnamed(table, func() error {
		if err := st.Files.Store.Delete(st.Context, path); err != nil {
			return err
		}
		return store.DeleteAll(st.Context, st.Files.Store, table.Location)
	})
}

func (st *Statement) names() ([]string, error) {
	dir, err := st.inWarehouse(privateDir, "catalog")
	if err != nil {
		return nil, err
	}
	entries, err := st.Files.Store.List(st.Context, dir, store.ListOptions{})
	var names []string
	for _, entry := range entries {
		if name, isEntry := strings.CutSuffix(store.Base(entry.Path), ".json"); isEntry && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, err
}

// Listing is one line of SHOW TABLES.
type Listing struct {
	Name      string
	View      bool
	Temporary bool
	Format    string // of a table
	Location  string // likewise
}

// Tables lists the lasting tables and views by name, and then the temporary views.
func (st *Statement) Tables() ([]Listing, error) {
	lasting, err := st.lastingTables()
	var temporary []Listing
	for name := range st.state.views {
		temporary = append(temporary, Listing{Name: name, View: true, Temporary: true})
	}
	slices.SortFunc(temporary, func(a, b Listing) int { return cmp.Compare(a.Name, b.Name) })
	return append(lasting, temporary...), err
}

func (st *Statement) lastingTables() (lasting []Listing, err error) {
	if remote := st.Session.Remote; remote != nil {
		return remote.Tables(st)
	}
	names, err := st.names()
	if err != nil {
		return nil, err
	}
	tables := make([]*Table, len(names))
	err = store.Each(names, func(i int, name string) (err error) {
		tables[i], err = st.load(name)
		return err
	})
	for _, table := range tables {
		if table != nil {
			lasting = append(lasting, Listing{Name: table.Name, View: table.IsView(), Format: table.Format, Location: table.Location})
		}
	}
	return lasting, err
}
