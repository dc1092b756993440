package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// A loop over WithColumn and Filter makes a plan of hundreds of steps. If every condition went through every step below
// it, and grew at each, planning would take cubic time, and the query would compute each column again for each
// condition. These limits keep the work for each step constant. Ordinary queries reach none of them.
const (
	// maxCarriedConditions is how many conditions go through one operator, besides those that compare columns.
	maxCarriedConditions = 64
	// maxInlinedSteps is how many computing projections may lie, with only filters between them, in a condition's way.
	maxInlinedSteps = 6
	// maxInlinedDepth is how deep a condition may become when columns are replaced with their definitions.
	maxInlinedDepth = 16
)

// passesThrough gives the test of whether a condition may go through n, which defines its columns as through says.
func (p *pusher) passesThrough(n *node, through definitions) func(*expr) bool {
	carried, inlines := 0, !headsLongChain(n)
	return func(c *expr) bool {
		grows := false
		blocked := through == nil || c.Contains(func(e *expr) bool {
			if !isColumn(e) {
				return false
			}
			definition := through[e.ID]
			grows = grows || definition != nil && !isPlain(definition)
			return definition == nil || !isPlain(definition) && (!inlines || p.costly(definition))
		})
		if blocked {
			return false
		}
		if grows {
			inlined := through.apply(c)
			if size(inlined) > size(c)+maxMergedSize || depth(inlined) > max(depth(c), maxInlinedDepth) {
				return false
			}
		}
		carried++
		return carried <= maxCarriedConditions || comparesColumns(c) || !hasFilterBelow(n)
	}
}

// headsLongChain reports whether n is the top of more than maxInlinedSteps computing projections.
func headsLongChain(n *node) bool {
	steps := 0
	for seen := 0; seen < 4*maxInlinedSteps && steps <= maxInlinedSteps; seen++ {
		switch op := n.Op.(type) {
		case *logical.Project:
			if !all(op.Exprs, isPlain) {
				steps++
			}
		case *logical.Filter:
		default:
			return false
		}
		n = n.Inputs[0]
	}
	return steps > maxInlinedSteps
}

// hasFilterBelow reports whether more conditions are about to join those that go through n.
// One long WHERE, unlike a chain of short ones, may then go all the way down.
func hasFilterBelow(n *node) bool {
	return slices.ContainsFunc(n.Inputs, func(input *node) bool {
		_, filters := input.Op.(*logical.Filter)
		return filters
	})
}

func depth(e *expr) int {
	deepest := 0
	for _, arg := range e.Args {
		deepest = max(deepest, depth(arg))
	}
	return deepest + 1
}
