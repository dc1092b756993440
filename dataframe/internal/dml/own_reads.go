package dml

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/physical/plan"
)

// dependOnOwnReads makes the transaction depend on the rows that a plan reads from the transaction's own table.
// target, which may be nil, is a scan to leave out. A scan right below a filter counts only for the rows that
// may pass it, so this statement can commit while others append to later days:
//
//	INSERT INTO t REPLACE WHERE day = :day SELECT DISTINCT * FROM t WHERE day = :day
func (c Change) dependOnOwnReads(root *logical.Node, target *logical.Files) {
	layout := c.tx.Layout()
	unfiltered := root.Transform(func(n *logical.Node) *logical.Node {
		if n.Op == logical.Op(target) {
			return withoutRows(n)
		}
		filter, isFilter := n.Op.(*logical.Filter)
		if !isFilter {
			return n
		}
		scan := belowProjections(n.Inputs[0])
		files, isScan := scan.Op.(*logical.Files)
		if !isScan || files.Table != layout.Table || !hasLayout(files, layout) {
			return n
		}
		width := len(layout.Columns)
		c.tx.DependOn(table.NewFilter(c.st.Functions, files.Sources[:width], scan.Columns[:width], filter.Condition))
		// The filter stays, since a subquery in its condition may read the table too.
		return logical.Over(withoutRows(n), filter)
	})
	if slices.Contains(query.TablesOf(unfiltered), layout.Table) {
		c.tx.DependOn(nil)
	}
}

func withoutRows(n *logical.Node) *logical.Node {
	return &logical.Node{Op: new(plan.Values), Columns: n.Columns}
}

// belowProjections skips the projections that read no table themselves.
func belowProjections(n *logical.Node) *logical.Node {
	for {
		project, isProject := n.Op.(*logical.Project)
		if !isProject || slices.ContainsFunc(project.Exprs, hasSubquery) {
			return n
		}
		n = n.Inputs[0]
	}
}

func hasSubquery(e *logical.Expr) bool { return e.Contains((*logical.Expr).IsSubquery) }

// hasLayout reports whether a scan begins with the table's present columns. That of an earlier version may not.
func hasLayout(scan *logical.Files, layout table.Layout) bool {
	isSame := func(source logical.FileColumn, column plan.ScanColumn) bool {
		return source.Origin == column.Origin && source.Index == column.Index &&
			source.Field.Name == column.Field.Name && source.Field.Type.Equal(column.Field.Type)
	}
	width := len(layout.Columns)
	return len(scan.Sources) >= width && slices.EqualFunc(scan.Sources[:width], layout.Columns, isSame)
}
