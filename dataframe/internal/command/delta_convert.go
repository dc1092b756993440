package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

const convertOperation = "CONVERT"

func convert(st *catalog.Statement, s *sql.Convert) error {
	table, err := st.Get(s.Table)
	if err != nil {
		return err
	} else if table.Format != "parquet" && table.Format != catalog.Delta {
		return fault.New("DELTA_CONVERT_NON_PARQUET_TABLE", "only a Parquet table can be converted, and %q is not one", strings.Join(s.Table, "."))
	}
	_, err = deltaChange{location: table.Location, operation: convertOperation, creates: true, prepare: func(a *attempt) error {
		if a.Base.Exists() {
			return errNothingToDo
		}
		return a.convert(table, s)
	}}.run(st)
	if err != nil || table.Name == "" || table.Format == catalog.Delta {
		return err
	}
	converted := *table
	converted.Format, converted.Options, converted.Columns, converted.PartitionBy, converted.Properties = catalog.Delta, nil, nil, nil, nil
	if err := st.Save(converted, true); err != nil {
		return unrecorded(table, err)
	}
	return nil
}

func (a *attempt) convert(table *catalog.Table, s *sql.Convert) error {
	st, dir := a.st, a.Base.Table.Dir()
	declared, err := table.Schema()
	if err != nil {
		return err
	}
	var partitions types.Schema
	for _, column := range s.PartitionBy {
		partitions = append(partitions, column.Field)
	}
	listing, err := folder.List(st.Context, st.Files, []string{dir}, slices.Concat(partitions, declared))
	if err != nil {
		return err
	}
	if len(listing.Files) == 0 {
		return fault.New("UNABLE_TO_INFER_SCHEMA", "there are no Parquet files in %s to convert", dir)
	} else if partitions != nil && !slices.EqualFunc(partitions.Names(), listing.Partitions.Names(), strings.EqualFold) {
		return fault.New("DELTA_UNEXPECTED_PARTITION_SCHEMA_FROM_USER", "the folders are partitioned by %v, not %v", listing.Partitions.Names(), partitions.Names())
	}
	if err := a.refuseUnlisted(listing); err != nil {
		return err
	}
	described, err := parquet.Format{}.Describe(st.Context, st.Files, listing.Entries(), listing.DataColumns(declared))
	if err != nil {
		return err
	}
	data := listing.DataColumns(described.Schema)
	layout := &sql.CreateTable{Creation: sql.Creation{Comment: table.Comment}, PartitionBy: listing.Partitions.Names(), Properties: table.Properties}
	if err := a.define(delta.ColumnsOf(slices.Concat(data, listing.Partitions)), layout); err != nil {
		return err
	}
	delete(a.Definition.Metadata.Configuration, delta.AutoCompact) // the files stay as their writer cut them
	written := make([]plan.WrittenFile, len(listing.Files))
	err = store.Each(listing.Files, func(i int, file folder.File) (err error) {
		w := &written[i]
		w.Path, _ = store.Rel(dir, file.Path)
		w.Size, w.Partition = file.Size, file.Partition
		if w.Rows, w.Columns, err = deltafiles.Summarize(st.Context, st.Files, file.Entry, data); s.NoStatistics {
			w.Columns = nil
		}
		return err
	})
	if err == nil {
		a.Add, err = deltafiles.Describe(a.Definition, written)
	}
	a.Metrics["numConvertedFiles"] = int64(len(written))
	return err
}

// refuseUnlisted fails if the folder has Parquet files that would not be the table's, since VACUUM would take them.
func (a *attempt) refuseUnlisted(listing *folder.Listing) error {
	dir, listed := a.Base.Table.Dir(), map[string]bool{}
	for _, file := range listing.Files {
		if below, _ := store.Rel(dir, file.Path); below == "" || isStaged(below) && !isDeltaLeftover(below) {
			return fault.New("DELTA_CONVERT_NON_PARQUET_TABLE", "%s is not a folder, or a write to it has not finished", dir)
		}
		listed[file.Path] = true
	}
	entries, err := a.st.Files.Store.List(a.st.Context, dir, store.ListOptions{Recursive: true})
	for _, entry := range entries {
		below, _ := store.Rel(dir, entry.Path)
		if !listed[entry.Path] && entry.Size > 0 && strings.HasSuffix(below, ".parquet") && !slices.ContainsFunc(strings.Split(below, "/"), folder.IsHidden) {
			return fault.New("DELTA_CONVERT_NON_PARQUET_TABLE", "%s is in a folder that is not named key=value, and would be no part of the table; move it", entry.Path)
		}
	}
	return err
}
