package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// dropDistinct removes a DISTINCT whose input has no duplicates, as in a chain of EXCEPTs:
//
//	Aggregate by k                         Join anti on k
//	  Join anti on k                 =>      Aggregate by k
//	    Aggregate by k                       Scan
//	    Scan
func dropDistinct(_ *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || len(op.Calls) > 0 || len(op.Keys) == 0 || !all(op.Keys, isColumn) || !isUnique(n.Inputs[0], op.Keys) {
		return n
	}
	return logical.NewProject(n.Inputs[0], n.Columns, op.Keys)
}

// isUnique reports whether no two of n's rows agree in all the given columns.
func isUnique(n *node, columns []*expr) bool {
	switch op := n.Op.(type) {
	case *logical.Aggregate:
		return all(n.Columns[:len(op.Keys)], func(key *expr) bool { return slices.ContainsFunc(columns, key.Equal) })
	case *logical.Project:
		passed, _ := partition(define(n.Columns, op.Exprs).applyAll(columns), isColumn)
		return isUnique(n.Inputs[0], passed)
	case *logical.Filter:
		return isUnique(n.Inputs[0], columns)
	case *logical.Join:
		return (op.Kind == plan.Semi || op.Kind == plan.Anti) && isUnique(n.Inputs[0], columns)
	}
	return false
}
