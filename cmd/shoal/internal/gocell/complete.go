package gocell

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Names lists the variables, functions, types, packages and keywords that a cell can start a word with.
func (r *Runtime) Names() []string {
	names := slices.AppendSeq(slices.AppendSeq(types.Universe.Names(), maps.Keys(r.names)), maps.Keys(r.imports))
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		names = append(names, keyword.String())
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "_") })
}

// Members lists what may follow an expression and a dot. It runs nothing.
func (r *Runtime) Members(expression string) (names []string) {
	if path := r.imports[expression]; path != "" && r.names[expression] == nil {
		imported, err := r.importPackage(path)
		if err != nil {
			return nil
		}
		return slices.DeleteFunc(imported.Scope().Names(), func(name string) bool {
			return !token.IsExported(name) || !token.IsIdentifier(name)
		})
	}
	t := r.typeOf(expression)
	if t == nil {
		return nil
	}
	add := func(member types.Object) {
		if member.Exported() || member.Pkg().Path() == "main" {
			names = append(names, member.Name())
		}
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		add(method.Obj())
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			add(field)
		}
	}
	return names
}

func (r *Runtime) typeOf(expression string) types.Type {
	parsed, err := parser.ParseExprFrom(r.ixgo.FileSet, "", "("+expression+")", parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	nameLastResult(parsed)
	pkg, err := r.newPackage(parsed, nil)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if err != nil || types.CheckExpr(r.ixgo.FileSet, pkg, token.NoPos, parsed, info) != nil {
		return nil
	}
	return info.TypeOf(parsed)
}
