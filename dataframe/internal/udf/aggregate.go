package udf

import (
	"reflect"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// Aggregate makes an aggregate function whose state is a Go value for each group.
func Aggregate[In, State, Out any](name string, add func(State, In) State, merge func(State, State) State, finish func(State) Out) (*function.Function, error) {
	in, state, out := reflect.TypeFor[In](), reflect.TypeFor[State](), reflect.TypeFor[Out]()
	sqlTypes, err := typesOf(in, state, out)
	if err != nil {
		return nil, err
	}
	if hidden := hiddenField(state); hidden != "" {
		return nil, fault.New("INVALID_PARAMETER_VALUE", "the state of %s has the unexported field %s, which a shuffle would lose", name, hidden)
	}
	return &function.Function{Aggregate: func(env *function.Env, args []function.Arg) (function.Aggregate, error) {
		return function.Aggregate{Args: sqlTypes[:1], State: sqlTypes[1], Result: sqlTypes[2], OrderSensitive: true, New: func() function.Accumulator {
			return &accumulator[In, State, Out]{
				name: name, add: add, merge: merge, finish: finish,
				values: newInput(in, sqlTypes[0], env.Zone), parts: newInput(state, sqlTypes[1], env.Zone),
				partial: newOutput(state), results: newOutput(out),
			}
		}}, checkArguments(name, sqlTypes[:1], args)
	}}, nil
}

// hiddenField names a field of a struct, or of one that t points to, that no column holds.
func hiddenField(t reflect.Type) string {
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

type accumulator[In, State, Out any] struct {
	name   string
	add    func(State, In) State
	merge  func(State, State) State
	finish func(State) Out

	states           []State
	values, parts    *input
	partial, results output
}

func (a *accumulator[In, State, Out]) Resize(n int) {
	if n == 0 {
		clear(a.states)
		a.states = a.states[:0]
	}
	a.states = append(a.states, make([]State, max(0, n-len(a.states)))...)
}

func (a *accumulator[In, State, Out]) Update(groups []int32, args []*vector.Vector) error {
	return fold(a, a.values, a.add, groups, args[0])
}

func (a *accumulator[In, State, Out]) Merge(groups []int32, states *vector.Vector) error {
	return fold(a, a.parts, a.merge, groups, states)
}

func fold[In, State, Out, T any](a *accumulator[In, State, Out], in *input, step func(State, T) State, groups []int32, v *vector.Vector) error {
	rows := in.narrow(v, vector.AllRows(len(groups)))
	values, err := in.decode(v, rows)
	if err != nil {
		return err
	}
	return Guard(a.name, func() error {
		for i, value := range sliceOf[T](values) {
			state := &a.states[groups[rows[i]]]
			*state = step(*state, value)
		}
		return nil
	})
}

func (a *accumulator[In, State, Out]) State(from, to int, out *vector.Vector) error {
	return a.partial.Encode(reflect.ValueOf(a.states[from:to]), out)
}

func (a *accumulator[In, State, Out]) Result(from, to int, out *vector.Vector) error {
	results := a.results.resize(to - from)
	if err := Guard(a.name, func() error {
		return Loop1(a.finish)([]reflect.Value{reflect.ValueOf(a.states[from:to])}, results)
	}); err != nil {
		return err
	}
	return a.results.Encode(results, out)
}

// Size cannot see what a state points to.
func (a *accumulator[In, State, Out]) Size() int64 {
	return int64(cap(a.states)) * int64(reflect.TypeFor[State]().Size())
}
