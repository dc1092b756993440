package gocell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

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

// expression rewrites an expression statement. An error that the statement would discard fails the cell, and the
// values of the cell's last expression are shown.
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
		statements = append(statements, call("_must", values[len(values)-1]))
		values = values[:len(values)-1]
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
	return call("_keep", &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(name)},
		&ast.UnaryExpr{Op: token.AND, X: ast.NewIdent(name)})
}

func call(name string, args ...ast.Expr) *ast.ExprStmt {
	return &ast.ExprStmt{X: &ast.CallExpr{Fun: ast.NewIdent(name), Args: args}}
}

// instrument puts a tick in each function and loop, and a guard around what starts on a new goroutine.
func instrument(u *unit) {
	tick := func(body *ast.BlockStmt) {
		if body != nil {
			body.List = slices.Insert(body.List, 0, ast.Stmt(call("_tick")))
		}
	}
	astutil.Apply(u.file, nil, func(c *astutil.Cursor) bool {
		switch node := c.Node().(type) {
		case *ast.FuncDecl:
			tick(node.Body)
		case *ast.FuncLit:
			tick(node.Body)
		case *ast.ForStmt:
			tick(node.Body)
		case *ast.RangeStmt:
			tick(node.Body)
		case *ast.BranchStmt:
			if node.Tok == token.GOTO {
				c.Replace(&ast.BlockStmt{List: []ast.Stmt{call("_tick"), node}})
			}
		case *ast.CompositeLit:
			nameFields(node, u.info.TypeOf(node))
		case *ast.GoStmt:
			c.Replace(guarded(node, u.info))
		case *ast.CallExpr:
			callee := typeutil.StaticCallee(u.info, node)
			if callee != nil && slices.Contains([]string{"(*sync.WaitGroup).Go", "time.AfterFunc", "context.AfterFunc"},
				callee.FullName()) {
				node.Args[len(node.Args)-1] = call("_guard", node.Args[len(node.Args)-1]).X
			}
		}
		return true
	})
}

// guarded has a goroutine report its panic. A generic or built-in function is no value to wrap,
// so its arguments are computed first and a literal calls it.
func guarded(start *ast.GoStmt, info *types.Info) ast.Stmt {
	callee := typeutil.Callee(info, start.Call)
	_, builtin := callee.(*types.Builtin)
	if function, ok := callee.(*types.Func); !builtin && (!ok || function.Signature().TypeParams().Len() == 0) {
		start.Call.Fun = call("_guard", start.Call.Fun).X
		return start
	}
	var statements []ast.Stmt
	var args []ast.Expr
	for _, arg := range start.Call.Args {
		value := info.Types[arg]
		if value.Value != nil || value.IsNil() || typeutil.StaticCallee(info, &ast.CallExpr{Fun: arg}) != nil {
			args = append(args, arg) // it cannot change, and may take its type from the call
			continue
		}
		assign := &ast.AssignStmt{Tok: token.DEFINE, Rhs: []ast.Expr{arg}}
		for range resultsOf(value) {
			name := fmt.Sprint("_argument", len(args))
			assign.Lhs, args = append(assign.Lhs, ast.NewIdent(name)), append(args, ast.NewIdent(name))
		}
		statements = append(statements, assign)
	}
	start.Call.Args = args
	literal := &ast.FuncLit{
		Type: &ast.FuncType{Params: &ast.FieldList{}}, Body: &ast.BlockStmt{List: []ast.Stmt{&ast.ExprStmt{X: start.Call}}},
	}
	start.Call = &ast.CallExpr{Fun: call("_guard", literal).X}
	return &ast.BlockStmt{List: append(statements, start)}
}

// nameFields turns P{1, 2} into P{x: 1, y: 2}. Only so does the checker let a unit set another's unexported fields.
func nameFields(literal *ast.CompositeLit, t types.Type) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	for i, value := range literal.Elts {
		if _, named := value.(*ast.KeyValueExpr); ok && !named {
			literal.Elts[i] = &ast.KeyValueExpr{Key: &ast.Ident{Name: fields.Field(i).Name(), NamePos: value.Pos()}, Value: value}
		}
	}
}

// nameLastResult renames "_" wherever it is read, which Go does not allow.
func nameLastResult(code ast.Node) {
	astutil.Apply(code, func(c *astutil.Cursor) bool {
		name, ok := c.Node().(*ast.Ident)
		if !ok || name.Name != "_" {
			return true
		}
		_, inRange := c.Parent().(*ast.RangeStmt)
		if !slices.Contains([]string{"Lhs", "Names", "Name", "Label", "Sel", "Indices"}, c.Name()) && (!inRange || c.Name() == "X") {
			name.Name = lastName
		}
		return true
	}, nil)
}
