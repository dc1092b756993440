package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/store"
)

// Create implements [table.Table].
func (t *Table) Create(s *sql.CreateTable, _ bool) (session.Result, error) {
	t.entry.Options = nil // Those that matter become properties in the log.
	present, err := t.pinned()
	if err != nil {
		return session.Result{}, err
	} else if present.Exists() && !s.Replace { // Adopting a table needs no right to write to it.
		return session.Result{}, t.checkAdoptable(present, s)
	}
	name := "CREATE TABLE"
	if s.Replace {
		name = "CREATE OR REPLACE TABLE"
	}
	if s.Query != nil {
		name += " AS SELECT"
	}
	return resultOf(t.run(operation{name: name, options: s.Options, mayCreate: true, prepare: func(tx *transaction) error {
		if tx.base.Exists() && !s.Replace {
			return cmp.Or(t.checkAdoptable(tx.base, s), errNothingToDo)
		}
		onlyAdopts := s.Query == nil && s.Columns == nil && !t.entry.Managed
		if onlyAdopts && (t.entry.Name != "" || tx.base.Exists()) {
			return noTable(t.entry.Location)
		}
		return tx.create(s)
	}}))
}

// checkAdoptable lets a name stand for the table that is already at its location, if the statement describes that table.
func (t *Table) checkAdoptable(present *deltalog.Snapshot, s *sql.CreateTable) error {
	location := t.entry.Location
	if !s.IfNotExists && (t.entry.Name == "" || t.entry.Managed || s.Query != nil) {
		return catalog.AlreadyExists(location)
	}
	differs := func(given, own []string) bool { return given != nil && !sameNames(given, own) }
	sameColumn := func(given sql.ColumnDefinition, own types.Field) bool {
		return strings.EqualFold(given.Name, own.Name) && given.Type.Equal(own.Type)
	}
	schema := present.Columns.Schema()
	partitionBy := present.Metadata.PartitionColumns
	if s.Columns != nil && !slices.EqualFunc(s.Columns, schema, sameColumn) ||
		differs(s.PartitionBy, partitionBy) || differs(s.ClusterBy, dottedNames(present.Clustering)) {
		return fault.New("DELTA_CREATE_TABLE_SCHEME_MISMATCH",
			"a table already exists at %s, with the schema (%s) and the partitions %v; leave those out to adopt it",
			location, schema, partitionBy)
	}
	for key, value := range s.Properties {
		if present.Property(deltalog.PropertyName(key)) != value {
			return fault.New("DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY",
				"a table already exists at %s, with another %s", location, key)
		}
	}
	for _, check := range s.Checks {
		if !slices.Contains(slices.Collect(maps.Values(present.Constraints())), check.Condition) {
			return fault.New("DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY",
				"a table already exists at %s, without the constraint %s; adopt it, and then add that", location, check.Name)
		}
	}
	return checkSameProperties(&present.Definition, s.Options)
}

func (tx *transaction) create(s *sql.CreateTable) (err error) {
	var rows *logical.Node
	var columns deltalog.Columns
	if s.Query != nil {
		if rows, err = analyzer.Plan(tx.st, s.Query); err != nil {
			return err
		}
		columns = deltalog.ColumnsOf(rows.Schema())
	}
	for _, declared := range s.Columns {
		c := declaredColumn(declared.Field)
		c.SetText(deltalog.CommentKey, declared.Comment)
		c.SetText(deltalog.DefaultKey, declared.DefaultText)
		if _, err := dml.DefaultValue(tx.st, declared.Default, c.Field()); err != nil {
			return err
		}
		if err := declareComputed(c, declared, s.PartitionBy); err != nil {
			return err
		}
		columns = append(columns, c)
	}
	if err := cmp.Or(tx.Allows(table.WholeFiles), tx.define(columns, s)); err != nil {
		return err
	}
	if _, err := tx.change().GenerationInputs(); err != nil {
		return err
	}
	if err := tx.change().CheckConstraintsAreValid(); err != nil {
		return err
	}
	tx.log.Parameters["partitionBy"] = asJSON(tx.definition.Metadata.PartitionColumns)
	tx.log.Parameters["properties"] = asJSON(tx.definition.Metadata.Configuration)
	if tx.base.Exists() {
		tx.DependOn(nil)
		tx.log.Remove = tx.base.Files
		if err := tx.rewindApps(tx.base.Table.Empty()); err != nil {
			return err
		}
	}
	if rows == nil {
		return nil
	}
	return tx.change().Append(rows, s.Options, true)
}

// define gives the table a whole new definition, with the layout and the properties of a statement.
func (tx *transaction) define(columns deltalog.Columns, s *sql.CreateTable) error {
	if !tx.base.Exists() && tx.log.Operation != convertOperation {
		if err := tx.refuseForeignFiles(); err != nil {
			return err
		}
	}
	d := new(deltalog.Definition).Edit()
	d.Columns = columns
	d.Metadata.Description = s.Comment
	d.Metadata.PartitionColumns = append([]string{}, s.PartitionBy...)
	d.Metadata.Configuration[deltalog.AutoCompact] = "true"
	err := cmp.Or(setClustering(d, columnPaths(s.ClusterBy)), d.SetParquetOptions(s.Options))
	for _, key := range s.Keys {
		err = cmp.Or(err, addKey(d, key))
	}
	for _, check := range s.Checks {
		err = cmp.Or(err, addCheck(d, check))
	}
	if err != nil {
		return err
	}
	return tx.replaceDefinition(d, s)
}

// replaceDefinition gives d the properties of a statement, and puts it in the place of any present definition.
func (tx *transaction) replaceDefinition(d *deltalog.Definition, s *sql.CreateTable) (err error) {
	for key, value := range propertiesIn(s.Options) {
		err = cmp.Or(err, d.SetProperty(key, value))
	}
	for key, value := range s.Properties {
		err = cmp.Or(err, d.SetProperty(key, value))
	}
	if err != nil {
		return err
	}
	d.ContinueFrom(&tx.base.Definition)
	tx.redefine(d)
	return d.Settle(nil)
}

// refuseForeignFiles keeps VACUUM from ever meeting a file that was not the table's.
func (tx *transaction) refuseForeignFiles() error {
	dir := tx.dir()
	entries, err := tx.st.Files.Store.List(tx.st.Context, dir, store.ListOptions{Recursive: true})
	for _, entry := range entries {
		if below, _ := store.Rel(dir, entry.Path); strings.HasPrefix(below, "_delta_log/") && strings.HasSuffix(below, "0.json") {
			return err // Another writer has made the table just now, which the commit will find out.
		}
	}
	for _, entry := range entries {
		if below, _ := store.Rel(dir, entry.Path); !isLeftover(below) && !isHidden(below) {
			return fault.New("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION",
				"cannot make a Delta table at %s, which is not empty: it holds %s; "+
					"choose another folder, or adopt Parquet files with CONVERT TO DELTA", dir, below)
		}
	}
	return err
}

// isHidden reports whether a file, or one of the folders between it and the table's, is hidden from readers.
func isHidden(below string) bool {
	return slices.ContainsFunc(strings.Split(below, "/"), folder.IsHidden)
}
