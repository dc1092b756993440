package gocell

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"strings"
	"time"

	"github.com/goplus/ixgo"
)

// cellName is the function whose body is a unit's statements.
const cellName = "_cell"

// interruptGracePeriod is how long an interrupted cell may stay in a call that ignores ctx, such as time.Sleep.
const interruptGracePeriod = 500 * time.Millisecond

// execute runs statements as the body of a function, and keeps the variables that they declare.
func (r *Runtime) execute(ctx context.Context, p piece) (Result, error) {
	file, err := r.parse("func " + cellName + "() {" + p.text + "\n}")
	if err != nil {
		return Result{}, err
	}
	if len(file.Decls) > 1 {
		return Result{}, fmt.Errorf("%s: unexpected }", r.ixgo.FileSet.Position(file.Decls[0].End()-1))
	}
	body := file.Decls[0].(*ast.FuncDecl).Body
	nameLastResult(file)
	u, err := r.check(file, nil)
	if err != nil {
		return Result{}, err
	}
	var rewritten []ast.Stmt
	for i, statement := range body.List {
		rewritten = append(rewritten, topLevel(statement, u.info, p.last && i == len(body.List)-1)...)
	}
	body.List = rewritten
	instrument(u)
	if u, err = r.check(file, nil); err != nil {
		return Result{}, err
	}
	h := r.newHooks()
	interp, err := r.load(u, h)
	if err != nil {
		return Result{}, err
	}
	err = h.run(ctx, interp)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	scope := u.info.Scopes[file.Decls[0].(*ast.FuncDecl).Type]
	for name, address := range h.kept {
		r.define(name, scope.Lookup(name).Type(), address)
	}
	return h.result, err
}

// run runs the cell's function, on a goroutine that can be left behind.
func (h *hooks) run(ctx context.Context, interp *ixgo.Interp) error {
	var err error
	ended := make(chan struct{})
	go func() {
		_, err = interp.RunFunc(cellName)
		close(ended)
	}()
	select {
	case <-ended:
		return explain(err)
	case <-ctx.Done():
	}
	h.abandoned.Store(true)
	select {
	case <-ended:
		h.abandoned.Store(false) // the closures that the cell made work again
	case <-time.After(interruptGracePeriod):
		go func() {
			<-ended
			h.abandoned.Store(false)
		}()
	}
	return ctx.Err()
}

// explain turns what the interpreter returns for a panic into the cell's error.
func explain(err error) error {
	var value any
	var stack []byte
	if p, ok := errors.AsType[ixgo.PanicError](err); ok {
		value, stack = p.Value, p.Stack()
	} else if p, ok := errors.AsType[ixgo.FatalError](err); ok {
		value, stack = p.Value, p.Stack()
	} else {
		return err
	}
	if failed, ok := value.(failure); ok {
		return failed.error
	}
	for line := range strings.Lines(string(stack)) {
		if place, ok := strings.CutPrefix(line, "\tcell "); ok {
			return fmt.Errorf("cell %s: panic: %v", strings.Fields(place)[0], value)
		}
	}
	return fmt.Errorf("panic: %v", value)
}
