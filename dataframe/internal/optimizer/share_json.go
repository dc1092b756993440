package optimizer

import (
	"slices"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// shareJSON reads a JSON document once for all the paths that one operator follows in it:
//
//	Aggregate max(get_json_object(j, '$.a'))         Aggregate max(paths.0) by paths.1
//	    by get_json_object(j, '$.b')            =>     Project paths = json_paths(j, '$.a', '$.b')
//	  Scan                                               Scan
func shareJSON(o *optimizer, n *node) *node {
	switch n.Op.(type) {
	case *logical.Project, *logical.Aggregate:
	default:
		return n
	}
	if o.env.User[function.JSONPaths] != nil {
		return n
	}
	var columns, definitions []*expr
	fields := map[pathCall]*expr{}
	for _, calls := range o.findPathCalls(n) {
		if len(calls) < 2 {
			continue
		}
		definition := followAll(n.Inputs[0], calls)
		column := logical.NewColumn("paths", definition.Type)
		columns, definitions = append(columns, column), append(definitions, definition)
		for i, call := range calls {
			fields[call] = &expr{Kind: logical.Field, Type: types.String, Index: i, Args: []*expr{column}}
		}
	}
	if len(columns) == 0 {
		return n
	}
	useField := func(e *expr) *expr {
		if call, ok := o.pathCallOf(e); ok && fields[call] != nil {
			return fields[call]
		}
		return e
	}
	rewritten := n.MapExprs(func(e *expr) *expr { return e.Transform(useField) })
	return &node{Op: rewritten.Op, Inputs: []*node{extend(n.Inputs[0], columns, definitions)}, Columns: n.Columns}
}

// pathCall is a call that follows a constant path in a column.
type pathCall struct {
	document       logical.ID
	function, path string
}

func (o *optimizer) pathCallOf(e *expr) (pathCall, bool) {
	if e.Kind != logical.Call || !function.FollowsJSONPath(e.Name) || o.env.User[e.Name] != nil {
		return pathCall{}, false
	}
	document, path := e.Args[0], e.Args[1]
	if document.Kind != logical.Column || path.Kind != logical.Literal || path.Value.Null {
		return pathCall{}, false
	}
	return pathCall{document.ID, e.Name, path.Value.Text}, true
}

// findPathCalls lists the distinct calls of a node, for each document in turn.
func (o *optimizer) findPathCalls(n *node) (byDocument [][]pathCall) {
	seen := map[pathCall]bool{}
	note := func(e *expr) {
		call, ok := o.pathCallOf(e)
		if !ok || seen[call] {
			return
		}
		seen[call] = true
		at := slices.IndexFunc(byDocument, func(calls []pathCall) bool { return calls[0].document == call.document })
		if at < 0 {
			at, byDocument = len(byDocument), append(byDocument, nil)
		}
		byDocument[at] = append(byDocument[at], call)
	}
	n.EachExpr(func(e *expr) { e.Walk(note) })
	return byDocument
}

// followAll makes one call that gives a struct with the results of calls, whose document is a column of input.
func followAll(input *node, calls []pathCall) *expr {
	text := func(s string) *expr { return logical.NewLiteral(types.String, vector.Value{Text: s}) }
	args := []*expr{input.Columns[input.Position(calls[0].document)]}
	var fields []types.Field
	for i, call := range calls {
		args = append(args, text(call.function), text(call.path))
		fields = append(fields, types.Field{Name: strconv.Itoa(i), Type: types.String})
	}
	return logical.NewCall(function.JSONPaths, types.Struct(fields...), args...)
}
