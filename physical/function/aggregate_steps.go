package function

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// These let the optimizer compute an aggregate in two steps. Their first argument is its name.
const (
	// StateOf (name, args...) gives the aggregate's state in place of its result.
	StateOf = "shoal_state_of"
	// FromStates (name, state, args...) gives its result from states. The args only say how it is bound.
	FromStates = "shoal_from_states"
)

func init() {
	builtin[StateOf] = &Function{Name: StateOf, Params: "name, args...",
		Deterministic: true, Aggregate: func(env *Env, args []Arg) (Aggregate, error) {
			bound, err := bindNamed(env, args, 1)
			inner := bound.New
			bound.Result, bound.New = bound.State, func() Accumulator { return toStateAccumulator{inner()} }
			return bound, err
		}}
	builtin[FromStates] = &Function{Name: FromStates, Params: "name, state, args...",
		Deterministic: true, Aggregate: func(env *Env, args []Arg) (Aggregate, error) {
			bound, err := bindNamed(env, args, 2)
			if err == nil && !args[1].Type.Equal(bound.State) {
				err = errNotAStep
			}
			inner := bound.New
			bound.New = func() Accumulator { return fromStateAccumulator{inner()} }
			return bound, err
		}}
}

var errNotAStep = fault.New("UNRESOLVED_ROUTINE", "only the optimizer can call the steps of an aggregate")

func bindNamed(env *Env, args []Arg, skipped int) (Aggregate, error) {
	if len(args) < skipped || args[0].Const == nil {
		return Aggregate{}, errNotAStep
	}
	f := builtin[args[0].Const.Text]
	if f == nil || f.Aggregate == nil {
		return Aggregate{}, errNotAStep
	}
	bound, err := f.Aggregate(env, args[skipped:])
	if bound.Args != nil {
		bound.Args = slices.Insert(slices.Clone(bound.Args), 0, []types.Type{types.String, bound.State}[:skipped]...)
	}
	return bound, err
}

type toStateAccumulator struct{ Accumulator }

func (s toStateAccumulator) Update(groups []int32, args []*vector.Vector) error {
	return s.Accumulator.Update(groups, args[1:])
}

func (s toStateAccumulator) Result(from, to int, out *vector.Vector) error {
	return s.State(from, to, out)
}

type fromStateAccumulator struct{ Accumulator }

func (s fromStateAccumulator) Update(groups []int32, args []*vector.Vector) error {
	return s.Merge(groups, args[1])
}
