package planner

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

func (p *planner) join(n *logical.Node, op *logical.Join) *plan.Node {
	left, right := p.input(n.Inputs[0]), p.input(n.Inputs[1])
	join := &plan.Join{Kind: op.Kind, NullAware: op.NullAware, Broadcast: op.Broadcast != logical.Neither}
	keys, rest := n.JoinKeys()
	for _, key := range keys {
		join.LeftKeys = append(join.LeftKeys, left.column(key.Left))
		join.RightKeys = append(join.RightKeys, right.column(key.Right))
		join.NullSafe = append(join.NullSafe, key.NullSafe)
	}
	if !slices.Contains(join.NullSafe, true) {
		join.NullSafe = nil
	}
	firstRight := left.width + len(left.computed)
	if len(rest) > 0 {
		join.Condition = maps.Clone(left.positions).add(n.Inputs[1].Columns, firstRight).expr(logical.NewAnd(rest...))
	}
	join.Output = upTo(len(n.Columns))
	for i := left.width; i < len(join.Output); i++ {
		join.Output[i] += len(left.computed)
	}
	join.BuildLeft = p.estimates.Rows(n.Inputs[0]) < p.estimates.Rows(n.Inputs[1])
	if join.Broadcast {
		join.BuildLeft = op.Broadcast == logical.LeftSide
	}
	return p.node(n, join, left.finish(), right.finish())
}
