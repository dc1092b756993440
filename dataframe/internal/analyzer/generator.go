package analyzer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
)

var generators = []string{
	"explode", "explode_outer", "posexplode", "posexplode_outer", "inline", "inline_outer", "stack", "json_tuple",
	"variant_explode", "variant_explode_outer",
}

func isGenerator(name string) bool { return slices.Contains(generators, name) }

func (a *analyzer) isGeneratorCall(term *logical.Term) bool {
	return term.Kind == logical.CallTerm && isGenerator(strings.ToLower(term.Name)) &&
		a.SQLFunction(term.Name) == nil && a.pythonFunction(term) == nil && a.Functions.User[strings.ToLower(term.Name)] == nil
}

// generator is a function that makes rows.
type generator struct {
	op      *logical.Generate // nil if it makes one row of each
	columns []*logical.Expr   // that op adds
	outputs []named
}

func (g *generator) over(input *logical.Node) *logical.Node {
	if g.op == nil {
		return input
	}
	return over(input, g.op, g.columns...)
}

func (a *analyzer) generator(in *env, term *logical.Term, outer bool) *generator {
	defer a.leave(a.enter(term.Site))
	name, suffixed := strings.CutSuffix(strings.ToLower(term.Name), "_outer")
	terms := term.Args
	if len(terms) == 1 && terms[0].Kind == logical.NamedArgTerm && slices.Contains([]string{"collection", "input"}, terms[0].Name) {
		terms = terms[0].Args
	}
	args := a.exprsWithStars(in, terms)
	if in.block != nil {
		for i, arg := range args {
			args[i] = in.block.inline(arg)
		}
	}
	g := new(generator)
	switch name {
	case "json_tuple":
		a.checkCount(name, len(args), 2, math.MaxInt)
		for i, key := range args[1:] {
			g.outputs = append(g.outputs, named{name: "c" + strconv.Itoa(i), expr: a.call("json_field", args[0], key)})
		}
		return g
	case "stack":
		args = []*logical.Expr{a.stack(args)}
	case "variant_explode":
		a.checkCount(name, len(args), 1, 1)
		if kind := args[0].Type.Kind; kind != types.KindVariant && kind != types.KindNull {
			a.fail("DATATYPE_MISMATCH", "%s needs a variant, but was given %s", name, args[0].Type)
		}
		args[0] = a.call(function.VariantEntries, args[0])
	}
	a.checkCount(name, len(args), 1, 1)
	g.op = &logical.Generate{Collection: args[0], Position: name == "posexplode", Outer: outer || suffixed}
	if g.op.Position {
		g.columns = append(g.columns, logical.NewColumn("pos", types.Int))
	}
	expandsStruct := name == "inline" || name == "stack" || name == "variant_explode"
	switch t := args[0].Type; {
	case expandsStruct && (t.Kind != types.KindArray || t.Element().Kind != types.KindStruct):
		a.fail("DATATYPE_MISMATCH", "%s needs an array of structs, but was given %s", name, t)
	case t.Kind == types.KindArray:
		g.columns = append(g.columns, logical.NewColumn("col", t.Element()))
	case t.Kind == types.KindMap:
		g.columns = append(g.columns, logical.NewColumn("key", t.Key()), logical.NewColumn("value", t.Value()))
	default:
		a.fail("DATATYPE_MISMATCH", "%s needs an array or a map, but was given %s", name, t)
	}
	if expandsStruct {
		g.outputs = fieldsOf(g.columns[0])
		return g
	}
	for _, column := range g.columns {
		g.outputs = append(g.outputs, named{name: column.Name, expr: column})
	}
	return g
}

// stack implements stack(n, values...): it distributes the values, row by row, over an array of n structs.
func (a *analyzer) stack(args []*logical.Expr) *logical.Expr {
	const most = 100_000
	a.checkCount("stack", len(args), 2, math.MaxInt)
	count := a.constantInteger(args[0], "DATATYPE_MISMATCH", "the number of rows of stack")
	values := args[1:]
	if count < 1 || count > most {
		a.fail("DATATYPE_MISMATCH", "stack makes from 1 to %d rows, not %d", most, count)
	}
	width := (len(values) + int(count) - 1) / int(count)
	columnTypes := make([]types.Type, width)
	for i, value := range values {
		if t := &columnTypes[i%width]; t.Kind == types.KindNull {
			*t = value.Type
		} else if value.Type.Kind != types.KindNull && !t.Equal(value.Type) {
			a.fail("DATATYPE_MISMATCH", "column %d of stack has both %s and %s; cast one of them", i%width, *t, value.Type)
		}
	}
	rows := make([]*logical.Expr, count)
	for row := range rows {
		fields := make([]named, width)
		for i, t := range columnTypes {
			fields[i] = (named{name: "col" + strconv.Itoa(i), expr: null(t)})
			if row*width+i < len(values) {
				fields[i].expr = a.cast(values[row*width+i], t)
			}
		}
		rows[row] = a.structOf(fields)
	}
	return a.call("array", rows...)
}

// renameOutputs gives a generator's columns the user's names, if there are any.
func (a *analyzer) renameOutputs(g *generator, names []string) []named {
	if names != nil && len(names) != len(g.outputs) {
		a.fail("UDTF_ALIAS_NUMBER_MISMATCH", "the generator makes %d columns, but %d names are given", len(g.outputs), len(names))
	}
	for i, name := range names {
		g.outputs[i].name = name
	}
	return g.outputs
}

func (a *analyzer) lateralView(view *logical.LateralView, input *logical.Scope) *logical.Scope {
	if f := a.pythonFunction(view.Call); f != nil {
		return a.pythonTable(f, view, input)
	}
	if !a.isGeneratorCall(view.Call) {
		a.function(strings.ToLower(view.Call.Name))
		a.fail("UNSUPPORTED_GENERATOR", "%s is not a generator such as explode", view.Call.Name)
	}
	g := a.generator(a.newEnv(input, "a generator"), view.Call, view.Outer)
	var columns, exprs []*logical.Expr
	for _, output := range a.renameOutputs(g, view.Columns) {
		columns = append(columns, logical.NewColumn(output.name, output.expr.Type))
		exprs = append(exprs, output.expr)
	}
	var qualifier []string
	if view.Name != "" {
		qualifier = []string{view.Name}
	}
	return derive(input, extend(g.over(input.Plan), columns, exprs), slices.Concat(input.Attributes, attributesOf(columns, qualifier)))
}
