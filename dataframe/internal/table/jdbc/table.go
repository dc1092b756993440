package jdbc

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/io/format"
)

// remoteTable is a table that the database defines. The catalog remembers only how to reach it.
type remoteTable struct {
	st    *session.Statement
	entry *catalog.Entry
}

func (t remoteTable) Definition() (*table.Definition, error) {
	scan, err := t.st.Scan(&logical.Read{Format: t.entry.Format, Options: t.entry.Options})
	if err != nil {
		return nil, err
	}
	definition := &table.Definition{Columns: table.ColumnsOf(scan.Schema()), Properties: t.entry.Properties, Comment: t.entry.Comment}
	stored, err := t.storedColumns()
	for _, column := range definition.Columns {
		column.FilledIn = slices.ContainsFunc(stored, func(c database.Column) bool { return c.HasDefault && c.Name == column.Name })
	}
	return definition, err
}

// storedColumns is nil for a query, and for a table that is missing.
func (t remoteTable) storedColumns() ([]database.Column, error) {
	name := database.TableOption.Text(t.entry.Options)
	if !database.IsTableName(name) {
		return nil, nil
	}
	db, err := connect(t.st, t.entry.Options)
	if err != nil {
		return nil, err
	}
	return database.PostgresColumns(t.st.Context, db, name)
}

func (t remoteTable) Create(s *sql.CreateTable, replace bool) (session.Result, error) {
	if s.PartitionBy != nil || s.ClusterBy != nil {
		return session.Result{}, errLayout
	}
	t.entry.Properties = s.Properties
	if s.Query == nil {
		return session.Result{}, t.adopt(s)
	}
	return t.fill(s, replace)
}

// adopt checks that the table can be read. Declared columns must be its own, as in the output of SHOW CREATE TABLE.
func (t remoteTable) adopt(s *sql.CreateTable) error {
	definition, err := t.Definition()
	if err != nil || s.Columns == nil {
		return err
	}
	isSame := func(declared sql.ColumnDefinition, field types.Field) bool {
		return declared.Name == field.Name && declared.Type.Equal(field.Type) && declared.Default == nil
	}
	if schema := definition.Columns.Schema(); !slices.EqualFunc(s.Columns, schema, isSame) {
		return fault.New("DATA_SOURCE_TABLE_SCHEMA_MISMATCH",
			"the database's table has the columns %s; leave the columns out, and change types with the option customSchema", schema)
	}
	return nil
}

// fill makes the table from a query. To replace a name overwrites only the table that the name has stood for.
func (t remoteTable) fill(s *sql.CreateTable, replace bool) (session.Result, error) {
	ifExists := database.Fail
	if replace {
		earlier, err := t.st.Load(t.entry.Identifier)
		if err != nil {
			return session.Result{}, err
		}
		isSame := func(o *format.Option) bool { return o.Text(earlier.Options) == o.Text(t.entry.Options) }
		if earlier != nil && isSame(database.URLOption) && isSame(database.TableOption) {
			ifExists = replacement(t.entry.Options)
		}
	}
	return t.store(t.entry.Options, ifExists, func() (*logical.Node, error) { return analyzer.Plan(t.st, s.Query) })
}

var errLayout = fault.Unsupported("partitioning or clustering a table in a database")

func (t remoteTable) Write(w table.Write) (session.Result, error) {
	if w.PartitionBy != nil || w.ClusterBy != nil {
		return session.Result{}, errLayout
	} else if w.ReplaceWhere != nil {
		return session.Result{}, fault.Unsupported("replacing only some rows of a table in a database")
	}
	options := format.Options{}
	maps.Copy(options, t.entry.Options)
	maps.Copy(options, w.Options)
	ifExists := IfExists(w.Mode)
	if isInsert := t.entry.Name != ""; w.Mode == sql.Overwrite && !isInsert {
		ifExists = replacement(options)
	}
	return t.store(options, ifExists, w.Rows)
}

// replacement is how an overwrite of the whole table treats the one that is there.
func replacement(options format.Options) database.IfExists {
	if database.TruncateOption.Bool(options) {
		return database.ReplaceRows
	}
	return database.ReplaceTable
}

func (t remoteTable) store(options format.Options, ifExists database.IfExists, rows func() (*logical.Node, error)) (session.Result, error) {
	name, given := database.TableOption.Lookup(options)
	if !given {
		return session.Result{}, fault.New("INVALID_OPTIONS", "writing to a database needs the option dbtable")
	}
	plan, err := rows()
	if err != nil {
		return session.Result{}, err
	}
	db, err := connect(t.st, options)
	if err != nil {
		return session.Result{}, err
	}
	return Write(t.st, database.Target{DB: db, Table: name, IfExists: ifExists}, plan)
}
