// Package expr evaluates expressions over batches.
package expr

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Program computes some expressions for one worker, a batch at a time. It is a tree of nodes, each of which owns the
// vector of its result and reuses it for every batch. Equal subexpressions share a node. The arguments of AND, OR, CASE
// and coalesce are programs of their own, which see only the rows that are still undecided.
type Program struct {
	roots []node
	out   vector.Batch
	round int  // counts calls, so that a shared subexpression knows when its result is stale
	safe  bool // no row can make it fail

	pacer    *Pacer // for Select; may be nil
	part     vector.Batch
	partRows []int32
}

// node is a compiled expression. Its result is read-only, and lasts until its next evaluation.
type node interface {
	eval(in *vector.Batch) (*vector.Vector, error)
}

// Compile binds expressions to their kernels. position may be nil outside a task.
func Compile(env *function.Env, position *function.Position, exprs ...*plan.Expr) (*Program, error) {
	if position == nil {
		position = new(function.Position)
	}
	c := &compiler{env: env, position: position, facts: map[*plan.Expr]facts{}, ids: map[string]int{}}
	program, err := c.program(exprs, func(column *plan.Expr) int { return column.Index }, true)
	if err == nil && len(exprs) == 1 && exprs[0].Type.Kind == types.KindBoolean {
		program.pacer = NewPacer(env, position, exprs...)
	}
	return program, err
}

// Safe reports whether the program can be run on any rows without failing or changing other results.
func (p *Program) Safe() bool { return p.safe }

// Eval gives a column for each expression. They last until the next call, and no longer than in.
func (p *Program) Eval(in *vector.Batch) (*vector.Batch, error) {
	p.round++
	p.out.Len, p.out.Columns = in.Len, p.out.Columns[:0]
	for _, root := range p.roots {
		v, err := root.eval(in)
		if err != nil {
			return nil, err
		}
		p.out.Columns = append(p.out.Columns, v)
	}
	return &p.out, nil
}

func (p *Program) evalOne(in *vector.Batch) (*vector.Vector, error) {
	p.round++
	return p.roots[0].eval(in)
}

// Select lists the rows for which the program's one expression is true, reusing rows.
func (p *Program) Select(in *vector.Batch, rows []int32) (_ []int32, err error) {
	if p.pacer == nil {
		return p.selectAll(in, rows)
	}
	rows = rows[:0]
	for from, to := 0, 0; to < in.Len; from = to {
		to += p.pacer.Next(in, from)
		if to-from == in.Len {
			return p.selectAll(in, rows)
		}
		if p.partRows, err = p.selectAll(p.part.Slice(in, from, to), p.partRows); err != nil {
			return nil, err
		}
		for _, row := range p.partRows {
			rows = append(rows, row+int32(from))
		}
	}
	return rows, nil
}

func (p *Program) selectAll(in *vector.Batch, rows []int32) ([]int32, error) {
	v, err := p.evalOne(in)
	if err != nil {
		return nil, err
	}
	return v.True(rows), nil
}

// Constant folds an expression that has no columns.
func Constant(env *function.Env, e *plan.Expr) (value vector.Value, err error) {
	if e.Kind == plan.Literal {
		return *e.Value, nil
	}
	defer fault.Recover(&err)
	program, err := Compile(env, nil, e)
	if err != nil {
		return vector.Null, err
	}
	v, err := program.evalOne(&vector.Batch{Len: 1})
	if err != nil {
		return vector.Null, err
	}
	return v.Value(0), nil
}

// Args describes a call's arguments for binding.
func Args(exprs []*plan.Expr) []function.Arg {
	args := make([]function.Arg, len(exprs))
	for i, e := range exprs {
		args[i].Type = e.Type
		switch e.Kind {
		case plan.Literal:
			args[i].Const = e.Value
		case plan.Lambda:
			args[i].Type = e.Args[0].Type
		}
	}
	return args
}

// BindAggregate finds the accumulator of a call.
func BindAggregate(env *function.Env, call plan.AggregateCall) (function.Aggregate, error) {
	f := env.Lookup(call.Name)
	if f == nil || f.Aggregate == nil {
		return function.Aggregate{}, fault.New("UNRESOLVED_ROUTINE", "no aggregate function %q", call.Name)
	}
	bound, err := f.Aggregate(env, Args(call.Args))
	if err != nil || call.Search == nil {
		return bound, err
	}
	return bound.InSearch(function.Search(*call.Search)), nil
}
