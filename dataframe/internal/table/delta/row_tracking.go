package delta

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/physical/plan"
)

// noStatistics is the index of a scan's column that is none of the table's, so that the log has no bounds for it.
const noStatistics = -1

// rowTrackingOf says where a scan finds row ids. It is nil for a table that does not track rows.
func rowTrackingOf(d *deltalog.Definition) *logical.RowTracking {
	id, version, enabled := d.RowTrackingColumns()
	if !enabled {
		return nil
	}
	column := func(name string, origin plan.Origin, index int) plan.ScanColumn {
		return plan.ScanColumn{Field: types.Field{Name: name, Type: types.Long}, Origin: origin, Index: index}
	}
	partitions := len(d.Metadata.PartitionColumns)
	return &logical.RowTracking{
		StoredID:      column(id, plan.FromData, noStatistics),
		StoredVersion: column(version, plan.FromData, noStatistics),
		FirstID:       column("base_row_id", plan.FromPartition, partitions),
		FileVersion:   column("default_row_commit_version", plan.FromPartition, partitions+1),
	}
}

// withRowNumbers puts a file's first row id and its version after its partition values, where rowTrackingOf looks for them.
func withRowNumbers(partition []vector.Value, f *deltalog.File) []vector.Value {
	if f.BaseRowID == nil || f.DefaultRowCommitVersion == nil { // The file has not been committed yet.
		return append(slices.Clip(partition), vector.Null, vector.Null)
	}
	return append(slices.Clip(partition), vector.Value{Int: *f.BaseRowID}, vector.Value{Int: *f.DefaultRowCommitVersion})
}

// inheritRowIDs returns a change's added rows as [table.RowChange.CopyOnWrite] needs them. In a table that
// tracks rows, an updated row takes the id of the row that it replaces. Its version is NULL, as is an
// inserted row's id, so that those come from the new file.
func (tx *transaction) inheritRowIDs(change table.RowChange) (*logical.Node, error) {
	tracking := rowTrackingOf(tx.definition)
	if tracking == nil || change.Added == nil {
		return change.Added, nil
	}
	width := len(tx.definition.Columns)
	rows, id := change.Added, logical.NewNull(types.Long)
	if len(change.Touched()) > 0 {
		removed, err := tx.removedRows(change)
		if err != nil {
			return nil, err
		}
		old := logical.WithRowIDs(removed.Node())
		rows = joinByPosition(change.Added, old, width)
		id = old.Columns[len(removed.Schema)]
	}
	values := slices.Clip(change.Added.Columns[:width])
	hidden := logical.NewColumns(types.Schema{tracking.StoredID.Field, tracking.StoredVersion.Field})
	return logical.NewProject(rows, append(values, hidden...), append(values, id, logical.NewNull(types.Long))), nil
}
