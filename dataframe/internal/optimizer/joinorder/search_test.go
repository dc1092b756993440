package joinorder

import "testing"

// star has a fact table, relation 0, and dimensions of 1,000 rows, of which a filter has left the last only 10.
func star(dimensions int) *Graph {
	g := &Graph{Relations: []Relation{{Rows: 1e8, Unfiltered: 1e8}}}
	for d := 1; d <= dimensions; d++ {
		g.Relations = append(g.Relations, Relation{Rows: 1000, Unfiltered: 1000})
		g.Classes = append(g.Classes, []Key{{0, Domain{1e8, FromRows, 1e8}}, {d, Domain{1000, Counted, 1000}}})
	}
	g.Relations[dimensions].Rows = 10
	return g
}

func TestAStarStartsWithItsMostSelectiveDimension(t *testing.T) {
	for _, dimensions := range []int{3, exhaustiveLimit - 1, exhaustiveLimit, MaxRelations - 1} {
		tree := Best(star(dimensions))
		if tree.Set.Len() != dimensions+1 || tree.Rows < 0.99e6 || tree.Rows > 1.01e6 {
			t.Errorf("%d dimensions: %d relations with %g rows", dimensions, tree.Set.Len(), tree.Rows)
		}
		for tree.Left.Left != nil {
			tree = tree.Left
		}
		if tree.Set != Only(0)|Only(dimensions) {
			t.Errorf("%d dimensions: the first join is of %b", dimensions, tree.Set)
		}
	}
}

func TestAnAttachedRelationWaitsForWhatItNeeds(t *testing.T) {
	g := star(2)
	g.Relations = append(g.Relations, Relation{Rows: 5, Attached: true, Needs: Only(1) | Only(0), Factor: 1e-5})
	tree := Best(g)
	for tree.Right.Set != Only(3) {
		tree = tree.Left
	}
	if !tree.Left.Set.Covers(g.Relations[3].Needs) {
		t.Errorf("it is joined to %b", tree.Left.Set)
	}
}
