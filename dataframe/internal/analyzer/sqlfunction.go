package analyzer

import (
	"slices"
	"strings"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/physical/function"
)

// CheckFunction finds the faults in a SQL function's definition.
func CheckFunction(st *session.Statement, f *sql.CreateFunction) error {
	_, err := run(st, func(a *analyzer) bool {
		args := make([]*logical.Expr, len(f.Params))
		for i, param := range f.Params {
			args[i] = logical.NewColumn(param.Name, param.Type)
			if param.Default != nil {
				a.argument(a.expr(a.newEnv(nil, "a default"), param.Default), param)
			}
		}
		a.checkDistinctNames(namesOf(args), "DUPLICATE_ROUTINE_PARAMETER_NAMES")
		if f.ReturnsTable {
			a.tableBody(f, args)
		} else {
			a.scalarBody(f, args)
		}
		return true
	})
	return err
}

// definedFunction finds the function in SQL that a lower-case name stands for, or nil. As in Spark, a temporary
// function hides a built-in one, and both hide a persistent one.
func (a *analyzer) definedFunction(name string) *sql.CreateFunction {
	temporary := a.SQLFunction(name)
	if !a.persistent && (temporary != nil || a.Functions.User[name] != nil) {
		return temporary
	}
	var stored *sql.CreateFunction
	if !IsBuiltIn(name) {
		var err error
		stored, err = a.FindFunction(strings.Split(name, "."))
		a.check(err)
	}
	if stored == nil {
		if temporary != nil {
			a.failTemporaryFunction(name)
		}
		return nil
	}
	// The function's meaning would depend on each writer's current schema, and other engines could not call it.
	if a.InDefinition || a.inStoredText && !a.persistent {
		a.unsupported("calling the stored function %s in a constraint, a default or a generated column", name)
	}
	a.noteName(strings.Split(name, "."))
	return stored
}

func (a *analyzer) failTemporaryFunction(name string) {
	a.fail("INVALID_TEMP_OBJ_REFERENCE", "a persistent view or function cannot use the temporary function %s", name)
}

// IsBuiltIn reports whether a lower-case name is that of a built-in function or operator.
func IsBuiltIn(name string) bool {
	return builtInNames()[name] || new(function.Env).Lookup(name) != nil
}

var builtInNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, name := range append(FunctionNames(), "and", "or", "in", "between", tableChanges, tableChangesByPath) {
		names[name] = true
	}
	return names
})

// sqlFunction puts a function's body in place of its call.
func (a *analyzer) sqlFunction(in *env, f *sql.CreateFunction, call *logical.Term) *logical.Expr {
	if f.ReturnsTable {
		a.fail("NOT_A_SCALAR_FUNCTION", "%s returns a table, so it can stand only in FROM", call.Name)
	}
	args := a.arguments(in, f, call)
	var bindFrom func(i int) *logical.Expr
	bindFrom = func(i int) *logical.Expr {
		if i == len(args) {
			return a.scalarBody(f, args)
		}
		value := args[i]
		defer func() { args[i] = value }()
		if f.Body.Kind == logical.SubqueryTerm {
			return bindFrom(i + 1)
		}
		return a.let(value, func(value *logical.Expr) *logical.Expr {
			args[i] = value
			return bindFrom(i + 1)
		})
	}
	return bindFrom(0)
}

// arguments matches a call's arguments with the parameters: by position, by name, or by default.
func (a *analyzer) arguments(in *env, f *sql.CreateFunction, call *logical.Term) []*logical.Expr {
	a.checkCount(call.Name, len(call.Args), 0, len(f.Params))
	args, byName := make([]*logical.Expr, len(f.Params)), false
	for i, term := range call.Args {
		if term.Kind == logical.NamedArgTerm {
			i = slices.IndexFunc(f.Params, func(p sql.ColumnDefinition) bool { return strings.EqualFold(p.Name, term.Name) })
			if i < 0 {
				a.fail("UNRECOGNIZED_PARAMETER_NAME", "%s has no parameter %q", call.Name, term.Name)
			} else if args[i] != nil {
				a.fail("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "the parameter %q of %s is given twice", term.Name, call.Name)
			}
			term, byName = term.Args[0], true
		} else if byName {
			a.fail("UNEXPECTED_POSITIONAL_ARGUMENT", "in a call of %s, an argument without a name follows one with a name", call.Name)
		}
		args[i] = a.expr(in, term)
	}
	for i, param := range f.Params {
		switch {
		case args[i] != nil:
		case param.Default != nil:
			args[i] = a.expr(a.newEnv(nil, "a default"), param.Default)
		case byName:
			a.fail("REQUIRED_PARAMETER_NOT_FOUND", "%s needs its parameter %q", call.Name, param.Name)
		default:
			a.fail("WRONG_NUM_ARGS", "%s needs its parameter %q", call.Name, param.Name)
		}
		args[i] = a.argument(args[i], param)
	}
	return args
}

func (a *analyzer) argument(arg *logical.Expr, param sql.ColumnDefinition) *logical.Expr {
	return a.explicitCast("cast", arg, param.Type)
}

// inBody analyzes a function's body, which sees its parameters and nothing of the caller.
func (a *analyzer) inBody(f *sql.CreateFunction, args []*logical.Expr, analyze func(*env)) {
	name := strings.ToLower(f.Name[len(f.Name)-1])
	in := &env{scope: new(logical.Scope), clause: "a function's body", params: map[string]*logical.Expr{}}
	for i, param := range f.Params {
		in.params[strings.ToLower(param.Name)], in.params[name+"."+strings.ToLower(param.Name)] = args[i], args[i]
	}
	defer a.Within(f.Namespace)()
	key := "the function " + strings.ToLower(strings.Join(f.Name, "."))
	a.expand(key, "USER_DEFINED_FUNCTIONS", outerContext{persistent: !f.Temporary}, func() { analyze(in) })
}

func (a *analyzer) scalarBody(f *sql.CreateFunction, args []*logical.Expr) (body *logical.Expr) {
	a.inBody(f, args, func(in *env) {
		body = a.expr(in, f.Body)
		if f.Returns != nil {
			body = a.explicitCast("cast", body, *f.Returns)
		}
	})
	return body
}

func (a *analyzer) tableBody(f *sql.CreateFunction, args []*logical.Expr) (body *logical.Node) {
	a.inBody(f, args, func(in *env) {
		a.outer = in
		body = exactPlan(a.query(f.Body.Query))
		if f.Columns == nil {
			return
		}
		if len(f.Columns) != len(body.Columns) {
			a.fail("USER_DEFINED_FUNCTIONS", "the function declares %d columns, but its query has %d", len(f.Columns), len(body.Columns))
		}
		exprs := make([]*logical.Expr, len(f.Columns))
		for i, field := range f.Columns {
			exprs[i] = a.cast(body.Columns[i], field.Type)
		}
		body = logical.NewProject(body, logical.NewColumns(f.Columns), exprs)
	})
	return body
}
