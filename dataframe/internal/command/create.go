package command

import (
	"cmp"
	"maps"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// createTable writes the files first and the catalog's entry last, so that nobody sees a table that is half made.
func createTable(st *session.Statement, s *sql.CreateTable) (result session.Result, err error) {
	if s.Like != nil {
		if s, err = expandLike(st, s); err != nil {
			return result, err
		}
	}
	entry, err := newEntry(st, s)
	if err != nil {
		return result, err
	}
	existing, err := findExisting(st, entry, s)
	entry.Options = table.WithDefaults(st.Settings, entry.Format, format.Define, entry.Options)
	name := cmp.Or(entry.String(), entry.Location)
	switch {
	case err != nil || existing != nil && s.IfNotExists:
		return result, err
	case existing == nil && s.MustExist:
		return result, fault.New("TABLE_OR_VIEW_NOT_FOUND", "there is no table %q to replace", name)
	case existing != nil && (!s.Replace || existing.IsView()):
		return result, catalog.AlreadyExists(name)
	case existing != nil && entry.Managed && existing.Managed:
		entry.Folder, entry.Location = existing.Folder, existing.Location
	case existing != nil && entry.Managed && table.IsTransactional(entry.Format):
		// Only a format that keeps its history may replace files outside the warehouse without being told to.
		entry.Managed, entry.Location = false, existing.Location
	}
	if clause := s.TransactionalClause(); clause != "" && !table.IsTransactional(entry.Format) {
		return result, fault.Unsupported("%s for a %s table", clause, entry.Format)
	}
	inPlace := existing != nil && existing.Location == entry.Location
	if !entry.Managed && !inPlace {
		if err := checkLocation(st, entry); err != nil {
			return result, err
		}
	}
	create := func() error {
		target, err := table.Open(st, entry)
		if err != nil {
			return err
		}
		if result, err = createOrClone(st, target, s, inPlace); err != nil || entry.Name == "" {
			return err
		}
		err = st.Save(*entry, existing != nil)
		if s.IfNotExists && fault.HasClass(err, "TABLE_OR_VIEW_ALREADY_EXISTS") {
			return nil // Another writer has made it meanwhile.
		} else if err == nil || !inPlace || s.Query == nil && s.Columns == nil && s.Clone == nil {
			return err
		}
		if entry.Format == existing.Format && entry.Managed == existing.Managed && !fault.HasClass(err, "TABLE_OR_VIEW_NOT_FOUND") {
			return nil // The commit of the files has replaced the table whole, and the entry that is stored leads to it.
		}
		return unrecorded(entry, err)
	}
	if !entry.Managed || inPlace {
		err = create()
		return result, err
	}
	tables, err := st.Catalog()
	if err == nil {
		err = tables.CreateManaged(st.Context, entry, table.IsLeftover, create)
	}
	return result, err
}

// unrecorded is the error of a statement that has changed a table's files, and could not then change its entry.
func unrecorded(entry *catalog.Entry, err error) error {
	return fault.New("CATALOG_UPDATE_FAILED",
		"the files of %q have been changed, but the catalog could not record that; run the statement again: %w", entry.Name, err)
}

// newEntry describes the table that a statement creates, apart from what its format will fill in.
func newEntry(st *session.Statement, s *sql.CreateTable) (entry *catalog.Entry, err error) {
	options := maps.Clone(s.Options)
	location := cmp.Or(s.Location, table.PathOption.Text(options))
	delete(options, table.PathOption.Key())
	entry = table.AtPath(s.Name)
	if entry == nil {
		entry = &catalog.Entry{Format: cmp.Or(s.Format, settings.DefaultFormat.Get(st.Settings)), Location: location, Managed: location == ""}
		if entry.Identifier, err = st.Identify(s.Name); err != nil {
			return nil, err
		}
	} else if location != "" || s.Format != "" && s.Format != entry.Format {
		return nil, fault.New("INVALID_SQL_SYNTAX", "a table that is named by its format and path cannot be given others")
	}
	if s.Query != nil && s.Columns != nil {
		return nil, fault.New("INVALID_SQL_SYNTAX",
			"a table that is made from a query takes its columns from that, and cannot declare any")
	}
	tableFormat, err := table.Lookup(entry.Format)
	if err != nil {
		return nil, err
	}
	entry.Options, entry.Comment = options, s.Comment
	if pathless, ok := tableFormat.(table.Pathless); ok {
		entry.Managed = false
		entry.Options, err = pathless.KeepSecrets(st, options)
		return entry, err
	} else if !entry.Managed {
		entry.Location, err = store.Canonical(entry.Location)
		return entry, err
	}
	tables, err := st.Catalog()
	if err != nil {
		return nil, err
	}
	entry.Location, err = tables.ManagedLocation(entry.Identifier)
	return entry, err
}

// findExisting returns what already has the new table's name or path, or nil. A table that replaces
// another, and names no format, is given the other's.
func findExisting(st *session.Statement, entry *catalog.Entry, s *sql.CreateTable) (*catalog.Entry, error) {
	if entry.Name != "" {
		existing, err := st.Load(entry.Identifier)
		if existing != nil && !existing.IsView() && s.Replace && s.Format == "" {
			entry.Format = existing.Format
		}
		return existing, err
	}
	target, err := table.Open(st, entry)
	if err != nil {
		return nil, err
	}
	if definition, err := target.Definition(); definition == nil {
		return nil, err
	}
	return entry, nil
}
