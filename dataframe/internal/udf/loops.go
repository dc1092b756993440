package udf

import (
	"reflect"
	"time"
)

// Loop calls a Go function for each row. It gets a slice for each parameter, and one for the results.
type Loop func(args []reflect.Value, results reflect.Value) error

func sliceOf[T any](slice reflect.Value) []T { return slice.Interface().([]T) }

// Loop1 calls a function of one parameter.
func Loop1[A, R any](fn func(A) R) Loop {
	return func(args []reflect.Value, results reflect.Value) error {
		out := sliceOf[R](results)
		for i, a := range sliceOf[A](args[0]) {
			out[i] = fn(a)
		}
		return nil
	}
}

// Loop2 calls a function of two parameters.
func Loop2[A, B, R any](fn func(A, B) R) Loop {
	return func(args []reflect.Value, results reflect.Value) error {
		a := sliceOf[A](args[0])
		b := sliceOf[B](args[1])
		out := sliceOf[R](results)
		for i := range out {
			out[i] = fn(a[i], b[i])
		}
		return nil
	}
}

// Loop3 calls a function of three parameters.
func Loop3[A, B, C, R any](fn func(A, B, C) R) Loop {
	return func(args []reflect.Value, results reflect.Value) error {
		a := sliceOf[A](args[0])
		b := sliceOf[B](args[1])
		c := sliceOf[C](args[2])
		out := sliceOf[R](results)
		for i := range out {
			out[i] = fn(a[i], b[i], c[i])
		}
		return nil
	}
}

func fallibleLoop[A, R any](fn func(A) (R, error)) Loop {
	return func(args []reflect.Value, results reflect.Value) (err error) {
		a, out := sliceOf[A](args[0]), sliceOf[R](results)
		for i := 0; i < len(out) && err == nil; i++ {
			out[i], err = fn(a[i])
		}
		return err
	}
}

// LoopFor finds the fastest loop for a function of any type. It is nil if fn cannot be a UDF.
func LoopFor(fn any) Loop {
	if loop := firstLoop(fn, loopReturning[int], loopReturning[int32], loopReturning[int64],
		loopReturning[float64], loopReturning[string], loopReturning[bool], loopReturning[time.Time]); loop != nil {
		return loop
	}
	return reflectedLoop(reflect.ValueOf(fn))
}

func firstLoop(fn any, tries ...func(any) Loop) Loop {
	for _, try := range tries {
		if loop := try(fn); loop != nil {
			return loop
		}
	}
	return nil
}

// loopReturning finds a compiled loop for the common signatures that return an R, or returns nil. Such a call is a
// hundred times cheaper than one through reflection.
func loopReturning[R any](fn any) Loop {
	return firstLoop(fn, binaryLoop[int, R], binaryLoop[int64, R], binaryLoop[float64, R], binaryLoop[string, R],
		unaryLoop[int, R], unaryLoop[int32, R], unaryLoop[int64, R], unaryLoop[float64, R],
		unaryLoop[string, R], unaryLoop[time.Time, R], unaryLoop[[]byte, R],
		unaryLoop[*int64, R], unaryLoop[*float64, R], unaryLoop[*string, R])
}

func unaryLoop[A, R any](fn any) Loop {
	switch fn := fn.(type) {
	case func(A) R:
		return Loop1(fn)
	case func(A) (R, error):
		return fallibleLoop(fn)
	}
	return nil
}

func binaryLoop[A, R any](fn any) Loop {
	switch fn := fn.(type) {
	case func(A, int) R:
		return Loop2(fn)
	case func(A, int64) R:
		return Loop2(fn)
	case func(A, float64) R:
		return Loop2(fn)
	case func(A, string) R:
		return Loop2(fn)
	}
	return nil
}

func reflectedLoop(fn reflect.Value) Loop {
	if fn.Kind() != reflect.Func || fn.Type().IsVariadic() {
		return nil
	}
	fallible := fn.Type().NumOut() == 2 && fn.Type().Out(1) == reflect.TypeFor[error]()
	if fn.Type().NumOut() != 1 && !fallible {
		return nil
	}
	return func(args []reflect.Value, results reflect.Value) error {
		in := make([]reflect.Value, len(args))
		for row := range results.Len() {
			for i, arg := range args {
				in[i] = arg.Index(row)
			}
			out := fn.Call(in)
			if fallible && !out[1].IsNil() {
				return out[1].Interface().(error)
			}
			results.Index(row).Set(out[0])
		}
		return nil
	}
}
