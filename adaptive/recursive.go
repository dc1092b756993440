package adaptive

import (
	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/plan"
)

// resolveRecursive runs a stage for each round of a recursion, and reads them all.
func (b *branch) resolveRecursive(node *plan.Node, op *plan.Recursive) (*plan.Node, error) {
	outer := b.scope
	defer func() { b.scope = outer }()
	var rounds []*plan.Node
	var rows int64
	for next := node.Inputs[0]; ; next = node.Inputs[1] {
		s, err := b.Measure(next)
		if err != nil {
			return nil, err
		}
		b.pin(s)
		round, err := b.Read(s, rules.AnyRows)
		if err != nil {
			return nil, err
		}
		rounds = append(rounds, round)
		rows += s.Rows
		if s.Rows == 0 || op.Enough > 0 && rows >= op.Enough {
			return node.With(&plan.Union{}, rounds...), nil
		}
		if len(rounds) > op.MaxRounds {
			return nil, fault.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "a recursive query had not ended after %d rounds", op.MaxRounds)
		}
		b.scope = newScope(outer)
		b.scope.recursion, b.scope.previous = op.ID, s
	}
}

// resolvePrevious reads the rows of a recursion's last round.
func (b *branch) resolvePrevious(op *plan.Previous) (*plan.Node, error) {
	s := b.scope
	for s.recursion != op.ID {
		s = s.outer
	}
	return b.Read(s.previous, rules.AnyRows)
}

func readsPrevious(root *plan.Node, recursion int) (reads bool) {
	root.WalkOnce(func(node *plan.Node) {
		previous, ok := node.Op.(*plan.Previous)
		reads = reads || ok && previous.ID == recursion
	})
	return reads
}
