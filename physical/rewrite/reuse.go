package rewrite

import (
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// reuseIdentical makes one node of subplans that are identical and end in a shuffle, so that they run once.
// Cheaper subplans stay apart, because each of those can then be narrowed by the keys of its own join.
//
//	SELECT * FROM totals a JOIN totals b ON a.total = b.total + 1  -- totals is a view with a GROUP BY
//
//	Join                            Join
//	  Aggregate sum(x) by k    =>     Aggregate sum(x) by k
//	    Scan t                          Scan t
//	  Aggregate sum(x) by k           Aggregate (computed once, above)
//	    Scan t
func reuseIdentical(p *Plan) {
	first := p.identicalNodes()
	p.Root.WalkOnce(func(node *plan.Node) {
		for i, input := range node.Inputs {
			if first[input] != input && needsShuffle(input) {
				node.Inputs[i] = first[input]
				p.reused[first[input]] = true
			}
		}
	})
}

func needsShuffle(node *plan.Node) bool {
	switch node.Op.(type) {
	case *plan.Aggregate, *plan.Dedupe, *plan.Window:
		return true
	default:
		return false
	}
}

// mostCompared bounds the search among nodes of one shape, which keeps identicalNodes linear in the plan's size.
const mostCompared = 16

// identicalNodes maps each node to the first node that computes the same thing, which may be the node itself.
func (p *Plan) identicalNodes() map[*plan.Node]*plan.Node {
	type shape struct {
		operator  string
		columns   int
		lastInput *plan.Node
	}
	first := make(map[*plan.Node]*plan.Node, len(p.parents))
	seen := map[shape][]*plan.Node{}
	areIdentical := func(a, b *plan.Node) bool { return first[a] == first[b] }
	var visit func(*plan.Node)
	visit = func(node *plan.Node) {
		if first[node] != nil {
			return
		}
		key := shape{operator: node.Op.Name(), columns: len(node.Schema)}
		for _, input := range node.Inputs {
			visit(input)
			key.lastInput = first[input]
		}
		candidates := seen[key]
		match := slices.IndexFunc(candidates, func(other *plan.Node) bool {
			return slices.EqualFunc(node.Inputs, other.Inputs, areIdentical) &&
				reflect.DeepEqual(node.Op, other.Op) && reflect.DeepEqual(node.Schema.Types(), other.Schema.Types())
		})
		if match >= 0 && !expr.IsVolatile(p.functions, node.Exprs()...) {
			first[node] = candidates[match]
			return
		}
		first[node] = node
		seen[key] = append(candidates[max(0, len(candidates)-mostCompared):], node)
	}
	visit(p.Root)
	return first
}
