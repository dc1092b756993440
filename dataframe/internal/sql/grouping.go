package sql

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// grouping reads what follows GROUP BY.
func (p *parser) grouping() *logical.Grouping {
	g := &logical.Grouping{Ordinals: true}
	if p.sees("ALL") && p.ahead(1).key != "," && p.ahead(1).key != "." {
		p.next()
		g.All = true
		return g
	}
	sets, plain := [][]int{nil}, true
	for more := true; more; more = p.accept(",") {
		element := p.analyticSets(g)
		if element == nil {
			element = [][]int{p.groupingKeys(g)}
		} else {
			plain = false
		}
		var product [][]int
		for _, left := range sets {
			for _, right := range element {
				product = append(product, slices.Concat(left, right))
			}
			p.checkSets(product)
		}
		sets = product
	}
	switch {
	case p.accept("WITH", "ROLLUP"):
		g.Sets = logical.Rollup(len(g.Keys))
	case p.accept("WITH", "CUBE"):
		g.Sets = logical.Cube(len(g.Keys))
	case p.sees("GROUPING", "SETS"):
		g.Sets = p.analyticSets(g)
	case !plain:
		g.Sets = sets
	}
	return g
}

func (p *parser) checkSets(sets [][]int) {
	if len(sets) > logical.MaxGroupingSets {
		p.fail("GROUPING_SIZE_LIMIT_EXCEEDED", "GROUP BY has more than %d grouping sets", logical.MaxGroupingSets)
	}
}

// analyticSets reads ROLLUP, CUBE or GROUPING SETS, if one comes next, and adds its keys to g.
func (p *parser) analyticSets(g *logical.Grouping) [][]int {
	if p.accept("GROUPING", "SETS") {
		return slices.Concat(enclosed(p, func() [][]int {
			if sets := p.analyticSets(g); sets != nil {
				return sets
			}
			return [][]int{p.groupingKeys(g)}
		})...)
	}
	if !p.seesAny("ROLLUP", "CUBE") || p.ahead(1).key != "(" {
		return nil
	}
	choose := logical.Rollup
	if p.next().key == "CUBE" {
		choose = logical.Cube
	}
	groups := enclosed(p, func() []int { return p.groupingKeys(g) })
	chosen := choose(len(groups))
	p.checkSets(chosen)
	sets := make([][]int, len(chosen))
	for i, picks := range chosen {
		for _, pick := range picks {
			sets[i] = append(sets[i], groups[pick]...)
		}
	}
	return sets
}

// groupingKeys reads one key, or any number in parentheses, and gives their positions in g.
func (p *parser) groupingKeys(g *logical.Grouping) []int {
	if p.accept("(", ")") {
		return nil
	}
	enclosed := p.sees("(")
	keys := []*logical.Term{p.expr()}
	if enclosed && keys[0].Kind == logical.CallTerm && keys[0].Name == "struct" {
		keys = keys[0].Args
	}
	positions := make([]int, len(keys))
	for i, key := range keys {
		positions[i], g.Keys = len(g.Keys), append(g.Keys, key)
	}
	return positions
}
