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

// dependentJoin joins left to a correlated plan, which is one that may use left's columns. The result may have extra
// columns.
//
// If the correlation is only in conditions that can be pulled up, they become the join's condition:
//
//	EXISTS (SELECT * FROM b WHERE b.k = a.k)  =>  Join mark on a.k = b.k
//
// Otherwise the plan is unnested, as in Neumann and Kemper's "Unnesting Arbitrary Queries". It is computed for all
// values of the outer columns at once, with those values as extra keys of its aggregates and windows, and is then
// joined on them:
//
//	(SELECT max(x) FROM b WHERE b.k = a.k)    =>  Join left on a.k = b.k
//	                                                Scan a
//	                                                Aggregate max(x) by b.k
func (o *optimizer) dependentJoin(kind plan.JoinKind, left, right *node, conditions ...*expr) *node {
	d := &dependency{optimizer: o, left: left}
	d.outer, _ = partition(right.OuterColumns(), logical.SetOf(left.Columns...).Touches)
	d.isOuter = logical.SetOf(d.outer...)
	keepsAll := kind == plan.Single || kind == plan.Left && len(conditions) == 0
	if d.correlated(right) && hasOneRow(right) && (keepsAll || kind == plan.Inner) {
		return filter(d.joinOneRow(right), conditions...)
	}
	if lifted, more := d.pullUpPredicates(right); !d.correlated(lifted) {
		return join(kind, left, lifted, append(more, conditions...)...)
	}
	u := d.unnest(right)
	return join(kind, d.left, u.node, append(u.matches(unnested{bindings: d.outer}), conditions...)...)
}

// dependency holds the state of unnesting one correlated plan: the outer plan, and those of its columns that are used.
type dependency struct {
	*optimizer
	left    *node // becomes a Shared once its values are needed a second time
	outer   []*expr
	isOuter logical.ColumnSet
}

// unnested is a correlated plan that has been rewritten to use no outer column. It yields the plan's rows for every
// combination of outer values, and perhaps for others too, which the final join discards.
type unnested struct {
	node        *node
	bindings    []*expr // for each outer column, the column of node that holds its value
	rejectsNull bool    // a NULL outer value gives no rows, so a row with a NULL binding must match nothing
}

func (u unnested) with(n *node) unnested { return unnested{n, u.bindings, u.rejectsNull} }

// withoutNullBindings filters out the rows that must match nothing. After that, a NULL binding stands for a NULL outer
// value.
func (u unnested) withoutNullBindings() unnested {
	for _, column := range u.bindings {
		if u.rejectsNull {
			u.node = filter(u.node, predicate("isnotnull", column))
		}
	}
	return unnested{node: u.node, bindings: u.bindings}
}

// matches returns the join conditions that pair rows with the same outer values.
func (u unnested) matches(other unnested) []*expr {
	equals := "<=>"
	if u.rejectsNull || other.rejectsNull {
		equals = "="
	}
	conditions := make([]*expr, len(u.bindings))
	for i, column := range u.bindings {
		conditions[i] = predicate(equals, other.bindings[i], column)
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
		return logical.NewProject(d.joinOneRow(n.Inputs[0]),
			slices.Concat(d.left.Columns, n.Columns), slices.Concat(d.left.Columns, project.Exprs))
	}
	if !d.correlated(n) {
		return join(plan.Single, d.left, n)
	}
	groups := d.unnest(n.Inputs[0])
	return d.joinScalarAggregate(unnested{node: d.left, bindings: d.outer}, n, groups)
}

// joinScalarAggregate joins each row of outer to the aggregate n, which has no keys, of its own rows in input. An
// outer row without any gets each call's result for no rows, so that count gives 0 and not NULL. This avoids the
// well-known "count bug".
func (d *dependency) joinScalarAggregate(outer unnested, n *node, input unnested) *node {
	calls := n.MapExprs(define(d.outer, input.bindings).apply).Op.(*logical.Aggregate).Calls
	results, present := slices.Clone(n.Columns), logical.NewColumn("rows", types.Long)
	defaults := definitions{}
	for i, call := range calls {
		if none := d.resultOfNoRows(call); !isNull(none) {
			results[i] = logical.NewColumn(results[i].Name, results[i].Type)
			defaults[n.Columns[i].ID] = logical.NewCase(predicate("isnull", present), none, results[i])
		}
	}
	calls = append(slices.Clip(calls), logical.AggregateCall{Name: "count"})
	totals, _ := aggregate(input.node, input.bindings, calls, append(results, present))
	joined := join(plan.Left, outer.node, totals, input.matches(outer)...)
	return redefine(joined, slices.Concat(outer.node.Columns, n.Columns), defaults)
}

// pullUpPredicates removes the correlated conditions that can equally be applied above n, and returns them. The plan
// that it returns also yields the columns that those conditions need.
func (d *dependency) pullUpPredicates(n *node) (*node, []*expr) {
	switch op := n.Op.(type) {
	case *logical.Filter:
		input, lifted := d.pullUpPredicates(n.Inputs[0])
		own, rest := partition(op.Condition.Conjuncts(), d.isOuter.Touches)
		return filter(input, rest...), append(lifted, own...)
	case *logical.Project:
		input, lifted := d.pullUpPredicates(n.Inputs[0])
		needed, has := logical.SetOf(lifted...), logical.SetOf(n.Columns...)
		more, _ := partition(input.Columns, func(column *expr) bool { return needed[column.ID] && !has[column.ID] })
		return logical.NewProject(input, slices.Concat(n.Columns, more), slices.Concat(op.Exprs, more)), lifted
	case *logical.Sort, *logical.Generate, *logical.Exchange:
		input, lifted := d.pullUpPredicates(n.Inputs[0])
		return over(input, n), lifted
	case *logical.Join:
		if op.Kind == plan.Right || op.Kind == plan.Full {
			break
		}
		left, lifted := d.pullUpPredicates(n.Inputs[0])
		if op.Kind != plan.Inner {
			return rejoin(n, left, n.Inputs[1], op.Condition.Conjuncts()), lifted
		}
		right, more := d.pullUpPredicates(n.Inputs[1])
		own, rest := partition(op.Condition.Conjuncts(), d.isOuter.Touches)
		return rejoin(n, left, right, rest), slices.Concat(lifted, more, own)
	}
	return n, nil
}

// unnest rewrites n to use no outer column. The result has n's columns, among others.
func (d *dependency) unnest(n *node) unnested {
	if lifted, conditions := d.pullUpPredicates(n); !d.correlated(lifted) {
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
	switch op := n.MapExprs(define(d.outer, in.bindings).apply).Op.(type) {
	case *logical.Filter, *logical.Sort, *logical.Generate, *logical.Exchange:
		return in.with(over(in.node, &node{Op: op, Inputs: n.Inputs, Columns: n.Columns}))
	case *logical.Project:
		return in.with(logical.NewProject(in.node, slices.Concat(n.Columns, in.bindings), slices.Concat(op.Exprs, in.bindings)))
	case *logical.Dedupe:
		return in.with(logical.Over(in.node, &logical.Dedupe{Keys: slices.Concat(in.bindings, op.Keys), Order: op.Order}))
	case *logical.Window:
		window := &logical.Window{PartitionBy: slices.Concat(in.bindings, op.PartitionBy), OrderBy: op.OrderBy, Calls: op.Calls}
		return in.with(over(in.node, &node{Op: window, Inputs: n.Inputs, Columns: n.Columns}))
	case *logical.Expand:
		expand, bindings := new(logical.Expand), fresh(in.bindings)
		for _, projection := range op.Projections {
			expand.Projections = append(expand.Projections, slices.Concat(projection, in.bindings))
		}
		return unnested{&node{Op: expand, Inputs: []*node{in.node}, Columns: slices.Concat(n.Columns, bindings)}, bindings, in.rejectsNull}
	case *logical.Aggregate:
		if len(op.Keys) == 0 {
			domain := d.domain()
			return domain.with(d.joinScalarAggregate(domain, n, in))
		}
		grouped := &logical.Aggregate{Keys: slices.Concat(in.bindings, op.Keys), Calls: op.Calls}
		return in.with(&node{Op: grouped, Inputs: []*node{in.node}, Columns: slices.Concat(in.bindings, n.Columns)})
	}
	d.err = fault.Unsupported("a reference to an outer column below %s", n.Op.Name())
	return in.with(extend(in.node, n.Columns, n.Columns))
}

// bindOuter unnests a plan whose only correlation is in the given conditions. If they equate every outer column with
// one of the plan's own expressions, those expressions are the bindings. Otherwise the plan is joined with the domain.
func (d *dependency) bindOuter(n *node, conditions []*expr) unnested {
	own, rest := make([]*expr, len(d.outer)), slices.Clone(conditions)
	u := unnested{bindings: fresh(d.outer), rejectsNull: true}
	for i, outer := range d.outer {
		at := slices.IndexFunc(rest, func(c *expr) bool {
			own[i] = d.equatedWith(outer, c)
			return own[i] != nil
		})
		if at < 0 {
			u = d.domain()
			return u.with(join(plan.Inner, u.node, n, define(d.outer, u.bindings).applyAll(conditions)...))
		}
		rest = slices.Delete(rest, at, at+1)
	}
	return u.with(filter(extend(n, u.bindings, own), define(d.outer, u.bindings).applyAll(rest)...))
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

// domain returns the distinct combinations of outer values, which is D in Neumann and Kemper's paper.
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
	return unnested{node: distinct, bindings: keys}
}

func isPrevious(n *node) bool {
	_, ok := n.Op.(*plan.Previous)
	return ok
}

func (d *dependency) unnestJoin(n *node) unnested {
	op, left, right := n.Op.(*logical.Join), n.Inputs[0], n.Inputs[1]
	conditionsFor := func(u unnested) []*expr { return define(d.outer, u.bindings).applyAll(op.Condition.Conjuncts()) }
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
		l, r = l.withoutNullBindings(), r.withoutNullBindings()
	}
	joined := rejoin(n, l.node, r.node, append(r.matches(l), conditionsFor(l)...))
	if op.Kind != plan.Full {
		return l.with(joined)
	}
	bindings, either := fresh(l.bindings), make([]*expr, len(l.bindings))
	for i := range either {
		either[i] = coalesce(l.bindings[i], r.bindings[i])
	}
	return unnested{node: extend(joined, bindings, either), bindings: bindings}
}

func (d *dependency) unnestUnion(n *node) unnested {
	u := unnested{bindings: fresh(d.outer), rejectsNull: true}
	u.node = &node{Op: n.Op, Columns: slices.Concat(n.Columns, u.bindings)}
	for _, input := range n.Inputs {
		in := d.unnest(input)
		u.node.Inputs = append(u.node.Inputs, choose(in.withoutNullBindings().node, slices.Concat(input.Columns, in.bindings)))
		u.rejectsNull = u.rejectsNull && in.rejectsNull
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
