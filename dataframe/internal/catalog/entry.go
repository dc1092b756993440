package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

// Entry is what a catalog records of a table or a view. A table that is reached as format.`path`
// is in no catalog, and gets an Entry without a name. The warehouse stores an Entry as JSON, so the
// tags here are a stored format: see docs/formats.md.
type Entry struct {
	Version int `json:"version"`
	Identifier
	Comment string `json:"comment,omitempty"`

	Format string `json:"format,omitempty"`
	// Managed says that the catalog chose the table's folder, and deletes it on DROP.
	Managed bool `json:"managed,omitempty"`
	// Folder is a managed table's folder within the warehouse, if that is not the one of its name.
	Folder string `json:"folder,omitempty"`
	// Location is not stored for a managed table, so that a warehouse can be moved.
	Location    string            `json:"location,omitempty"`
	Options     format.Options    `json:"options,omitempty"`
	Columns     []Column          `json:"columns,omitempty"` // none if the table format keeps them itself
	PartitionBy []string          `json:"partitionBy,omitempty"`
	Properties  map[string]string `json:"properties,omitempty"`

	// Query is a view's text, and QueryColumns are the columns that it yielded when the view was made.
	Query        string   `json:"query,omitempty"`
	QueryColumns []string `json:"queryColumns,omitempty"`
	// QueryNamespace is the one in which the query's unqualified names are looked up. Empty is the default one.
	QueryNamespace string `json:"querySchema,omitempty"`

	// RenameID identifies the rename that gave the entry its name.
	RenameID    string       `json:"renameId,omitempty"`
	Replacement *Replacement `json:"replacement,omitempty"`
	// Unsaved says that the entry comes from a Replacement. It must be saved before that one's files are removed.
	Unsaved bool `json:"-"`
}

// Column is a column of an [Entry].
type Column struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NotNull bool   `json:"notNull,omitempty"`
	Comment string `json:"comment,omitempty"`
	Default string `json:"default,omitempty"` // in SQL
}

// IsView reports whether the entry is a view's.
func (e *Entry) IsView() bool { return e.Query != "" }

// ColumnIndex finds a column whatever its case. It is -1 if there is none.
func (e *Entry) ColumnIndex(name string) int {
	return slices.IndexFunc(e.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// AlterProperties sets or unsets the comment and the properties of a view, or of a table whose definition the catalog keeps.
func (e *Entry) AlterProperties(s *sql.AlterTable) {
	if s.Comment != nil {
		e.Comment = *s.Comment
	}
	properties := map[string]string{}
	maps.Copy(properties, e.Properties)
	for key, value := range s.Properties {
		if s.Kind == sql.SetProperties {
			properties[key] = value
		} else {
			delete(properties, key)
		}
	}
	e.Properties = properties
}

// Schema parses the entry's Columns. It is nil if there are none.
func (e *Entry) Schema() (types.Schema, error) {
	var schema types.Schema
	for _, column := range e.Columns {
		field, err := types.ParseField(column.Type)
		if err != nil {
			return nil, err
		}
		field.Name, field.NotNull = column.Name, column.NotNull
		schema = append(schema, field)
	}
	return schema, nil
}

// Read says how to read the table. The given options override the table's own.
func (e *Entry) Read(options format.Options) (*logical.Read, error) {
	merged := format.Options{}
	maps.Copy(merged, e.Options)
	maps.Copy(merged, options)
	schema, err := e.Schema()
	return &logical.Read{Format: e.Format, Paths: []string{e.Location}, Options: merged, Schema: schema, OfTable: schema != nil}, err
}

// ColumnOf describes a field.
func ColumnOf(field types.Field) Column {
	return Column{Name: field.Name, Type: TypeSQL(field.Type), NotNull: field.NotNull}
}

// TypeSQL formats a type with the names of struct fields quoted, so that it can be parsed again.
func TypeSQL(t types.Type) string { return typeSQL(types.Field{Type: t}, false) }

// DeclaredTypeSQL is TypeSQL with the lengths of CHAR and VARCHAR.
func DeclaredTypeSQL(field types.Field) string { return typeSQL(field, true) }

func typeSQL(field types.Field, withLengths bool) string {
	t := field.Type
	hasLength := withLengths && field.Length > 0
	switch {
	case hasLength && field.Fixed:
		return fmt.Sprintf("char(%d)", field.Length)
	case hasLength:
		return fmt.Sprintf("varchar(%d)", field.Length)
	case !t.IsNested():
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, part := range t.Fields {
		parts[i] = typeSQL(part, withLengths)
		if t.Kind == types.KindStruct {
			parts[i] = sql.Quote(part.Name) + ":" + parts[i]
		}
	}
	kind, _, _ := strings.Cut(t.String(), "<")
	return kind + "<" + strings.Join(parts, ",") + ">"
}
