package logical

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// RowTracking says where a scan finds each row's id, and the version of the table in which the row last changed.
// A row that was copied from another file has them stored. Any other row takes them from its file.
type RowTracking struct {
	StoredID, StoredVersion plan.ScanColumn // NULL in a row that has none stored
	FirstID, FileVersion    plan.ScanColumn // the same throughout a file; ids count on from the first row's
}

// WithRowIDs adds two columns to a scan of files: each row's id and version, under the names by
// which files store them. A scan of a table without row tracking stays as it is.
func WithRowIDs(scan *Node) *Node {
	files := *scan.Op.(*Files)
	tracking := files.RowTracking
	if tracking == nil {
		return scan
	}
	wider := &Node{Op: &files, Columns: scan.Columns}
	read := func(source plan.ScanColumn) *Expr {
		column := NewColumn(source.Field.Name, types.Long)
		files.Sources = append(slices.Clip(files.Sources), FileColumn{ScanColumn: source})
		wider.Columns = append(slices.Clip(wider.Columns), column)
		return column
	}
	position := plan.ScanColumn{Field: types.Field{Name: "row_index", Type: types.Long}, Origin: plan.FromRowIndex}
	freshID := NewCall("+", types.Long, read(tracking.FirstID), read(position))
	id := &Expr{Kind: Coalesce, Type: types.Long, Args: []*Expr{read(tracking.StoredID), freshID}}
	version := &Expr{Kind: Coalesce, Type: types.Long, Args: []*Expr{read(tracking.StoredVersion), read(tracking.FileVersion)}}

	passed := slices.Clip(scan.Columns)
	added := NewColumns(types.Schema{tracking.StoredID.Field, tracking.StoredVersion.Field})
	return NewProject(wider, append(passed, added...), append(passed, id, version))
}
