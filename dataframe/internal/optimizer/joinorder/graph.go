// Package joinorder chooses the order of joins by estimated cost. It works on a join [Graph] of row counts and key
// domains, and knows nothing of plans. [Best] uses dynamic programming over subsets for up to ten relations, and a
// greedy search for more.
package joinorder

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// MaxRelations is the most relations that a Graph holds.
const MaxRelations = 64

// Set holds positions in Graph.Relations.
type Set uint64

// Only is the set of one relation.
func Only(relation int) Set { return 1 << relation }

// Has reports whether the relation is in s.
func (s Set) Has(relation int) bool { return s&Only(relation) != 0 }

// Covers reports whether all of other is in s.
func (s Set) Covers(other Set) bool { return other&^s == 0 }

// Len is the number of relations in s.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// First is the lowest relation in s.
func (s Set) First() int { return bits.TrailingZeros64(uint64(s)) }

// All yields the relations in s.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(s.First()); s &= s - 1 {
		}
	}
}

// Graph is a join graph: the relations, and the conditions that connect them. [Best] may reorder the keys within its
// Classes, so it must not be shared between goroutines.
type Graph struct {
	Relations  []Relation
	Classes    [][]Key // equivalence classes: keys that must all be equal, at most one from each relation
	Predicates []Predicate
}

// Relation is one input of the joins.
type Relation struct {
	Rows       float64
	Width      float64 // of a row, in words
	Unfiltered float64 // its rows before any filter, which bound the combinations of its keys
	// Attached marks the right side of a semi, anti, mark or outer join. It joins alone, as the right
	// input, to a left input that covers Needs, and multiplies that input's rows by Factor.
	Attached bool
	Needs    Set
	Factor   float64
}

// Key is a relation's side of an equality.
type Key struct {
	Relation int
	Domain   Domain
}

// Predicate is any other condition.
type Predicate struct {
	Needs       Set
	Selectivity float64
}

// Domain estimates the number of distinct values of a column.
type Domain struct {
	Size  float64
	Basis Basis
	Rows  float64 // that hold them, after filters
}

// Basis says where a Domain's size comes from, in rising order of trust.
type Basis uint8

// The bases.
const (
	FromRows  Basis = iota // nothing is known but the number of rows
	FromRange              // there are at most so many values between the least and the greatest
	Counted
)

// Shared estimates the size of the common domain of two columns in an equality, so that the equality's selectivity is
// 1/Shared.
//
// The textbook answer is the larger of the two domains. If the larger is only a guess from a row count, the smaller
// column is assumed to be a key that the other refers to. The result is also capped by the larger side's rows after
// its filters, because those rows are assumed to have matches: a query that picks some days usually picks days with
// sales.
func Shared(a, b Domain) float64 {
	if a.Size > b.Size {
		a, b = b, a
	}
	const sparseness = 4 // a range is taken to be at least a quarter full
	const fewValues = 50
	switch {
	case b.Basis == FromRows && a.Size <= 1: // a single value is a condition, and no key
		b.Size = min(b.Size, fewValues)
	case b.Basis == FromRows:
		b.Size = a.Size
	case b.Basis == FromRange && a.Basis == FromRows:
		b.Size /= sparseness
	}
	return max(1, a.Size, min(b.Size, b.Rows))
}

// model estimates the rows of any set of relations, whatever the order in which they were joined.
type model struct {
	*Graph
	classSets []Set
	// correlated[a][b], for b < a, corrects for a composite key, whose parts are not independent.
	correlated [][]float64
}

func newModel(g *Graph) *model {
	m := &model{Graph: g, classSets: make([]Set, len(g.Classes)), correlated: make([][]float64, len(g.Relations))}
	combinations := map[[2]int][]float64{}
	for c, class := range g.Classes {
		slices.SortStableFunc(class, func(a, b Key) int { return cmp.Compare(a.Domain.Size, b.Domain.Size) })
		for _, a := range class {
			m.classSets[c] |= Only(a.Relation)
			for _, b := range class {
				if b.Relation < a.Relation {
					pair := [2]int{a.Relation, b.Relation}
					combinations[pair] = append(combinations[pair], Shared(a.Domain, b.Domain))
				}
			}
		}
	}
	for a := range m.correlated {
		m.correlated[a] = make([]float64, a)
	}
	for pair, sizes := range combinations {
		independent := 1.0
		for _, size := range sizes {
			independent *= size
		}
		unfiltered := min(g.Relations[pair[0]].Unfiltered, g.Relations[pair[1]].Unfiltered)
		m.correlated[pair[0]][pair[1]] = independent / Composite(sizes, unfiltered)
	}
	return m
}

// Composite is the size of the domain of a key with several parts, in a table of so many rows.
func Composite(sizes []float64, rows float64) float64 {
	product, largest := 1.0, 1.0
	for _, size := range sizes {
		product, largest = product*size, max(largest, size)
	}
	return min(product, max(largest, rows))
}

func (m *model) rows(s Set) float64 {
	rows := 1.0
	for r := range s.All() {
		if m.Relations[r].Attached {
			rows *= m.Relations[r].Factor
			continue
		}
		correction := 1.0
		for earlier := range (s & (Only(r) - 1)).All() {
			correction = max(correction, m.correlated[r][earlier])
		}
		rows *= m.Relations[r].Rows * correction
		rows /= m.divisor(r, s) // at once, or the product of many relations would overflow
	}
	for _, p := range m.Predicates {
		if s.Covers(p.Needs) {
			rows *= p.Selectivity
		}
	}
	return max(1, rows)
}

// divisor is the factor by which relation r's equalities reduce the cross product of s. Each of its keys is paired
// with the key of the same class that has the smallest domain in s.
func (m *model) divisor(r int, s Set) float64 {
	divisor := 1.0
	for c, class := range m.Classes {
		if !m.classSets[c].Has(r) {
			continue
		}
		smallest := class[slices.IndexFunc(class, func(k Key) bool { return s.Has(k.Relation) })]
		if own := class[slices.IndexFunc(class, func(k Key) bool { return k.Relation == r })]; own != smallest {
			divisor *= Shared(smallest.Domain, own.Domain)
		}
	}
	return divisor
}
