package adaptive

import (
	"maps"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/plan"
)

// resolveRecursive runs a stage for each round, and reads them all.
func (e *execution) resolveRecursive(node *plan.Node, op *plan.Recursive) (*plan.Node, error) {
	var rounds []*plan.Node
	var rows int64
	for next := node.Inputs[0]; ; next = node.Inputs[1] {
		fragment, err := e.resolve(next)
		if err != nil {
			return nil, err
		}
		s, err := e.gather(fragment)
		if err != nil {
			return nil, err
		}
		s.pinned, e.previous[op.ID] = true, s
		if rounds, rows = append(rounds, e.readFreely(s)), rows+s.Rows; s.Rows == 0 || op.Enough > 0 && rows >= op.Enough {
			return node.With(&plan.Union{}, rounds...), nil
		}
		if len(rounds) > op.MaxRounds {
			return nil, fault.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "a recursive query had not ended after %d rounds", op.MaxRounds)
		}
		maps.DeleteFunc(e.computed, func(shared *plan.Node, _ *stage) bool { return readsPrevious(shared, op.ID) })
	}
}

func readsPrevious(node *plan.Node, id int) bool {
	for below := range countParents(node) {
		if previous, ok := below.Op.(*plan.Previous); ok && previous.ID == id {
			return true
		}
	}
	return false
}
