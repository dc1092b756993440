package types

import (
	"slices"
	"strings"
)

// Field is a named column, or a part of a nested type.
type Field struct {
	Name    string
	Type    Type
	NotNull bool
	ID      int32 // Parquet's field id; 0 where there is none

	// Length is the n of a string that was declared VARCHAR(n), or with Fixed CHAR(n). It counts only in a table's definition.
	Length int32
	Fixed  bool

	// Metadata is a JSON object that a Spark client has attached to the column, or is empty.
	Metadata string
}

// Schema lists a frame's columns.
type Schema []Field

// Index finds a column without regard to letter case, preferring the exact spelling. It is -1 if there is none.
func (s Schema) Index(name string) int {
	if i := slices.IndexFunc(s, func(f Field) bool { return f.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(s, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

// Names lists the columns' names.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.Name
	}
	return names
}

// Types lists the columns' types.
func (s Schema) Types() []Type {
	all := make([]Type, len(s))
	for i, f := range s {
		all[i] = f.Type
	}
	return all
}

// String lists the columns as "id bigint, name string".
func (s Schema) String() string {
	columns := make([]string, len(s))
	for i, f := range s {
		columns[i] = f.Name + " " + f.Type.String()
	}
	return strings.Join(columns, ", ")
}
