package estimate

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/joinorder"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Column holds the estimated statistics of a column: its number of distinct values and, if they are known, its bounds.
type Column struct {
	// Domain is the number of distinct values. A filter on this column reduces it, and a filter on another does not.
	Domain     joinorder.Domain
	bounded    bool
	low, high  float64
	aggregated bool
}

type columnOf struct {
	node *logical.Node
	id   logical.ID
}

// Describe estimates the values of an expression over n's columns.
func (s *Estimator) Describe(n *logical.Node, e *logical.Expr) Column {
	switch {
	case e.Kind == logical.Column:
		return s.column(n, e.ID)
	case e.Kind == logical.Literal:
		return exactDomain(1)
	case e.Type.Kind == types.KindBoolean:
		return exactDomain(2)
	case e.Kind == logical.Cast && e.Type.IsNumeric() && e.Args[0].Type.IsNumeric():
		return s.Describe(n, e.Args[0])
	case e.IsCall("%", "pmod") && e.Args[1].Kind == logical.Literal && e.Type.IsIntegral():
		return exactDomain(float64(e.Args[1].Value.Int))
	}
	// A function has no more values than its arguments have together.
	result := Column{Domain: joinorder.Domain{Size: 1, Basis: joinorder.FromRange}}
	for id := range logical.SetOf(e) {
		arg := s.column(n, id)
		result.Domain.Size = min(result.Domain.Size*arg.Domain.Size, 1e30)
		result.Domain.Basis = min(result.Domain.Basis, arg.Domain.Basis)
		result.aggregated = result.aggregated || arg.aggregated
	}
	return result
}

// Domain describes a join's key over n's columns.
func (s *Estimator) Domain(n *logical.Node, key *logical.Expr) joinorder.Domain {
	domain := s.Describe(n, key).Domain
	domain.Rows = s.Rows(n)
	return domain
}

// Width is about how many words one of n's rows takes.
func Width(n *logical.Node) (words float64) {
	const wordsPerText = 4
	for _, column := range n.Columns {
		words++
		if vector.ClassOf(column.Type) >= vector.Strings {
			words += wordsPerText
		}
	}
	return words
}

func exactDomain(values float64) Column {
	return Column{Domain: joinorder.Domain{Size: max(1, values), Basis: joinorder.Counted}}
}

func (s *Estimator) unknown(n *logical.Node) Column {
	return Column{Domain: joinorder.Domain{Size: s.Rows(n)}}
}

func (s *Estimator) column(n *logical.Node, id logical.ID) Column {
	if s.columns == nil {
		s.columns = map[columnOf]Column{}
	}
	column, known := s.columns[columnOf{n, id}]
	if !known {
		column = s.trace(n, id)
		s.columns[columnOf{n, id}] = column
	}
	return column
}

// trace follows a column down to where it is made.
func (s *Estimator) trace(n *logical.Node, id logical.ID) Column {
	at := n.Position(id)
	switch op := n.Op.(type) {
	case *logical.Files:
		return fromStats(n.Columns[at].Type, op.Sources[at].Stats, s.Rows(n))
	case *plan.Range:
		column := exactDomain(s.Rows(n))
		column.bounded = true
		column.low = float64(min(op.Start, op.End))
		column.high = float64(max(op.Start, op.End))
		return column
	case *logical.Project:
		return s.Describe(n.Inputs[0], op.Exprs[at])
	case *logical.Filter:
		f := s.filter(n.Inputs[0])
		f.all(op.Condition.Conjuncts())
		return f.column(id)
	case *logical.Aggregate:
		if at < len(op.Keys) {
			return s.Describe(n.Inputs[0], op.Keys[at])
		}
		column := s.unknown(n)
		column.aggregated = true
		return column
	case *logical.Expand:
		return s.Describe(n.Inputs[0], op.Projections[0][at])
	case *logical.Shared, *plan.Union:
		return s.column(n.Inputs[0], n.Inputs[0].Columns[at].ID)
	}
	for _, input := range n.Inputs {
		if input.Position(id) >= 0 {
			return s.column(input, id)
		}
	}
	return s.unknown(n)
}

func fromStats(t types.Type, stats format.Stats, rows float64) Column {
	column := Column{Domain: joinorder.Domain{Size: rows}}
	if stats.HasMin && stats.HasMax {
		column.low, column.bounded = asFloat(t, stats.Min)
		column.high, _ = asFloat(t, stats.Max)
		column.bounded = column.bounded && column.high-column.low < 1e300 // and so is neither infinite nor NaN
	}
	if span := column.high - column.low + 1; column.bounded && (t.IsIntegral() || t.Kind == types.KindDate) && span <= rows {
		column.Domain = joinorder.Domain{Size: max(1, span), Basis: joinorder.FromRange}
	}
	// A distinct count is used only if it is clearly tighter, since a format that could not count reports these same
	// bounds.
	if distinct := float64(stats.Distinct); distinct > 0 && distinct < 0.9*column.Domain.Size {
		column.Domain = exactDomain(distinct).Domain
	}
	return column
}

// asFloat converts a number, a date or a time to a float, for interpolating within a range. It returns false for other
// types and for NULL.
func asFloat(t types.Type, value vector.Value) (float64, bool) {
	switch {
	case value.Null:
		return 0, false
	case t.Kind == types.KindDecimal:
		return decimal.Float(value.Wide, int(t.Scale), 64), true
	case t.IsFloating():
		return value.Float, value.Float-value.Float == 0
	default:
		return float64(value.Int), vector.ClassOf(t) == vector.Ints
	}
}
