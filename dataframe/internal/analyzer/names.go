package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// env is the environment in which the names of one clause are resolved. A name is looked for among the lambda
// variables, the function's parameters, the input's columns and the select list's aliases, and then in the outer
// query's env.
type env struct {
	scope  *logical.Scope
	outer  *env
	clause string // for messages

	variables []*logical.Expr          // of the enclosing lambdas
	params    map[string]*logical.Expr // of a SQL function, by lower-case name

	block       *block // takes the aggregates and window calls, where they are allowed
	noWindows   bool
	inAggregate bool
	aliases     aliasRule

	// resolvesMissing lets a filter or a sort use a column that a projection below it has dropped, as in SELECT a FROM
	// t ORDER BY b. The field plan is then scope.Plan with those columns added.
	resolvesMissing bool
	plan            *logical.Node

	uses   int                             // how many names have been found in scope
	byName map[string][]*logical.Attribute // of scope, once it has been searched often
}

// candidates are the attributes that path could mean, and perhaps others.
func (in *env) candidates(path []string) (attributes []*logical.Attribute) {
	const often = 32
	if in.uses < often {
		return in.scope.Attributes
	}
	if in.byName == nil {
		in.byName = map[string][]*logical.Attribute{}
		for _, attribute := range in.scope.Attributes {
			name := strings.ToLower(attribute.Column.Name)
			in.byName[name] = append(in.byName[name], attribute)
		}
	}
	for _, part := range path {
		attributes = append(attributes, in.byName[strings.ToLower(part)]...)
	}
	return attributes
}

// aliasRule says how a name may mean an item of the select list.
type aliasRule uint8

const (
	noAliases        aliasRule = iota
	aliasesLast                // where the input has no such column
	aliasesUnlessKey           // unless the input's column is a grouping key, as in HAVING
	aliasesFirst               // as in ORDER BY
)

func (a *analyzer) newEnv(scope *logical.Scope, clause string) *env {
	if scope == nil {
		scope = new(logical.Scope)
	}
	return &env{scope: scope, plan: scope.Plan, outer: a.outer, clause: clause}
}

func (a *analyzer) name(in *env, term *logical.Term) *logical.Expr {
	for at := in; at != nil; at = at.outer {
		found, fields := a.lookup(at, term)
		if found == nil {
			continue
		}
		if found.Kind == logical.Variable && at != in {
			a.fail("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "a subquery cannot use a lambda's parameter")
		}
		if found.Kind == logical.Variable {
			a.displayNames[term] = strings.Join(append([]string{lambdaVariable}, fields...), ".")
		} else if len(fields) > 0 {
			a.displayNames[term] = strings.Join(term.Path[len(term.Path)-len(fields)-1:], ".")
		}
		found = a.padStored(found)
		for _, field := range fields {
			found = a.field(found, field)
		}
		return found
	}
	if term.Query == nil && len(term.Path) == 1 {
		switch name := strings.ToLower(term.Path[0]); name {
		case "current_date", "current_timestamp":
			a.displayNames[term] = name + "()"
			return a.call(name)
		case "current_user", "session_user": // but not user, which is more likely a column that is missing
			a.displayNames[term] = name + "()"
			return a.currentUser()
		case "grouping__id":
			return a.expr(in, logical.Apply("grouping_id"))
		}
	}
	if value := a.sessionVariable(term); value != nil {
		return value
	}
	if slices.ContainsFunc(term.Path, func(part string) bool { return strings.EqualFold(part, metadataName) }) {
		a.wantsMetadata = true
	}
	if term.Query != nil {
		if _, _, traced := a.trace(in.scope, term); !traced {
			a.failUnrelated(term)
		}
	}
	a.unresolved(strings.Join(term.Path, "."), in.scope)
	return nil
}

func (a *analyzer) failUnrelated(term *logical.Term) {
	frame := a.query(term.Query)
	if len(term.Path) > 0 {
		if found, _ := a.find(frame.Attributes, term.Path); found == nil {
			a.unresolved(strings.Join(term.Path, "."), frame)
		}
	}
	a.fail("CANNOT_RESOLVE_DATAFRAME_COLUMN",
		"the column %q was taken from a frame that does not pass it on to here", strings.Join(term.Path, "."))
}

func (a *analyzer) unresolved(name string, scope *logical.Scope) {
	var names, candidates []string
	for _, attribute := range slices.DeleteFunc(attributesWith(scope, logical.Visible), (*logical.Attribute).IsInternal) {
		names = append(names, attribute.Column.Name)
		if n := len(attribute.Qualifier); n > 0 && strings.Contains(name, ".") {
			candidates = append(candidates, attribute.Qualifier[n-1]+"."+attribute.Column.Name)
		}
	}
	if len(names) == 0 {
		a.fail("UNRESOLVED_COLUMN", "no column %q: there are no columns here.", name)
	}
	hint := fault.DidYouMean(name, append(candidates, names...))
	if slices.Contains(names, name) {
		hint = "; a name that holds a dot needs backticks."
	}
	const most = 30
	if len(names) > most {
		names = append(names[:most], "..")
	}
	a.fail("UNRESOLVED_COLUMN", "no column %q%s The columns are %s.", name, hint, strings.Join(names, ", "))
}

// lookup finds what the start of a name means in one env, and returns the rest of the name.
func (a *analyzer) lookup(in *env, term *logical.Term) (*logical.Expr, []string) {
	path := term.Path
	if term.Query != nil {
		return a.lookupInFrame(in, term)
	}
	for _, variable := range slices.Backward(in.variables) {
		if strings.EqualFold(variable.Name, path[0]) {
			return variable, path[1:]
		}
	}
	if param := in.params[strings.ToLower(path[0])]; param != nil {
		return param, path[1:]
	}
	if len(path) > 1 && in.params[strings.ToLower(path[0]+"."+path[1])] != nil {
		return in.params[strings.ToLower(path[0]+"."+path[1])], path[2:]
	}
	if in.aliases == aliasesFirst && !in.inAggregate {
		if found, fields := a.find(in.block.outputs(), path); found != nil {
			return found, fields
		}
	}
	found, fields := a.find(in.candidates(path), path)
	if in.aliases != noAliases && (found == nil || in.aliases == aliasesUnlessKey && !in.inAggregate && !in.block.isKey(found)) {
		if alias := in.block.alias(path[0], in.aliases == aliasesUnlessKey); alias != nil {
			return alias, path[1:]
		}
	}
	for below := in.scope; found == nil && in.resolvesMissing && exposesInputNames(below); {
		below = below.Inputs[0]
		found, fields = a.find(below.Attributes, path)
		if found != nil && !in.addMissingColumn(found) {
			return nil, nil
		}
	}
	if found != nil {
		in.uses++
	}
	return found, fields
}

func exposesInputNames(scope *logical.Scope) bool {
	if len(scope.Inputs) != 1 || scope.Query == nil {
		return false
	}
	_, isAlias := scope.Query.Clause.(*logical.Alias)
	return !isAlias
}

func (in *env) addMissingColumn(column *logical.Expr) bool {
	widened := widen(in.plan, column)
	if widened != nil {
		in.plan = widened
	}
	return widened != nil
}

// find matches the start of path with a qualifier, the longest first, and a column.
func (a *analyzer) find(attributes []*logical.Attribute, path []string) (*logical.Expr, []string) {
	for _, hidden := range [...]bool{false, true} {
		for parts := min(len(path)-1, 3); parts >= 0; parts-- {
			var found *logical.Attribute
			for _, attribute := range attributes {
				if (attribute.Visibility != logical.Visible) != hidden || !strings.EqualFold(attribute.Column.Name, path[parts]) ||
					!isQualifiedBy(attribute, path[:parts]) {
					continue
				}
				if found != nil && found.Column.ID != attribute.Column.ID {
					a.ambiguous(strings.Join(path, "."), fullName(found), fullName(attribute))
				}
				found = attribute
			}
			if found != nil {
				return found.Column, path[parts+1:]
			}
		}
	}
	return nil, nil
}

func (a *analyzer) ambiguous(name, one, other string) {
	if one == other {
		a.fail("AMBIGUOUS_REFERENCE", "several columns are called %q; rename one, or give each relation an alias and qualify it", name)
	}
	a.fail("AMBIGUOUS_REFERENCE", "%q could be %s or %s; qualify it", name, one, other)
}

func isQualifiedBy(attribute *logical.Attribute, qualifier []string) bool {
	extra := len(attribute.Qualifier) - len(qualifier)
	return extra >= 0 && slices.EqualFunc(attribute.Qualifier[extra:], qualifier, strings.EqualFold)
}

func fullName(attribute *logical.Attribute) string {
	if n := len(attribute.Qualifier); n > 0 {
		return attribute.Qualifier[n-1] + "." + attribute.Column.Name
	}
	return attribute.Column.Name
}

func (a *analyzer) lookupInFrame(in *env, term *logical.Term) (*logical.Expr, []string) {
	if in.aliases == aliasesFirst && term.Query == in.block.query {
		return a.find(in.block.outputs(), term.Path)
	}
	found, _, _ := a.trace(in.scope, term)
	if found.column == nil || !hasColumn(columnsOf(in.scope.Attributes),
		found.column.ID) && (!in.resolvesMissing || !in.addMissingColumn(found.column)) {
		return nil, nil
	}
	in.uses++
	return found.column, found.fields
}

type reference struct {
	column *logical.Expr
	fields []string
}

// trace resolves a column that was taken from a particular frame, as in df.Col("a"). It follows the column from that
// frame up to scope, and returns the number of steps. If the frame is on both sides of a join, the reference is
// ambiguous, unless exactly one side is the frame itself.
func (a *analyzer) trace(scope *logical.Scope, term *logical.Term) (found reference, distance int, ok bool) {
	if scope.Query == term.Query && term.Position > 0 {
		found.column = columnAt(scope, term.Position-1, term.Path[0])
		if found.column != nil {
			return found, 0, true
		}
	}
	if scope.Query == term.Query {
		found.column, found.fields = a.find(scope.Attributes, term.Path)
		return found, 0, found.column != nil
	}
	for _, input := range scope.Inputs {
		candidate, steps, traced := a.trace(input, term)
		if !traced || len(scope.Inputs) > 1 && !hasColumn(input.Plan.Columns, candidate.column.ID) {
			continue
		}
		if ok && (steps == 0) == (distance == 1) {
			a.fail("AMBIGUOUS_COLUMN_REFERENCE",
				"the column %q is on both sides of a join; give each side a name with As, and qualify the column",
				strings.Join(term.Path, "."))
		}
		if !ok || steps == 0 {
			found, distance, ok = candidate, steps+1, true
		}
	}
	if ok && scope.Renamed[found.column.ID] != 0 {
		id := scope.Renamed[found.column.ID]
		if i := slices.IndexFunc(scope.Plan.Columns, func(column *logical.Expr) bool { return column.ID == id }); i >= 0 {
			found.column = scope.Plan.Columns[i]
		}
	}
	return found, distance, ok
}

// columnAt is the ith visible column, or nil if that no longer has the given name because a file or a view has changed.
func columnAt(scope *logical.Scope, i int, name string) *logical.Expr {
	for _, attribute := range scope.Attributes {
		if attribute.Visibility != logical.Visible {
			continue
		}
		if i == 0 && attribute.Column.Name == name {
			return attribute.Column
		}
		i--
	}
	return nil
}

// field is parent.name.
func (a *analyzer) field(parent *logical.Expr, name string) *logical.Expr {
	switch t := parent.Type; {
	case t.Kind == types.KindStruct:
		return fieldOf(parent, a.fieldIndex(t, name))
	case t.Kind == types.KindArray && t.Element().Kind == types.KindStruct:
		a.fieldIndex(t.Element(), name)
		fallthrough
	case t.Kind == types.KindMap:
		return a.call("getitem", parent, stringLiteral(name))
	case t.Kind == types.KindNull:
		return parent
	}
	a.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "cannot take the field %q of a value of type %s", name, parent.Type)
	return nil
}

func fieldOf(parent *logical.Expr, i int) *logical.Expr {
	field := parent.Type.Fields[i]
	return &logical.Expr{Kind: logical.Field, Type: field.Type, Name: field.Name, Index: i, Args: []*logical.Expr{parent}}
}

func (a *analyzer) fieldIndex(t types.Type, name string) int {
	matches := func(field types.Field) bool { return strings.EqualFold(field.Name, name) }
	i := slices.IndexFunc(t.Fields, matches)
	names := types.Schema(t.Fields).Names()
	if i < 0 {
		a.fail("FIELD_NOT_FOUND", "no field %q%s The fields are %s.", name, fault.DidYouMean(name, names), strings.Join(names, ", "))
	}
	if slices.ContainsFunc(t.Fields[i+1:], matches) {
		a.fail("AMBIGUOUS_REFERENCE_TO_FIELDS", "the struct has several fields called %q", name)
	}
	return i
}
