package analyzer

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// block holds a SELECT while it is analyzed. Its terms are resolved against its input, and a placeholder column stands
// for each aggregate, window call and generator. [block.finish] then stacks the operators that compute those columns,
// in this order: aggregate, HAVING, generate, window, project, QUALIFY, DISTINCT.
type block struct {
	*analyzer
	query  *logical.Query
	clause *logical.Select
	source *logical.Scope // the input, as it was analyzed
	input  *logical.Scope // with the column of a time window, if there is one

	items    []*item
	computed map[logical.ID]*item // by their columns
	local    map[logical.ID]bool  // the input's columns
	order    []logical.SortKey    // over the block's output

	grouping
	windows    []*windowGroup
	generators []*generator
	timeWindow *timeWindow
}

// item is one column of a select list.
type item struct {
	logical.Attribute
	expr    *logical.Expr // Column itself, if it is only passed on
	aliased bool
	layer   int // the projection that computes it, which is above those of the aliases that it uses
}

func (a *analyzer) newBlock(clause *logical.Select, input *logical.Scope) *block {
	return &block{analyzer: a, clause: clause, source: input, input: input, computed: map[logical.ID]*item{}}
}

func (b *block) env(clause string, aliases aliasRule) *env {
	in := b.newEnv(b.input, clause)
	in.block, in.aliases = b, aliases
	return in
}

// newSelect resolves the items and the grouping.
func (a *analyzer) newSelect(q *logical.Query, clause *logical.Select) *block {
	var input *logical.Scope
	if len(q.Inputs) > 0 {
		input = a.query(q.Inputs[0])
	} else {
		input = oneRow()
	}
	b := a.newBlock(clause, input)
	b.query = q
	b.findTimeWindow(clause.Items...)
	if clause.GroupBy != nil {
		b.findTimeWindow(clause.GroupBy.Keys...)
	}
	b.local = idSet(b.input.Plan.Columns)
	in := b.env("the select list", aliasesLast)
	for _, term := range clause.Items {
		b.addItem(in, term)
	}
	if clause.GroupBy != nil {
		b.groupBy(clause.GroupBy)
	}
	return b
}

func (b *block) addItem(in *env, term *logical.Term) {
	switch inner := unaliased(term); {
	case term.Kind == logical.StarTerm:
		if len(b.input.Attributes) == 0 && len(term.Path) == 0 && b.outer == nil && b.hasNoFrom() {
			b.fail("INVALID_USAGE_OF_STAR_OR_REGEX", "* needs a FROM clause")
		}
		for _, column := range b.star(in, term) {
			b.add(column, false)
		}
	case b.isGeneratorCall(inner):
		var names []string
		if term.Kind == logical.AliasTerm {
			names = term.Path
		}
		g := b.generator(in, inner, false)
		b.generators = append(b.generators, g)
		for _, column := range b.renameOutputs(g, names) {
			b.add(column, true)
		}
	case term.Kind == logical.AliasTerm && len(term.Path) > 1:
		b.fail("MULTI_ALIAS_WITHOUT_GENERATOR", "only a generator can take several names, such as (%s)", strings.Join(term.Path, ", "))
	default:
		column := named{expr: b.expr(in, term)}
		column.name = b.columnName(term)
		if term.Kind == logical.NameTerm {
			column.qualifier = qualifierOf(column.expr, in.candidates(term.Path))
		}
		b.add(column, term.Kind == logical.AliasTerm)
		if term.Metadata != "" {
			b.items[len(b.items)-1].Column.Declared = &types.Field{Metadata: term.Metadata}
		}
	}
}

func qualifierOf(column *logical.Expr, attributes []*logical.Attribute) []string {
	if i := slices.IndexFunc(attributes, func(x *logical.Attribute) bool { return x.Column == column }); i >= 0 {
		return attributes[i].Qualifier
	}
	return nil
}

// hasNoFrom reports whether the block has no FROM clause.
func (b *block) hasNoFrom() bool {
	if b.source.Query == nil {
		return true
	}
	_, inline := b.source.Query.Clause.(*logical.Inline)
	return inline
}

func (b *block) add(column named, aliased bool) {
	it := &item{expr: column.expr, aliased: aliased}
	b.items = append(b.items, it)
	if !aliased && column.expr.Kind == logical.Column && b.local[column.expr.ID] {
		it.Column = renamed(column.expr, column.name)
		it.Qualifier = column.qualifier
		return
	}
	it.Column = columnFor(column.name, column.expr)
	eachColumn(it.expr, func(used *logical.Expr) {
		if earlier := b.computed[used.ID]; earlier != nil {
			it.layer = max(it.layer, earlier.layer+1)
		}
	})
	b.computed[it.Column.ID] = it
}

func (b *block) outputs() []*logical.Attribute {
	attributes := make([]*logical.Attribute, len(b.items))
	for i, it := range b.items {
		attributes[i] = &it.Attribute
	}
	return attributes
}

// alias finds the column of an earlier item with this alias, or returns nil. With derived, the default name of a
// computed item counts as an alias too.
func (b *block) alias(name string, derived bool) (column *logical.Expr) {
	for _, it := range b.items {
		if (it.aliased || derived && b.computed[it.Column.ID] != nil) && strings.EqualFold(it.Column.Name, name) {
			if column != nil {
				b.fail("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "several items of the select list are called %q", name)
			}
			column = it.Column
		}
	}
	return column
}

// inline puts the items' expressions in place of their columns, for operators that run before the projection.
func (b *block) inline(e *logical.Expr) *logical.Expr {
	if len(b.computed) == 0 {
		return e
	}
	replacements := map[logical.ID]*logical.Expr{}
	eachColumn(e, func(used *logical.Expr) {
		if it := b.computed[used.ID]; it != nil && replacements[used.ID] == nil {
			replacements[used.ID] = b.inline(it.expr)
		}
	})
	e = substitute(e, replacements)
	if len(replacements) > 0 {
		e.Walk(func(*logical.Expr) { b.countNode() })
	}
	return e
}

// position resolves an ordinal, such as the 2 of ORDER BY 2. It returns false if the term is not an integer literal.
func position[T any](a *analyzer, items []T, term *logical.Term, class string) (item T, is bool) {
	if term.Kind != logical.LiteralTerm || term.Type.Kind != types.KindInt || term.Name != "" || term.Value.Null {
		return item, false
	}
	n := term.Value.Int
	if n < 1 || n > int64(len(items)) {
		a.fail(class, "there is no column number %d: the select list has %d", n, len(items))
	}
	return items[n-1], true
}

// finish builds the plan. Its scope's plan also has whatever b.order needs.
func (b *block) finish() *logical.Scope {
	var having, qualify *logical.Expr
	if term := b.clause.Having; term != nil {
		in := b.env("HAVING", aliasesUnlessKey)
		in.noWindows = true
		having, b.grouped = b.inline(b.condition(in, term)), true
		if b.usesWindow(having) {
			b.fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "HAVING cannot use a window function; use QUALIFY")
		}
	}
	if term := b.clause.Qualify; term != nil {
		qualify = b.condition(b.env("QUALIFY", aliasesLast), term)
	}
	node, carried := b.input.Plan, attributesWith(b.input, logical.Metadata)
	if b.clause.Distinct {
		b.orderByOutputs()
	}
	if b.grouped || b.clause.Distinct {
		carried = nil
	}
	if b.grouped {
		node = b.aggregateNode(node)
		b.regroupAll()
		having, qualify = b.regroup(having, "UNRESOLVED_COLUMN"), b.regroup(qualify, "UNRESOLVED_COLUMN")
	} else if len(b.groupingCalls) > 0 {
		b.failWithoutSets()
	}
	node = b.generateAndWindow(filter(node, having))

	attributes := append(b.outputs(), carried...)
	kept := columnsOf(attributes)
	available := idSet(node.Columns)
	keep := func(column *logical.Expr) {
		if available[column.ID] {
			kept = append(kept, column)
		}
	}
	for _, key := range b.order {
		eachColumn(key.Expr, keep)
	}
	if qualify != nil {
		eachColumn(qualify, keep)
	}
	node = filter(b.project(node, uniqueColumns(kept)), qualify)
	if b.clause.Distinct {
		node = b.distinct(node, columnsOf(attributes))
	}
	scope := derive(b.source, node, attributes)
	scope.Renamed = b.regroupedIDs()
	return scope
}

// project yields the given columns. Items that refer to other items are computed in later layers.
func (b *block) project(node *logical.Node, columns []*logical.Expr) *logical.Node {
	last := 0
	for it := range maps.Values(b.computed) {
		last = max(last, it.layer)
	}
	for layer := range last {
		var made, exprs []*logical.Expr
		for _, it := range b.items {
			if it.layer == layer && b.computed[it.Column.ID] != nil {
				made, exprs = append(made, it.Column), append(exprs, it.expr)
			}
		}
		node = extend(node, made, exprs)
	}
	exprs := slices.Clone(columns)
	for i, column := range columns {
		if it := b.computed[column.ID]; it != nil && it.layer == last {
			exprs[i] = it.expr
		}
	}
	if slices.Equal(columns, node.Columns) {
		return node
	}
	return logical.NewProject(node, columns, exprs)
}

func (b *block) generateAndWindow(node *logical.Node) *logical.Node {
	windowsFirst := slices.ContainsFunc(b.generators, func(g *generator) bool { return g.op != nil && b.usesWindow(g.op.Collection) })
	if windowsFirst {
		node = b.windowNodes(node)
	}
	for _, g := range b.generators {
		node = g.over(node)
	}
	if !windowsFirst {
		node = b.windowNodes(node)
	}
	return node
}

// orderByOutputs rewrites the sort keys in terms of the selected columns, because DISTINCT leaves no others.
func (b *block) orderByOutputs() {
	var toOutputs func(*logical.Expr) *logical.Expr
	toOutputs = func(e *logical.Expr) *logical.Expr {
		for _, it := range b.items {
			if e.Equal(it.Column) || e.Equal(it.expr) {
				return it.Column
			}
		}
		if e.Kind == logical.Column && (b.local[e.ID] || b.isResult[e.ID] || b.usesWindow(e)) {
			b.fail("UNRESOLVED_COLUMN", "with DISTINCT, ORDER BY can use only the selected columns, and %q is not one", e.Name)
		}
		return e.MapArgs(toOutputs)
	}
	for i := range b.order {
		b.order[i].Expr = toOutputs(b.order[i].Expr)
	}
}

func (a *analyzer) distinct(input *logical.Node, columns []*logical.Expr) *logical.Node {
	columns = uniqueColumns(columns)
	if len(columns) == 0 {
		return logical.Over(input, new(logical.Dedupe))
	}
	a.checkComparable(columns)
	return &logical.Node{Op: &logical.Aggregate{Keys: columns}, Inputs: []*logical.Node{input}, Columns: columns}
}

func (a *analyzer) checkComparable(columns []*logical.Expr) {
	for _, column := range columns {
		if column.Type.Holds(types.KindMap) {
			a.unsupported("comparing whole rows, when the column %q holds a map,", column.Name)
		}
		if column.Type.Holds(types.KindVariant) {
			a.unsupported("comparing whole rows, when the column %q holds a variant,", column.Name)
		}
	}
}
