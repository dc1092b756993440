package delta

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// A row group is copied only if it is about as large as the writer makes them. Larger ones would
// put the new files off their target size, and smaller ones are better merged with their neighbours.
const (
	fewestCopiesInFile = 8
	mostCopiesInFile   = 40
	rowsWorthCopying   = 60_000
)

// takeUntouchedGroups finds the row groups of the touched files that a rewrite can copy as bytes. It
// returns the files with those groups' rows among the removed ones, so that a scan yields only the others.
//
// Nothing is copied in a table that tracks rows, since each moved row must be given its id. Nor is it without
// adaptive execution, where a write may make one file of each unit.
func (tx *transaction) takeUntouchedGroups(files []table.ChangedFile) ([]table.ChangedFile, []plan.CopiedChunk, error) {
	d := tx.definition
	if len(files) == 0 || rowTrackingOf(d) != nil || !settings.Adaptive.Get(tx.st.Settings) {
		return files, nil, nil
	}
	columns, err := d.WrittenColumns()
	if err != nil {
		return files, nil, nil //nolint:nilerr // The write reports this, if any row is left to write.
	}
	partitions := d.Partitions()
	columns = slices.DeleteFunc(columns, func(c *deltalog.Column) bool { return slices.Contains(partitions, c) })
	out := format.Output{
		Schema:         columns.Stored(true),
		Options:        d.ParquetOptions(nil),
		Compression:    settings.Compression.Get(tx.st.Settings),
		ParquetVersion: settings.ParquetVersion.Get(tx.st.Settings),
	}
	target := targetFileSize(tx.st, d)
	hasUsualSize := func(group format.Split) bool {
		isWorthwhile := group.Bytes >= target/mostCopiesInFile || group.End-group.Start >= rowsWorthCopying
		return isWorthwhile && group.Bytes <= target/fewestCopiesInFile
	}

	files = slices.Clone(files)
	copies := make([][]plan.CopiedChunk, len(files))
	err = store.Each(files, func(i int, file table.ChangedFile) error {
		if file.Removed == nil || file.Scanned.Rows == int64(file.Removed.GetCardinality()) {
			return nil
		}
		groups, err := parquet.Format{}.CopyableChunks(tx.st.Context, tx.st.Files, file.Scanned.Entry, out)
		if err != nil {
			return err
		}
		deleted, err := file.AllDeleted()
		if err != nil {
			return err
		}
		skipped := file.Removed.Clone()
		for _, group := range groups {
			if hasUsualSize(group) && !hasRowIn(deleted, group) {
				skipped.AddRange(uint64(group.Start), uint64(group.End))
				copies[i] = append(copies[i], plan.CopiedChunk{From: group, Partition: file.Scanned.Partition})
			}
		}
		files[i].Removed = skipped
		return nil
	})
	return files, slices.Concat(copies...), err
}

func hasRowIn(rows *roaring64.Bitmap, group format.Split) bool {
	next := rows.Iterator()
	next.AdvanceIfNeeded(uint64(group.Start))
	return next.HasNext() && next.PeekNext() < uint64(group.End)
}

// withCopies gives the input of a write the rows and the column that [plan.Write.Copies] needs.
// Each copy is a unit of work of its own, so that all workers share them.
func withCopies(rows *logical.Node, copies int) *logical.Node {
	if copies == 0 {
		return rows
	}
	schema := append(rows.Schema(), types.Field{Name: "__shoal_copy", Type: types.Long})
	index := logical.NewColumn("id", types.Long)
	indexes := &logical.Node{Op: &plan.Range{End: int64(copies), Step: 1, Partitions: copies}, Columns: []*logical.Expr{index}}
	var nulls []*logical.Expr
	for _, column := range rows.Columns {
		nulls = append(nulls, logical.NewNull(column.Type))
	}
	return unionOf(
		logical.NewProject(rows, logical.NewColumns(schema), append(slices.Clip(rows.Columns), logical.NewNull(types.Long))),
		logical.NewProject(indexes, logical.NewColumns(schema), append(nulls, index)),
	)
}
