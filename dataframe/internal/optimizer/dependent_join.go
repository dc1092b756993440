package optimizer

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// dependentJoin joins left to a plan that may use left's columns. The result may have further columns.
//
// Where the conditions that use them can be lifted out, they become the join's. Otherwise the plan is
// computed for all values of those columns at once, and joined on them, as in Neumann and Kemper's
// "Unnesting Arbitrary Queries".
func (o *optimizer) dependentJoin(kind plan.JoinKind, left, right *node, conditions ...*expr) *node {
	d := &dependency{optimizer: o, left: left}
	d.outer, _ = partition(right.OuterColumns(), logical.SetOf(left.Columns...).Touches)
	d.isOuter = logical.SetOf(d.outer...)
	keepsAll := kind == plan.Single || kind == plan.Left && len(conditions) == 0
	if d.correlated(right) && hasOneRow(right) && (keepsAll || kind == plan.Inner) {
		return filter(d.joinOneRow(right), conditions...)
	}
	if lifted, more := d.lift(right); !d.correlated(lifted) {
		return join(kind, left, lifted, append(more, conditions...)...)
	}
	u := d.unnest(right)
	return join(kind, d.left, u.node, append(u.matches(unnested{bound: d.outer}), conditions...)...)
}

// dependency is a plan's use of the columns of left.
type dependency struct {
	*optimizer
	left    *node // becomes a Shared once its values are needed a second time
	outer   []*expr
	isOuter logical.ColumnSet
}

// unnested is a plan's rows for every value of the outer columns, and perhaps for other values too.
type unnested struct {
	node   *node
	bound  []*expr // for each outer column, the column that says which value a row is for
	strict bool    // the plan has no rows for a NULL outer value, so those with a NULL in bound are for none
}

func (u unnested) with(n *node) unnested { return unnested{n, u.bound, u.strict} }

// loosened drops the rows that are for no value, so that a NULL in bound stands for a NULL outer value.
func (u unnested) loosened() unnested {
	for _, column := range u.bound {
		if u.strict {
			u.node = filter(u.node, predicate("isnotnull", column))
		}
	}
	return unnested{node: u.node, bound: u.bound}
}

// matches pairs the rows that are for the same outer values.
func (u unnested) matches(other unnested) []*expr {
	equals := "<=>"
	if u.strict || other.strict {
		equals = "="
	}
	conditions := make([]*expr, len(u.bound))
	for i, column := range u.bound {
		conditions[i] = predicate(equals, other.bound[i], column)
	}
	return conditions
}

func (d *dependency) correlated(n *node) bool {
	return len(d.outer) > 0 && anyNode(n, func(n *node) bool { return anyExpr(n, d.isOuter.Touches) })
}

func hasOneRow(n *node) bool {
	switch op := n.Op.(type) {
	case *logical.Project:
		return hasOneRow(n.Inputs[0])
	case *logical.Aggregate:
		return len(op.Keys) == 0
	case *plan.Values:
		return len(op.Batches) == 1 && op.Batches[0].Len == 1
	}
	return false
}

// joinOneRow joins a plan that has exactly one row for each outer row.
func (d *dependency) joinOneRow(n *node) *node {
	if project, ok := n.Op.(*logical.Project); ok {
		return logical.NewProject(d.joinOneRow(n.Inputs[0]), slices.Concat(d.left.Columns, n.Columns), slices.Concat(d.left.Columns, project.Exprs))
	}
	if !d.correlated(n) {
		return join(plan.Single, d.left, n)
	}
	groups := d.unnest(n.Inputs[0])
	return d.joinTotals(unnested{node: d.left, bound: d.outer}, n, groups)
}

// joinTotals gives each row of outer the keyless aggregate n of its rows in input.
// Where it has none, a call gives what it gives for no rows: count is 0, not NULL.
func (d *dependency) joinTotals(outer unnested, n *node, input unnested) *node {
	calls := n.MapExprs(define(d.outer, input.bound).apply).Op.(*logical.Aggregate).Calls
	results, present := slices.Clone(n.Columns), logical.NewColumn("rows", types.Long)
	defaults := definitions{}
	for i, call := range calls {
		if none := d.resultOfNoRows(call); !isNull(none) {
			results[i] = logical.NewColumn(results[i].Name, results[i].Type)
			defaults[n.Columns[i].ID] = logical.NewCase(predicate("isnull", present), none, results[i])
		}
	}
	calls = append(slices.Clip(calls), logical.AggregateCall{Name: "count"})
	totals, _ := aggregate(input.node, input.bound, calls, append(results, present))
	joined := join(plan.Left, outer.node, totals, input.matches(outer)...)
	return redefine(joined, slices.Concat(outer.node.Columns, n.Columns), defaults)
}

// lift takes out the conditions on outer columns that may as well be applied above n.
// The plan that it returns has the further columns that they need.
func (d *dependency) lift(n *node) (*node, []*expr) {
	switch op := n.Op.(type) {
	case *logical.Filter:
		input, lifted := d.lift(n.Inputs[0])
		own, rest := partition(op.Condition.Conjuncts(), d.isOuter.Touches)
		return filter(input, rest...), append(lifted, own...)
	case *logical.Project:
		input, lifted := d.lift(n.Inputs[0])
		needed, has := logical.SetOf(lifted...), logical.SetOf(n.Columns...)
		more, _ := partition(input.Columns, func(column *expr) bool { return needed[column.ID] && !has[column.ID] })
		return logical.NewProject(input, slices.Concat(n.Columns, more), slices.Concat(op.Exprs, more)), lifted
	case *logical.Sort, *logical.Generate, *logical.Exchange:
		input, lifted := d.lift(n.Inputs[0])
		return over(input, n), lifted
	case *logical.Join:
		if op.Kind == plan.Right || op.Kind == plan.Full {
			break
		}
		left, lifted := d.lift(n.Inputs[0])
		if op.Kind != plan.Inner {
			return rejoin(n, left, n.Inputs[1], op.Condition.Conjuncts()), lifted
		}
		right, more := d.lift(n.Inputs[1])
		own, rest := partition(op.Condition.Conjuncts(), d.isOuter.Touches)
		return rejoin(n, left, right, rest), slices.Concat(lifted, more, own)
	}
	return n, nil
}

// unnest rewrites n to use no outer column. The result has n's columns, among others.
func (d *dependency) unnest(n *node) unnested {
	if lifted, conditions := d.lift(n); !d.correlated(lifted) {
		return d.bindOuter(lifted, conditions)
	}
	switch op := n.Op.(type) {
	case *logical.Join:
		return d.unnestJoin(n)
	case *plan.Union:
		return d.unnestUnion(n)
	case *plan.Limit:
		return d.unnest(limitAsWindow(n.Inputs[0], op))
	}
	in := d.unnest(n.Inputs[0])
	switch op := n.MapExprs(define(d.outer, in.bound).apply).Op.(type) {
	case *logical.Filter, *logical.Sort, *logical.Generate, *logical.Exchange:
		return in.with(over(in.node, &node{Op: op, Inputs: n.Inputs, Columns: n.Columns}))
	case *logical.Project:
		return in.with(logical.NewProject(in.node, slices.Concat(n.Columns, in.bound), slices.Concat(op.Exprs, in.bound)))
	case *logical.Dedupe:
		return in.with(logical.Over(in.node, &logical.Dedupe{Keys: slices.Concat(in.bound, op.Keys), Order: op.Order}))
	case *logical.Window:
		window := &logical.Window{PartitionBy: slices.Concat(in.bound, op.PartitionBy), OrderBy: op.OrderBy, Calls: op.Calls}
		return in.with(over(in.node, &node{Op: window, Inputs: n.Inputs, Columns: n.Columns}))
	case *logical.Expand:
		expand, bound := new(logical.Expand), fresh(in.bound)
		for _, projection := range op.Projections {
			expand.Projections = append(expand.Projections, slices.Concat(projection, in.bound))
		}
		return unnested{&node{Op: expand, Inputs: []*node{in.node}, Columns: slices.Concat(n.Columns, bound)}, bound, in.strict}
	case *logical.Aggregate:
		if len(op.Keys) == 0 {
			domain := d.domain()
			return domain.with(d.joinTotals(domain, n, in))
		}
		grouped := &logical.Aggregate{Keys: slices.Concat(in.bound, op.Keys), Calls: op.Calls}
		return in.with(&node{Op: grouped, Inputs: []*node{in.node}, Columns: slices.Concat(in.bound, n.Columns)})
	}
	d.err = fault.Unsupported("a reference to an outer column below %s", n.Op.Name())
	return in.with(extend(in.node, n.Columns, n.Columns))
}

// bindOuter unnests a plan that uses outer columns only in the conditions. If these equate each with
// something of the plan's own, that says which value a row is for, and left is not needed.
func (d *dependency) bindOuter(n *node, conditions []*expr) unnested {
	own, rest := make([]*expr, len(d.outer)), slices.Clone(conditions)
	u := unnested{bound: fresh(d.outer), strict: true}
	for i, outer := range d.outer {
		at := slices.IndexFunc(rest, func(c *expr) bool {
			own[i] = d.equatedWith(outer, c)
			return own[i] != nil
		})
		if at < 0 {
			u = d.domain()
			return u.with(join(plan.Inner, u.node, n, define(d.outer, u.bound).applyAll(conditions)...))
		}
		rest = slices.Delete(rest, at, at+1)
	}
	return u.with(filter(extend(n, u.bound, own), define(d.outer, u.bound).applyAll(rest)...))
}

// equatedWith is what the condition c says that an outer column equals, or nil.
func (d *dependency) equatedWith(outer, c *expr) *expr {
	if c.IsCall("=") && !outer.Type.IsFloating() && c.Args[0].Type.Equal(c.Args[1].Type) { // -0.0 equals 0.0, but is not it
		for side, arg := range c.Args {
			if other := c.Args[1-side]; arg.Equal(outer) && !d.isOuter.Touches(other) {
				return other
			}
		}
	}
	return nil
}

// domain is the distinct values of the outer columns.
func (d *dependency) domain() unnested {
	_, shared := d.left.Op.(*logical.Shared)
	if !shared && len(d.left.OuterColumns()) == 0 && !anyNode(d.left, isPrevious) {
		d.left = &node{Op: &logical.Shared{ID: logical.NewID(), Label: "outer rows"}, Inputs: []*node{d.left}, Columns: d.left.Columns}
	}
	copied, _ := logical.Refresh(d.left)
	keys := make([]*expr, len(d.outer))
	for i, column := range d.outer {
		keys[i] = copied.Columns[d.left.Position(column.ID)]
	}
	distinct, _ := aggregate(copied, keys, nil, nil)
	return unnested{node: distinct, bound: keys}
}

func isPrevious(n *node) bool {
	_, ok := n.Op.(*plan.Previous)
	return ok
}

func (d *dependency) unnestJoin(n *node) unnested {
	op, left, right := n.Op.(*logical.Join), n.Inputs[0], n.Inputs[1]
	conditionsFor := func(u unnested) []*expr { return define(d.outer, u.bound).applyAll(op.Condition.Conjuncts()) }
	switch {
	case op.Kind == plan.Right:
		return d.unnest(mirror(n))
	case op.Kind != plan.Full && !d.correlated(right):
		l := d.unnest(left)
		return l.with(rejoin(n, l.node, right, conditionsFor(l)))
	case op.Kind == plan.Inner && !d.correlated(left):
		r := d.unnest(right)
		return r.with(rejoin(n, left, r.node, conditionsFor(r)))
	}
	l, r := d.unnest(left), d.unnest(right)
	if op.Kind == plan.Full {
		l, r = l.loosened(), r.loosened()
	}
	joined := rejoin(n, l.node, r.node, append(r.matches(l), conditionsFor(l)...))
	if op.Kind != plan.Full {
		return l.with(joined)
	}
	bound, either := fresh(l.bound), make([]*expr, len(l.bound))
	for i := range either {
		either[i] = coalesce(l.bound[i], r.bound[i])
	}
	return unnested{node: extend(joined, bound, either), bound: bound}
}

func (d *dependency) unnestUnion(n *node) unnested {
	u := unnested{bound: fresh(d.outer), strict: true}
	u.node = &node{Op: n.Op, Columns: slices.Concat(n.Columns, u.bound)}
	for _, input := range n.Inputs {
		in := d.unnest(input)
		u.node.Inputs = append(u.node.Inputs, choose(in.loosened().node, slices.Concat(input.Columns, in.bound)))
		u.strict = u.strict && in.strict
	}
	return u
}

// limitAsWindow expresses a limit with row_number, which can count for each outer value apart.
func limitAsWindow(input *node, limit *plan.Limit) *node {
	window := &logical.Window{Calls: []logical.WindowCall{{
		AggregateCall: logical.AggregateCall{Name: "row_number"}, End: logical.FrameBound{Kind: plan.CurrentRow},
	}}}
	switch op := input.Op.(type) {
	case *logical.Project:
		return logical.NewProject(limitAsWindow(input.Inputs[0], limit), input.Columns, op.Exprs)
	case *logical.Sort:
		window.OrderBy, input = op.Keys, input.Inputs[0]
	}
	number := logical.NewColumn("row_number", types.Int)
	compare := func(name string, n int64) *expr {
		return predicate(name, number, logical.NewLiteral(types.Int, vector.Value{Int: min(n, math.MaxInt32)}))
	}
	var conditions []*expr
	if limit.Count >= 0 {
		conditions = append(conditions, compare("<=", min(limit.Count, math.MaxInt32)+min(limit.Offset, math.MaxInt32)))
	}
	if limit.Offset > 0 {
		conditions = append(conditions, compare(">", limit.Offset))
	}
	return filter(&node{Op: window, Inputs: []*node{input}, Columns: append(slices.Clip(input.Columns), number)}, conditions...)
}
