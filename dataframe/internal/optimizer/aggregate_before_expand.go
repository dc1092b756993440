package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// aggregateBeforeExpand speeds up ROLLUP, CUBE and GROUPING SETS. They copy each row once for each set,
// so it first groups by all the keys, and copies only those groups:
//
//	Aggregate sum(x) by a, b, set          Aggregate sum(part) by a, b, set
//	  Expand (a, b), (a), ()         =>      Expand (a, b), (a), ()
//	    Scan                                   Aggregate sum(x) AS part by a, b
//	                                             Scan
//
// Where even the groups are many, [optimizer.cascade] does without the Expand.
func aggregateBeforeExpand(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || !all(op.Keys, isColumn) || !all(op.Calls, o.hasTwoSteps) || anyExpr(n, o.volatile) {
		return n
	}
	// So that an empty input still has its grand total, the analyzer puts the Expand in a union
	// with one padding row for each keyless set. The calls' filters reject those rows.
	branches := n.Inputs
	if _, padded := n.Inputs[0].Op.(*plan.Union); padded {
		branches = n.Inputs[0].Inputs
	}
	restated := o.restatedOver(n, branches[0].Columns)
	expand := branches[0]
	if project, ok := expand.Op.(*logical.Project); ok && all(project.Exprs, isPlain) {
		restated = o.restatedOver(restated.over(expand), project.Exprs)
		expand = expand.Inputs[0]
	}
	if _, ok := expand.Op.(*logical.Expand); !ok || anyExpr(expand, o.volatile) {
		return n
	}
	var sets []grouping
	var keys []*expr
	for _, projection := range expand.Op.(*logical.Expand).Projections {
		set := o.restatedOver(restated.over(expand), projection)
		_, own := partition(set.Keys, isLiteral)
		sets, keys = append(sets, set), appendNew(keys, own...)
	}
	if len(keys) == 0 || !all(sets, sets[0].sameCalls) || !all(branches[1:], func(padding *node) bool { return o.ignores(n, padding) }) {
		return n
	}

	lower, keyColumns := aggregate(expand.Inputs[0], keys, nil, nil)
	upper := newRegrouping(n, nil, op.Keys)
	// If one of the sets has all the keys, the query asks for lower's results anyway, so they add no way to fail.
	hasFinestSet := slices.ContainsFunc(sets, func(set grouping) bool {
		return all(keys, func(key *expr) bool { return slices.ContainsFunc(set.Keys, key.Equal) })
	})
	plainResults := all(op.Calls, o.hasSafeParts) || hasFinestSet && all(op.Calls, mergeable)
	for _, call := range sets[0].Calls {
		if plainResults {
			o.addThroughResults(upper, lower, call)
		} else {
			o.addInTwoSteps(upper, lower, call)
		}
	}
	parts, regrouped := lower.Columns[len(keys):], new(logical.Expand)
	for _, set := range sets {
		projection := slices.Concat(set.Keys, parts)
		for i, key := range set.Keys {
			if !isLiteral(key) {
				projection[i] = keyColumns[slices.IndexFunc(keys, key.Equal)]
			}
		}
		regrouped.Projections = append(regrouped.Projections, projection)
	}
	if plainResults && o.cascades(lower, regrouped.Projections, len(branches)-1) {
		upper.node = o.cascade(lower, upper.node, regrouped.Projections)
		return upper.finish()
	}
	columns := slices.Concat(op.Keys, fresh(parts))
	input := &node{Op: regrouped, Inputs: []*node{lower}, Columns: columns}
	if len(branches) > 1 {
		input.Columns = fresh(columns)
		input = &node{Op: &plan.Union{}, Inputs: []*node{input}, Columns: columns}
		for _, padding := range branches[1:] {
			row := slices.Clone(o.restatedOver(n, padding.Columns).Keys)
			for _, part := range parts {
				row = append(row, logical.NewNull(part.Type))
			}
			input.Inputs = append(input.Inputs, logical.NewProject(padding, fresh(columns), row))
		}
	}
	upper.node.Inputs[0] = input
	upper.node = upper.node.MapExprs(define(parts, columns[len(op.Keys):]).apply)
	return upper.finish()
}

// grouping is an aggregate's keys and calls, apart from its input.
type grouping struct{ *logical.Aggregate }

func (g grouping) over(input *node) *node { return &node{Op: g.Aggregate, Inputs: []*node{input}} }

func (g grouping) sameCalls(other grouping) bool {
	return slices.EqualFunc(g.Calls, other.Calls, func(a, b logical.AggregateCall) bool {
		return slices.EqualFunc(a.Args, b.Args, (*expr).Equal) && a.Filter.Equal(b.Filter)
	})
}

// restatedOver rewrites the aggregate n with exprs in place of its input's columns.
func (o *optimizer) restatedOver(n *node, exprs []*expr) grouping {
	defined := define(n.Inputs[0].Columns, exprs)
	restated := *n.MapExprs(func(e *expr) *expr { return o.simplified(defined.apply(e)) }).Op.(*logical.Aggregate)
	restated.Calls = slices.Clone(restated.Calls)
	for i, call := range restated.Calls {
		if call.Filter != nil && isTrue(call.Filter) {
			restated.Calls[i].Filter = nil
		}
	}
	return grouping{&restated}
}

// ignores reports whether every call of n has a filter that rejects the rows of a projection.
func (o *optimizer) ignores(n, rows *node) bool {
	project, ok := rows.Op.(*logical.Project)
	return ok && all(o.restatedOver(n, project.Exprs).Calls, func(call logical.AggregateCall) bool {
		return call.Filter != nil && isNever(call.Filter)
	})
}
