// Package folder is the table format of a plain folder of Parquet, CSV, JSON or other files. It puts
// package io/folder, which lists such folders and publishes files in them, behind the contract of
// package table.
package folder

import (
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
	folderio "github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

func init() { table.RegisterPlainFiles(plainFormat{}) }

type plainFormat struct{}

func (plainFormat) Transactional() bool { return false }

func (plainFormat) Open(st *session.Statement, entry *catalog.Entry) (table.Table, error) {
	return plainTable{st, entry}, nil
}

// IsLeftover implements [table.LeftoverFinder]. A write whose journal is in place has committed,
// even if its files have not all been moved yet.
func (plainFormat) IsLeftover(below string, file store.Entry) bool {
	return strings.HasPrefix(below, "_shoal/") && !folderio.IsUnfinishedCommit(file)
}

// plainTable is a folder whose files are the table's rows. It has no log, so the catalog remembers
// the columns of a named table, and those of any other are inferred from its files.
type plainTable struct {
	st    *session.Statement
	entry *catalog.Entry
}

func (t plainTable) Definition() (*table.Definition, error) {
	if t.entry.Columns == nil {
		return t.inferDefinition()
	}
	schema, err := t.entry.Schema()
	if err != nil {
		return nil, err
	}
	definition := t.definitionOf(schema, t.entry.PartitionBy)
	for i, column := range t.entry.Columns {
		definition.Columns[i].Default = column.Default
		definition.Columns[i].Comment = column.Comment
	}
	return definition, nil
}

func (t plainTable) definitionOf(schema types.Schema, partitionBy []string) *table.Definition {
	return &table.Definition{
		Columns: table.ColumnsOf(schema), PartitionBy: partitionBy, Properties: t.entry.Properties, Comment: t.entry.Comment,
	}
}

func (t plainTable) inferDefinition() (*table.Definition, error) {
	read, err := t.entry.Read(nil)
	if err != nil {
		return nil, err
	}
	// A query that reads the table must list it once the write has begun, so this listing is not pinned for it.
	probe := t.st.Nested()
	probe.Exact = true
	scan, err := probe.Scan(read)
	if fault.HasClass(err, "PATH_NOT_FOUND", "UNABLE_TO_INFER_SCHEMA") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var partitionBy []string
	for _, source := range scan.Op.(*logical.Files).Sources {
		if source.Origin == plan.FromPartition {
			partitionBy = append(partitionBy, source.Field.Name)
		}
	}
	return t.definitionOf(scan.Schema(), partitionBy), nil
}

func (t plainTable) Create(s *sql.CreateTable, replace bool) (session.Result, error) {
	if s.ClusterBy != nil {
		return session.Result{}, fault.Unsupported("CLUSTER BY on a %s table", t.entry.Format)
	}
	t.entry.Properties = s.Properties
	if s.Query == nil && s.Columns == nil {
		return session.Result{}, t.adopt()
	}
	w := table.Write{Mode: sql.ErrorIfExists, PartitionBy: s.PartitionBy}
	if s.Query != nil {
		w.Rows = func() (*logical.Node, error) {
			rows, err := analyzer.Plan(t.st, s.Query)
			if err != nil {
				return nil, err
			}
			return rows, t.recordColumns(rows.Schema(), s)
		}
	} else {
		schema, err := t.recordDeclaredColumns(s)
		if err != nil {
			return session.Result{}, err
		}
		w.Rows = table.NoRows(schema)
		if !t.entry.Managed {
			w.Mode = sql.Ignore // Any files that are there are the table's rows.
		}
	}
	if replace {
		return t.replace(w)
	}
	return t.Write(w)
}

// adopt records the columns of the files that are at the table's location.
func (t plainTable) adopt() error {
	found, err := t.Definition()
	if err != nil {
		return err
	} else if found == nil {
		return fault.New("UNABLE_TO_INFER_SCHEMA",
			"there are no %s files in %s to take the columns from; declare them", t.entry.Format, t.entry.Location)
	}
	return t.recordColumns(found.Columns.Schema(), &sql.CreateTable{PartitionBy: found.PartitionBy})
}

// replace records the new definition beside the old one before the files change. See [catalog.Replacement].
func (t plainTable) replace(w table.Write) (session.Result, error) {
	w.Mode = sql.Overwrite
	if t.entry.Name == "" {
		return t.Write(w)
	}
	old, err := t.st.Load(t.entry.Identifier)
	if err != nil {
		return session.Result{}, err
	} else if old == nil {
		return session.Result{}, t.st.NotFound([]string{t.entry.Namespace, t.entry.Name})
	}
	return t.write(w, func(filePrefix string) error {
		pending := *old
		pending.Replacement = &catalog.Replacement{FilePrefix: filePrefix, Entry: *t.entry}
		pending.Replacement.Entry.Location = "" // It stays the same, and a warehouse can be moved.
		return t.st.Save(pending, true)
	})
}

func (t plainTable) recordDeclaredColumns(s *sql.CreateTable) (schema types.Schema, err error) {
	for _, column := range s.Columns {
		if _, err := dml.DefaultValue(t.st, column.Default, column.Field); err != nil {
			return nil, err
		}
		schema = append(schema, column.Field)
	}
	return schema, t.recordColumns(schema, s)
}

// recordColumns puts the table's columns into its entry, with the partition columns last, as they are read.
func (t plainTable) recordColumns(schema types.Schema, s *sql.CreateTable) error {
	partitions, err := partitionPositions(schema, s.PartitionBy)
	if err != nil {
		return err
	}
	entry := t.entry
	entry.Columns, entry.PartitionBy = nil, nil
	for _, i := range partitionsLast(schema, partitions) {
		column := catalog.ColumnOf(schema[i])
		if s.Columns != nil {
			column.Type = catalog.DeclaredTypeSQL(schema[i])
			column.Comment = s.Columns[i].Comment
			column.Default = s.Columns[i].DefaultText
		}
		entry.Columns = append(entry.Columns, column)
	}
	for _, i := range partitions {
		entry.PartitionBy = append(entry.PartitionBy, schema[i].Name)
	}
	return nil
}
