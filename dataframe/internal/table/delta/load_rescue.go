package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

// copies reports whether a column of the files goes unchanged to the table's column of the same name.
func (l *loading) copies(name string) bool {
	isNamed := func(term *logical.Term) bool {
		return term.Kind == logical.NameTerm && len(term.Path) == 1 && strings.EqualFold(term.Path[0], name)
	}
	return l.Select == nil || slices.ContainsFunc(l.Select, func(item *logical.Term) bool {
		return isNamed(item) || item.Kind == logical.StarTerm && len(item.Path) == 0 && !slices.ContainsFunc(item.Args, isNamed)
	})
}

// copiesAll is true of a load without a query, and of one whose query only adds columns.
func (l *loading) copiesAll() bool {
	return l.Select == nil || slices.ContainsFunc(l.Select, func(item *logical.Term) bool {
		return item.Kind == logical.StarTerm && len(item.Path) == 0 && len(item.Args) == 0
	})
}

// rescues reports whether the values that do not fit the table have a column of it to go to.
func (l *loading) rescues() bool {
	name, given := format.RescuedColumn.Lookup(l.options)
	return given && l.copies(name)
}

// rescueMisfits has the copied columns parsed straight to the table's types, so that the reader rescues the values
// of other types. Unless the table may gain columns and fields, the reader rescues those too. Own is the files' schema.
func (l *loading) rescueMisfits(read *logical.Read, own types.Schema) {
	columns := l.base.Columns
	typed, mayGrow := withTypesOf(columns, own), dml.MergesSchema(l.st, l.CopyOptions)
	guessed := []string{format.RescuedCodes.Text(l.options)}
	for i, field := range own {
		at := columns.Index(field.Name)
		switch {
		case !l.copies(field.Name):
		case at < 0 && !mayGrow && l.Select == nil:
			continue
		case at >= 0 && mayGrow:
			field = typed[i]
		case at >= 0:
			field.Type = columns[at].Field().Type
		}
		if l.isGuessedNumber(field.Name) {
			guessed = append(guessed, field.Name)
		}
		read.Schema = append(read.Schema, field)
	}
	read.Options = maps.Clone(read.Options)
	codes := format.Options{format.RescuedCodes.Key(): strings.Join(guessed, "\n")}
	maps.Copy(read.Options, table.LoadOptionsFitting(l.Format, codes))
}
