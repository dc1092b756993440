package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// declaredTypeKey, in a column's metadata, is where Spark keeps a type that has a CHAR or a VARCHAR in it.
const declaredTypeKey = "__CHAR_VARCHAR_TYPE_STRING"

// definitionOf translates the log's definition into the contract's.
func definitionOf(d *deltalog.Definition) *table.Definition {
	return &table.Definition{
		Columns:     columnsOf(d.Columns, d.Columns.Schema(), declaredFields(d.Columns)),
		PartitionBy: d.Partitions().Schema().Names(),
		ClusterBy:   dottedNames(d.Clustering),
		Keys:        keysOf(d),
		Constraints: d.Constraints(),
		Properties:  maps.Clone(d.Metadata.Configuration),
		Comment:     d.Metadata.Description,
	}
}

func columnsOf(logged deltalog.Columns, schema, declared types.Schema) table.Columns {
	columns := make(table.Columns, len(logged))
	for i, c := range logged {
		columns[i] = &table.Column{
			Field:     schema[i],
			Declared:  declared[i],
			Default:   c.Text(deltalog.DefaultKey),
			Comment:   c.Text(deltalog.CommentKey),
			Generated: c.Text(deltalog.GenerationKey),
			Identity:  (*sql.Identity)(c.Identity()),
			Children:  columnsOf(c.Children, schema[i].Type.Fields, declared[i].Type.Fields),
		}
	}
	return columns
}

// declaredColumn keeps the NOT NULL and the lengths of a column and of its structs' fields.
func declaredColumn(field types.Field) *deltalog.Column {
	c := deltalog.ColumnsOf(types.Schema{field})[0]
	c.NotNull = field.NotNull
	if field.Type.Kind == types.KindStruct {
		for i, child := range field.Type.Fields {
			c.Children[i] = declaredColumn(child)
		}
	}
	declareLengths(c, field)
	return c
}

// declareLengths records a field's CHAR and VARCHAR lengths. Each field of a struct gets its own
// record, which then follows the field when that is renamed or dropped.
func declareLengths(c *deltalog.Column, field types.Field) {
	c.SetText(declaredTypeKey, "")
	if field.Type.Kind == types.KindStruct {
		for i, child := range field.Type.Fields {
			declareLengths(c.Children[i], child)
		}
	} else if dml.HasLength(field) {
		c.SetText(declaredTypeKey, catalog.DeclaredTypeSQL(field))
	}
}

// declaredFields returns the columns' schema, with NOT NULL and with their lengths.
func declaredFields(columns deltalog.Columns) types.Schema {
	return declaredWithin(columns, nil, types.KindStruct)
}

// declaredWithin takes any lengths that the columns do not record themselves from their parent's record.
func declaredWithin(columns deltalog.Columns, inherited types.Schema, parent types.Kind) (fields types.Schema) {
	for i, c := range columns {
		at := i
		if parent == types.KindStruct {
			at = inherited.Index(c.Name)
		}
		var declared types.Field
		if recorded := c.Text(declaredTypeKey); recorded != "" {
			declared, _ = types.ParseField(recorded) // A type that only Spark can parse sets no limit.
		} else if at >= 0 && at < len(inherited) {
			declared = inherited[at]
		}
		field := types.Field{Name: c.Name, Type: c.Type, NotNull: c.NotNull}
		field.Type.Fields = declaredWithin(c.Children, declared.Type.Fields, c.Type.Kind)
		if c.Type.Kind == types.KindString {
			field.Length, field.Fixed = declared.Length, declared.Fixed
		}
		fields = append(fields, field)
	}
	return fields
}

// shortens reports whether, of two fields of one type, the first can hold a string that the second cannot.
func shortens(from, to types.Field) bool {
	if to.Length > 0 && (from.Length == 0 || from.Length > to.Length) {
		return true
	}
	return !slices.EqualFunc(from.Type.Fields, to.Type.Fields, func(from, to types.Field) bool { return !shortens(from, to) })
}

// columnPaths splits names such as "address.city".
func columnPaths(names []string) (paths [][]string) {
	for _, name := range names {
		paths = append(paths, sql.ParseColumn(name).Path)
	}
	return paths
}

// findColumns resolves paths. A top-level column whose own name has dots comes first.
func findColumns(d *deltalog.Definition, paths [][]string) ([]deltalog.Columns, error) {
	found := make([]deltalog.Columns, len(paths))
	for i, path := range paths {
		if whole := strings.Join(path, "."); d.Columns.Index(whole) >= 0 || len(path) == 0 {
			path = []string{whole}
		}
		var err error
		if found[i], err = d.Columns.Find(path...); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func setClustering(d *deltalog.Definition, paths [][]string) (err error) {
	if len(paths) > 0 || d.Clustering != nil {
		d.Clustering, err = findColumns(d, paths)
	}
	return err
}

// dottedNames is the inverse of findColumns.
func dottedNames(paths []deltalog.Columns) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.Join(path.Schema().Names(), ".")
	}
	return names
}
