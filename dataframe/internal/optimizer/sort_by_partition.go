package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// sortByPartition makes a sorted write sort by its partition columns first:
//
//	Write partitioned by country     =>    Write partitioned by country
//	  Sort time                              Sort country, time
//	    Scan                                   Scan
//
// Each table partition's files get the same rows in the same order, in fewer row groups. A sort is cut into ranges, and
// each range ends a row group in every table partition that it touches. Without this rule, it may touch them all.
func sortByPartition(o *optimizer, root *node) *node {
	write, ok := root.Op.(*plan.Write)
	if !ok || len(write.PartitionBy) == 0 {
		return root
	}
	var keys []*expr
	for _, c := range write.PartitionBy {
		keys = append(keys, root.Inputs[0].Columns[c])
	}
	return root.MapInputs(func(input *node) *node { return o.sortFirstBy(input, keys) })
}

// sortFirstBy puts keys, which are over n's columns, in front of those of the sort that orders n's rows.
func (o *optimizer) sortFirstBy(n *node, keys []*expr) *node {
	if anyExpr(n, func(e *expr) bool { return !e.IsDeterministic(o.env) }) { // Its value may depend on the order.
		return n
	}
	switch op := n.Op.(type) {
	case *logical.Project:
		keys = define(n.Columns, op.Exprs).applyAll(keys)
	case *logical.Filter:
		// Below a filter, the keys are also computed for the rows that it drops.
		if !all(op.Condition.Conjuncts(), isConstraint) && !all(keys, o.safe) {
			return n
		}
	case *logical.Sort:
		keys = slices.DeleteFunc(slices.Clone(keys), isLiteral) // A static partition's value orders nothing.
		if op.Local || beginsWith(op.Keys, keys) || !all(keys, o.canSortEarlyBy) {
			return n
		}
		var first []logical.SortKey
		for _, key := range keys {
			first = append(first, logical.SortKey{Expr: asPartitionValue(key)})
		}
		return logical.Over(n.Inputs[0], &logical.Sort{Keys: append(first, op.Keys...)})
	default:
		return n
	}
	return n.MapInputs(func(input *node) *node { return o.sortFirstBy(input, keys) })
}

// beginsWith reports whether an order's first terms are the keys, in any sequence and direction.
func beginsWith(order []logical.SortKey, keys []*expr) bool {
	first := order[:min(len(keys), len(order))]
	return all(keys, func(key *expr) bool {
		return slices.ContainsFunc(first, func(term logical.SortKey) bool { return term.Expr.Equal(key) })
	})
}

// isConstraint reports whether a condition is `holds OR raise_class(...)`, which fails the statement and drops no row.
func isConstraint(condition *expr) bool {
	if condition.Kind != logical.Or {
		return false
	}
	last := condition.Args[len(condition.Args)-1]
	if last.Kind == logical.Cast {
		last = last.Args[0]
	}
	return last.Kind == logical.Call && last.Name == "raise_class"
}

// canSortEarlyBy reports whether a key is cheap enough to compute a second time. A key of a type that cannot name a
// partition is left for the write to refuse.
func (o *optimizer) canSortEarlyBy(key *expr) bool { return key.Type.IsScalar() && !o.costly(key) }

// asPartitionValue turns an empty string into NULL, since both name the same table partition.
func asPartitionValue(key *expr) *expr {
	if key.Type.Kind != types.KindString && key.Type.Kind != types.KindBinary {
		return key
	}
	isEmpty := predicate("=", key, logical.NewLiteral(key.Type, vector.Value{}))
	return &expr{Kind: logical.Case, Type: key.Type, Args: []*expr{isEmpty, logical.NewNull(key.Type), key}}
}
