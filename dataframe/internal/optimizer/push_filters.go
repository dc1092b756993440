package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// pushFilters moves each condition as far down as it can go, so that later operators see fewer rows.
// No condition passes a volatile expression. A condition that may fail must not meet rows that the query
// would have kept from it, so it stays where it is, and a copy that cannot fail goes down:
//
//	Filter o.day = '2024-01-31', o.total / o.items > 10      Join o.customer = c.id, o.total / o.items > 10
//	  Join o.customer = c.id                             =>    Filter day = '2024-01-31', may_hold(total / items > 10)
//	    Scan o                                                   Scan o
//	    Scan c                                                 Scan c
func pushFilters(o *optimizer, root *node) *node {
	return (&pusher{o, map[logical.ID]*node{}}).push(root, nil)
}

// maxCopiedConditions keeps a chain of unions and filters from growing quadratically.
const maxCopiedConditions = 16

type pusher struct {
	*optimizer
	tables map[logical.ID]*node
}

// push returns n's rows that pass the conditions, with n's columns.
func (p *pusher) push(n *node, conditions []*expr) *node {
	if slices.ContainsFunc(conditions, isNever) {
		return empty(n.Columns)
	}
	if len(conditions) > 0 && anyExpr(n, p.volatile) {
		return filter(p.push(n, nil), conditions...)
	}
	switch op := n.Op.(type) {
	case *logical.Filter:
		staying, own := partition(op.Condition.Conjuncts(), p.volatile)
		_, own = partition(own, isTrue)
		return filter(p.push(n.Inputs[0], appendNew(own, conditions...)), staying...)
	case *logical.Join:
		return choose(p.pushIntoJoin(n, conditions), n.Columns)
	case *plan.Union:
		copied := min(len(conditions), maxCopiedConditions)
		return filter(n.MapInputs(func(input *node) *node {
			return p.push(input, p.restate(conditions[:copied], define(n.Columns, input.Columns)))
		}), conditions[copied:]...)
	case *logical.Shared:
		if p.tables[op.ID] == nil {
			p.tables[op.ID] = p.push(n.Inputs[0], nil)
		}
		return filter(n.MapInputs(func(*node) *node { return p.tables[op.ID] }), conditions...)
	}
	var pushed, held []*expr
	if len(conditions) > 0 {
		through := p.transparent(n)
		_, dropsRows := n.Op.(*logical.Generate)
		pushed, held = p.split(conditions, n, dropsRows, p.passesThrough(n, through))
		if _, projects := n.Op.(*logical.Project); !projects { // which has nothing to gain from them
			passable := logical.ColumnSet{}
			for id := range through {
				passable[id] = true
			}
			pushed = append(pushed, p.impliedFor(passable, held)...)
		}
		pushed = p.restate(pushed, through)
	}
	return filter(n.MapInputs(func(input *node) *node { return p.push(input, pushed) }), held...)
}

// transparent defines, in terms of n's input, the columns on which a filter may as well come before n.
// It is nil if no filter may.
func (p *pusher) transparent(n *node) definitions {
	through := definitions{}
	add := func(columns, exprs []*expr) definitions {
		for i, e := range exprs {
			if isColumn(columns[i]) {
				through[columns[i].ID] = e
			}
		}
		return through
	}
	switch op := n.Op.(type) {
	case *logical.Project:
		return add(n.Columns, op.Exprs)
	case *logical.Sort, *logical.Exchange, *logical.Generate:
		return add(n.Inputs[0].Columns, n.Inputs[0].Columns)
	case *logical.Window:
		return add(op.PartitionBy, op.PartitionBy)
	case *logical.Dedupe:
		return add(op.Keys, op.Keys)
	case *logical.Aggregate:
		if len(op.Keys) > 0 {
			return add(n.Columns, op.Keys)
		}
	case *logical.Expand:
		for i, e := range op.Projections[0] {
			if all(op.Projections, func(projection []*expr) bool { return projection[i].Equal(e) }) {
				through[n.Columns[i].ID] = e
			}
		}
		return through
	}
	return nil
}

// restate puts conditions in terms of what their columns stand for.
func (p *pusher) restate(conditions []*expr, defined definitions) (restated []*expr) {
	for _, c := range conditions {
		c = p.simplified(defined.apply(c))
		if !isTrue(c) {
			restated = append(restated, c.Conjuncts()...)
		}
	}
	return restated
}

// split divides conditions into those that move into a plan and those that are held above it.
// With dropsRows, the plan has rows that would never have reached the conditions.
func (p *pusher) split(conditions []*expr, into *node, dropsRows bool, canMove func(*expr) bool) (moving, held []*expr) {
	guarded := logical.ColumnSet{} // the columns that held conditions may be guarding
	for _, c := range conditions {
		movable := canMove(c) && !p.volatile(c)
		meetsNewRows := dropsRows || len(held) > 0
		// A join's keys and ranges must reach that join, or it would try every pair of rows.
		if movable && (!meetsNewRows || p.safe(c) || !guarded.Touches(c) && p.drivesJoin(c, into)) {
			moving = append(moving, c)
			continue
		}
		if movable {
			moving = append(moving, mayHold(c))
		}
		held = append(held, c)
		if !c.IsCall("=") {
			guarded.Add(c)
		}
	}
	return moving, held
}

// drivesJoin reports whether c, once it has been pushed into n, compares the two sides of a join.
func (p *pusher) drivesJoin(c *expr, n *node) bool {
	if !comparesColumns(c) {
		return false
	}
	switch n.Op.(type) {
	case *logical.Join, *logical.Filter:
		for _, input := range n.Inputs {
			if logical.SetOf(input.Columns...).Covers(c) {
				return p.drivesJoin(c, input)
			}
		}
		return true
	}
	through := p.transparent(n)
	return through != nil && p.drivesJoin(through.apply(c), n.Inputs[0])
}

func (p *pusher) pushIntoJoin(n *node, above []*expr) *node {
	if settled := p.settleMark(n, above); settled != nil {
		return settled
	}
	n = p.dropPadding(n, above)
	if unmatched := p.keepUnmatched(n, above); unmatched != nil {
		return unmatched
	}
	op, left, right := n.Op.(*logical.Join), n.Inputs[0], n.Inputs[1]
	inLeft := logical.SetOf(left.Columns...)
	inRight := logical.SetOf(right.Columns...)
	_, own := partition(op.Condition.Conjuncts(), isTrue)
	var toLeft, toRight []*expr
	switch op.Kind {
	case plan.Full:
	case plan.Inner, plan.Semi:
		own = appendNew(own, above...)
		implied := p.impliedByKeys(own, slices.Concat(own, p.facts(left), p.facts(right)))
		toLeft, own = p.split(own, left, true, inLeft.Covers)
		toRight, own = p.split(own, right, true, inRight.Covers)
		toLeft = appendNew(toLeft, p.impliedFor(inLeft, slices.Concat(implied, own, p.notPadded(left, own)))...)
		toRight = appendNew(toRight, p.impliedFor(inRight, slices.Concat(implied, own, p.notPadded(right, own)))...)
		// A semi join is quickest with keys alone, so what was held goes back above it.
		above, own = partition(own, func(c *expr) bool { return op.Kind == plan.Semi && slices.Contains(above, c) })
	default:
		toLeft, above = p.split(above, left, op.Kind == plan.Anti, inLeft.Covers)
		toLeft = appendNew(toLeft, p.impliedFor(inLeft, above)...)
		if !op.NullAware {
			implied := p.impliedByKeys(own, slices.Concat(toLeft, p.facts(left)))
			toRight, own = p.split(own, right, true, inRight.Covers)
			toRight = appendNew(toRight, p.impliedFor(inRight, slices.Concat(implied, own, p.notPadded(right, own)))...)
		}
	}
	return filter(rejoin(n, p.push(left, toLeft), p.push(right, toRight), own), above...)
}

// settleMark makes a semi or anti join of a Mark join whose mark a condition decides, or returns nil.
func (p *pusher) settleMark(n *node, conditions []*expr) *node {
	op := n.Op.(*logical.Join)
	if op.Kind != plan.Mark {
		return nil
	}
	mark, kind := last(n.Columns), plan.Semi
	if !slices.ContainsFunc(conditions, mark.Equal) {
		kind = plan.Anti
		if op.NullAware || !slices.ContainsFunc(conditions, predicate("not", mark).Equal) {
			return nil
		}
	}
	known := definitions{mark.ID: logical.NewBool(kind == plan.Semi)}
	return redefine(p.push(withKind(n, kind), p.restate(conditions, known)), n.Columns, known)
}

// keepUnmatched makes an anti join of a left join of which a condition keeps only the padded rows, or returns nil.
func (p *pusher) keepUnmatched(n *node, conditions []*expr) *node {
	op, right := n.Op.(*logical.Join), n.Inputs[1]
	if op.Kind != plan.Left || !slices.ContainsFunc(conditions, func(c *expr) bool {
		return c.IsCall("isnull") && isColumn(c.Args[0]) && right.Position(c.Args[0].ID) >= 0 &&
			op.Condition != nil && p.rejectsNulls(op.Condition, logical.SetOf(c.Args[0]))
	}) {
		return nil
	}
	padding := nulls(right.Columns)
	return redefine(p.push(withKind(n, plan.Anti), p.restate(conditions, padding)), n.Columns, padding)
}

// dropPadding stops an outer join from padding with NULLs where a condition would reject them.
// It never returns a right join.
func (p *pusher) dropPadding(n *node, conditions []*expr) *node {
	kind := n.Op.(*logical.Join).Kind
	if kind == plan.Single && hasOneRow(n.Inputs[1]) {
		// As a key, the subquery's value reaches the scan: day = (SELECT max(day) ...) skips files.
		if keys, _ := rejoin(n, n.Inputs[0], n.Inputs[1], conditions).JoinKeys(); len(keys) > 0 && n.Op.(*logical.Join).Condition == nil {
			return withKind(n, plan.Inner)
		}
	}
	if kind != plan.Left && kind != plan.Right && kind != plan.Full {
		return n
	}
	wanted := func(padded *node) bool {
		columns := logical.SetOf(padded.Columns...)
		return !slices.ContainsFunc(conditions, func(c *expr) bool { return p.rejectsNulls(c, columns) })
	}
	switch keepsLeft, keepsRight := kind != plan.Right && wanted(n.Inputs[1]), kind != plan.Left && wanted(n.Inputs[0]); {
	case keepsLeft && keepsRight:
		return n
	case keepsLeft:
		return withKind(n, plan.Left)
	case keepsRight:
		return mirror(n)
	}
	return withKind(n, plan.Inner)
}
