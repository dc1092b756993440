package adaptive

import (
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// mostCompared bounds the search among nodes of one shape, which keeps the rule linear.
const mostCompared = 16

// reuseIdentical makes one node of the subplans that are identical and end in a shuffle, so that they run once.
// Cheaper ones stay apart: each can then be narrowed by its own join's keys.
func (e *execution) reuseIdentical(root *plan.Node) *plan.Node {
	if !e.enabled(settings.ReuseExchanges) {
		return root
	}
	type shape struct {
		name    string
		columns int
		input   *plan.Node
	}
	e.reused = map[*plan.Node]bool{}
	rewritten := map[*plan.Node]*plan.Node{}
	first := map[*plan.Node]*plan.Node{} // of the nodes that are identical with one
	seen := map[shape][]*plan.Node{}
	var visit func(*plan.Node) *plan.Node
	visit = func(original *plan.Node) *plan.Node {
		if done := rewritten[original]; done != nil {
			return done
		}
		node, key := original.With(original.Op), shape{name: original.Op.Name(), columns: len(original.Schema)}
		for _, input := range original.Inputs {
			input = visit(input)
			node.Inputs, key.input = append(node.Inputs, input), first[input]
		}
		i := slices.IndexFunc(seen[key], func(other *plan.Node) bool {
			return slices.EqualFunc(node.Inputs, other.Inputs, func(a, b *plan.Node) bool { return first[a] == first[b] }) &&
				reflect.DeepEqual(node.Op, other.Op) && reflect.DeepEqual(node.Schema.Types(), other.Schema.Types())
		})
		switch {
		case i < 0 || expr.IsVolatile(e.Functions, node.Exprs()...):
			first[node], seen[key] = node, append(seen[key][max(0, len(seen[key])-mostCompared):], node)
		case needsShuffle(node):
			node = seen[key][i]
			e.reused[node] = true
		default:
			first[node] = seen[key][i]
		}
		rewritten[original] = node
		return node
	}
	e.identical = first
	return visit(root)
}

func needsShuffle(node *plan.Node) bool {
	switch node.Op.(type) {
	case *plan.Aggregate, *plan.Dedupe, *plan.Window:
		return true
	default:
		return false
	}
}
