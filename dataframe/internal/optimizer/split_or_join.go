package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	mostJoinBranches = 8
	leastSplitPairs  = 1e6 // fewer are quickly tried one by one
	supposedRound    = 1000
)

// splitOrJoin makes a hash join of each branch of an OR, since the OR as a whole has no key and would try every pair of rows:
//
//	Join on a = b OR c = d           =>    Union
//	                                         Join on a = b
//	                                         Join on c = d AND NOT coalesce(a = b, false)
func splitOrJoin(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Join)
	if !ok || op.Kind == plan.Single || op.Kind == plan.Mark || op.Kind == plan.Full ||
		op.Kind == plan.Right || op.NullAware || anyExpr(n, o.volatile) {
		return n
	}
	left, right := n.Inputs[0], n.Inputs[1]
	hasKeys := func(c *expr) bool {
		keys, _ := join(plan.Inner, left, right, c.Conjuncts()...).JoinKeys()
		return len(keys) > 0 && o.safe(c)
	}
	keys, conditions := n.JoinKeys()
	at := slices.IndexFunc(conditions, func(c *expr) bool {
		return c.Kind == logical.Or && len(c.Args) <= mostJoinBranches && all(c.Args, hasKeys)
	})
	if len(keys) > 0 || at < 0 || o.mostRows(left)*o.mostRows(right) < leastSplitPairs {
		return n
	}
	branches, rest := conditions[at].Args, slices.Delete(slices.Clone(conditions), at, at+1)
	// What may fail is tested last, on pairs that pass everything else.
	safe, unsafe := partition(rest, o.safe)
	rest = slices.Concat(safe, unsafe)
	right = o.rereadable(right)
	if op.Kind != plan.Anti {
		left = o.rereadable(left)
	}
	// Each pair is found by the first branch that it passes. unmatched has the left rows that pass none so far.
	union := &node{Op: &plan.Union{}, Columns: n.Columns}
	unmatched := left
	pairs := rest
	for _, branch := range branches {
		on := slices.Concat(branch.Conjuncts(), rest)
		switch op.Kind {
		case plan.Semi:
			union.Inputs = append(union.Inputs, refreshed(joinCopy(plan.Semi, unmatched, right, on)))
		case plan.Inner, plan.Left:
			union.Inputs = append(union.Inputs, refreshed(join(plan.Inner, left, right, slices.Concat(branch.Conjuncts(), pairs)...)))
			pairs = append(slices.Clip(pairs), predicate("not", coalesce(branch, logical.NewBool(false))))
		}
		unmatched = joinCopy(plan.Anti, unmatched, right, on)
	}
	switch op.Kind {
	case plan.Anti:
		return unmatched
	case plan.Left:
		union.Inputs = append(union.Inputs, refreshed(redefine(unmatched, n.Columns, nulls(right.Columns))))
	}
	return union
}

// mostRows is the estimate, but allows for a recursion's round, whose size cannot be foreseen.
func (o *optimizer) mostRows(n *node) float64 {
	if anyNode(n, isPrevious) {
		return max(o.estimates.Rows(n), supposedRound)
	}
	return o.estimates.Rows(n)
}

// joinCopy joins left to a copy of right, for a kind of join that yields none of right's columns.
func joinCopy(kind plan.JoinKind, left, right *node, conditions []*expr) *node {
	copied := refreshed(right)
	return join(kind, left, copied, define(right.Columns, copied.Columns).applyAll(conditions)...)
}
