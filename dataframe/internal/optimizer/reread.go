package optimizer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// rereadable returns n in a form of which every [logical.Refresh] yields the same rows, at little cost.
// Columnar files are simply read again, each time for the columns needed. Anything else becomes a common table.
func (o *optimizer) rereadable(n *node) *node {
	const mostDropped = 10 // rows for each that is kept; past that, the few are quicker to hold than to find again
	switch {
	case o.isCheapToRepeat(n) && o.estimates.Unfiltered(n) <= mostDropped*o.estimates.Rows(n):
		return n
	case expands(n) && !anyExpr(n, o.volatile): // its input is the smaller
		return n.MapInputs(o.rereadable)
	}
	table := refreshed(n)
	return &node{Op: &logical.Shared{ID: logical.NewID(), Label: "input"}, Inputs: []*node{table}, Columns: n.Columns}
}

func (o *optimizer) isCheapToRepeat(n *node) bool {
	switch op := n.Op.(type) {
	case *logical.Files:
		return format.CapabilitiesOf(op.Format).Columnar
	case *plan.Range, *plan.Values, *plan.Kept, *logical.Shared:
		return true
	case *logical.Project, *logical.Filter, *plan.Union:
		return !anyExpr(n, o.volatile) && !anyExpr(n, o.costly) && all(n.Inputs, o.isCheapToRepeat)
	}
	return false
}

// expands is true of an Expand, and of what grouping sets put above one.
func expands(n *node) bool {
	switch n.Op.(type) {
	case *logical.Expand:
		return true
	case *logical.Project, *plan.Union:
		return expands(n.Inputs[0])
	}
	return false
}
