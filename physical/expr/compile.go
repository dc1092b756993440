package expr

import (
	"fmt"
	"strconv"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// compiler turns the expressions of one Program, with all their branches and lambdas, into nodes.
// It numbers equal subexpressions alike, so that each scope can compute them once.
type compiler struct {
	env      *function.Env
	position *function.Position
	facts    map[*plan.Expr]facts
	ids      map[string]int
}

// facts describe a whole subtree.
type facts struct {
	id       int        // equal for equal expressions
	input    *plan.Expr // a column or variable that it reads, or a field of one
	several  bool       // it reads others too
	volatile bool
	varies   bool // it may give another result for the same input
	expands  bool // so it must not run on dictionary entries that no row uses
}

func (f facts) isConstant() bool { return f.input == nil && !f.volatile && !f.varies }

// suitsDictionary reports whether e, which has these facts, can be computed once for each entry of its input's dictionary.
func (f facts) suitsDictionary(e *plan.Expr) bool {
	return f.isPeelable() && f.input != e && !f.several
}

// isPeelable reports whether an expression reads some input, and may be computed for values that no row has.
func (f facts) isPeelable() bool { return f.input != nil && !f.volatile && !f.varies && !f.expands }

func (c *compiler) factsOf(e *plan.Expr) facts {
	if known, ok := c.facts[e]; ok {
		return known
	}
	var f facts
	key := strconv.AppendInt([]byte{byte(e.Kind)}, int64(e.Index), 10)
	switch e.Kind {
	case plan.Column, plan.Variable:
		f.input = e
	case plan.Literal, plan.In:
		key = fmt.Appendf(key, "%s %#v", e.Type, *e.Value)
	case plan.Call:
		called := c.env.Lookup(e.Name)
		f.volatile = called != nil && called.Volatile
		f.varies = called == nil || !called.Deterministic
		f.expands = expands(c.env, e)
		fallthrough
	default:
		key = append(append(key, e.Name...), e.Type.String()...)
	}
	for _, arg := range e.Args {
		a := c.factsOf(arg)
		key = strconv.AppendInt(append(key, ' '), int64(a.id), 10)
		f.volatile = f.volatile || a.volatile
		f.varies = f.varies || a.varies
		f.expands = f.expands || a.expands && !a.isConstant()
		f.several = f.several || a.several || f.input != nil && a.input != nil && c.idOf(f.input) != c.idOf(a.input)
		if f.input == nil {
			f.input = a.input
		}
	}
	if e.Kind == plan.Field && f.input == e.Args[0] {
		f.input = e
	}
	if e.Kind == plan.Lambda && !f.several {
		f.input = nil // it reads only its own parameter, which is among its Args
	}
	f.id = c.ids[string(key)]
	if f.id == 0 || f.volatile {
		f.id = len(c.facts) + 1
		c.ids[string(key)] = f.id
	}
	c.facts[e] = f
	return f
}

func (c *compiler) idOf(e *plan.Expr) int { return c.factsOf(e).id }

// leaf identifies a column or a lambda's variable.
type leaf struct {
	kind  plan.ExprKind
	index int
}

func leafOf(e *plan.Expr) leaf { return leaf{e.Kind, e.Index} }

// scope compiles expressions that are all evaluated on the same rows.
type scope struct {
	*compiler
	program *Program
	locate  func(leaf *plan.Expr) int // its position in the scope's input
	peel    bool                      // look for work that can be done once for each dictionary entry
	done    map[int]node
}

func (c *compiler) program(exprs []*plan.Expr, locate func(*plan.Expr) int, peel bool) (*Program, error) {
	s := &scope{compiler: c, program: &Program{safe: true}, locate: locate, peel: peel, done: map[int]node{}}
	for _, e := range exprs {
		root, err := s.compile(e)
		if err != nil {
			return nil, err
		}
		s.program.roots = append(s.program.roots, root)
	}
	return s.program, nil
}

func (s *scope) compile(e *plan.Expr) (node, error) {
	switch e.Kind {
	case plan.Column, plan.Variable:
		return column(s.locate(e)), nil
	case plan.Literal:
		return newLiteral(e), nil
	}
	f := s.factsOf(e)
	if done, ok := s.done[f.id]; ok {
		return done, nil
	}
	if f.isConstant() {
		compiled, err := s.compileConstant(e)
		s.done[f.id] = compiled
		return compiled, err
	}
	compile := s.compileForm
	if s.peel && f.suitsDictionary(e) {
		compile = s.compilePeeled
	}
	compiled, err := compile(e)
	if err != nil {
		return nil, err
	}
	s.done[f.id] = &shared{node: compiled, program: s.program}
	return s.done[f.id], nil
}

func (s *scope) compileForm(e *plan.Expr) (node, error) {
	switch e.Kind {
	case plan.Call, plan.Cast:
		return s.compileCall(e)
	case plan.And, plan.Or:
		args, err := s.branches(e.Args)
		return &logic{args: args, decisive: e.Kind == plan.Or}, err
	case plan.Case:
		return s.compileCase(e)
	case plan.Coalesce:
		args, err := s.branches(e.Args)
		return &coalesce{args: args, merger: merger{result: e.Type}}, err
	case plan.MayHold:
		return s.compileMayHold(e.Args[0])
	case plan.In:
		arg, err := s.compile(e.Args[0])
		return newIn(arg, e.Args[0].Type, e.Value.Items), err
	case plan.Field:
		arg, err := s.compile(e.Args[0])
		return &field{arg: arg, index: e.Index}, err
	default:
		return nil, fault.New("INTERNAL_ERROR", "an expression of kind %d cannot stand here", e.Kind)
	}
}

type column int

func (c column) eval(in *vector.Batch) (*vector.Vector, error) { return in.Columns[c], nil }

// shared computes a subexpression once for a batch, however often it is used.
type shared struct {
	node
	program *Program
	round   int
	result  *vector.Vector
}

func (s *shared) eval(in *vector.Batch) (result *vector.Vector, err error) {
	if s.round != s.program.round {
		if s.result, err = s.node.eval(in); err != nil {
			return nil, err
		}
		s.round = s.program.round
	}
	return s.result, nil
}

// field takes one field of a struct, and keeps the struct's dictionary if it can.
type field struct {
	arg        node
	index      int
	flat, out  vector.Vector
	nulls      vector.Vector
	seenID, id uint64 // of the struct's dictionary, and of this field in it
}

func (f *field) eval(in *vector.Batch) (*vector.Vector, error) {
	v, err := f.arg.eval(in)
	if err != nil {
		return nil, err
	}
	if v.Dict != nil && v.DictID != 0 && len(v.Dict.Nulls) == 0 {
		if v.DictID != f.seenID {
			f.seenID, f.id = v.DictID, vector.NewDictID()
		}
		f.out.Recode(v, v.Dict.Children[f.index], f.id)
		return &f.out, nil
	}
	v = v.Flat(&f.flat)
	child := v.Children[f.index]
	if len(v.Nulls) == 0 {
		return child.Coded(), nil
	}
	f.nulls.Nulls = append(f.nulls.Nulls[:0], v.Nulls...)
	f.nulls.AddNulls(child.Nulls)
	f.out.Alias(child)
	f.out.Nulls = f.nulls.Nulls
	return &f.out, nil
}
