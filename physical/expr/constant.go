package expr

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// constant is an expression that has the same value in every row: a literal, or a call that reads no column, such as
// a sequence that was too long for the optimizer to fold. A call is computed once, and only when a row asks for it,
// because it may fail in a branch that no row takes.
type constant struct {
	one      *vector.Vector // the value; nil until program has run
	program  *Program
	id       uint64
	out      vector.Vector
	expanded vector.Vector // the value, repeated
	flat     vector.Vector
}

func newLiteral(e *plan.Expr) *constant {
	return &constant{one: vector.Of(e.Type, *e.Value), id: vector.NewDictID()}
}

func (s *scope) compileConstant(e *plan.Expr) (node, error) {
	inner := &scope{compiler: s.compiler, program: &Program{safe: true}, done: map[int]node{}}
	root, err := inner.compileForm(e)
	inner.program.roots = []node{root}
	s.program.safe = s.program.safe && inner.program.safe
	return &constant{program: inner.program, id: vector.NewDictID()}, err
}

func (c *constant) eval(in *vector.Batch) (*vector.Vector, error) {
	if c.one == nil {
		v, err := c.program.evalOne(&vector.Batch{Len: min(in.Len, 1)})
		if err != nil || in.Len == 0 {
			return v, err
		}
		c.one = v.Flat(new(vector.Vector)) // The program never runs again, so its result lasts.
	}
	c.out.Repeat(c.one, c.id, in.Len)
	return &c.out, nil
}

// evalFlat is eval with a flat result. The copies are made once and not for each batch, and they share one payload.
func (c *constant) evalFlat(in *vector.Batch) (*vector.Vector, error) {
	if c.expanded.Len < in.Len || c.expanded.Len == 0 {
		v, err := c.eval(in)
		if err != nil {
			return nil, err
		}
		flat := v.Flat(&c.expanded)
		if in.Len == 0 {
			return flat, nil
		}
	}
	c.flat.Slice(&c.expanded, 0, in.Len)
	return &c.flat, nil
}
