package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// pushFilters moves each condition as far down as it can go. Conditions keep their order, so that
// one that may fail stays behind its guard, and none passes a volatile expression.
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
		pushed, held = p.split(conditions, func(c *expr) bool {
			return through != nil && !c.Contains(func(e *expr) bool {
				return isColumn(e) && (through[e.ID] == nil || p.costly(through[e.ID]))
			}) && size(through.apply(c)) <= size(c)+maxMergedSize
		})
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
		if c = p.simplified(defined.apply(c)); !isTrue(c) {
			restated = append(restated, c.Conjuncts()...)
		}
	}
	return restated
}

// split picks the conditions that can move, but holds one that may fail back with what may be its guard.
func (p *pusher) split(conditions []*expr, canMove func(*expr) bool) (moving, held []*expr) {
	guarded := logical.ColumnSet{}
	return partition(conditions, func(c *expr) bool {
		moves := canMove(c) && !p.volatile(c) && (!guarded.Touches(c) || p.safe(c))
		if !moves && !c.IsCall("=") {
			guarded.Add(c)
		}
		return moves
	})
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
	inLeft, inRight := logical.SetOf(left.Columns...), logical.SetOf(right.Columns...)
	_, own := partition(op.Condition.Conjuncts(), isTrue)
	var toLeft, toRight []*expr
	switch op.Kind {
	case plan.Full:
	case plan.Inner, plan.Semi:
		own, above = appendNew(own, above...), nil
		implied := p.impliedByKeys(own, slices.Concat(own, p.facts(left), p.facts(right)))
		toLeft, own = p.split(own, inLeft.Covers)
		toRight, own = p.split(own, inRight.Covers)
		toLeft = appendNew(toLeft, p.impliedFor(inLeft, slices.Concat(implied, own, p.notPadded(left, own)))...)
		toRight = appendNew(toRight, p.impliedFor(inRight, slices.Concat(implied, own, p.notPadded(right, own)))...)
	default:
		toLeft, above = p.split(above, inLeft.Covers)
		toLeft = appendNew(toLeft, p.impliedFor(inLeft, above)...)
		if !op.NullAware {
			implied := p.impliedByKeys(own, slices.Concat(toLeft, p.facts(left)))
			toRight, own = p.split(own, inRight.Covers)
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
		if kind = plan.Anti; op.NullAware || !slices.ContainsFunc(conditions, predicate("not", mark).Equal) {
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
