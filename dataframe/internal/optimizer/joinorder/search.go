package joinorder

import "slices"

// exhaustiveLimit is the most relations for which every order is tried; the work grows as 3^n.
const exhaustiveLimit = 10

// The costs of one row, relative to that of producing a row of output.
const (
	buildCost = 2
	copyCost  = 0.3 // of each word of a built row
	probeCost = 0.3 // most rows without a match are dropped in the scan
	crossCost = 1e6 // estimates are too rough to risk a cross product that can be avoided
)

// Tree is an order of joins. A leaf has one relation and no inputs.
type Tree struct {
	Set         Set
	Left, Right *Tree
	Rows        float64
	width, cost float64
}

// Best returns the cheapest order that it can find. An attached relation may need only earlier ones.
func Best(g *Graph) *Tree {
	m := newModel(g)
	leaves := make([]*Tree, len(g.Relations))
	for r, relation := range g.Relations {
		leaves[r] = &Tree{Set: Only(r), Rows: relation.Rows, width: relation.Width}
	}
	if len(leaves) <= exhaustiveLimit {
		return m.exhaustive(leaves)
	}
	return m.greedy(leaves)
}

// exhaustive finds the best tree for each subset from those of its parts.
func (m *model) exhaustive(leaves []*Tree) *Tree {
	best := make([]*Tree, 1<<len(leaves))
	for s := Set(1); s < Set(len(best)); s++ {
		if s.Len() == 1 {
			best[s] = leaves[s.First()]
			continue
		}
		tree := Tree{Set: s, Rows: m.rows(s)}
		for left := (s - 1) & s; left != 0; left = (left - 1) & s {
			l, r := best[left], best[s&^left]
			if l == nil || r == nil || !m.allowed(l.Set, r.Set) {
				continue
			}
			if cost := l.cost + r.cost + m.cost(l, r, tree.Rows); tree.Left == nil || cost < tree.cost {
				tree.Left = l
				tree.Right = r
				tree.cost = cost
				tree.width = l.width + r.width
			}
		}
		if tree.Left != nil {
			best[s] = &tree
		}
	}
	return best[len(best)-1]
}

// greedy keeps joining the two trees whose join is cheapest.
func (m *model) greedy(trees []*Tree) *Tree {
	rows := map[Set]float64{}
	for len(trees) > 1 {
		var next Tree
		for _, l := range trees {
			for _, r := range trees {
				if l == r || !m.allowed(l.Set, r.Set) {
					continue
				}
				s := l.Set | r.Set
				if rows[s] == 0 {
					rows[s] = m.rows(s)
				}
				if cost := m.cost(l, r, rows[s]); next.Left == nil || cost < next.cost {
					next = Tree{Set: s, Left: l, Right: r, Rows: rows[s], cost: cost, width: l.width + r.width}
				}
			}
		}
		trees = append(slices.DeleteFunc(trees, func(t *Tree) bool { return next.Set.Covers(t.Set) }), &next)
	}
	return trees[0]
}

// attached returns the relation in s if s is a single attached relation, and otherwise nil.
func (m *model) attached(s Set) *Relation {
	if r := &m.Relations[s.First()]; s.Len() == 1 && r.Attached {
		return r
	}
	return nil
}

func (m *model) allowed(left, right Set) bool {
	if m.attached(left) != nil {
		return false
	}
	if r := m.attached(right); r != nil {
		return left.Covers(r.Needs)
	}
	return left.First() < right.First() // an inner join's sides are alike, so try only one way round
}

func (m *model) cost(l, r *Tree, rows float64) float64 {
	joins := func(s Set) bool { return s&l.Set != 0 && s&r.Set != 0 }
	switch {
	case m.attached(r.Set) != nil || slices.ContainsFunc(m.classSets, joins):
		build, probe := r, l
		if l.Rows < r.Rows {
			build, probe = l, r
		}
		return (buildCost+copyCost*build.width)*build.Rows + probeCost*probe.Rows + rows
	case slices.ContainsFunc(m.Predicates, func(p Predicate) bool { return joins(p.Needs) && (l.Set | r.Set).Covers(p.Needs) }):
		return l.Rows*r.Rows + rows
	default:
		return crossCost * l.Rows * r.Rows
	}
}
