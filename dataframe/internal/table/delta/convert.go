package delta

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	convertOperation = "CONVERT"
	notConvertible   = "DELTA_CONVERT_NON_PARQUET_TABLE"
)

// Convert implements [table.Converter]. It writes a log for a folder of Parquet files, and copies none of them.
func (t *Table) Convert(source *catalog.Entry, s *sql.Convert) (session.Result, error) {
	if source.Format != dataFormat && source.Format != Name {
		return session.Result{}, fault.New(notConvertible,
			"only a Parquet table can be converted, and %q is not one", strings.Join(s.Table, "."))
	}
	return resultOf(t.run(operation{name: convertOperation, mayCreate: true, prepare: func(tx *transaction) error {
		if tx.base.Exists() {
			return errNothingToDo
		}
		return tx.convert(source, s)
	}}))
}

func (tx *transaction) convert(source *catalog.Entry, s *sql.Convert) error {
	st := tx.st
	declared, err := source.Schema()
	if err != nil {
		return err
	}
	listing, err := tx.listConvertible(declared, s)
	if err != nil {
		return err
	}
	described, err := parquet.Format{}.Describe(st.Context, st.Files, listing.Entries(), listing.DataColumns(declared))
	if err != nil {
		return err
	}
	data := listing.DataColumns(described.Schema)
	layout := &sql.CreateTable{
		Creation:    sql.Creation{Comment: source.Comment},
		PartitionBy: listing.Partitions.Names(),
		Properties:  source.Properties,
	}
	if err := tx.define(deltalog.ColumnsOf(slices.Concat(data, listing.Partitions)), layout); err != nil {
		return err
	}
	delete(tx.definition.Metadata.Configuration, deltalog.AutoCompact) // The files stay as their writer cut them.

	files := make([]plan.WrittenFile, len(listing.Files))
	err = store.Each(listing.Files, func(i int, file folder.File) error {
		rows, summaries, err := parquet.Summarize(st.Context, st.Files, file.Entry, data, !s.NoStatistics)
		below, _ := store.Rel(tx.dir(), file.Path)
		files[i] = plan.WrittenFile{Path: below, Size: file.Size, Rows: rows, Partition: file.Partition, Columns: summaries}
		return err
	})
	if err != nil {
		return err
	}
	tx.log.Metrics["numConvertedFiles"] = int64(len(files))
	tx.log.Add, err = addActions(tx.definition, files)
	return err
}

// listConvertible lists the folder's files, and checks that they are laid out as the statement says.
func (tx *transaction) listConvertible(declared types.Schema, s *sql.Convert) (*folder.Listing, error) {
	var partitions types.Schema
	for _, column := range s.PartitionBy {
		partitions = append(partitions, column.Field)
	}
	listing, err := folder.List(tx.st.Context, tx.st.Files, []string{tx.dir()}, slices.Concat(partitions, declared))
	switch {
	case err != nil:
		return nil, err
	case len(listing.Files) == 0:
		return nil, fault.New("UNABLE_TO_INFER_SCHEMA", "there are no Parquet files in %s to convert", tx.dir())
	case partitions != nil && !sameNames(partitions.Names(), listing.Partitions.Names()):
		return nil, fault.New("DELTA_UNEXPECTED_PARTITION_SCHEMA_FROM_USER",
			"the folders are partitioned by %v, not %v", listing.Partitions.Names(), partitions.Names())
	}
	return listing, tx.refuseUnlisted(listing)
}

// refuseUnlisted fails if the folder has Parquet files that would not be the table's, since VACUUM would delete them.
func (tx *transaction) refuseUnlisted(listing *folder.Listing) error {
	dir, listed := tx.dir(), map[string]bool{}
	for _, file := range listing.Files {
		below, _ := store.Rel(dir, file.Path)
		isStaged := strings.HasPrefix(below, "_shoal/") && !isLeftover(below)
		if below == "" || isStaged {
			return fault.New(notConvertible, "%s is not a folder, or a write to it has not finished", dir)
		}
		listed[file.Path] = true
	}
	entries, err := tx.st.Files.Store.List(tx.st.Context, dir, store.ListOptions{Recursive: true})
	for _, entry := range entries {
		below, _ := store.Rel(dir, entry.Path)
		if !listed[entry.Path] && entry.Size > 0 && strings.HasSuffix(below, ".parquet") && !isHidden(below) {
			return fault.New(notConvertible,
				"%s is in a folder that is not named key=value, and would be no part of the table; move it", entry.Path)
		}
	}
	return err
}
