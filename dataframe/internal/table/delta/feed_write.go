package delta

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// describeChange writes the change data files for a change whose added rows have been materialized.
// A removed row is the preimage of an update if an added row has its position, and otherwise a delete.
func (tx *transaction) describeChange(change table.RowChange) error {
	removed, err := tx.removedRows(change)
	if err != nil {
		return err
	}
	width, old := len(tx.definition.Columns), removed.Node()
	if change.Added == nil {
		return tx.addChangeData(withChangeType(old, width, changeType(deltalog.Delete)))
	}
	replacements, _ := logical.Refresh(change.Added)
	oldType := changeTypeByPosition(replacements.Columns[width], deltalog.UpdatePreimage, deltalog.Delete)
	newType := changeTypeByPosition(change.Added.Columns[width], deltalog.UpdatePostimage, deltalog.Insert)
	return tx.addChangeData(unionOf(
		withChangeType(joinByPosition(old, replacements, width), width, oldType),
		withChangeType(change.Added, width, newType),
	))
}

func changeType(t deltalog.ChangeType) *logical.Expr {
	return logical.NewLiteral(types.String, vector.Value{Text: string(t)})
}

func changeTypeByPosition(position *logical.Expr, ifPresent, ifNull deltalog.ChangeType) *logical.Expr {
	return logical.NewCase(logical.NewCall("isnull", types.Boolean, position), changeType(ifNull), changeType(ifPresent))
}

// withChangeType keeps the first width columns, which are the table's, and adds the type of the change.
func withChangeType(rows *logical.Node, width int, value *logical.Expr) *logical.Node {
	kept := slices.Clip(rows.Columns[:width])
	return logical.NewProject(rows, append(kept, logical.NewColumn(deltalog.ChangeTypeColumn, types.String)), append(kept, value))
}

// markDescribed notes added and removed files whose changes are in change data files.
func (tx *transaction) markDescribed(files []*deltalog.File) {
	if tx.described == nil {
		tx.described = map[*deltalog.File]bool{}
	}
	for _, f := range files {
		tx.described[f] = true
	}
}

// completeChangeData must come before the commit. Readers ignore the added and removed files of a commit
// that has any change data file, so such a commit must also describe the whole files that it adds or
// removes, as a REPLACE WHERE does.
func (tx *transaction) completeChangeData() error {
	if len(tx.log.Changes) == 0 {
		return nil
	}
	isDescribed := func(f *deltalog.File) bool { return tx.described[f] }
	added := slices.DeleteFunc(slices.Clone(tx.log.Add), isDescribed)
	removed := slices.DeleteFunc(slices.Clone(tx.log.Remove), isDescribed)
	changes, err := tx.base.Table.ImpliedChanges(tx.st.Context, added, removed)
	if err != nil || len(changes) == 0 {
		return err
	}
	scan, err := tx.scanOfChanges(changes)
	if err != nil {
		return err
	}
	addChangeType(scan, changes)
	tx.markDescribed(slices.Concat(added, removed))
	return tx.addChangeData(scan.Node())
}

// addChangeData writes rows that have the table's columns and the type of their change.
func (tx *transaction) addChangeData(rows *logical.Node) error {
	if err := tx.definition.CheckFeedColumns(); err != nil {
		return err
	}
	staged, err := tx.restageIn(deltalog.ChangeDataFolder, rows, tx.definition)
	if err != nil {
		return err
	}
	tx.log.Changes = append(tx.log.Changes, staged.files...)
	tx.log.Metrics["numAddedChangeFiles"] = int64(len(tx.log.Changes))
	return nil
}
