package expr

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// branch is an expression that is evaluated on only some rows, so that the others cannot make it fail.
type branch struct {
	program  *Program
	params   int   // a lambda's parameters lead the input
	captured []int // the outer columns that follow them
	taken    []vector.Vector
	input    vector.Batch
}

func (s *scope) branch(e *plan.Expr, params []*plan.Expr) (*branch, error) {
	b := &branch{params: len(params)}
	var err error
	b.program, err = s.compiler.program([]*plan.Expr{e}, func(used *plan.Expr) int {
		if i := slices.IndexFunc(params, func(p *plan.Expr) bool { return leafOf(p) == leafOf(used) }); i >= 0 {
			return i
		}
		outer := s.locate(used)
		if !slices.Contains(b.captured, outer) {
			b.captured = append(b.captured, outer)
		}
		return b.params + slices.Index(b.captured, outer)
	}, s.peel)
	if err != nil {
		return nil, err
	}
	s.program.safe = s.program.safe && b.program.safe
	b.taken = make([]vector.Vector, len(b.captured))
	b.input.Columns = make([]*vector.Vector, b.params+len(b.captured))
	return b, nil
}

func (s *scope) branches(exprs []*plan.Expr) ([]*branch, error) {
	all := make([]*branch, len(exprs))
	for i, e := range exprs {
		var err error
		if all[i], err = s.branch(e, nil); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// eval computes the given rows of in, which ascend.
func (b *branch) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	if len(rows) < in.Len {
		return b.evalTaken(in, rows)
	}
	return b.program.evalOne(b.input.Pick(in, b.captured))
}

func (b *branch) evalTaken(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	b.input.Len = len(rows)
	for i, c := range b.captured {
		b.taken[i].Take(in.Columns[c], rows)
		b.input.Columns[b.params+i] = &b.taken[i]
	}
	return b.program.evalOne(&b.input)
}

// logic is AND or OR, in three-valued logic.
type logic struct {
	args      []*branch
	decisive  bool // the value that settles a row: true for OR
	open      []int32
	flat, out vector.Vector
}

func (l *logic) eval(in *vector.Batch) (*vector.Vector, error) {
	l.out.Reset(types.Boolean, in.Len)
	result, decisive := l.out.Bools, l.decisive
	for i := range result {
		result[i] = !decisive
	}
	l.open = append(l.open[:0], vector.AllRows(in.Len)...)
	for _, arg := range l.args {
		if len(l.open) == 0 {
			break
		}
		v, err := arg.eval(in, l.open)
		if err != nil {
			return nil, err
		}
		l.settle(v.Flat(&l.flat))
	}
	for i := range l.out.Nulls {
		l.out.Nulls[i] = l.out.Nulls[i] && result[i] != decisive
	}
	return &l.out, nil
}

// settle takes in one argument's values for the open rows, and closes those that it decides.
func (l *logic) settle(v *vector.Vector) {
	open, result, decisive, n := l.open, l.out.Bools, l.decisive, 0
	if len(v.Nulls) == 0 {
		for i, flag := range v.Bools[:len(open)] {
			row := open[i]
			result[row], open[n] = flag, row
			n += vector.Bit(flag != decisive)
		}
	} else {
		nulls := l.out.MakeNulls()
		for i, row := range open {
			undecided := vector.Bit(v.Nulls[i]) | vector.Bit(v.Bools[i] != decisive)
			nulls[row] = vector.Bit(nulls[row])|vector.Bit(v.Nulls[i]) != 0
			result[row], open[n] = (undecided == 0) == decisive, row
			n += undecided
		}
	}
	l.open = open[:n]
}

// merger gathers a result whose rows come from several branches, as a dictionary of what they gave.
type merger struct {
	result      types.Type
	values, out vector.Vector
	codes       []int32
	open        []int32 // the rows that have no value yet
}

func (m *merger) start(n int) {
	m.values.Reset(m.result, 0)
	m.codes = m.out.ResetDictionary(&m.values, 0, n)
	m.open = append(m.open[:0], vector.AllRows(n)...)
}

func (m *merger) add(rows []int32, v *vector.Vector) {
	at := int32(m.values.Len)
	if v.Dict != nil && v.Dict.Len == 1 {
		m.values.Append(v.Dict)
		m.point(rows, at)
		return
	}
	m.values.Append(v)
	for i, row := range rows {
		m.codes[row] = at + int32(i)
	}
}

func (m *merger) point(rows []int32, code int32) {
	for _, row := range rows {
		m.codes[row] = code
	}
}

// coalesce computes each argument for only the rows in which all earlier ones are NULL.
type coalesce struct {
	merger
	args []*branch
	flat vector.Vector
}

func (c *coalesce) eval(in *vector.Batch) (*vector.Vector, error) {
	c.start(in.Len)
	for _, arg := range c.args {
		v, err := arg.eval(in, c.open)
		if err != nil {
			return nil, err
		}
		nulls := v.Flat(&c.flat).Nulls
		if len(nulls) == 0 && len(c.open) == in.Len {
			return v, nil
		}
		c.add(c.open, v)
		n := 0
		for i, null := range nulls {
			c.open[n] = c.open[i]
			n += vector.Bit(null)
		}
		c.open = c.open[:n]
		if n == 0 {
			break
		}
	}
	return &c.out, nil
}
