package estimate

import (
	"maps"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/joinorder"
)

// The default selectivities: the fraction of rows that is assumed to pass a condition where there are no statistics.
const (
	equalSelectivity   = 0.02
	rangeSelectivity   = 0.33
	havingSelectivity  = 0.05 // of a comparison with an aggregate's result, which usually selects few groups
	patternSelectivity = 0.08
	nullSelectivity    = 0.02
	defaultSelectivity = 0.25
	minSelectivity     = 1e-6
)

// Selectivity is about the share of n's rows that pass all the conditions.
func (s *Estimator) Selectivity(n *logical.Node, conditions []*logical.Expr) float64 {
	return s.filter(n).all(conditions)
}

// filter estimates a conjunction. It tracks how each condition narrows its column, so that x > 1 AND x < 5 counts as
// one range and not as two independent conditions.
type filter struct {
	*Estimator
	input    *logical.Node
	narrowed map[logical.ID]Column
}

func (s *Estimator) filter(input *logical.Node) *filter {
	return &filter{s, input, map[logical.ID]Column{}}
}

func (f *filter) branch() *filter { return &filter{f.Estimator, f.input, maps.Clone(f.narrowed)} }

func (f *filter) column(id logical.ID) Column {
	if column, ok := f.narrowed[id]; ok {
		return column
	}
	return f.Estimator.column(f.input, id)
}

func (f *filter) describe(e *logical.Expr) Column {
	if e.Kind == logical.Column {
		return f.column(e.ID)
	}
	return f.Describe(f.input, e)
}

func (f *filter) all(conditions []*logical.Expr) float64 {
	share := 1.0
	for _, c := range conditions {
		share *= f.one(c)
	}
	return max(minSelectivity, share)
}

func (f *filter) one(c *logical.Expr) float64 {
	switch {
	case c.Kind == logical.Literal:
		return float64(c.Value.Int)
	case c.Kind == logical.And, c.Kind == logical.MayHold:
		return f.all(c.Args)
	case c.Kind == logical.Or:
		failing := 1.0
		for _, arg := range c.Args {
			failing *= 1 - f.branch().one(arg)
		}
		return 1 - failing
	case c.Kind == logical.In:
		return f.equalitySelectivity(c.Args[0], float64(len(c.Value.Items)))
	case c.IsCall("=", "<=>"):
		if c.Args[1].Kind == logical.Literal {
			return f.equalitySelectivity(c.Args[0], 1)
		}
		return 1 / joinorder.Shared(f.Domain(f.input, c.Args[0]), f.Domain(f.input, c.Args[1]))
	case c.IsCall("!="):
		return max(rangeSelectivity, 1-f.branch().one(logical.NewCall("=", c.Type, c.Args...)))
	case c.IsCall("<", "<=", ">", ">="):
		return f.inRange(c)
	case c.IsCall("not"):
		return max(havingSelectivity, 1-f.branch().one(c.Args[0]))
	case c.IsCall("isnull"):
		return nullSelectivity
	case c.IsCall("isnotnull"):
		return 1 - nullSelectivity
	case c.IsCall("like", "ilike", "rlike", "startswith", "endswith", "contains"):
		return patternSelectivity
	}
	return defaultSelectivity
}

// equalitySelectivity is the fraction of rows in which e equals one of the given number of constants.
func (f *filter) equalitySelectivity(e *logical.Expr, values float64) float64 {
	domain := f.describe(e).Domain
	share := values / domain.Size
	if domain.Basis == joinorder.FromRows || e.Kind != logical.Column {
		share = max(share, min(defaultSelectivity, values*equalSelectivity))
	}
	if e.Kind == logical.Column {
		f.narrowed[e.ID] = exactDomain(min(values, domain.Size))
	}
	return min(1, share)
}

func (f *filter) inRange(c *logical.Expr) float64 {
	column := f.describe(c.Args[0])
	var edge float64
	known := column.bounded && c.Args[1].Kind == logical.Literal
	if known {
		edge, known = asFloat(c.Args[1].Type, *c.Args[1].Value)
	}
	switch {
	case column.aggregated && c.Args[1].Kind == logical.Literal:
		return havingSelectivity
	case !known:
		return rangeSelectivity
	}
	before := column.high - column.low
	if c.IsCall("<", "<=") {
		column.high = min(column.high, edge)
	} else {
		column.low = max(column.low, edge)
	}
	step := max(before/column.Domain.Size, minSelectivity) // so that a range of one value is not empty
	share := max(minSelectivity, (column.high-column.low+step)/(before+step))
	column.high = max(column.low, column.high)
	column.Domain.Size = max(1, column.Domain.Size*share)
	if c.Args[0].Kind == logical.Column {
		f.narrowed[c.Args[0].ID] = column
	}
	return share
}
