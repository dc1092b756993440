package expr

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// call runs a kernel on flat arguments.
type call struct {
	args      []node // nil at a lambda's position
	flats     []vector.Vector
	result    types.Type
	seesNulls bool
	expands   bool
	hasLambda bool
	kernel    function.Kernel
	call      function.Call
	in        *vector.Batch // the batch in hand, for lambdas
}

func (s *scope) bind(e *plan.Expr) (function.Scalar, error) {
	if e.Kind == plan.Cast {
		return function.BindCast(s.env, e.Args[0].Type, e.Type, e.Name == "try_cast")
	}
	f := s.env.Lookup(e.Name)
	if f == nil || f.Scalar == nil {
		return function.Scalar{}, fault.New("UNRESOLVED_ROUTINE", "no function %q", e.Name)
	}
	return f.Scalar(s.env, Args(e.Args))
}

func (s *scope) compileCall(e *plan.Expr) (node, error) {
	bound, err := s.bind(e)
	if err != nil {
		return nil, err
	}
	s.program.safe = s.program.safe && bound.Safe && !s.factsOf(e).volatile
	n := len(e.Args)
	c := &call{
		args:      make([]node, n),
		flats:     make([]vector.Vector, n),
		result:    e.Type,
		seesNulls: bound.SeesNulls,
		expands:   expands(s.env, e),
		hasLambda: hasLambda(e),
		kernel:    bound.NewKernel(),
		call: function.Call{
			Args:     make([]*vector.Vector, n),
			Constant: make([]bool, n),
			Lambdas:  make([]function.Lambda, n),
			Out:      new(vector.Vector),
			Position: s.position,
		},
	}
	for i, arg := range e.Args {
		if arg.Kind == plan.Lambda {
			c.call.Lambdas[i], err = s.compileLambda(c, arg)
		} else {
			c.args[i], err = s.compile(arg)
			_, c.call.Constant[i] = c.args[i].(*constant)
		}
		if err != nil {
			return nil, err
		}
	}
	// Making strings is slow enough to be worth doing once for each combination of several columns' entries.
	if s.peel && e.Type.Kind == types.KindString && bound.Safe && !c.hasLambda && s.factsOf(e).isPeelable() {
		return peelArguments(c), nil
	}
	return c, nil
}

func (s *scope) compileLambda(c *call, e *plan.Expr) (function.Lambda, error) {
	body, err := s.branch(e.Args[0], e.Args[1:])
	if err != nil {
		return nil, err
	}
	var flat vector.Vector
	return func(params []*vector.Vector, outer []int32) (*vector.Vector, error) {
		for i, param := range params[:min(len(params), body.params)] {
			body.input.Columns[i] = param.Coded()
		}
		v, err := body.evalTaken(c.in, outer)
		if err != nil {
			return nil, err
		}
		return v.Flat(&flat), nil
	}, nil
}

func (c *call) eval(in *vector.Batch) (*vector.Vector, error) {
	c.in, c.call.Len = in, in.Len
	out := c.call.Out
	out.Reset(c.result, in.Len)
	for i, arg := range c.args {
		switch arg := arg.(type) {
		case nil:
			continue
		case *constant:
			v, err := arg.evalFlat(in)
			if err != nil {
				return nil, err
			}
			c.call.Args[i] = v
		default:
			v, err := arg.eval(in)
			if err != nil {
				return nil, err
			}
			c.call.Args[i] = v.Flat(&c.flats[i])
		}
		if !c.seesNulls {
			out.AddNulls(c.call.Args[i].Nulls)
		}
	}
	if in.Len == 0 {
		return out, nil
	}
	err := c.kernel(&c.call)
	out.Type = c.result // a kernel that aliased an argument has taken its type too
	if c.expands && err == nil {
		c.countExpansion(out)
	}
	return out, err
}

// countExpansion tells the Pacer how many bytes the call has made. A lambda has run for each element of the first argument.
func (c *call) countExpansion(out *vector.Vector) {
	const enough = 1 << 30
	c.call.Position.ExpandedBytes += out.PayloadSize(0, out.Len, enough)
	if c.hasLambda {
		c.call.Position.ExpandedBytes += c.call.Args[0].PayloadSize(0, out.Len, enough)
	}
}
