package expr

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// mayHold evaluates [plan.MayHold]. When its condition fails, it passes the whole batch. That loses
// nothing, because a later operator tests the condition again on the rows that reach it.
type mayHold struct {
	condition *branch
	always    *constant
}

func (s *scope) compileMayHold(condition *plan.Expr) (node, error) {
	wasSafe := s.program.safe
	compiled, err := s.branch(condition, nil)
	s.program.safe = wasSafe
	always := newLiteral(plan.LiteralOf(types.Boolean, vector.Bool(true)))
	return &mayHold{condition: compiled, always: always}, err
}

func (m *mayHold) eval(in *vector.Batch) (*vector.Vector, error) {
	holds, err := m.condition.eval(in, vector.AllRows(in.Len))
	if err != nil {
		return m.always.eval(in)
	}
	return holds, nil
}
