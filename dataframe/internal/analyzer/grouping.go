package analyzer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// grouping is the part of a block that becomes an Aggregate.
type grouping struct {
	grouped bool
	keys    []*logical.Expr // over the input, each only once
	sets    [][]int         // positions in keys; nil unless there are grouping sets
	calls   []logical.AggregateCall
	results []*logical.Expr // a column for each call

	callsByKey map[callKey][]int // positions in calls
	isResult   map[logical.ID]bool

	groupingCalls map[logical.ID]*logical.Expr // grouping(...) and grouping_id(...), by the columns that stand for them

	keyColumns []*logical.Expr // the Aggregate's column for each key
	setColumn  *logical.Expr   // the number of a row's grouping set
}

func (b *block) groupBy(clause *logical.Grouping) {
	b.grouped = true
	if clause.All {
		for _, it := range b.items {
			it.expr = b.inline(it.expr)
			if !b.usesAggregate(it.expr) && !b.usesWindow(it.expr) {
				b.addKey(it.expr)
			}
		}
		return
	}
	in := b.env("GROUP BY", aliasesLast)
	positions := make([]int, len(clause.Keys))
	for i, term := range clause.Keys {
		positions[i] = b.addKey(b.groupingKey(in, term, clause.Ordinals))
	}
	if len(clause.Sets) > logical.MaxGroupingSets || clause.Sets != nil && len(b.keys) > 63 {
		b.fail("GROUPING_SIZE_LIMIT_EXCEEDED", "grouping sets may have 63 keys and be %d in number", logical.MaxGroupingSets)
	}
	for _, set := range clause.Sets {
		members := make([]int, len(set))
		for i, key := range set {
			members[i] = positions[key]
		}
		b.sets = append(b.sets, members)
	}
}

func (b *block) groupingKey(in *env, term *logical.Term, ordinals bool) *logical.Expr {
	defer b.leave(b.enter(term.Site))
	var key *logical.Expr
	class := "GROUP_BY_AGGREGATE"
	if it, is := b.itemAt(term, ordinals); is {
		key, class = it.expr, "GROUP_BY_POS_AGGREGATE"
	} else if i := slices.Index(b.clause.Items, term); i >= 0 && len(b.items) == len(b.clause.Items) {
		key = b.items[i].expr // the builder's one term for both, which may be random
	} else {
		key = b.expr(in, term)
	}
	key = b.inline(key)
	if b.usesAggregate(key) {
		b.fail(class, "GROUP BY cannot use an aggregate")
	} else if b.usesWindow(key) {
		b.fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "GROUP BY cannot use a window function")
	}
	return key
}

func (b *block) itemAt(term *logical.Term, ordinals bool) (*item, bool) {
	if !ordinals {
		return nil, false
	}
	return position(b.analyzer, b.items, term, "GROUP_BY_POS_OUT_OF_RANGE")
}

func (b *block) addKey(key *logical.Expr) int {
	if i := slices.IndexFunc(b.keys, key.Equal); i >= 0 {
		return i
	}
	b.keys = append(b.keys, key)
	return len(b.keys) - 1
}

func (b *block) isKey(e *logical.Expr) bool { return slices.ContainsFunc(b.keys, e.Equal) }

func (b *block) aggregateNode(input *logical.Node) *logical.Node {
	keys := make([]*logical.Expr, len(b.keys))
	for i, key := range b.keys {
		keys[i] = b.groupableKey(key)
	}
	input, op := extractSubqueries(input, &logical.Aggregate{Keys: keys, Calls: b.calls})
	aggregate := op.(*logical.Aggregate)
	if b.sets != nil {
		input, aggregate = b.expandSets(input, aggregate)
	}
	available := idSet(input.Columns)
	b.keyColumns = slices.Clone(aggregate.Keys)
	for i, key := range aggregate.Keys {
		if key.Kind != logical.Column || !available[key.ID] {
			b.keyColumns[i] = logical.NewColumn("key", key.Type)
		}
	}
	node := &logical.Node{Op: aggregate, Inputs: []*logical.Node{input}, Columns: slices.Concat(b.keyColumns, b.results)}
	if b.sets != nil {
		return b.withEmptyTotals(node)
	}
	return node
}

// expandSets repeats each row for each grouping set, with NULL in the keys that the set lacks, and the set's number as a last key.
func (b *block) expandSets(input *logical.Node, aggregate *logical.Aggregate) (*logical.Node, *logical.Aggregate) {
	var inputs []*logical.Expr
	available := idSet(input.Columns)
	calls := &logical.Node{Op: &logical.Aggregate{Calls: aggregate.Calls}}
	calls.EachExpr(func(e *logical.Expr) {
		eachColumn(e, func(column *logical.Expr) {
			if available[column.ID] {
				inputs, available[column.ID] = append(inputs, column), false
			}
		})
	})
	computed := fresh(aggregate.Keys) // once, and not once for each set
	for i, key := range aggregate.Keys {
		if key.Kind != logical.Column {
			computed[i].Name = "key"
		}
	}
	input = logical.NewProject(input, slices.Concat(inputs, computed), slices.Concat(inputs, aggregate.Keys))

	expand := new(logical.Expand)
	for number, set := range b.sets {
		projection := slices.Clone(input.Columns)
		for i, key := range computed {
			if !slices.Contains(set, i) {
				projection[len(inputs)+i] = null(key.Type)
			}
		}
		expand.Projections = append(expand.Projections, append(projection, integer(types.Int, int64(number))))
	}
	b.setColumn = logical.NewColumn("grouping_set", types.Int)
	columns := append(fresh(input.Columns), b.setColumn)
	moved := map[logical.ID]*logical.Expr{}
	for i, column := range inputs {
		moved[column.ID] = columns[i]
	}
	calls = calls.MapExprs(func(e *logical.Expr) *logical.Expr { return substitute(e, moved) })
	return &logical.Node{Op: expand, Inputs: []*logical.Node{input}, Columns: columns},
		&logical.Aggregate{Keys: columns[len(inputs):], Calls: calls.Op.(*logical.Aggregate).Calls}
}

// withEmptyTotals makes the empty grouping set yield its row even if the input is empty. It adds one padding row for
// that set, and gives every aggregate a filter that excludes the padding.
func (b *block) withEmptyTotals(node *logical.Node) *logical.Node {
	aggregate, input := node.Op.(*logical.Aggregate), node.Inputs[0]
	var padding []*logical.Node
	for number, set := range b.sets {
		if len(set) == 0 {
			row := make([]*logical.Expr, len(input.Columns), len(input.Columns)+1)
			for i, column := range input.Columns {
				row[i] = null(column.Type)
			}
			row[len(row)-1] = integer(types.Int, int64(number))
			padding = append(padding, projectTo(oneRow().Plan, append(row, logical.NewBool(false))))
		}
	}
	if padding == nil {
		return node
	}
	real := logical.NewColumn("from_input", types.Boolean)
	union := unionOf(append([]*logical.Node{extend(input, []*logical.Expr{real}, []*logical.Expr{logical.NewBool(true)})}, padding...))
	moved := map[logical.ID]*logical.Expr{}
	for i, column := range input.Columns {
		moved[column.ID] = union.Columns[i]
	}
	calls := slices.Clone(aggregate.Calls)
	for i, call := range calls {
		calls[i].Filter = union.Columns[len(input.Columns)]
		if call.Filter != nil {
			calls[i].Filter = logical.NewAnd(calls[i].Filter, call.Filter)
		}
	}
	node = &logical.Node{Op: &logical.Aggregate{Keys: aggregate.Keys, Calls: calls}, Inputs: []*logical.Node{union}}
	node = node.MapExprs(func(e *logical.Expr) *logical.Expr { return substitute(e, moved) })
	b.keyColumns = node.Op.(*logical.Aggregate).Keys
	b.setColumn = b.keyColumns[len(b.keys)]
	node.Columns = slices.Concat(b.keyColumns, b.results)
	return node
}

// regroupAll rewrites the expressions that are computed after the Aggregate, so that they refer to its output.
func (b *block) regroupAll() {
	class := "MISSING_AGGREGATION"
	if b.clause.GroupBy == nil {
		class = "MISSING_GROUP_BY"
	} else if b.clause.GroupBy.All {
		class = "UNRESOLVED_ALL_IN_GROUP_BY"
	}
	regroup := func(e *logical.Expr) *logical.Expr { return b.regroup(e, class) }
	for _, it := range b.items {
		it.expr = regroup(it.expr)
		if b.computed[it.Column.ID] == nil {
			it.Column = renamed(it.expr, it.Column.Name)
		}
	}
	for _, g := range b.generators {
		if g.op != nil {
			g.op.Collection = regroup(g.op.Collection)
		}
	}
	for _, group := range b.windows {
		group.op = (&logical.Node{Op: group.op}).MapExprs(regroup).Op.(*logical.Window)
	}
	for i := range b.order {
		b.order[i].Expr = b.regroup(b.order[i].Expr, "UNRESOLVED_COLUMN")
	}
}

// regroup replaces the keys in e with their columns. No other column of the input may remain.
func (b *block) regroup(e *logical.Expr, class string) *logical.Expr {
	if e == nil || e.Kind == logical.Literal {
		return e
	}
	if i := slices.IndexFunc(b.keys, func(key *logical.Expr) bool { return semanticallyEqual(e, key) }); i >= 0 {
		return b.keyColumns[i]
	}
	if e.Kind == logical.And || e.Kind == logical.Or {
		e = b.regroupOperands(e)
	}
	if call := b.groupingCalls[e.ID]; call != nil {
		return b.groupingBits(call)
	}
	if e.Kind == logical.Column && b.local[e.ID] {
		b.fail(class, "the column %q is neither grouped nor inside an aggregate; add it to GROUP BY, or use any_value(%s)", e.Name, e.Name)
	}
	if e.Plan != nil {
		replacements := map[logical.ID]*logical.Expr{}
		for _, column := range e.Plan.OuterColumns() {
			if regrouped := b.regroup(column, class); regrouped.ID != column.ID {
				replacements[column.ID] = regrouped
			}
		}
		bare := *e
		bare.Args = nil
		bare.Plan, bare.Args = substitute(&bare, replacements).Plan, e.Args
		e = &bare
	}
	return e.MapArgs(func(arg *logical.Expr) *logical.Expr { return b.regroup(arg, class) })
}

// regroupOperands nests those operands of a flattened AND or OR that together form a grouping key, so that the key can
// be matched. With GROUP BY a AND b, it turns a AND b AND c into (a AND b) AND c.
func (b *block) regroupOperands(e *logical.Expr) *logical.Expr {
	for _, key := range b.keys {
		rest := slices.DeleteFunc(slices.Clone(e.Args), func(arg *logical.Expr) bool { return slices.ContainsFunc(key.Args, arg.Equal) })
		missing := slices.ContainsFunc(key.Args, func(arg *logical.Expr) bool { return !slices.ContainsFunc(e.Args, arg.Equal) })
		if key.Kind == e.Kind && !missing && len(rest) > 0 {
			e = &logical.Expr{Kind: e.Kind, Type: e.Type, Args: append([]*logical.Expr{key}, rest...)}
		}
	}
	return e
}

// semanticallyEqual is like Equal, but it ignores the order of the operands of +, * and =, and treats a function's
// synonyms as one function.
func semanticallyEqual(x, y *logical.Expr) bool {
	if x.Kind != logical.Call || y.Kind != logical.Call || !x.Type.Equal(y.Type) {
		return x.Equal(y)
	}
	if cmp.Or(synonyms[x.Name], x.Name) != cmp.Or(synonyms[y.Name], y.Name) {
		return false
	}
	return slices.EqualFunc(x.Args, y.Args, semanticallyEqual) ||
		(x.Name == "+" || x.Name == "*" || x.Name == "=") && semanticallyEqual(x.Args[0],
			y.Args[1]) && semanticallyEqual(x.Args[1], y.Args[0])
}

var synonyms = map[string]string{
	"substr": "substring", "ucase": "upper", "lcase": "lower", "len": "length", "char_length": "length", "character_length": "length",
	"dayofmonth": "day", "ceiling": "ceil", "power": "pow", "mod": "%", "dateadd": "date_add", "date_diff": "datediff",
}

// regroupedIDs maps the input's columns that are keys to what they have become.
func (b *block) regroupedIDs() map[logical.ID]logical.ID {
	if b.sets == nil {
		return nil
	}
	ids := map[logical.ID]logical.ID{}
	for i, key := range b.keys {
		ids[key.ID] = b.keyColumns[i].ID
	}
	return ids
}

// groupingCall gives a column that stands for grouping(key) or grouping_id(keys) until the keys are known.
func (a *analyzer) groupingCall(in *env, name string, term *logical.Term) *logical.Expr {
	b, result := in.block, types.Long
	if b == nil || in.inAggregate {
		a.failWithoutSets()
	}
	if name == "grouping" {
		a.checkCount(name, len(term.Args), 1, 1)
		result = types.Byte
	}
	aliases := in.aliases
	in.aliases = aliasesLast
	call := logical.NewCall(name, result, a.exprs(in, term.Args)...).MapArgs(b.inline)
	in.aliases = aliases
	for id, other := range b.groupingCalls {
		if call.Equal(other) {
			return &logical.Expr{Kind: logical.Column, Type: result, Name: name, ID: id}
		}
	}
	column := logical.NewColumn(name, result)
	if b.groupingCalls == nil {
		b.groupingCalls = map[logical.ID]*logical.Expr{}
	}
	b.groupingCalls[column.ID] = call
	return column
}

func (a *analyzer) failWithoutSets() {
	a.fail("UNSUPPORTED_GROUPING_EXPRESSION", "grouping and grouping_id need ROLLUP, CUBE or GROUPING SETS")
}

// groupingBits has a bit for each of the call's keys, the first highest, which is set where a row's set lacks the key.
func (b *block) groupingBits(call *logical.Expr) *logical.Expr {
	if b.sets == nil {
		b.failWithoutSets()
	}
	keys := call.Args
	if call.Name == "grouping_id" && len(keys) == 0 {
		keys = b.keys
	} else if call.Name == "grouping_id" && !slices.EqualFunc(keys, b.keys, (*logical.Expr).Equal) {
		b.fail("GROUPING_ID_COLUMN_MISMATCH", "grouping_id takes all the grouping keys in their order, or none")
	}
	bits := make([]*logical.Expr, len(b.sets))
	for number, set := range b.sets {
		var mask int64
		for _, key := range keys {
			i := slices.IndexFunc(b.keys, key.Equal)
			if i < 0 {
				b.fail("GROUPING_COLUMN_MISMATCH", "the argument of grouping is not a grouping key")
			}
			mask <<= 1
			if !slices.Contains(set, i) {
				mask |= 1
			}
		}
		bits[number] = integer(call.Type, mask)
	}
	return b.call("getitem", b.fold(b.call("array", bits...)), b.setColumn)
}
