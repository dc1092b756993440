package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/plan"
)

// decorrelate turns subqueries and lateral joins into plain joins, the innermost first. No operator runs a subquery.
//
//	Filter exists(SELECT * FROM b WHERE b.k = a.k)         Filter found
//	  Scan a                                         =>      Join mark AS found on a.k = b.k
//	                                                           Scan a
//	                                                           Scan b
//
// EXISTS and IN become mark joins, which add a boolean column to each left row. pushFilters then makes
// semi and anti joins of most of them. A scalar subquery becomes a single join, which fails on a second match.
func decorrelate(o *optimizer, n *node) *node {
	switch op := n.Op.(type) {
	case *logical.Filter:
		if hasSubquery(op.Condition) {
			return o.filterBySubqueries(n.Inputs[0], op.Condition.Conjuncts())
		}
	case *logical.Project:
		if slices.ContainsFunc(op.Exprs, hasSubquery) {
			input, exprs := n.Inputs[0], slices.Clone(op.Exprs)
			for i, e := range exprs {
				input, exprs[i] = o.joinSubqueries(input, e, false)
			}
			return logical.NewProject(input, n.Columns, exprs)
		}
	case *logical.Join:
		if op.Lateral || op.Condition != nil && hasSubquery(op.Condition) {
			return o.decorrelateJoin(n)
		}
	}
	return n
}

func hasSubquery(e *expr) bool { return e.Contains((*expr).IsSubquery) }

// filterBySubqueries applies the plain conditions first, so that subqueries are asked about fewer rows.
func (o *optimizer) filterBySubqueries(input *node, conditions []*expr) *node {
	nested, plain := partition(conditions, hasSubquery)
	input = filter(input, plain...)
	for _, c := range nested {
		joined, c := o.joinSubqueries(input, c, true)
		input = choose(filter(joined, c), input.Columns)
	}
	return input
}

func (o *optimizer) decorrelateJoin(n *node) *node {
	if n.Op.(*logical.Join).Kind == plan.Right {
		n = mirror(n)
	}
	op, left, right := n.Op.(*logical.Join), n.Inputs[0], n.Inputs[1]
	nested, conditions := partition(op.Condition.Conjuncts(), hasSubquery)
	if op.Kind == plan.Inner {
		if op.Lateral {
			return o.filterBySubqueries(o.dependentJoin(plan.Inner, left, right, conditions...), nested)
		}
		return o.filterBySubqueries(rejoin(n, left, right, conditions), nested)
	}
	// A subquery is joined to the side whose columns it uses. One that uses both makes the join lateral.
	lateral := op.Lateral
	var joinToSide func(e *expr) *expr
	joinToSide = func(e *expr) *expr {
		if !e.IsSubquery() {
			return e.MapArgs(joinToSide)
		}
		if !usesAny(e, right) {
			left, e = o.joinSubqueries(left, e, false)
			return e
		}
		lateral = lateral || usesAny(e, left)
		right, e = o.joinSubqueries(right, e, false)
		return e
	}
	for _, c := range nested {
		conditions = append(conditions, joinToSide(c))
	}
	switch {
	case !lateral:
		return rejoin(n, left, right, conditions)
	case op.Kind == plan.Full:
		o.err = fault.Unsupported("a subquery that uses both sides of a full join")
	}
	return o.dependentJoin(op.Kind, left, right, conditions...)
}

// usesAny reports whether e, or a subquery in it, uses one of n's columns.
func usesAny(e *expr, n *node) bool {
	columns := logical.SetOf(n.Columns...)
	return columns.Touches(e) || e.Contains(func(e *expr) bool {
		return e.IsSubquery() && slices.ContainsFunc(e.Plan.OuterColumns(), columns.Touches)
	})
}

// joinSubqueries joins each subquery in e to input, and returns e in terms of the joins' columns.
// With twoValued the caller treats NULL as false.
func (o *optimizer) joinSubqueries(input *node, e *expr, twoValued bool) (*node, *expr) {
	inner := twoValued && (e.Kind == logical.And || e.Kind == logical.Or)
	e = e.MapArgs(func(arg *expr) *expr {
		input, arg = o.joinSubqueries(input, arg, inner)
		return arg
	})
	if !e.IsSubquery() {
		return input, e
	}
	subquery, _ := logical.Refresh(e.Plan) // the analyzer may have used it twice
	switch e.Kind {
	case logical.ScalarSubquery:
		return o.dependentJoin(plan.Single, input, subquery), subquery.Columns[0]
	case logical.Exists:
		subquery = rowsOnly(subquery)
		if len(subquery.OuterColumns()) == 0 {
			subquery = logical.Over(subquery, &plan.Limit{Count: 1})
		}
		return o.mark(input, subquery)
	}
	return o.joinIn(input, e.Args, subquery, twoValued)
}

func (o *optimizer) mark(input, subquery *node, conditions ...*expr) (*node, *expr) {
	joined := o.dependentJoin(plan.Mark, input, subquery, conditions...)
	return joined, last(joined.Columns)
}

// rowsOnly takes off the operators that do not change whether a plan has a row.
func rowsOnly(n *node) *node {
	switch op := n.Op.(type) {
	case *logical.Project, *logical.Sort, *logical.Dedupe:
		return rowsOnly(n.Inputs[0])
	case *logical.Aggregate:
		if len(op.Keys) > 0 {
			return rowsOnly(n.Inputs[0])
		}
	case *plan.Limit:
		if op.Count != 0 && op.Offset == 0 {
			return rowsOnly(n.Inputs[0])
		}
	}
	return n
}

// joinIn answers (values) IN (subquery): true if a row equals them, else NULL if one might.
func (o *optimizer) joinIn(input *node, values []*expr, subquery *node, twoValued bool) (*node, *expr) {
	equalTo := func(subquery *node) []*expr {
		equalities := make([]*expr, len(values))
		for i, value := range values {
			equalities[i] = predicate("=", value, subquery.Columns[i])
		}
		return equalities
	}
	own := logical.SetOf(input.Columns...)
	if !all(values, func(e *expr) bool { return isColumn(e) && own[e.ID] || twoValued && !o.volatile(e) }) {
		columns := fresh(values)
		input, values = extend(input, columns, values), columns
	}
	joined, found := o.mark(input, subquery, equalTo(subquery)...)
	if twoValued {
		return joined, found
	}
	if len(values) == 1 && values[0].Type.Equal(subquery.Columns[0].Type) && len(subquery.OuterColumns()) == 0 {
		joined.Op.(*logical.Join).NullAware = true
		return joined, found
	}
	// A comparison is NULL only if one of its rows has a NULL. Pairs with a NULL on the subquery's side are found by a
	// filter there, and the others by a join key, so that rows without NULLs never meet in a nested loop.
	comparesAsNull := func(subquery *node) *expr { return predicate("isnull", logical.NewAnd(equalTo(subquery)...)) }
	withNulls, _ := logical.Refresh(subquery)
	joined, theirs := o.mark(joined, withNulls, anyNull(withNulls.Columns), comparesAsNull(withNulls))
	whole, _ := logical.Refresh(subquery)
	always := logical.NewColumn("always", types.Boolean)
	joined, ours := o.mark(joined, extend(whole, []*expr{always}, []*expr{logical.NewBool(true)}),
		predicate("=", anyNull(values), always), comparesAsNull(whole))
	return joined, logical.NewCase(found, found, anyOf(theirs, ours), logical.NewNull(types.Boolean), found)
}

func anyNull(exprs []*expr) *expr {
	tests := make([]*expr, len(exprs))
	for i, e := range exprs {
		tests[i] = predicate("isnull", e)
	}
	return anyOf(tests...)
}
