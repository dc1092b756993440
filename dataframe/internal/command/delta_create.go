package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/store"
)

func (deltaFormat) create(st *catalog.Statement, table *catalog.Table, s *sql.CreateTable, _ bool) (*adaptive.Report, error) {
	operation := map[bool]string{false: "CREATE TABLE", true: "CREATE OR REPLACE TABLE"}[s.Replace]
	if s.Query != nil {
		operation += " AS SELECT"
	}
	present, err := snapshotAt(st, table.Location)
	if table.Options = nil; err != nil {
		return nil, err
	} else if present.Exists() && !s.Replace { // which needs no right to write it
		return nil, adopt(present, table, s)
	}
	a, err := deltaChange{location: table.Location, operation: operation, options: s.Options, creates: true, prepare: func(a *attempt) error {
		if a.Base.Exists() && !s.Replace {
			return cmp.Or(adopt(a.Base, table, s), errNothingToDo)
		} else if s.Query == nil && s.Columns == nil && !table.Managed && (table.Name != "" || a.Base.Exists()) {
			return catalog.NoDeltaTable(table.Location)
		}
		return a.create(s)
	}}.run(st)
	if err != nil {
		return nil, err
	}
	return a.report, nil
}

// adopt lets a name stand for the table that is already at its location, if the statement describes that one.
func adopt(present *delta.Snapshot, table *catalog.Table, s *sql.CreateTable) error {
	if !s.IfNotExists && (table.Name == "" || table.Managed || s.Query != nil) {
		return catalog.AlreadyExists(table.Location)
	}
	differs := func(given, own []string) bool {
		return given != nil && !slices.EqualFunc(given, own, strings.EqualFold)
	}
	sameColumn := func(given sql.ColumnDefinition, own types.Field) bool {
		return strings.EqualFold(given.Name, own.Name) && given.Type.Equal(own.Type)
	}
	schema := present.Columns.Schema()
	if s.Columns != nil && !slices.EqualFunc(s.Columns, schema, sameColumn) ||
		differs(s.PartitionBy, present.Metadata.PartitionColumns) || differs(s.ClusterBy, spellPaths(present.Clustering)) {
		return fault.New("DELTA_CREATE_TABLE_SCHEME_MISMATCH", "a table already exists at %s, with the schema (%s) and the partitions %v; leave those out to adopt it",
			table.Location, schema, present.Metadata.PartitionColumns)
	}
	for key, value := range s.Properties {
		if present.Property(delta.PropertyName(key)) != value {
			return fault.New("DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY", "a table already exists at %s, with another %s", table.Location, key)
		}
	}
	return nil
}

func (a *attempt) create(s *sql.CreateTable) (err error) {
	var rows *logical.Node
	var columns delta.Columns
	if s.Query != nil {
		if rows, err = analyze(a.st, s.Query); err != nil {
			return err
		}
		columns = delta.ColumnsOf(rows.Schema())
	}
	for _, declared := range s.Columns {
		c := declaredColumn(declared.Field)
		c.SetText(delta.CommentKey, declared.Comment)
		c.SetText(delta.DefaultKey, declared.DefaultText)
		if _, err := defaultValue(a.st, declared.Default, c.Field()); err != nil {
			return err
		}
		columns = append(columns, c)
	}
	if err := cmp.Or(a.Base.CheckRemovable(), a.define(columns, s)); err != nil {
		return err
	}
	a.Parameters["partitionBy"], a.Parameters["properties"] = asJSON(a.Definition.Metadata.PartitionColumns), asJSON(a.Definition.Metadata.Configuration)
	if a.Base.Exists() {
		a.Reads, a.Remove = everyFile, a.Base.Files
		if err := a.rewindApps(a.Base.Table.Empty()); err != nil {
			return err
		}
	}
	if rows == nil {
		return nil
	}
	return a.append(rows, s.Options, true)
}

// rewindApps leaves alone the application that the statement itself commits for.
func (a *attempt) rewindApps(to *delta.Snapshot) error {
	apps, err := a.Base.RewindApps(a.st.Context, to)
	for _, app := range apps {
		if own := a.commit.App; own == nil || own.AppID != app.AppID {
			a.Apps = append(a.Apps, app)
		}
	}
	return err
}

// declaredColumn keeps the NOT NULL and the lengths of a column and of its structs' fields.
func declaredColumn(field types.Field) *delta.Column {
	c := delta.ColumnsOf(types.Schema{field})[0]
	if c.NotNull = field.NotNull; field.Type.Kind == types.KindStruct {
		for i, child := range field.Type.Fields {
			c.Children[i] = declaredColumn(child)
		}
	}
	declareLengths(c, field)
	return c
}

// define gives the table a definition that owes nothing to its present one.
func (a *attempt) define(columns delta.Columns, s *sql.CreateTable) error {
	if !a.Base.Exists() && a.Operation != convertOperation {
		if err := a.refuseForeignFiles(); err != nil {
			return err
		}
	}
	d := new(delta.Definition).Edit()
	d.Columns, d.Metadata.Description, d.Metadata.PartitionColumns = columns, s.Comment, append([]string{}, s.PartitionBy...)
	d.Metadata.Configuration[delta.AutoCompact] = "true"
	err := clusterBy(d, columnPaths(s.ClusterBy))
	for key, value := range s.Options {
		if strings.HasPrefix(key, "delta.") {
			err = cmp.Or(err, d.SetProperty(key, value))
		}
	}
	for key, value := range s.Properties {
		err = cmp.Or(err, d.SetProperty(key, value))
	}
	if a.Definition = d; err != nil {
		return err
	}
	d.ContinueFrom(&a.Base.Definition)
	return d.Settle(nil)
}

// refuseForeignFiles keeps VACUUM from ever meeting a file that was not the table's.
func (a *attempt) refuseForeignFiles() error {
	dir := a.Base.Table.Dir()
	entries, err := a.st.Files.Store.List(a.st.Context, dir, store.ListOptions{Recursive: true})
	for _, entry := range entries {
		if below, _ := store.Rel(dir, entry.Path); strings.HasPrefix(below, "_delta_log/") && strings.HasSuffix(below, "0.json") {
			return err // another writer has made the table just now, which the commit will find
		}
	}
	for _, entry := range entries {
		below, _ := store.Rel(dir, entry.Path)
		if !isDeltaLeftover(below) && !slices.ContainsFunc(strings.Split(below, "/"), folder.IsHidden) {
			return fault.New("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION", "cannot make a Delta table at %s, which is not empty: it holds %s; "+
				"choose another folder, or adopt Parquet files with CONVERT TO DELTA", dir, below)
		}
	}
	return err
}

// isDeltaLeftover reports whether a path in a folder that has no log is from a first write that never committed.
func isDeltaLeftover(below string) bool {
	name := store.Base(below)
	return !strings.Contains(strings.TrimPrefix(below, "_delta_log/"), "_delta_log/") &&
		(strings.HasPrefix(name, dataFilePrefix) || strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".tmp"))
}

func columnPaths(names []string) (paths [][]string) {
	for _, name := range names {
		paths = append(paths, sql.ParseColumn(name).Path)
	}
	return paths
}

func findColumns(d *delta.Definition, paths [][]string) ([]delta.Columns, error) {
	found := make([]delta.Columns, len(paths))
	for i, path := range paths {
		var err error
		if whole := strings.Join(path, "."); d.Columns.Index(whole) >= 0 || len(path) == 0 {
			path = []string{whole}
		}
		if found[i], err = d.Columns.Find(path...); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func clusterBy(d *delta.Definition, paths [][]string) (err error) {
	if len(paths) > 0 || d.Clustering != nil {
		d.Clustering, err = findColumns(d, paths)
	}
	return err
}

func spellPaths(paths []delta.Columns) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.Join(path.Schema().Names(), ".")
	}
	return names
}
