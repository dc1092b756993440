package udf

import "reflect"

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
		a, b, out := sliceOf[A](args[0]), sliceOf[B](args[1]), sliceOf[R](results)
		for i := range out {
			out[i] = fn(a[i], b[i])
		}
		return nil
	}
}

// Loop3 calls a function of three parameters.
func Loop3[A, B, C, R any](fn func(A, B, C) R) Loop {
	return func(args []reflect.Value, results reflect.Value) error {
		a, b, c, out := sliceOf[A](args[0]), sliceOf[B](args[1]), sliceOf[C](args[2]), sliceOf[R](results)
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
	for _, direct := range []func(any) Loop{directFrom[int], directFrom[int64], directFrom[float64], directFrom[string]} {
		if loop := direct(fn); loop != nil {
			return loop
		}
	}
	return reflectedLoop(reflect.ValueOf(fn))
}

func directFrom[A any](fn any) Loop {
	for _, direct := range []func(any) Loop{direct[A, int], direct[A, int64], direct[A, float64], direct[A, string], direct[A, bool]} {
		if loop := direct(fn); loop != nil {
			return loop
		}
	}
	return nil
}

func direct[A, R any](fn any) Loop {
	switch fn := fn.(type) {
	case func(A) R:
		return Loop1(fn)
	case func(A, A) R:
		return Loop2(fn)
	case func(A) (R, error):
		return fallibleLoop(fn)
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
