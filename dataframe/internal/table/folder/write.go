package folder

import (
	"errors"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	folderio "github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

func (t plainTable) Write(w table.Write) (session.Result, error) {
	return t.write(w, func(string) error {
		if t.entry.Unsaved {
			return t.st.Save(*t.entry, true)
		}
		return nil
	})
}

// write stages the files under hidden names, calls beforeCommit, and then publishes them.
func (t plainTable) write(w table.Write, beforeCommit func(filePrefix string) error) (result session.Result, err error) {
	st := t.st
	if w.ReplaceWhere != nil {
		return result, fault.Unsupported("REPLACE WHERE on a %s table", t.entry.Format)
	}
	if st.Commit.App != nil {
		return result, fault.Unsupported("writing a %s table exactly once", t.entry.Format)
	}
	staged, err := folderio.Begin(st.Context, st.Files.Store, t.target(w))
	if err != nil || staged.Skipped {
		return result, err
	}
	defer staged.Abort(st.Context)

	write, err := t.planWrite(w, staged.Staging, staged.Prefix)
	if err != nil {
		return result, err
	}
	emptyLayout, err := t.emptyLayout(write.Op.(*plan.Write), write.Schema())
	if err != nil {
		return result, err
	}
	report, err := query.Run(st, write, nil)
	if err != nil {
		return result, err
	}
	var files []string
	for _, file := range report.Files {
		files = append(files, file.Path)
	}
	if len(files) == 0 {
		name, err := staged.StageEmpty(st.Context, emptyLayout)
		if err != nil {
			return result, err
		}
		files = append(files, name)
	}
	if err := beforeCommit(staged.Prefix); err != nil {
		return result, err
	}
	return session.Result{Report: report}, staged.Commit(st.Context, files)
}

var modes = [...]folderio.Mode{
	sql.ErrorIfExists: folderio.ErrorIfExists,
	sql.Append:        folderio.Append,
	sql.Overwrite:     folderio.Overwrite,
	sql.Ignore:        folderio.Ignore,
}

func (t plainTable) target(w table.Write) folderio.Target {
	target := folderio.Target{Dir: t.entry.Location, Format: t.entry.Format, Mode: modes[w.Mode], PartitionBy: w.PartitionBy}
	target.MarksSuccess = t.entry.Name == "" && settings.SuccessMarker.Get(t.st.Settings)
	declared, _ := t.entry.Schema() // The write itself reports a type that cannot be parsed.
	for _, field := range declared {
		if field.Fixed {
			target.Padded = append(target.Padded, field.Name)
		}
	}
	if w.Mode == sql.Overwrite && len(w.PartitionBy) > 0 && (w.Dynamic || len(w.Partition) > 0) {
		target.Mode = folderio.OverwritePartitions
		if !w.Dynamic {
			target.Clear = w.Partition
		}
	}
	return target
}

// planWrite returns the plan that writes the rows into dir, in files whose names start with prefix.
func (t plainTable) planWrite(w table.Write, dir, prefix string) (*logical.Node, error) {
	rows, err := w.Rows()
	if err != nil {
		return nil, err
	}
	declared, err := t.entry.Schema()
	if err != nil {
		return nil, err
	}
	if rows, err = dml.EnforceLengths(t.st, rows, declared); err != nil {
		return nil, err
	}
	write := &plan.Write{
		Format:      t.entry.Format,
		Options:     plainFormat{}.Options(t.entry.Format).Override(t.entry.Options, w.Options),
		Dir:         dir,
		Prefix:      prefix,
		TargetSize:  settings.TargetFileSize.Get(t.st.Settings),
		Compression: settings.Compression.Get(t.st.Settings),
	}
	delete(write.Options, table.PartitionOverwriteOption.Key())
	write.PartitionBy, err = partitionPositions(rows.Schema(), w.PartitionBy)
	return logical.Over(rows, write), err
}

// emptyLayout is for the one file that stands for an empty result. That file has the partition
// columns too, as there is no folder to name them.
func (t plainTable) emptyLayout(write *plan.Write, schema types.Schema) (format.Layout, error) {
	found, _ := format.Lookup(write.Format)
	writable, ok := found.(format.Writable)
	if !ok {
		return nil, fault.Unsupported("writing %s", write.Format)
	}
	out := format.Output{Options: write.Options, Compression: write.Compression, Zone: t.st.Functions.Zone}
	for _, i := range partitionsLast(schema, write.PartitionBy) {
		out.Schema = append(out.Schema, schema[i])
	}
	return writable.NewLayout(out)
}

// partitionsLast orders the positions of a schema's columns as a folder is read.
func partitionsLast(schema types.Schema, partitions []int) []int {
	var order []int
	for i := range schema {
		if !slices.Contains(partitions, i) {
			order = append(order, i)
		}
	}
	return append(order, partitions...)
}

// partitionPositions finds the named columns, and checks that the schema can be partitioned by them.
func partitionPositions(schema types.Schema, names []string) ([]int, error) {
	if err := errors.Join(table.CheckDistinct(schema.Names()), table.CheckDistinct(names)); err != nil {
		return nil, err
	}
	positions := make([]int, len(names))
	for i, name := range names {
		positions[i] = schema.Index(name)
		if positions[i] < 0 {
			return nil, fault.New("PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA",
				"there is no column %q to partition by%s", name, fault.DidYouMean(name, schema.Names()))
		}
		if t := schema[positions[i]].Type; !t.IsScalar() || t.Kind == types.KindNull {
			return nil, fault.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "cannot partition by %q, which is of type %s", name, t)
		}
	}
	if len(names) == len(schema) {
		return nil, fault.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED",
			"the files need at least one column that is not a partition column")
	}
	return positions, nil
}
