package folder

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Alter implements [table.Alterer] for the changes that need only the catalog's entry, and leave the files as they are.
func (t plainTable) Alter(s *sql.AlterTable) (session.Result, error) {
	entry := *t.entry
	entry.Columns = slices.Clone(entry.Columns)
	var err error
	switch {
	case entry.Name == "" || entry.Columns == nil:
		err = t.needsDelta(string(s.Kind))
	case s.Kind == sql.SetProperties || s.Kind == sql.UnsetProperties:
		entry.AlterProperties(s)
	default:
		for i := 0; i < len(s.Columns) && err == nil; i++ {
			err = t.alterColumn(&entry, s, s.Columns[i])
		}
		if s.Columns == nil {
			err = t.needsDelta(string(s.Kind))
		}
	}
	if err != nil {
		return session.Result{}, err
	}
	return session.Result{}, t.st.Save(entry, true)
}

func (t plainTable) alterColumn(entry *catalog.Entry, s *sql.AlterTable, change sql.ColumnChange) error {
	name := change.Path[0]
	at := entry.ColumnIndex(name)
	switch {
	case len(change.Path) > 1 || change.First || change.After != "":
		return t.needsDelta(string(s.Kind) + " with a position or a struct's field")
	case s.Kind == sql.ChangeColumn && change.Comment != nil && at < 0:
		return fault.New("UNRESOLVED_COLUMN", "the table has no column %q", name)
	case s.Kind == sql.ChangeColumn && change.Comment != nil && keepsType(entry.Columns[at], change):
		entry.Columns[at].Comment = *change.Comment
	case s.Kind != sql.AddColumns || entry.Format == "csv": // The older lines of CSV would be a cell short.
		return t.needsDelta(string(s.Kind))
	case at >= 0 && s.IfNotExists:
	case at >= 0:
		return table.CheckDistinct([]string{name, name})
	case *change.NotNull || *change.Default != "":
		return fault.Unsupported("NOT NULL or DEFAULT for a new column, which is NULL in the present rows,")
	default:
		column := catalog.Column{Name: name, Type: catalog.DeclaredTypeSQL(*change.Declared), Comment: *change.Comment}
		entry.Columns = slices.Insert(entry.Columns, len(entry.Columns)-len(entry.PartitionBy), column)
	}
	return nil
}

func keepsType(column catalog.Column, change sql.ColumnChange) bool {
	return change.Declared == nil || catalog.DeclaredTypeSQL(*change.Declared) == column.Type
}

func (t plainTable) needsDelta(change string) error {
	return fault.New("UNSUPPORTED_FEATURE",
		"ALTER TABLE ... %s needs a Delta table, and this one is stored as %s; CONVERT TO DELTA adopts Parquet", change, t.entry.Format)
}
