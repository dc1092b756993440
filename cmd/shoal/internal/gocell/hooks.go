package gocell

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/goplus/ixgo"
)

// hookSource declares the functions that rewritten cells call. hooks.install gives the empty ones their bodies.
const hookSource = `
func _tick() {}
func _keep(name string, address any) {}
func _show(values ...any) {}
func _must(err error) {}
func _assigned(err error) {}
func _recovering(function any) any { return nil }
func _guard[F any](function F) F { return _recovering(function).(F) }
`

// maxStackDepth is the most frames that the interpreter may pile up. Go's own limit ends the process.
const maxStackDepth = 500_000

// failure is a panic that ends a cell with a plain error.
type failure struct{ error }

var errInterrupted = failure{errors.New("interrupted")}

// hooks connect one interpreter to the runtime.
type hooks struct {
	interrupted *atomic.Bool
	abandoned   atomic.Bool // its cell was interrupted, and has yet to end
	warnings    io.Writer

	mutex  sync.Mutex
	kept   map[string]any // variables' addresses
	result Result
}

func (r *Runtime) newHooks() *hooks {
	return &hooks{interrupted: r.interrupted, warnings: r.warnings, kept: map[string]any{}}
}

func (h *hooks) install(interpreter *ixgo.Context) {
	locked := func(change func()) {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		change()
	}
	fatal := func(values ...any) { panic(failure{errors.New(fmt.Sprint(values...))}) }
	for name, function := range map[string]any{
		"main._tick":       h.tick,
		"main._keep":       func(name string, address any) { locked(func() { h.kept[name] = address }) },
		"main._show":       func(values ...any) { locked(func() { h.result.Values = values }) },
		"main._assigned":   func(err error) { locked(func() { h.result.Err = err }) },
		"main._recovering": h.recovering,
		"main._must": func(err error) {
			if err != nil {
				panic(failure{err})
			}
		},
		// What would end a program ends only the cell.
		"os.Exit":     func(status int) { fatal("exit status ", status) },
		"log.Fatal":   fatal,
		"log.Fatalln": fatal,
		"log.Fatalf":  func(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) },
	} {
		interpreter.RegisterExternal(name, function)
	}
}

// tick is called in every function and loop, and panics once the cell has been interrupted. The interpreter's own
// Abort is not used, because it would make a UDF return zeros, which a query could then write.
func (h *hooks) tick() {
	if h.interrupted.Load() || h.abandoned.Load() {
		panic(errInterrupted)
	}
	if rand.Uint32()%16384 == 0 && runtime.Callers(maxStackDepth, make([]uintptr, 1)) > 0 {
		panic(failure{errors.New("stack overflow: the calls nest too deeply")})
	}
}

// recovering wraps the function of a goroutine, so that its panic is only reported.
func (h *hooks) recovering(function any) any {
	value := reflect.ValueOf(function)
	return reflect.MakeFunc(value.Type(), func(args []reflect.Value) (results []reflect.Value) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if cause != errInterrupted {
				fmt.Fprintf(h.warnings, "panic in a goroutine: %v\n", cause)
			}
			for result := range value.Type().Outs() {
				results = append(results, reflect.Zero(result))
			}
		}()
		if value.Type().IsVariadic() {
			return value.CallSlice(args)
		}
		return value.Call(args)
	}).Interface()
}
