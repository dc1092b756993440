package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// impliedFor lists what the conditions imply about the given columns alone:
// (a = 1 AND b = 2) OR (a = 3 AND b = 4) implies a IN (1, 3).
func (p *pusher) impliedFor(columns logical.ColumnSet, conditions []*expr) (implied []*expr) {
	for _, c := range conditions {
		switch {
		case !columns.Touches(c):
		case columns.Covers(c):
			if p.safe(c) {
				implied = append(implied, c)
			}
		case c.Kind == logical.Or:
			var branches []*expr
			for _, branch := range c.Args {
				branches = append(branches, logical.NewAnd(p.impliedFor(columns, branch.Conjuncts())...))
			}
			if !slices.Contains(branches, nil) {
				implied = append(implied, p.simplified(anyOf(branches...)).Conjuncts()...)
			}
		}
	}
	return implied
}

// impliedByKeys restates each fact about one column for the columns that the conditions make equal to it.
func (p *pusher) impliedByKeys(conditions, facts []*expr) (implied []*expr) {
	equal := map[logical.ID][]*expr{}
	for _, c := range conditions {
		if c.IsCall("=") && all(c.Args, isColumn) && c.Args[0].Type.Equal(c.Args[1].Type) {
			equal[c.Args[0].ID] = append(equal[c.Args[0].ID], c.Args[1])
			equal[c.Args[1].ID] = append(equal[c.Args[1].ID], c.Args[0])
		}
	}
	for _, fact := range facts {
		if !boundsColumn(fact) {
			continue
		}
		reached := []*expr{fact.Args[0]}
		for i := 0; i < len(reached); i++ {
			for _, other := range equal[reached[i].ID] {
				if !slices.ContainsFunc(reached, other.Equal) {
					reached = append(reached, other)
					implied = append(implied, definitions{fact.Args[0].ID: other}.apply(fact))
				}
			}
		}
	}
	return implied
}

// notPadded adds IS NOT NULL for each column that an outer join within n pads, and whose NULLs the conditions reject.
// Pushed down, that turns the outer join into an inner one.
func (p *pusher) notPadded(n *node, conditions []*expr) (implied []*expr) {
	for _, c := range conditions {
		c.Walk(func(e *expr) {
			if isColumn(e) && isPadded(n, e) && p.rejectsNulls(c, logical.SetOf(e)) {
				implied = append(implied, predicate("isnotnull", e))
			}
		})
	}
	return implied
}

// isPadded reports whether a column comes from a side of an outer join that is padded with NULLs.
func isPadded(n *node, column *expr) bool {
	at := n.Position(column.ID)
	if at < 0 {
		return false
	}
	switch op := n.Op.(type) {
	case *logical.Project:
		return isColumn(op.Exprs[at]) && isPadded(n.Inputs[0], op.Exprs[at])
	case *logical.Filter:
		return isPadded(n.Inputs[0], column)
	case *logical.Join:
		if at < len(n.Inputs[0].Columns) {
			return op.Kind == plan.Right || op.Kind == plan.Full || isPadded(n.Inputs[0], column)
		}
		return op.Kind == plan.Left || op.Kind == plan.Full || isPadded(n.Inputs[1], column)
	}
	return false
}

// boundsColumn reports whether c compares a column with constants.
func boundsColumn(c *expr) bool {
	return (c.Kind == logical.In || c.IsCall("=", "<", "<=", ">", ">=") && isLiteral(c.Args[1])) && isColumn(c.Args[0])
}

// facts lists bounds that all of n's rows are known to be within.
func (p *pusher) facts(n *node) []*expr {
	switch op := n.Op.(type) {
	case *logical.Filter:
		own, _ := partition(op.Condition.Conjuncts(), boundsColumn)
		return append(p.facts(n.Inputs[0]), own...)
	case *logical.Sort, *logical.Exchange, *logical.Window, *logical.Dedupe, *logical.Generate, *plan.Limit:
		return p.facts(n.Inputs[0])
	case *logical.Project:
		return renamed(p.facts(n.Inputs[0]), op.Exprs, n.Columns)
	case *logical.Aggregate:
		return renamed(p.facts(n.Inputs[0]), op.Keys, n.Columns)
	case *logical.Join:
		switch op.Kind {
		case plan.Inner:
			return append(p.facts(n.Inputs[0]), p.facts(n.Inputs[1])...)
		case plan.Right, plan.Full:
		default:
			return p.facts(n.Inputs[0])
		}
	}
	return nil
}

// renamed keeps the facts about columns that are among exprs, as facts about the matching columns.
func renamed(facts, exprs, columns []*expr) (kept []*expr) {
	for _, fact := range facts {
		if i := slices.IndexFunc(exprs, fact.Args[0].Equal); i >= 0 {
			kept = append(kept, definitions{exprs[i].ID: columns[i]}.apply(fact))
		}
	}
	return kept
}
