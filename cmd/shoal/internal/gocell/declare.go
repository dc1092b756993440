package gocell

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// typeSource is the text of a type's declaration and of its methods. Go lets only a type's own
// package give it methods, so a cell that adds one declares the whole type again.
type typeSource struct {
	declaration string
	methods     map[string]string
}

// declare takes in functions, methods, types and constants.
func (r *Runtime) declare(p piece) error {
	text := p.text
	file, err := r.parse(text)
	if err != nil {
		return err
	}
	if earlier := r.extendedTypes(file); earlier != "" {
		text += "\n" + earlier
		if file, err = r.parse(text); err != nil {
			return err
		}
	}
	sources, declared := r.sourcesOf(file, header+text), declaredNames(file)
	nameLastResult(file)
	u, err := r.check(file, declared)
	if err != nil {
		return err
	}
	if text != hookSource {
		instrument(u)
		exposeMethods(u)
		if u, err = r.check(file, declared); err != nil {
			return err
		}
	}
	interp, err := r.load(u, r.newHooks())
	if err != nil {
		return err
	}
	r.declarations[u.pkg] = u
	if len(methodsOf(file)) > 0 {
		r.withMethods = append(r.withMethods, u)
	}
	for name := range declared {
		object := u.pkg.Scope().Lookup(name)
		if object == nil {
			continue // "_" or init
		}
		r.name(object)
		if isConcreteType(object) {
			actual, _ := interp.GetType(name)
			r.loader.remember(object.Type(), actual)
		}
	}
	maps.Copy(r.typeSources, sources)
	return nil
}

// isConcreteType is true of a defined type that values can have.
func isConcreteType(object types.Object) bool {
	named, ok := object.Type().(*types.Named)
	if !ok || named.Obj() != object || named.TypeParams().Len() > 0 {
		return false
	}
	constraint, ok := named.Underlying().(*types.Interface)
	return !ok || constraint.IsMethodSet()
}

// exposeMethods adds a function, never called, that puts each of a unit's types in an interface. Only then does
// the interpreter compile their methods, which compiled code such as fmt will call on behalf of later cells.
func exposeMethods(u *unit) {
	body := new(ast.BlockStmt)
	for name := range declaredNames(u.file) {
		if object := u.pkg.Scope().Lookup(name); object != nil && isConcreteType(object) {
			body.List = append(body.List, call("_show", call("new", ast.NewIdent(name)).X))
		}
	}
	u.file.Decls = append(u.file.Decls,
		&ast.FuncDecl{Name: ast.NewIdent("_expose"), Type: &ast.FuncType{Params: new(ast.FieldList)}, Body: body})
}

func declaredNames(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Recv == nil {
			names[function.Name.Name] = true
		}
		for _, name := range specNames(decl) {
			names[name.Name] = true
		}
	}
	return names
}

// specNames lists the types, constants or variables that a declaration names.
func specNames(decl ast.Decl) (names []*ast.Ident) {
	if group, ok := decl.(*ast.GenDecl); ok {
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}

// methodsOf lists a file's methods, by the name of their type.
func methodsOf(file *ast.File) map[string][]*ast.FuncDecl {
	methods := map[string][]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		method, ok := decl.(*ast.FuncDecl)
		if !ok || method.Recv.NumFields() == 0 {
			continue
		}
		for node := range ast.Preorder(method.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				methods[receiver.Name] = append(methods[receiver.Name], method)
				break
			}
		}
	}
	return methods
}

// extendedTypes is the source of the earlier types to which a file gives methods, without those that it replaces.
func (r *Runtime) extendedTypes(file *ast.File) string {
	var texts []string
	declared := declaredNames(file)
	for name, added := range methodsOf(file) {
		if source := r.typeSources[name]; source != nil && !declared[name] {
			kept := maps.Clone(source.methods)
			for _, method := range added {
				delete(kept, method.Name.Name)
			}
			texts = slices.AppendSeq(append(texts, source.declaration), maps.Values(kept))
		}
	}
	return strings.Join(texts, "\n")
}

func (r *Runtime) sourcesOf(file *ast.File, text string) map[string]*typeSource {
	source := func(node ast.Node) string {
		return withLineDirective(r.ixgo.FileSet.Position(node.Pos()), text[node.Pos()-file.FileStart:node.End()-file.FileStart])
	}
	sources, methods := map[string]*typeSource{}, methodsOf(file)
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			name := spec.(*ast.TypeSpec).Name.Name
			sources[name] = &typeSource{"type " + source(spec), map[string]string{}}
			for _, method := range methods[name] {
				sources[name].methods[method.Name.Name] = source(method)
			}
		}
	}
	return sources
}
