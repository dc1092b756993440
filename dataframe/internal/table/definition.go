package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Definition is what a table is like, apart from its rows. It is a copy, in terms that all formats
// share, so changing it does not change the table.
type Definition struct {
	Columns     Columns
	PartitionBy []string
	ClusterBy   []string // a struct's field is named with dots
	Keys        []sql.Key
	Constraints map[string]string // the conditions that every row must make true, in SQL and by name
	Properties  map[string]string
	Comment     string
}

// Column is a table's column, or a part of one.
type Column struct {
	// Field has the name and the type that queries see.
	types.Field
	// Declared is Field with its NOT NULL and its CHAR and VARCHAR lengths, at every depth.
	Declared types.Field
	Default  string // in SQL; empty for NULL
	Comment  string
	// A write that leaves the column out gets its value from one of these, if it has one.
	Generated string // an expression over the row's other columns, in SQL
	Identity  *sql.Identity
	FilledIn  bool    // by the database that holds the table
	Children  Columns // a struct's fields, an array's element, or a map's key and value
}

// Columns are those of a table, or the parts of a nested column.
type Columns []*Column

// ColumnsOf describes the fields of a schema, without defaults or comments.
func ColumnsOf(schema types.Schema) Columns {
	columns := make(Columns, len(schema))
	for i, field := range schema {
		columns[i] = &Column{Field: field, Declared: field, Children: ColumnsOf(field.Type.Fields)}
	}
	return columns
}

// IsComputed reports whether the column gets a value from its table where a write leaves it out.
func (c *Column) IsComputed() bool { return c.Generated != "" || c.Identity != nil || c.FilledIn }

// DefaultValue parses the column's DEFAULT, which is NULL if it has none.
func (c *Column) DefaultValue() (*logical.Term, error) {
	return sql.ParseExpr(cmp.Or(c.Default, "NULL"))
}

// Schema lists the columns as queries see them.
func (all Columns) Schema() types.Schema {
	schema := make(types.Schema, len(all))
	for i, c := range all {
		schema[i] = c.Field
	}
	return schema
}

// Declared lists the columns as they were declared.
func (all Columns) Declared() types.Schema {
	schema := make(types.Schema, len(all))
	for i, c := range all {
		schema[i] = c.Declared
	}
	return schema
}

// Index finds a column without regard to letter case. It is -1 if there is none.
func (all Columns) Index(name string) int {
	return slices.IndexFunc(all, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
}

// CheckPath fails unless a path of names leads to a column or to one of its parts.
func (all Columns) CheckPath(path []string) error {
	for _, name := range path {
		i := all.Index(name)
		if i < 0 {
			suggestion := fault.DidYouMean(name, all.Schema().Names())
			return fault.New("UNRESOLVED_COLUMN", "the table has no column %q%s", strings.Join(path, "."), suggestion)
		}
		all = all[i].Children
	}
	return nil
}

// CheckDistinct refuses column names that are equal without regard to letter case.
func CheckDistinct(names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			return fault.New("COLUMN_ALREADY_EXISTS", "there are two columns called %q; rename one", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}
