package dataframe

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// Catalog tells which schemas, tables, views and functions a session has. Its methods take names as SQL
// writes them, such as "orders" or "sales.orders". An empty schema is the current one.
type Catalog struct{ session *Session }

// Catalog returns the session's catalog.
func (s *Session) Catalog() Catalog { return Catalog{s} }

// SchemaInfo describes a schema, which is a group of tables, views and functions.
type SchemaInfo struct{ Name, Comment, Location string }

// TableInfo describes a table or a view.
type TableInfo struct {
	Name      string
	View      bool
	Temporary bool
	Format    string // of a table
	Location  string // likewise
	Schema    string // that holds it; empty for a temporary view that is not global
	Managed   bool   // DROP TABLE deletes its files
	Comment   string
}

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
	Temporary bool // it is the session's own, in SQL or in Go
	BuiltIn   bool
}

// CurrentSchema is the schema in which unqualified names are looked up. It is "default" at first.
func (c Catalog) CurrentSchema() string { return c.session.state.Namespace() }

// Use changes the current schema, as USE does. Frames and Delta tables that have already been named keep their meaning.
func (c Catalog) Use(ctx context.Context, schema string) error {
	_, err := askAbout(ctx, c, schema, func(st *session.Statement, path []string) (session.Result, error) {
		return command.Run(st, &sql.Use{Name: path})
	})
	return err
}

// Schemas lists the schemas by name.
func (c Catalog) Schemas(ctx context.Context) ([]SchemaInfo, error) {
	schemas, err := ask(ctx, c, command.Schemas)
	return each(schemas, func(s command.SchemaInfo) SchemaInfo { return SchemaInfo(s) }), err
}

// Tables lists a schema's tables and views by name, and then the temporary views.
func (c Catalog) Tables(ctx context.Context, schema string) ([]TableInfo, error) {
	tables, err := askAboutSchema(ctx, c, schema, command.Tables)
	return each(tables, func(t command.TableInfo) TableInfo { return TableInfo(t) }), err
}

// Columns lists the columns of a table or a view, in order.
func (c Catalog) Columns(ctx context.Context, table string) ([]ColumnInfo, error) {
	columns, err := askAbout(ctx, c, table, command.Columns)
	return each(columns, func(column command.ColumnInfo) ColumnInfo { return ColumnInfo(column) }), err
}

// Functions lists the built-in functions and the session's own by name, and then a schema's persistent ones.
func (c Catalog) Functions(ctx context.Context, schema string) ([]FunctionInfo, error) {
	functions, err := askAboutSchema(ctx, c, schema, command.Functions)
	return each(functions, func(f command.FunctionInfo) FunctionInfo { return FunctionInfo(f) }), err
}

// SchemaExists reports whether there is a schema of that name.
func (c Catalog) SchemaExists(ctx context.Context, name string) (bool, error) {
	schema, err := askAbout(ctx, c, name, command.FindSchema)
	return schema != nil && err == nil, err
}

// TableExists reports whether a name stands for a table or a view, which may be a temporary one.
func (c Catalog) TableExists(ctx context.Context, name string) (bool, error) {
	table, err := askAbout(ctx, c, name, command.FindTable)
	return table != nil, err
}

// FunctionExists reports whether SQL can call a function of that name.
func (c Catalog) FunctionExists(ctx context.Context, name string) (bool, error) {
	function, err := askAbout(ctx, c, name, command.FindFunction)
	return function != nil, err
}

// ask runs a question as one statement.
func ask[T any](ctx context.Context, c Catalog, question func(*session.Statement) (T, error)) (answer T, err error) {
	err = c.session.statement(ctx, session.Options{Visibility: session.VisibleIfItQueries}, func(st *session.Statement) (err error) {
		answer, err = question(st)
		return err
	})
	return answer, located(err, caller())
}

// askAbout is ask for a question about a name.
func askAbout[T any](ctx context.Context, c Catalog, name string, question func(*session.Statement, []string) (T, error)) (T, error) {
	return ask(ctx, c, func(st *session.Statement) (answer T, err error) {
		path, err := sql.ParseName(name)
		if err != nil {
			return answer, err
		}
		return question(st, path)
	})
}

// askAboutSchema is askAbout for a name that may be empty.
func askAboutSchema[T any](ctx context.Context, c Catalog, name string, question func(*session.Statement, []string) (T, error)) (T, error) {
	if name != "" {
		return askAbout(ctx, c, name, question)
	}
	return ask(ctx, c, func(st *session.Statement) (T, error) { return question(st, nil) })
}
