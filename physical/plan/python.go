package plan

import "github.com/shoal-engine/shoal/physical/python"

// PythonMap passes each unit through a Python function that gives rows. It yields the kept columns, then the function's.
//
// Its input has the columns that Layout describes, without the marks of the groups, and after them any that only Order needs.
type PythonMap struct {
	Function *python.Function
	Layout   python.Layout
	Width    int // the number of columns that Layout describes
	// Grouped brings the rows with equal keys together, sorted by Order. Without keys, all rows are one group.
	Grouped bool
	Order   []SortKey
}

// Name is the operator's name in plans.
func (*PythonMap) Name() string { return "PythonMap" }

// Keys lists the columns by which the rows are grouped.
func (p *PythonMap) Keys() []SortKey {
	keys := make([]SortKey, p.Layout.Keys)
	for i := range keys {
		keys[i].Column = p.Layout.Kept + i
	}
	return keys
}
