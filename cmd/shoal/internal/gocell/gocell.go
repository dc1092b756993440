// Package gocell runs the Go cells of a notebook, with the interpreter ixgo.
//
// A cell is cut into units: runs of declarations, and runs of statements. Each unit is type-checked as a
// package of its own, whose scope starts out with the names that earlier units left, so any name can be
// declared again. Each gets its own interpreter too; variables and types are handed from one to the next.
package gocell

import (
	"context"
	"go/types"
	"io"
	"maps"
	"reflect"
	"sync/atomic"

	"github.com/goplus/ixgo"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/gocell/bindings"
	"github.com/shoal-engine/shoal/dataframe"
)

// lastName is what "_" is renamed to where it is read.
const lastName = "_last"

// Runtime holds what the Go cells of one notebook have defined. It runs one cell at a time.
type Runtime struct {
	ixgo     *ixgo.Context
	loader   *loader
	warnings io.Writer

	imports      map[string]string // paths, by the name that cells use
	names        map[string]types.Object
	declarations map[*types.Package]*unit
	withMethods  []*unit // which an interface may reach without naming them
	typeSources  map[string]*typeSource

	ctx         context.Context // the variable ctx
	frameType   types.Type
	interrupted *atomic.Bool
}

// New makes a runtime in which s, ctx and params are defined. It takes some milliseconds.
// While interrupted is set, all interpreted code panics, UDFs too. Panics of goroutines go to warnings.
func New(session *dataframe.Session, params map[string]string, interrupted *atomic.Bool, warnings io.Writer) (*Runtime, error) {
	r := &Runtime{
		ixgo:     ixgo.NewContext(ixgo.SupportMultipleInterp | ixgo.DisableMemo),
		warnings: warnings, interrupted: interrupted,
		imports: maps.Clone(bindings.Paths), names: map[string]types.Object{}, typeSources: map[string]*typeSource{},
		declarations: map[*types.Package]*unit{},
	}
	r.loader = newLoader(r.ixgo.Loader)
	r.ixgo.Loader = r.loader
	r.ixgo.RunContext = context.Background() // with one, ixgo lets no goroutine's panic end the process
	for path, source := range bindings.Generics {
		if err := r.ixgo.RegisterPatch(path, source); err != nil {
			return nil, err
		}
	}
	frames, err := r.importPackage(bindings.DataFrame)
	if err != nil {
		return nil, err
	}
	contexts, err := r.importPackage("context")
	if err != nil {
		return nil, err
	}
	r.frameType = types.NewPointer(frames.Scope().Lookup("Frame").Type())
	r.define("s", types.NewPointer(frames.Scope().Lookup("Session").Type()), &session)
	r.define("ctx", contexts.Scope().Lookup("Context").Type(), &r.ctx)
	r.define("params", types.NewMap(types.Typ[types.String], types.Typ[types.String]), &params)
	return r, r.declare(piece{text: hookSource})
}

// Result is what a cell leaves to be shown.
type Result struct {
	Values []any // of its last expression, without a final error
	Err    error // that its last statement assigned to a variable
}

// Run runs a cell from top to bottom. Errors name it as file, and count its lines from line.
func (r *Runtime) Run(ctx context.Context, source, file string, line int) (result Result, err error) {
	r.ctx = ctx
	for _, p := range splitCell(source, file, line) {
		result = (Result{})
		switch p.kind {
		case importPiece:
			err = r.addImports(p)
		case declarationPiece:
			err = r.declare(p)
		case statementPiece:
			result, err = r.execute(ctx, p)
		}
		if err != nil {
			return Result{}, err
		}
	}
	return result, nil
}

// SetLast makes a frame the value of "_".
func (r *Runtime) SetLast(frame *dataframe.Frame) { r.define(lastName, r.frameType, &frame) }

// Defines reports whether cells can use a name without declaring it.
func (r *Runtime) Defines(name string) bool { return r.names[name] != nil }

// Frame is the value of a variable that holds a frame, or else nil.
func (r *Runtime) Frame(name string) *dataframe.Frame {
	if variable, ok := r.names[name].(*types.Var); ok {
		frame, _ := reflect.TypeAssert[*dataframe.Frame](r.loader.address(variable).Elem())
		return frame
	}
	return nil
}

// define makes the variable at an address visible to later units.
func (r *Runtime) define(name string, t types.Type, address any) {
	r.name(r.loader.newVariable(name, t, reflect.ValueOf(address)))
}

func (r *Runtime) name(object types.Object) {
	if old, ok := r.names[object.Name()].(*types.Var); ok && !r.declarationsUse(old) {
		r.loader.forget(old)
	}
	r.names[object.Name()] = object
	delete(r.typeSources, object.Name())
}

func (r *Runtime) declarationsUse(variable *types.Var) bool {
	for _, u := range r.declarations {
		if u.variables[variable.Pkg()] {
			return true
		}
	}
	return false
}
