package function

import (
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/python"
)

// OfPython makes an entry for a scalar or aggregate Python function. Its arguments may have any types.
//
// The entry is never Deterministic. PySpark calls a function so unless its author says otherwise, but runs it for every
// row all the same, and so programs get away with a plain udf that makes a UUID.
func OfPython(name string, f *python.Function) *Function {
	entry := &Function{Name: name, Volatile: f.Volatile, Python: f}
	if f.Kind() == python.Aggregate {
		entry.Aggregate = func(env *Env, args []Arg) (Aggregate, error) { return bindPythonAggregate(env, f, args) }
		return entry
	}
	entry.Scalar = func(env *Env, args []Arg) (Scalar, error) {
		newKernel := func() Kernel { return pythonKernel(newPythonCall(env, f, schemaOfArgs(args))) }
		return Scalar{Result: f.Result, SeesNulls: true, NewKernel: newKernel}, nil
	}
	return entry
}

// PythonCaller describes the statement to a Python function.
func (env *Env) PythonCaller() python.Caller {
	return python.Caller{Context: env.Context, Statement: env.Seed, Zone: env.Zone, Wait: env.Wait}
}

func newPythonCall(env *Env, f *python.Function, input types.Schema) *python.Call {
	return f.NewCall(env.PythonCaller(), python.Layout{}, input, types.Schema{{Name: "result", Type: f.Result}})
}

func schemaOfArgs(args []Arg) types.Schema {
	schema := make(types.Schema, len(args))
	for i, arg := range args {
		schema[i] = types.Field{Name: "_" + strconv.Itoa(i), Type: arg.Type}
	}
	return schema
}

func pythonKernel(call *python.Call) Kernel {
	return func(c *Call) error {
		results, err := call.Apply(c.Position.Unit, &vector.Batch{Len: c.Len, Columns: c.Args})
		if err == nil {
			c.Out.Alias(results)
		}
		return err
	}
}

// bindPythonAggregate collects each group's rows as collect_list does, and passes the lists to Python at the end.
func bindPythonAggregate(env *Env, f *python.Function, args []Arg) (Aggregate, error) {
	rowType := types.Struct(schemaOfArgs(args)...)
	bound, err := builtin["collect_list"].Aggregate(env, []Arg{{Type: rowType}})
	groups := types.Schema{{Name: "group", Type: bound.Result}}
	newCollector := bound.New
	bound.Args, bound.Result, bound.Safe = nil, f.Result, false
	bound.New = func() Accumulator {
		return &pythonAccumulator{Accumulator: newCollector(), rowType: rowType, call: newPythonCall(env, f, groups)}
	}
	return bound, err
}

// pythonAccumulator wraps the accumulator of collect_list. It collects structs, so that NULL arguments are kept.
type pythonAccumulator struct {
	Accumulator
	rowType types.Type
	call    *python.Call
	lists   vector.Vector
}

func (p *pythonAccumulator) Update(groups []int32, args []*vector.Vector) error {
	rows := &vector.Vector{Type: p.rowType, Class: vector.Structs, Len: len(groups), Children: args}
	return p.Accumulator.Update(groups, []*vector.Vector{rows})
}

func (p *pythonAccumulator) Result(from, to int, out *vector.Vector) error {
	if err := p.Accumulator.Result(from, to, &p.lists); err != nil {
		return err
	}
	results, err := p.call.Apply(0, &vector.Batch{Len: to - from, Columns: []*vector.Vector{&p.lists}})
	if err == nil {
		out.Alias(results)
	}
	return err
}
