package logical

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// Char marks the values of a table's column that is, or contains, a CHAR(n). Queries see such strings padded with
// spaces to their length, and compare them without regard to that padding. Only the analyzer looks at the mark.
type Char struct {
	Declared types.Field
	// Stored says that the values are as the files have them, which may be without their padding.
	Stored bool
}

// HasChar reports whether a field is, or contains, a CHAR(n).
func HasChar(field types.Field) bool {
	return field.Fixed && field.Length > 0 || slices.ContainsFunc(field.Type.Fields, HasChar)
}

// MarkChars returns columns, with a [Char] on those that are declared so.
func MarkChars(columns []*Expr, declared types.Schema, stored bool) []*Expr {
	if !slices.ContainsFunc(declared, HasChar) {
		return columns
	}
	marked := slices.Clone(columns)
	for i, column := range columns {
		if at := declared.Index(column.Name); at >= 0 && HasChar(declared[at]) {
			marked[i] = column.WithChar(&Char{declared[at], stored})
		}
	}
	return marked
}

// WithChar returns a copy of e that has the given mark.
func (e *Expr) WithChar(char *Char) *Expr {
	marked := *e
	marked.Char = char
	return &marked
}
