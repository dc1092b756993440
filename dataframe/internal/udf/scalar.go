// Package udf wraps users' Go functions as entries of the function table.
//
// A call converts each argument vector to a Go slice with package structs, runs a [Loop] over the slices, and converts
// the results back to a vector. Each worker has its own kernel and slices, so the user's function is all that workers
// share, and it may be called concurrently.
package udf

import (
	"reflect"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/structs"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// Guard runs the user's code, whose error or panic becomes the query's error.
func Guard(name string, run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New("FAILED_EXECUTE_UDF", "%s panicked: %v", name, cause)
		}
	}()
	if err := run(); err != nil {
		return fault.New("FAILED_EXECUTE_UDF", "%s failed: %w", name, err)
	}
	return nil
}

// Scalar makes a function of a loop over a Go function of the given signature.
func Scalar(name string, signature reflect.Type, loop Loop) (*function.Function, error) {
	if loop == nil {
		return nil, fault.New("INVALID_PARAMETER_VALUE",
			"%s must be a function with fixed parameters that returns a value, or a value and an error", name)
	}
	var goTypes []reflect.Type
	for in := range signature.Ins() {
		goTypes = append(goTypes, in)
	}
	sqlTypes, err := typesOf(append(goTypes, signature.Out(0))...)
	if err != nil {
		return nil, err
	}
	params, result := sqlTypes[:len(goTypes)], sqlTypes[len(goTypes)]
	return &function.Function{Scalar: func(env *function.Env, args []function.Arg) (function.Scalar, error) {
		return function.Scalar{Args: params, Result: result, SeesNulls: true, NewKernel: func() function.Kernel {
			k := &kernel{name: name, loop: loop, out: newOutput(signature.Out(0))}
			for i, t := range goTypes {
				k.in = append(k.in, newInput(t, params[i], env.Zone))
			}
			return k.run
		}}, checkArguments(name, params, args)
	}}, nil
}

func typesOf(goTypes ...reflect.Type) ([]types.Type, error) {
	var all []types.Type
	for _, t := range goTypes {
		encoder, err := structs.NewEncoder(t)
		if err == nil {
			_, err = structs.NewDecoder(t, encoder.Type, time.UTC)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, encoder.Type)
	}
	return all, nil
}

func checkArguments(name string, params []types.Type, args []function.Arg) error {
	if len(args) != len(params) {
		return fault.New("WRONG_NUM_ARGS", "%s takes %d arguments, and was given %d", name, len(params), len(args))
	}
	for i, arg := range args {
		// As in Spark, a fraction is not silently cut to fit an integer parameter.
		cut := params[i].IsIntegral() && arg.Type.IsNumeric() && !arg.Type.IsIntegral()
		if cut || !function.CanStore(arg.Type, params[i]) && (arg.Type.Kind != types.KindString || params[i].IsNested()) {
			return fault.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
				"argument %d of %s must be %s, and is %s; cast it", i+1, name, params[i], arg.Type)
		}
	}
	return nil
}

// column is a reused Go slice.
type column struct{ slice reflect.Value }

func newColumn(t reflect.Type) column { return column{reflect.New(reflect.SliceOf(t)).Elem()} }

// resize returns a slice of n zero values. Clearing it means that a new batch never writes into a map or a slice that
// the user's code has kept.
func (c column) resize(n int) reflect.Value {
	c.slice.SetLen(0)
	c.slice.Grow(n)
	c.slice.SetLen(n)
	c.slice.Clear()
	return c.slice
}

// input turns vectors into Go values.
type input struct {
	column
	*structs.Decoder
	rows  []int32
	taken vector.Vector
}

func newInput(t reflect.Type, from types.Type, zone *time.Location) *input {
	decoder, _ := structs.NewDecoder(t, from, zone) // typesOf has tried it
	return &input{column: newColumn(t), Decoder: decoder}
}

// nonNullRows removes from rows those that are NULL in v, unless the Go type can hold NULL.
func (in *input) nonNullRows(v *vector.Vector, rows []int32) []int32 {
	if in.Nullable || len(v.Nulls) == 0 {
		return rows
	}
	in.rows = in.rows[:0]
	for _, row := range rows {
		if !v.Nulls[row] {
			in.rows = append(in.rows, row)
		}
	}
	return in.rows
}

// decode reads the given rows of v, which ascend.
func (in *input) decode(v *vector.Vector, rows []int32) (reflect.Value, error) {
	if len(rows) < v.Len {
		in.taken.Take(v, rows)
		v = &in.taken
	}
	if len(v.Nulls) == 0 { // these need no converting, and the user's code sees only copies of their elements
		switch in.slice.Type() {
		case reflect.TypeFor[[]int64]():
			return reflect.ValueOf(v.Ints[:v.Len]), nil
		case reflect.TypeFor[[]float64]():
			return reflect.ValueOf(v.Floats[:v.Len]), nil
		}
	}
	return in.slice, in.Decode(v, in.resize(v.Len))
}

// output turns Go values into vectors.
type output struct {
	column
	*structs.Encoder
}

func newOutput(t reflect.Type) output {
	encoder, _ := structs.NewEncoder(t) // typesOf has tried it
	return output{newColumn(t), encoder}
}

func (o output) encode(results reflect.Value, out *vector.Vector) error {
	switch results := results.Interface().(type) {
	case []int64:
		out.Reset(o.Type, len(results))
		copy(out.Ints, results)
		return nil
	case []float64:
		out.Reset(o.Type, len(results))
		copy(out.Floats, results)
		return nil
	}
	return o.Encode(results, out)
}

// kernel runs a scalar Go function for one worker. It leaves out the rows with a NULL that a parameter cannot hold,
// calls the loop on the others, and gives NULL for those that it left out.
type kernel struct {
	name string
	loop Loop
	in   []*input
	out  output

	places  []int32
	results vector.Vector
}

func (k *kernel) run(c *function.Call) (err error) {
	rows := vector.AllRows(c.Len)
	for i, in := range k.in {
		rows = in.nonNullRows(c.Args[i], rows)
	}
	args := make([]reflect.Value, len(k.in))
	for i, in := range k.in {
		if args[i], err = in.decode(c.Args[i], rows); err != nil {
			return err
		}
	}
	results := k.out.resize(len(rows))
	if err := Guard(k.name, func() error { return k.loop(args, results) }); err != nil {
		return err
	}
	if len(rows) == c.Len {
		return k.out.encode(results, c.Out)
	}
	if err := k.out.encode(results, &k.results); err != nil {
		return err
	}
	k.results.AppendNulls(1)
	k.places = k.places[:0]
	for range c.Len {
		k.places = append(k.places, int32(len(rows)))
	}
	for place, row := range rows {
		k.places[row] = int32(place)
	}
	c.Out.Take(&k.results, k.places)
	return nil
}
