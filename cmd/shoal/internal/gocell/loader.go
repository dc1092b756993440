package gocell

import (
	"go/token"
	"go/types"
	"reflect"
	"strconv"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/types/typeutil"
)

// loader gives each new interpreter the variables and types that earlier interpreters made, by presenting them as
// compiled packages. Otherwise each interpreter would make its own copies.
type loader struct {
	ixgo.Loader
	variables map[string]*ixgo.Package // each has a package to itself, so that two may have one name
	made      int
	types     typeutil.Map // of reflect.Type
}

func newLoader(compiled ixgo.Loader) *loader {
	return &loader{Loader: compiled, variables: map[string]*ixgo.Package{}}
}

func (l *loader) Installed(path string) (*ixgo.Package, bool) {
	if p, ok := l.variables[path]; ok {
		return p, true
	}
	return l.Loader.Installed(path)
}

func (l *loader) LookupReflect(t types.Type) (reflect.Type, bool) {
	if known, ok := l.types.At(t).(reflect.Type); ok {
		return known, true
	}
	return l.Loader.LookupReflect(t)
}

func (l *loader) newVariable(name string, t types.Type, address reflect.Value) *types.Var {
	l.made++
	home := types.NewPackage("variable"+strconv.Itoa(l.made), "main")
	variable := types.NewVar(token.NoPos, home, name, t)
	home.Scope().Insert(variable)
	l.variables[home.Path()] = &ixgo.Package{Vars: map[string]reflect.Value{name: address}}
	l.remember(t, address.Type().Elem())
	return variable
}

func (l *loader) address(variable *types.Var) reflect.Value {
	return l.variables[variable.Pkg().Path()].Vars[variable.Name()]
}

// forget lets the collector have a variable that no later unit can name.
func (l *loader) forget(variable *types.Var) { delete(l.variables, variable.Pkg().Path()) }

// remember notes the run-time type of each named type within t.
func (l *loader) remember(t types.Type, actual reflect.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if _, known := l.LookupReflect(t); !known {
			l.types.Set(t, actual)
			l.remember(t.Underlying(), actual)
		}
	case *types.Map:
		l.remember(t.Key(), actual.Key())
		l.remember(t.Elem(), actual.Elem())
	case interface{ Elem() types.Type }:
		l.remember(t.Elem(), actual.Elem())
	case *types.Struct:
		for i := range t.NumFields() {
			l.remember(t.Field(i).Type(), actual.Field(i).Type)
		}
	case *types.Signature:
		for i := range t.Params().Len() {
			l.remember(t.Params().At(i).Type(), actual.In(i))
		}
		for i := range t.Results().Len() {
			l.remember(t.Results().At(i).Type(), actual.Out(i))
		}
	}
}
