package gocell

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/goplus/ixgo"
	_ "github.com/goplus/reflectx/icall/icall2048" // room for the methods of cells' types
	"golang.org/x/tools/go/ssa"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/gocell/bindings"
)

// header starts each unit. All have one package path, so they see each other's unexported fields.
const header = "package main;"

// unit is a type-checked run of declarations or of statements. It is compiled as a package of its own.
type unit struct {
	file      *ast.File
	pkg       *types.Package
	info      *types.Info
	variables map[*types.Package]bool // the homes of the earlier variables that it uses
	uses      map[*unit]bool          // the earlier declarations that it uses
}

func (r *Runtime) parse(text string) (*ast.File, error) {
	file, err := parser.ParseFile(r.ixgo.FileSet, "", header+text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, list[0] // the others mostly follow from it
	}
	return file, err
}

func (r *Runtime) addImports(p piece) error {
	file, err := r.parse(p.text)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		imported, err := r.importPackage(path)
		if err != nil {
			return fmt.Errorf("%s: %w", r.ixgo.FileSet.Position(spec.Pos()), err)
		}
		name := imported.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." {
			return fmt.Errorf("%s: cells cannot import with a dot", r.ixgo.FileSet.Position(spec.Pos()))
		}
		r.imports[name] = path
		delete(r.names, name)
	}
	return nil
}

var importable = sync.OnceValue(func() []string { return slices.Compact(slices.Sorted(maps.Values(bindings.Paths))) })

// importPackage refuses what is not built in, for which ixgo would run the go command.
func (r *Runtime) importPackage(path string) (*types.Package, error) {
	if available := importable(); !slices.Contains(available, path) {
		return nil, fmt.Errorf("cells cannot import %q; they have %s", path, strings.Join(available, ", "))
	}
	return r.ixgo.Importer.Import(path)
}

// newPackage starts a package with the earlier names that code mentions, but for those that it declares again.
func (r *Runtime) newPackage(code ast.Node, declared map[string]bool) (*types.Package, error) {
	pkg := types.NewPackage("main", "main")
	for node := range ast.Preorder(code) {
		switch node := node.(type) {
		case *ast.Ident:
			if object := r.names[node.Name]; object != nil && !declared[node.Name] {
				pkg.Scope().Insert(object)
			}
		case *ast.SelectorExpr:
			x, ok := node.X.(*ast.Ident)
			if !ok || r.imports[x.Name] == "" || r.names[x.Name] != nil || declared[x.Name] {
				continue
			}
			imported, err := r.importPackage(r.imports[x.Name])
			if err != nil {
				return nil, err
			}
			if pkg.Scope().Insert(types.NewPkgName(token.NoPos, pkg, x.Name, imported)) == nil {
				pkg.SetImports(append(pkg.Imports(), imported))
			}
		}
	}
	return pkg, nil
}

func (r *Runtime) check(file *ast.File, declared map[string]bool) (*unit, error) {
	pkg, err := r.newPackage(file, declared)
	if err != nil {
		return nil, err
	}
	u := &unit{file: file, pkg: pkg, variables: map[*types.Package]bool{}, uses: map[*unit]bool{}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}}
	var problems []error
	config := types.Config{Error: func(err error) {
		problem, _ := errors.AsType[types.Error](err)
		if !isIgnoredError(problem, file) && len(problems) < 10 {
			problems = append(problems, errors.New(plainNames.Replace(err.Error())))
		}
	}}
	_ = types.NewChecker(&config, r.ixgo.FileSet, pkg, u.info).Files([]*ast.File{file}) // Error hears of each
	for _, object := range u.info.Uses {
		if object.Pkg() != nil && r.loader.variables[object.Pkg().Path()] != nil {
			u.variables[object.Pkg()] = true
		} else if earlier := r.declarations[object.Pkg()]; earlier != nil {
			u.uses[earlier] = true
		}
	}
	return u, errors.Join(problems...)
}

var plainNames = strings.NewReplacer("undefined: "+lastName, "_ has no value yet", lastName, "_", `"main".`, "", "main.", "")

// isIgnoredError is true of the compiler's complaints that make no sense in a cell: a later one may use a
// variable or declare it again, and the value of its last expression is shown.
func isIgnoredError(problem types.Error, file *ast.File) bool {
	if cell, ok := file.Decls[0].(*ast.FuncDecl); ok && cell.Name.Name == cellName && strings.HasSuffix(problem.Msg, " is not used") {
		last, ok := cell.Body.List[len(cell.Body.List)-1].(*ast.ExprStmt)
		return ok && problem.Pos >= last.Pos()
	}
	return strings.Contains(problem.Msg, "declared and not used") || strings.HasPrefix(problem.Msg, "no new variables") ||
		strings.HasPrefix(problem.Msg, "implicit assignment to unexported field") // see nameFields
}

// load makes an interpreter for a unit, and for the declarations that it may reach.
func (r *Runtime) load(u *unit, h *hooks) (interp *ixgo.Interp, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the interpreter cannot run this cell: %v", cause)
		}
	}()
	if err := checkRoomForMethods(u); err != nil {
		return nil, err
	}
	builder := r.ixgo.Builder
	defer builder.Reset()
	// A value of any compiled type may turn up, and its methods are found only if its package is there.
	builder.BuildPackages(slices.DeleteFunc(r.loader.Packages(), func(p *types.Package) bool {
		return r.ixgo.SourcePackage(p.Path()) != nil
	}))
	created := map[*unit]*ssa.Package{}
	var create func(*unit)
	create = func(part *unit) {
		if created[part] != nil {
			return
		}
		builder.BuildImports(part.pkg, true)
		builder.BuildPackages(slices.Collect(maps.Keys(part.variables)))
		created[part] = builder.Program().CreatePackage(part.pkg, []*ast.File{part.file}, part.info, false)
		for earlier := range part.uses {
			create(earlier)
		}
	}
	for _, part := range append(slices.Clip(r.withMethods), u) {
		create(part)
	}
	for _, pkg := range created {
		pkg.Build()
	}
	h.install(r.ixgo)
	return r.ixgo.NewInterp(created[u])
}

// checkRoomForMethods fails before the interpreter would run out of method stubs, which ends the process.
func checkRoomForMethods(u *unit) error {
	needed := 64 // for instances of generic types
	for _, object := range u.info.Defs {
		if _, ok := object.(*types.TypeName); ok {
			needed += 2 * types.NewMethodSet(types.NewPointer(object.Type())).Len()
		}
	}
	if _, _, available := ixgo.IcallStat(); available < needed {
		return errors.New("the notebook has declared too many methods: save it, and start it again")
	}
	return nil
}
