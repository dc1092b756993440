package dataframe

import (
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe/internal/optimizer"
	"github.com/shoal-engine/shoal/dataframe/internal/udf"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
)

// UDF is Go code that queries can call. Frames use it through [UDF.Call], and SQL by its name after [Session.Register].
//
// It may be called concurrently, and more than once for a row, and it may keep its strings. Go types
// map to SQL types as in [FromSlice]. NULL into a parameter that cannot hold it gives NULL, without a
// call. An error or a panic becomes the query's error.
type UDF struct {
	function *function.Function
	err      error
}

// udfCount numbers the UDFs of the process, since two closures of one name are different functions.
var udfCount atomic.Int64

func newUDF(name string, f *function.Function, err error) UDF {
	if err == nil && optimizer.ReliesOn(strings.ToLower(name)) {
		err = misuse("the built-in function %s cannot be replaced; choose another name", name)
	}
	if err != nil {
		return UDF{err: located(err, caller())}
	}
	f.Name, f.Doc = strings.ToLower(name), "is a Go function."
	f.UniqueName = fmt.Sprintf("%s#go%d", f.Name, udfCount.Add(1))
	return UDF{function: f}
}

// Deterministic returns the function with its author's promise that equal arguments always give equal results.
// Shoal can then recompute only the lost part of a stage when an executor dies, and skip files by a filter that calls it.
// Without the promise, every use of the lost output runs again.
func (f UDF) Deterministic() UDF {
	if f.function != nil {
		promised := *f.function
		promised.Deterministic = true
		f.function = &promised
	}
	return f
}

// Register lets the session's SQL call functions by name, in place of any others of their names. On a cluster, only a
// registered function can run on the executors.
func (s *Session) Register(functions ...UDF) error {
	for _, f := range functions {
		if f.err != nil {
			return f.err
		}
		if f.function == nil {
			return misuse("a UDF was not set; make one with Func or its like")
		}
		s.state.RegisterFunction(f.function)
	}
	return nil
}

// Call applies the function, with arguments as for the function [Call]. It need not have been registered.
func (f UDF) Call(args ...any) Column {
	if f.function == nil {
		return Column{err: f.err}
	}
	call := Call(f.function.UniqueName, args...)
	call.term.Go = f.function
	return call
}

// Func makes a UDF of any Go function that returns a value, or a value and an error. Common
// signatures are called directly and others by reflection; Func1, Func2 and Func3 are always direct.
func Func(name string, fn any) UDF {
	f, err := udf.Scalar(name, reflect.TypeOf(fn), udf.LoopFor(fn))
	return newUDF(name, f, err)
}

// Func1 makes a UDF of one argument.
func Func1[A, R any](name string, fn func(A) R) UDF {
	f, err := udf.Scalar(name, reflect.TypeOf(fn), udf.Loop1(fn))
	return newUDF(name, f, err)
}

// Func2 makes a UDF of two arguments.
func Func2[A, B, R any](name string, fn func(A, B) R) UDF {
	f, err := udf.Scalar(name, reflect.TypeOf(fn), udf.Loop2(fn))
	return newUDF(name, f, err)
}

// Func3 makes a UDF of three arguments.
func Func3[A, B, C, R any](name string, fn func(A, B, C) R) UDF {
	f, err := udf.Scalar(name, reflect.TypeOf(fn), udf.Loop3(fn))
	return newUDF(name, f, err)
}

// ArrowFunc makes a UDF that takes an array for each parameter, NULLs and all, and returns one of the same length.
func ArrowFunc(name string, params []types.Type, result types.Type, fn func(args []arrow.Array) (arrow.Array, error)) UDF {
	return newUDF(name, udf.Arrow(name, params, result, fn), nil)
}

// AggregateFunc makes an aggregate. A group starts with the zero State, add takes in a value, merge
// joins the states of two parts of a group, and finish gives its result without changing the state.
// A State must map to a SQL type, since it crosses shuffles. NULLs that In cannot hold are skipped.
func AggregateFunc[In, State, Out any](name string, add func(State, In) State, merge func(State, State) State, finish func(State) Out) UDF {
	f, err := udf.Aggregate(name, udf.DirectSteps(add, merge, finish))
	return newUDF(name, f, err)
}

// AggregateOf is [AggregateFunc] for functions whose types are not known at compile time. It calls them by reflection.
func AggregateOf(name string, add, merge, finish any) UDF {
	steps, err := udf.ReflectedSteps(add, merge, finish)
	if err != nil {
		return newUDF(name, nil, err)
	}
	f, err := udf.Aggregate(name, steps)
	return newUDF(name, f, err)
}
