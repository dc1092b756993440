package udf

import (
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// Steps are the three functions of an aggregate, each over slices.
type Steps struct {
	in, state, out reflect.Type
	add, merge     fold
	finish         Loop
}

// fold takes each value into the state of its row's group.
type fold func(states, values reflect.Value, groups, rows []int32)

// DirectSteps calls compiled functions.
func DirectSteps[In, State, Out any](add func(State, In) State, merge func(State, State) State, finish func(State) Out) Steps {
	return Steps{reflect.TypeFor[In](), reflect.TypeFor[State](), reflect.TypeFor[Out](), directFold(add), directFold(merge), Loop1(finish)}
}

func directFold[State, T any](step func(State, T) State) fold {
	return func(states, values reflect.Value, groups, rows []int32) {
		all := sliceOf[State](states)
		for i, value := range sliceOf[T](values) {
			state := &all[groups[rows[i]]]
			*state = step(*state, value)
		}
	}
}

// ReflectedSteps is DirectSteps for functions whose types are not known at compile time.
func ReflectedSteps(add, merge, finish any) (Steps, error) {
	takes := func(function any, params int) bool {
		t := reflect.TypeOf(function)
		return t != nil && t.Kind() == reflect.Func && t.NumIn() == params && t.NumOut() == 1 && !t.IsVariadic()
	}
	if takes(add, 2) && takes(merge, 2) && takes(finish, 1) {
		a := reflect.TypeOf(add)
		m := reflect.TypeOf(merge)
		f := reflect.TypeOf(finish)
		if len(slices.Compact([]reflect.Type{a.In(0), a.Out(0), m.In(0), m.In(1), m.Out(0), f.In(0)})) == 1 {
			return Steps{a.In(1), a.In(0), f.Out(0), reflectedFold(add), reflectedFold(merge), LoopFor(finish)}, nil
		}
	}
	return Steps{}, fault.New("INVALID_PARAMETER_VALUE",
		"an aggregate takes func(State, In) State, func(State, State) State and func(State) Out, not %T, %T and %T", add, merge, finish)
}

func reflectedFold(step any) fold {
	function := reflect.ValueOf(step)
	return func(states, values reflect.Value, groups, rows []int32) {
		for i := range values.Len() {
			state := states.Index(int(groups[rows[i]]))
			state.Set(function.Call([]reflect.Value{state, values.Index(i)})[0])
		}
	}
}

// Aggregate makes an aggregate function whose state is a Go value for each group.
func Aggregate(name string, steps Steps) (*function.Function, error) {
	in, state, out := steps.in, steps.state, steps.out
	sqlTypes, err := typesOf(in, state, out)
	if err != nil {
		return nil, err
	}
	if hidden := unexportedField(state); hidden != "" {
		return nil, fault.New("INVALID_PARAMETER_VALUE",
			"the state of %s has the unexported field %s, which a shuffle would lose", name, hidden)
	}
	return &function.Function{Aggregate: func(env *function.Env, args []function.Arg) (function.Aggregate, error) {
		return function.Aggregate{Args: sqlTypes[:1], State: sqlTypes[1],
			Result: sqlTypes[2], OrderSensitive: true, New: func() function.Accumulator {
				return &accumulator{
					name: name, Steps: steps, states: reflect.New(reflect.SliceOf(state)).Elem(),
					values: newInput(in, sqlTypes[0], env.Zone), parts: newInput(state, sqlTypes[1], env.Zone),
					partial: newOutput(state), results: newOutput(out),
				}
			}}, checkArguments(name, sqlTypes[:1], args)
	}}, nil
}

// unexportedField names an unexported field of the struct that t is or points to. Such a field has no column, so it
// would be lost in a shuffle. The result is empty if there is none.
func unexportedField(t reflect.Type) string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if sqlTypes, _ := typesOf(t); t.Kind() == reflect.Struct && sqlTypes[0].IsNested() {
		for field := range t.Fields() {
			if !field.IsExported() {
				return field.Name
			}
		}
	}
	return ""
}

// accumulator adapts a Go aggregate to function.Accumulator. It keeps one Go state for each group, and belongs to one
// worker.
type accumulator struct {
	Steps
	name string

	states           reflect.Value // a slice
	values, parts    *input
	partial, results output
}

func (a *accumulator) Resize(n int) {
	if n == 0 {
		a.states.Clear()
		a.states.SetLen(0)
	}
	if more := n - a.states.Len(); more > 0 {
		a.states.Grow(more)
		a.states.SetLen(n)
	}
}

func (a *accumulator) Update(groups []int32, args []*vector.Vector) error {
	return a.fold(a.values, a.add, groups, args[0])
}

func (a *accumulator) Merge(groups []int32, states *vector.Vector) error {
	return a.fold(a.parts, a.merge, groups, states)
}

func (a *accumulator) fold(in *input, step fold, groups []int32, v *vector.Vector) error {
	rows := in.nonNullRows(v, vector.AllRows(len(groups)))
	values, err := in.decode(v, rows)
	if err != nil {
		return err
	}
	return Guard(a.name, func() error {
		step(a.states, values, groups, rows)
		return nil
	})
}

func (a *accumulator) State(from, to int, out *vector.Vector) error {
	return a.partial.Encode(a.states.Slice(from, to), out)
}

func (a *accumulator) Result(from, to int, out *vector.Vector) error {
	results := a.results.resize(to - from)
	if err := Guard(a.name, func() error {
		return a.finish([]reflect.Value{a.states.Slice(from, to)}, results)
	}); err != nil {
		return err
	}
	return a.results.Encode(results, out)
}

// Size cannot see what a state points to.
func (a *accumulator) Size() int64 {
	return int64(a.states.Cap()) * int64(a.state.Size())
}
