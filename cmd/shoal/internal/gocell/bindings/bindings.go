// Package bindings makes compiled packages callable from Go cells. A package's table is built when a
// cell first needs it, so that commands without cells pay nothing.
package bindings

//go:generate go run ./generate

import (
	_ "embed"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/goplus/ixgo"

	// Generic packages have no compiled form, so these are interpreted.
	_ "github.com/goplus/ixgo/pkg/cmp"
	_ "github.com/goplus/ixgo/pkg/iter"
	_ "github.com/goplus/ixgo/pkg/maps"
	_ "github.com/goplus/ixgo/pkg/slices"
)

// DataFrame is the import path of package dataframe.
const DataFrame = "github.com/shoal-engine/shoal/dataframe"

//go:embed generics.go.txt
var frameGenerics string

// Generics holds, by import path, the source of a package's generic functions, written over its plain ones.
var Generics = map[string]string{
	DataFrame: frameGenerics,
	"errors": `package errors; import "errors"
		func AsType[E error](err error) (found E, ok bool) { ok = errors.As(err, &found); return found, ok }`,
}

// Paths gives the import path of each package that cells can use, by its name.
var Paths = map[string]string{
	"cmp": "cmp", "iter": "iter", "maps": "maps", "slices": "slices",
	"fn": DataFrame + "/functions",
}

// members maps a name to a function, a typed constant, an untyped one, a reflect.Type, or a variable's address.
type members = map[string]any

type untyped struct{ kind, exact string }

func typeOf[T any]() reflect.Type { return reflect.TypeFor[T]() }

func bind(path, name string, table func() members) {
	Paths[name] = path
	ixgo.RegisterPackageLazy(path, func() *ixgo.Package {
		p := &ixgo.Package{
			Name: name, Path: path, Deps: map[string]string{},
			Interfaces: map[string]reflect.Type{}, NamedTypes: map[string]reflect.Type{}, AliasTypes: map[string]reflect.Type{},
			Vars: map[string]reflect.Value{}, Funcs: map[string]reflect.Value{},
			TypedConsts: map[string]ixgo.TypedConst{}, UntypedConsts: map[string]ixgo.UntypedConst{},
		}
		seen := map[reflect.Type]bool{}
		for name, member := range table() {
			add(p, name, member)
			t, isType := member.(reflect.Type)
			if !isType {
				t = reflect.TypeOf(member)
			}
			addDependencies(p, t, seen)
		}
		return p
	})
}

// addDependencies has the packages of the types within t loaded before p. If ixgo first meets
// a package in the middle of one of its types, it ends up with two types of that name.
func addDependencies(p *ixgo.Package, t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	if home := t.PkgPath(); home != p.Path && home != "" {
		name, _, _ := strings.Cut(t.String(), ".")
		p.Deps[home] = name
	}
	var within []reflect.Type
	switch t.Kind() {
	case reflect.Map:
		within = []reflect.Type{t.Key(), t.Elem()}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		within = []reflect.Type{t.Elem()}
	case reflect.Func:
		within = slices.AppendSeq(slices.Collect(t.Ins()), t.Outs())
	case reflect.Struct:
		for field := range t.Fields() {
			within = append(within, field.Type)
		}
	}
	if t.Name() != "" {
		within = append(within, reflect.PointerTo(t))
	}
	for method := range t.Methods() {
		if method.Type != nil { // the linker drops that of a method that nothing can call
			within = append(within, method.Type)
		}
	}
	for _, inner := range within {
		addDependencies(p, inner, seen)
	}
}

func add(p *ixgo.Package, name string, member any) {
	switch member := member.(type) {
	case untyped:
		p.UntypedConsts[name] = ixgo.UntypedConst{Typ: member.kind, Value: member.value()}
	case reflect.Type:
		switch {
		case member.PkgPath() != p.Path || member.Name() != name:
			p.AliasTypes[name] = member
		case member.Kind() == reflect.Interface:
			p.Interfaces[name] = member
		default:
			p.NamedTypes[name] = member
		}
	default:
		switch value := reflect.ValueOf(member); value.Kind() {
		case reflect.Func:
			p.Funcs[name] = value
		case reflect.Pointer:
			p.Vars[name] = value
		default:
			p.TypedConsts[name] = ixgo.TypedConst{Typ: value.Type(), Value: constantOf(value)}
		}
	}
}

func (u untyped) value() constant.Value {
	text := u.exact
	if u.kind == "untyped float" {
		text = strings.Replace(text, "/", "./", 1) // a fraction, and not a division of integers
	}
	evaluated, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, text) // the generator wrote it
	return evaluated.Value
}

func constantOf(v reflect.Value) constant.Value {
	switch {
	case v.CanInt():
		return constant.MakeInt64(v.Int())
	case v.CanUint():
		return constant.MakeUint64(v.Uint())
	case v.CanFloat():
		return constant.MakeFloat64(v.Float())
	case v.Kind() == reflect.Bool:
		return constant.MakeBool(v.Bool())
	}
	return constant.MakeString(v.String())
}
