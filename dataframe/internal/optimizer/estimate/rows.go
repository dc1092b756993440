// Package estimate estimates cardinalities: how many rows a logical plan yields, and how many distinct values a column
// has. It starts from the row counts and bounds in file statistics, and falls back on fixed selectivities. Estimates
// choose among plans, and no answer ever depends on them.
package estimate

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/joinorder"
	"github.com/shoal-engine/shoal/physical/plan"
)

// What is assumed where nothing is known.
const (
	externalRows     = 100_000
	elementsPerArray = 4
	rowsPerGroup     = 4 // a grouping key is assumed to repeat
	recursionGrowth  = 10
	minUnmatched     = 0.2 // an anti join is assumed to keep at least this fraction
)

// Estimator computes estimates on demand, from the leaves up, and caches them by node. Nodes are immutable, so the
// cache stays valid while rules rewrite the plan. The zero Estimator is ready to use, by one goroutine.
type Estimator struct {
	rows       map[*logical.Node]float64
	unfiltered map[*logical.Node]float64
	columns    map[columnOf]Column
}

// Rows is about how many rows n yields, and at least one.
func (s *Estimator) Rows(n *logical.Node) float64 {
	if s.rows == nil {
		s.rows = map[*logical.Node]float64{}
	}
	if s.rows[n] == 0 {
		s.rows[n] = min(max(1, s.count(n)), 1e30)
	}
	return s.rows[n]
}

func (s *Estimator) count(n *logical.Node) float64 {
	var in float64
	for _, input := range n.Inputs {
		in += s.Rows(input)
	}
	switch op := n.Op.(type) {
	case *logical.Files:
		return float64(op.Rows)
	case *plan.Range:
		return (float64(op.End) - float64(op.Start)) / float64(op.Step)
	case *plan.Values:
		for _, batch := range op.Batches {
			in += float64(batch.Len)
		}
	case *plan.Kept:
		return float64(op.Rows)
	case *plan.External:
		return externalRows
	case *logical.Filter:
		return in * s.Selectivity(n.Inputs[0], op.Condition.Conjuncts())
	case *logical.Expand:
		return in * float64(len(op.Projections))
	case *logical.Generate:
		return in * elementsPerArray
	case *logical.Aggregate:
		return s.Groups(n.Inputs[0], op.Keys)
	case *logical.Dedupe:
		return s.Groups(n.Inputs[0], op.Keys)
	case *logical.Join:
		rows := s.Rows(n.Inputs[0]) * s.Factor(n)
		if op.Kind == plan.Right || op.Kind == plan.Full {
			return max(rows, s.Rows(n.Inputs[1]))
		}
		return rows
	case *plan.Limit:
		if op.Count >= 0 {
			return min(in, float64(op.Count))
		}
	case *plan.Recursive:
		return in * recursionGrowth
	}
	return in
}

// Unfiltered is the number of rows in the largest table that n draws on.
func (s *Estimator) Unfiltered(n *logical.Node) float64 {
	if rows, known := s.unfiltered[n]; known {
		return rows
	}
	rows := s.Rows(n)
	if _, shared := n.Op.(*logical.Shared); !shared {
		for _, input := range n.Inputs {
			rows = max(rows, s.Unfiltered(input))
		}
	}
	if s.unfiltered == nil {
		s.unfiltered = map[*logical.Node]float64{}
	}
	s.unfiltered[n] = rows
	return rows
}

// Groups is about how many values the keys take together in n's rows.
func (s *Estimator) Groups(n *logical.Node, keys []*logical.Expr) float64 {
	groups, rows := 1.0, s.Rows(n)
	for _, key := range keys {
		domain := s.Describe(n, key).Domain
		if domain.Basis != joinorder.Counted && domain.Size > rows/2 {
			domain.Size = max(1, rows/rowsPerGroup)
		}
		groups = min(rows, groups*domain.Size)
	}
	return groups
}

// Factor is about how many rows the join n yields for each row of its left input.
func (s *Estimator) Factor(n *logical.Node) float64 {
	left, right := n.Inputs[0], n.Inputs[1]
	keys, rest := n.JoinKeys()
	sizes, rightValues := make([]float64, len(keys)), 1.0
	for i, key := range keys {
		domain := s.Domain(right, key.Right)
		sizes[i] = joinorder.Shared(s.Domain(left, key.Left), domain)
		rightValues *= domain.Size
	}
	domain := joinorder.Composite(sizes, min(s.Unfiltered(left), s.Unfiltered(right)))
	passing := s.Selectivity(&logical.Node{Op: &logical.Join{}, Inputs: n.Inputs}, rest)
	matches := s.Rows(right) / domain * passing
	matched := min(1, matches, rightValues/domain)
	switch n.Op.(*logical.Join).Kind {
	case plan.Inner, plan.Right:
		return matches
	case plan.Left, plan.Full:
		return max(1, matches)
	case plan.Semi:
		return matched
	case plan.Anti:
		return max(minUnmatched, 1-matched)
	default:
		return 1
	}
}
