package delta

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// ChangeRows marks the removed rows in deletion vectors if the table enables those, and otherwise writes
// each touched file again. It also keeps the rows' ids and writes the change data feed, if the table has them.
func (tx *transaction) ChangeRows(change table.RowChange) (copied int64, err error) {
	touched := change.Touched()
	// A reader can tell from the new files alone that rows were only inserted.
	writesFeed := tx.definition.Enabled(deltalog.ChangeDataFeed) && len(touched) > 0
	if writesFeed && change.Added != nil {
		// The table and the feed must get the same rows, even from an expression such as rand().
		var release func()
		if change.Added, release, err = query.Materialize(tx.st, change.Added); err != nil {
			return 0, err
		}
		defer release()
	}
	firstAdded := len(tx.log.Add)
	tx.RemoveFiles(touched)
	if copied, err = tx.storeChange(change); err != nil || !writesFeed {
		return copied, err
	}
	tx.markDescribed(slices.Concat(unwrap(touched), tx.log.Add[firstAdded:]))
	return copied, tx.describeChange(change)
}

// storeChange adds the files that take the place of the touched ones.
func (tx *transaction) storeChange(change table.RowChange) (copied int64, err error) {
	if change.Added, err = tx.inheritRowIDs(change); err != nil {
		return 0, err
	}
	if tx.definition.WritesDeletionVectors() {
		if err := tx.markDeleted(change.Files); err != nil {
			return 0, err
		}
		change.Files = nil
	}
	var groups []plan.CopiedChunk
	if change.Files, groups, err = tx.takeUntouchedGroups(change.Files); err != nil {
		return 0, err
	}
	rows, copied, err := change.CopyOnWrite(tx)
	if err != nil || rows == nil && len(groups) == 0 {
		return 0, err
	} else if rows == nil {
		rows = table.NewScan(tx).Node()
	}
	for _, group := range groups {
		copied += group.From.End - group.From.Start
		tx.log.Metrics["numCopiedRowGroups"]++
	}
	return copied, tx.add(rows, groups...)
}

// markDeleted adds each file that loses some rows back to the table, with a new deletion vector.
func (tx *transaction) markDeleted(files []table.ChangedFile) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f table.ChangedFile) bool { return f.Removed == nil })
	deletions := make([]deltalog.Deletion, len(files))
	err := store.Each(files, func(i int, changed table.ChangedFile) (err error) {
		deletions[i].File = changed.File.(*dataFile).File
		deletions[i].Rows, err = changed.AllDeleted()
		return err
	})
	if err != nil {
		return err
	}
	marked, written, err := tx.base.Table.WriteDeletionVectors(tx.st.Context, deletions)
	tx.written = append(tx.written, written...)
	tx.log.Add = append(tx.log.Add, marked...)
	tx.log.Metrics["numDeletionVectorsAdded"] += int64(len(marked))
	return err
}

// removedRows returns a scan of the rows that a change removes. After the table's columns it has
// each row's position, in the same form as [table.RowChange.Added].
func (tx *transaction) removedRows(change table.RowChange) (*table.Scan, error) {
	var selections []deltalog.Change
	var indexes []vector.Value
	for i, changed := range change.Files {
		if changed.Removed != nil {
			selections = append(selections, deltalog.Change{File: changed.File.(*dataFile).File, Rows: changed.Removed})
			indexes = append(indexes, vector.Value{Int: int64(i)})
		}
	}
	scan, err := tx.scanOfChanges(selections)
	if err != nil {
		return nil, err
	}
	scan.AddConstant(types.Field{Name: logical.FileIndexColumn, Type: types.Long}, func(file int) vector.Value { return indexes[file] })
	scan.AddColumn(plan.ScanColumn{Field: types.Field{Name: logical.RowIndexColumn, Type: types.Long}, Origin: plan.FromRowIndex})
	return scan, nil
}

// joinByPosition gives each left row the right one that has the same position, or NULLs. In both
// plans, the position follows the given number of columns.
func joinByPosition(left, right *logical.Node, width int) *logical.Node {
	sameFile := logical.NewCall("=", types.Boolean, left.Columns[width], right.Columns[width])
	sameRow := logical.NewCall("=", types.Boolean, left.Columns[width+1], right.Columns[width+1])
	return &logical.Node{
		Op:      &logical.Join{Kind: plan.Left, Condition: logical.NewAnd(sameFile, sameRow)},
		Inputs:  []*logical.Node{left, right},
		Columns: slices.Concat(left.Columns, right.Columns),
	}
}
