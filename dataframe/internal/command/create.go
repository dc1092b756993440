package command

import (
	"cmp"
	"maps"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/store"
)

// createTable writes the files first and the catalog's entry last, so that nobody sees a table that is half made.
func createTable(st *catalog.Statement, s *sql.CreateTable) (*adaptive.Report, error) {
	table, err := newTable(st, s)
	if err != nil {
		return nil, err
	}
	if s.Replace && s.Format == "" && table.Name != "" {
		if replaced, err := st.Find(s.Name); err != nil {
			return nil, err
		} else if replaced != nil && !replaced.IsView() {
			table.Format = replaced.Format
		}
	}
	target, err := formatNamed(table.Format)
	if err != nil {
		return nil, err
	}
	existing, err := findExisting(st, target, table)
	switch {
	case err != nil || existing != nil && s.IfNotExists:
		return nil, err
	case existing == nil && s.MustExist:
		return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "there is no table %q to replace", cmp.Or(table.Name, table.Location))
	case existing != nil && (!s.Replace || existing.IsView()):
		return nil, catalog.AlreadyExists(cmp.Or(table.Name, table.Location))
	case existing != nil && table.Managed && !existing.Managed && tableFormats[table.Format] != nil:
		// Only a format that keeps its history may replace, unasked, files outside the warehouse.
		table.Managed, table.Location = false, existing.Location
	case existing != nil && table.Managed && existing.Managed:
		table.Folder, table.Location = existing.Folder, existing.Location
	}
	inPlace := existing != nil && existing.Location == table.Location
	var report *adaptive.Report
	create := func() (err error) {
		if report, err = target.create(st, table, s, inPlace); err != nil || table.Name == "" {
			return err
		}
		if err = st.Save(*table, existing != nil); s.IfNotExists && hasClass(err, "TABLE_OR_VIEW_ALREADY_EXISTS") {
			return nil // another has made it meanwhile
		} else if err != nil && inPlace {
			return unrecorded(table, err)
		}
		return err
	}
	if !table.Managed || inPlace {
		err = create()
	} else if err = checkVacant(st, table); err == nil || st.MoveBesideLeftovers(table) {
		err = st.Unnamed(table, create)
	}
	return report, err
}

// unrecorded is the error of a statement that has changed a table's files, and could not then change its entry.
func unrecorded(table *catalog.Table, err error) error {
	return fault.New("CATALOG_UPDATE_FAILED", "the files of %q have been changed, but the catalog could not record that; run the statement again: %w", table.Name, err)
}

func newTable(st *catalog.Statement, s *sql.CreateTable) (table *catalog.Table, err error) {
	options := maps.Clone(s.Options)
	location := cmp.Or(s.Location, options["path"])
	delete(options, "path")
	if table = catalog.AtPath(s.Name); table != nil {
		if location != "" || s.Format != "" && s.Format != table.Format {
			return nil, fault.New("INVALID_SQL_SYNTAX", "a table that is named by its format and path cannot be given others")
		}
	} else {
		table = &catalog.Table{Format: cmp.Or(s.Format, defaultFormat), Location: location, Managed: location == ""}
		if table.Name, err = catalog.TableName(s.Name); err != nil {
			return nil, err
		}
	}
	if s.Query != nil && s.Columns != nil {
		return nil, fault.New("INVALID_SQL_SYNTAX", "a table that is made from a query takes its columns from that, and cannot declare any")
	}
	table.Options, table.Comment = options, s.Comment
	if table.Managed {
		table.Location, err = st.ManagedLocation(table.Name)
	} else {
		table.Location, err = store.Canonical(table.Location)
	}
	return table, err
}

func findExisting(st *catalog.Statement, target tableFormat, table *catalog.Table) (*catalog.Table, error) {
	if table.Name != "" {
		return st.Find([]string{table.Name})
	}
	if found, err := target.definition(st, table); found == nil {
		return nil, err
	}
	return table, nil
}

// checkVacant sees to it that DROP will delete only what the table itself has stored.
func checkVacant(st *catalog.Statement, table *catalog.Table) error {
	entries, err := st.Files.Store.List(st.Context, table.Location, store.ListOptions{Recursive: true})
	for _, entry := range entries {
		below, _ := store.Rel(table.Location, entry.Path)
		if !isStaged(below) && !isDeltaLeftover(below) || folder.IsUnfinishedCommit(entry) {
			return fault.New("LOCATION_ALREADY_EXISTS", "cannot make the table %q, because its folder already holds %s; "+
				"move that away, or adopt the folder with LOCATION", table.Name, entry.Path)
		}
	}
	return err
}
