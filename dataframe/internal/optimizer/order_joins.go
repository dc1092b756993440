package optimizer

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/estimate"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/joinorder"
	"github.com/shoal-engine/shoal/physical/plan"
)

// orderJoins rebuilds each run of joins in the order that is estimated to be cheapest. It takes a run apart into
// relations and conditions, and package joinorder searches. So FROM a, b, c needs no cross join if c links the others:
//
//	Join on a.k = c.k, b.j = c.j           Join on b.j = c.j
//	  Join (cross)                   =>      Join on a.k = c.k
//	    Scan a                                 Scan a
//	    Scan b                                 Scan c
//	  Scan c                                 Scan b
func orderJoins(o *optimizer, root *node) *node {
	done := map[*node]*node{}
	var visit func(*node) *node
	visit = func(n *node) *node {
		if done[n] != nil {
			return done[n]
		}
		if o.reorderable(n) {
			g := &joinGraph{
				optimizer: o, visit: visit, relationOf: map[logical.ID]int{}, renamed: definitions{}, room: joinorder.MaxRelations - 1,
			}
			g.add(n, false)
			done[n] = redefine(g.rebuild(), n.Columns, g.renamed)
		} else {
			done[n] = n.MapInputs(visit)
		}
		return done[n]
	}
	return visit(root)
}

func (o *optimizer) reorderable(n *node) bool {
	op, ok := n.Op.(*logical.Join)
	return ok && op.Kind != plan.Right && op.Kind != plan.Full && !anyExpr(n, o.volatile)
}

// joinGraph is a run of joins, taken apart.
type joinGraph struct {
	*optimizer
	joinorder.Graph
	visit      func(*node) *node // orders the joins inside a relation
	room       int               // for how many more joins
	relations  []joinRelation
	relationOf map[logical.ID]int
	renamed    definitions // by the projections between the joins
	conditions []joinCondition

	classes    [][]*expr // as Graph.Classes, but in the order of their mention
	predicates []*expr   // as Graph.Predicates
}

// joinCondition is a condition of an inner join, or of a filter between joins.
type joinCondition struct {
	test  *expr
	below joinorder.Set // the relations that the query had joined before it tested the condition
}

type joinRelation struct {
	node      *node
	join      *node // for an attached relation, the join whose right input it is
	broadcast bool
}

// add takes n apart, and returns the relations that it was made of.
func (g *joinGraph) add(n *node, broadcast bool) joinorder.Set {
	if broadcast || g.room == 0 || !g.continuesRun(n) {
		return g.addRelation(joinRelation{node: g.visit(n), broadcast: broadcast})
	}
	switch op := n.Op.(type) {
	case *logical.Filter:
		set := g.add(n.Inputs[0], false)
		g.addConditions(op.Condition, set)
		return set
	case *logical.Project:
		set := g.add(n.Inputs[0], false)
		maps.Copy(g.renamed, define(n.Columns, g.renamed.applyAll(op.Exprs)))
		return set
	}
	return g.addJoin(n)
}

// continuesRun reports whether n is a join that may move, or only filters or renames one.
func (g *joinGraph) continuesRun(n *node) bool {
	switch op := n.Op.(type) {
	case *logical.Filter:
		return !g.volatile(op.Condition) && g.continuesRun(n.Inputs[0])
	case *logical.Project:
		return all(op.Exprs, isColumn) && g.continuesRun(n.Inputs[0])
	}
	return g.reorderable(n)
}

func (g *joinGraph) addJoin(n *node) joinorder.Set {
	g.room--
	op := n.Op.(*logical.Join)
	left := g.addInput(n, 0, op.Broadcast == logical.LeftSide)
	if op.Kind == plan.Inner {
		right := g.addInput(n, 1, op.Broadcast == logical.RightSide)
		g.addConditions(op.Condition, left|right)
		return left | right
	}
	right := g.addRelation(joinRelation{g.visit(n.Inputs[1]), n, op.Broadcast == logical.RightSide})
	r := &g.Relations[right.First()]
	r.Attached, r.Factor, r.Needs = true, g.estimates.Factor(n), g.needs(g.renamed.applyAll(op.Condition.Conjuncts())...)&^right
	switch {
	case op.Kind == plan.Single && !hasOneRow(n.Inputs[1]):
		r.Needs = left // it fails on a second match, so it must see no more rows than it did
	case op.Condition != nil && g.mayFail(op.Condition):
		r.Needs = left
	case r.Needs == 0 && op.Kind != plan.Single:
		r.Needs = joinorder.Only(left.First())
	}
	if op.Kind == plan.Mark {
		g.relationOf[last(n.Columns).ID] = right.First()
	}
	return left | right
}

// addInput adds one input of a join. If a key of that input may fail, the input stays whole, because
// its own joins may drop the rows that the key fails on. That holds only if the query gave those joins an order.
func (g *joinGraph) addInput(n *node, side int, broadcast bool) joinorder.Set {
	input := n.Inputs[side]
	if !broadcast && g.continuesRun(input) && g.hasKeyThatMayFail(n, side) && !anyNode(input, isCrossJoin) {
		return g.addRelation(joinRelation{node: g.visit(input)})
	}
	return g.add(input, broadcast)
}

func (o *optimizer) hasKeyThatMayFail(n *node, side int) bool {
	keys, _ := n.JoinKeys()
	return slices.ContainsFunc(keys, func(key logical.JoinKey) bool { return o.mayFail([]*expr{key.Left, key.Right}[side]) })
}

func isCrossJoin(n *node) bool {
	op, ok := n.Op.(*logical.Join)
	return ok && op.Kind == plan.Inner && op.Condition == nil
}

func (g *joinGraph) addConditions(condition *expr, below joinorder.Set) {
	for _, c := range g.renamed.applyAll(condition.Conjuncts()) {
		g.conditions = append(g.conditions, joinCondition{c, below})
	}
}

func (g *joinGraph) addRelation(r joinRelation) joinorder.Set {
	for _, column := range r.node.Columns {
		g.relationOf[column.ID] = len(g.relations)
	}
	g.relations = append(g.relations, r)
	g.Relations = append(g.Relations, joinorder.Relation{
		Rows: g.estimates.Rows(r.node), Width: estimate.Width(r.node), Unfiltered: g.estimates.Unfiltered(r.node),
	})
	return joinorder.Only(len(g.relations) - 1)
}

// needs is the relations whose columns the expressions use.
func (g *joinGraph) needs(exprs ...*expr) (set joinorder.Set) {
	for id := range logical.SetOf(exprs...) {
		set |= joinorder.Only(g.relationOf[id])
	}
	return set
}

// isKey reports whether e can be one side of an equality that any join order may use.
func (g *joinGraph) isKey(e *expr) bool {
	needs := g.needs(e)
	return needs.Len() == 1 && !g.Relations[needs.First()].Attached
}

// classify sorts the conditions into classes of equal keys and other predicates.
func (g *joinGraph) classify() {
	everything := &node{Op: &logical.Join{}}
	for _, r := range g.relations {
		everything.Inputs = append(everything.Inputs, r.node)
	}
	for _, condition := range g.conditions {
		c := condition.test
		if c.IsCall("=") && all(c.Args, g.isKey) && c.Args[0].Type.Equal(c.Args[1].Type) && g.equate(c.Args[0], c.Args[1]) {
			continue
		}
		needs := g.needs(c)
		selectivity := g.estimates.Selectivity(everything, []*expr{c})
		switch {
		case g.safe(c) || needs == condition.below:
			g.addPredicate(c, needs, selectivity)
		case needs.Len() > 1 && comparesColumns(c):
			// It may be the range of a join, so it waits only for the predicates that may be its guards.
			g.addPredicate(c, needs|g.needsOfGuards(c), selectivity)
		default:
			// It may fail, so it waits for the joins that came before it. Until then a copy drops rows,
			// and pushFilters has already made the copy of a condition on one relation.
			if needs.Len() > 1 || needs != 0 && g.Relations[needs.First()].Attached {
				g.addPredicate(mayHold(c), needs, selectivity)
			}
			g.addPredicate(c, condition.below, 1)
		}
	}
	for _, class := range g.classes {
		keys := make([]joinorder.Key, len(class))
		for i, e := range class {
			r := g.needs(e).First()
			keys[i] = joinorder.Key{Relation: r, Domain: g.estimates.Domain(g.relations[r].node, e)}
		}
		g.Classes = append(g.Classes, keys)
	}
}

func (g *joinGraph) addPredicate(c *expr, needs joinorder.Set, selectivity float64) {
	if needs == 0 {
		needs = joinorder.Only(0)
	}
	g.predicates = append(g.predicates, c)
	g.Predicates = append(g.Predicates, joinorder.Predicate{Needs: needs, Selectivity: selectivity})
}

// needsOfGuards is the relations needed by the earlier predicates that share a column with c.
func (g *joinGraph) needsOfGuards(c *expr) (needs joinorder.Set) {
	uses := logical.SetOf(c)
	for i, earlier := range g.predicates {
		if uses.Touches(earlier) {
			needs |= g.Predicates[i].Needs
		}
	}
	return needs
}

// equate puts two keys in one class, unless that would give a relation two keys in it.
func (g *joinGraph) equate(a, b *expr) bool {
	touched, rest := partition(g.classes, func(class []*expr) bool {
		return slices.ContainsFunc(class, a.Equal) || slices.ContainsFunc(class, b.Equal)
	})
	merged := appendNew(slices.Concat(touched...), a, b)
	if len(merged) < 2 || g.needs(merged...).Len() < len(merged) {
		return false
	}
	g.classes = append(rest, merged)
	return true
}

func (g *joinGraph) rebuild() *node {
	g.classify()
	return g.build(joinorder.Best(&g.Graph))
}

func (g *joinGraph) build(t *joinorder.Tree) *node {
	var conditions []*expr
	for i, p := range g.Predicates {
		if t.Set.Covers(p.Needs) && !g.decides(t.Left, p.Needs) && !g.decides(t.Right, p.Needs) {
			conditions = append(conditions, g.predicates[i])
		}
	}
	if t.Left == nil {
		if g.isAttached(t) {
			conditions = nil // they are about its rows as the join leaves them
		}
		return filter(g.relations[t.Set.First()].node, conditions...)
	}
	left, right := g.build(t.Left), g.build(t.Right)
	var joined *node
	if g.isAttached(t.Right) {
		original := g.relations[t.Right.Set.First()].join
		joined = rejoin(original, left, right, g.renamed.applyAll(original.Op.(*logical.Join).Condition.Conjuncts()))
	} else {
		joined = join(plan.Inner, left, right, append(g.keysBetween(t.Left.Set, t.Right.Set), conditions...)...)
		conditions = nil
	}
	op := joined.Op.(*logical.Join)
	switch {
	case g.isBroadcast(t.Right):
		op.Broadcast = logical.RightSide
	case g.isBroadcast(t.Left):
		op.Broadcast = logical.LeftSide
	default:
		op.Broadcast = logical.Neither
	}
	return filter(joined, conditions...)
}

// decides reports whether a predicate that needs these relations is applied within t.
func (g *joinGraph) decides(t *joinorder.Tree, needs joinorder.Set) bool {
	return t != nil && t.Set.Covers(needs) && !g.isAttached(t)
}

func (g *joinGraph) isAttached(t *joinorder.Tree) bool {
	return t.Left == nil && g.Relations[t.Set.First()].Attached
}

func (g *joinGraph) isBroadcast(t *joinorder.Tree) bool {
	return t.Left == nil && g.relations[t.Set.First()].broadcast
}

// keysBetween takes one equality from each class that spans two sets. On each side it picks the
// largest relation's key, since that is the scan that the other side's keys can best thin out.
func (g *joinGraph) keysBetween(left, right joinorder.Set) (equalities []*expr) {
	largest := func(class []*expr, set joinorder.Set) (key *expr) {
		rows := 0.0
		for _, e := range class {
			if r := g.needs(e).First(); set.Has(r) && g.Relations[r].Rows > rows {
				key, rows = e, g.Relations[r].Rows
			}
		}
		return key
	}
	for _, class := range g.classes {
		if l, r := largest(class, left), largest(class, right); l != nil && r != nil {
			equalities = append(equalities, predicate("=", l, r))
		}
	}
	return equalities
}
