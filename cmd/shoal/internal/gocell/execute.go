package gocell

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/types/typeutil"
)

// cellName is the function whose body is a unit's statements.
const cellName = "_cell"

// patience is how long an interrupted cell may stay in a call that ignores ctx, such as time.Sleep.
const patience = 500 * time.Millisecond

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

// topLevel rewrites one of a cell's own statements, to hand its variables, values and error to the hooks.
func topLevel(statement ast.Stmt, info *types.Info, last bool) []ast.Stmt {
	statements := []ast.Stmt{statement}
	var declared []*ast.Ident
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		return expression(statement, info, last)
	case *ast.DeclStmt:
		declared = specNames(statement.Decl)
	case *ast.AssignStmt:
		for _, target := range statement.Lhs {
			if name, ok := target.(*ast.Ident); ok && statement.Tok == token.DEFINE {
				declared = append(declared, name)
			}
		}
		name, ok := statement.Lhs[len(statement.Lhs)-1].(*ast.Ident)
		if ok && last && len(statement.Lhs) > len(statement.Rhs) && name.Name != "_" && isError(info.TypeOf(name)) {
			statements = append(statements, call("_assigned", ast.NewIdent(name.Name)))
		}
	}
	for _, name := range declared {
		if name.Name != "_" {
			statements = append(statements, keep(name.Name))
		}
	}
	return append(statements, call("_tick"))
}

// expression has an error that a statement would drop fail the cell, and shows the values of the last one.
func expression(statement *ast.ExprStmt, info *types.Info, last bool) []ast.Stmt {
	results := resultsOf(info.Types[statement.X])
	fallible := len(results) > 0 && isError(results[len(results)-1])
	if _, isCall := ast.Unparen(statement.X).(*ast.CallExpr); !isCall {
		fallible = false // the user asks to see an error
	}
	if len(results) == 0 || prints(statement.X, info) {
		return []ast.Stmt{statement, call("_tick")}
	}
	assign := &ast.AssignStmt{Tok: token.DEFINE, TokPos: statement.Pos(), Rhs: []ast.Expr{statement.X}}
	var values []ast.Expr
	for i := range results {
		name := fmt.Sprintf("_value%d_%d", statement.Pos(), i)
		assign.Lhs, values = append(assign.Lhs, ast.NewIdent(name)), append(values, ast.NewIdent(name))
	}
	statements := []ast.Stmt{assign}
	if fallible {
		statements, values = append(statements, call("_must", values[len(values)-1])), values[:len(values)-1]
	}
	if last && len(values) > 0 {
		first := ast.NewIdent(values[0].(*ast.Ident).Name)
		statements = append(statements, call("_show", values...),
			&ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent(lastName)}, Tok: token.DEFINE, Rhs: []ast.Expr{first}}, keep(lastName))
	}
	return append(statements, call("_tick"))
}

func resultsOf(value types.TypeAndValue) (results []types.Type) {
	tuple, several := value.Type.(*types.Tuple)
	if !several {
		return []types.Type{value.Type}
	}
	for result := range tuple.Variables() {
		results = append(results, result.Type())
	}
	return results
}

func isError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

// prints is true of fmt.Println and its like, whose count of bytes nobody wants to see.
func prints(x ast.Expr, info *types.Info) bool {
	called, ok := x.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.StaticCallee(info, called)
	return callee != nil && (strings.HasPrefix(callee.FullName(), "fmt.Print") || strings.HasPrefix(callee.FullName(), "fmt.Fprint"))
}

func keep(name string) ast.Stmt {
	return call("_keep", &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(name)}, &ast.UnaryExpr{Op: token.AND, X: ast.NewIdent(name)})
}

// run runs the cell's function, on a goroutine that can be left behind.
func (h *hooks) run(ctx context.Context, interp *ixgo.Interp) error {
	done := make(chan error, 1)
	go func() {
		_, err := interp.RunFunc(cellName)
		done <- explain(err)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	h.abandoned.Store(true)
	ended := make(chan struct{})
	go func() {
		<-done
		h.abandoned.Store(false) // the closures that the cell made work again
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(patience):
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
