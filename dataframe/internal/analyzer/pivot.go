package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
)

// pivot is one aggregation, in which each aggregate is repeated with a filter for each value.
func (a *analyzer) pivot(clause *logical.Pivot, input *logical.Scope) *logical.Scope {
	model := a.newBlock(new(logical.Select), input)
	in := model.env("PIVOT", noAliases)
	in.noWindows = true
	column := a.expr(a.newEnv(input, "PIVOT"), clause.Column)
	if !function.Orderable(column.Type) {
		a.fail("INCOMPARABLE_PIVOT_COLUMN", "cannot pivot on a column of type %s", column.Type)
	}
	aggregates := a.exprs(in, clause.Aggregates)
	// Where all results are numbers or booleans, Spark gives NULL for a value that has no rows, even as a count.
	nullIfAbsent := true
	for _, e := range aggregates {
		if !model.usesAggregate(e) || e.Contains(func(e *logical.Expr) bool { return hasColumn(input.Plan.Columns, e.ID) }) {
			a.fail("INVALID_PIVOT_AGGREGATE", "PIVOT needs aggregates, with no column outside them")
		}
		nullIfAbsent = nullIfAbsent && (e.Type.IsNumeric() || e.Type.Kind == types.KindBoolean)
	}

	b := a.newBlock(new(logical.Select), input)
	b.findTimeWindow(clause.GroupBy...)
	b.local, b.grouped = idSet(b.input.Plan.Columns), true
	b.addPivotKeys(clause, column, model.calls)
	for _, term := range clause.Values {
		value, label := a.pivotValue(term, column.Type)
		matches := a.call("<=>", column, value)
		results := map[logical.ID]*logical.Expr{}
		for i, call := range model.calls {
			call.Args, call.Filter = slices.Clone(call.Args), matches
			if model.calls[i].Filter != nil {
				call.Filter = logical.NewAnd(matches, model.calls[i].Filter)
			}
			results[model.results[i].ID] = b.addAggregate(call, model.results[i].Type, nil)
		}
		for i, e := range aggregates {
			cell := named{name: label, expr: substitute(e, results)}
			if len(aggregates) > 1 {
				cell.name += "_" + a.columnName(clause.Aggregates[i])
			}
			if isNullWithoutRows := e.Kind == logical.Column &&
				slices.Contains([]string{"sum", "min", "max", "avg"}, e.Name); nullIfAbsent && !isNullWithoutRows {
				rows := b.addAggregate(logical.AggregateCall{Name: "count", Filter: matches}, types.Long, nil)
				cell.expr = a.conditional([]*logical.Expr{a.call(">", rows, integer(types.Long, 0)), cell.expr})
			}
			b.add(cell, true)
		}
	}
	return b.finish()
}

func (b *block) addPivotKeys(clause *logical.Pivot, column *logical.Expr, calls []logical.AggregateCall) {
	in := b.env("GROUP BY", noAliases)
	for _, term := range clause.GroupBy {
		b.addItem(in, term)
	}
	if clause.Implicit {
		used := map[logical.ID]bool{}
		(&logical.Node{Op: &logical.Aggregate{Keys: []*logical.Expr{column}, Calls: calls}}).EachExpr(func(e *logical.Expr) {
			eachColumn(e, func(column *logical.Expr) { used[column.ID] = true })
		})
		for _, attribute := range attributesWith(b.input, logical.Visible) {
			if !used[attribute.Column.ID] {
				b.add(named{attribute.Column.Name, attribute.Column, attribute.Qualifier}, false)
			}
		}
	}
	for _, it := range b.items {
		b.addKey(it.expr)
	}
}

func (a *analyzer) pivotValue(term *logical.Term, t types.Type) (value *logical.Expr, label string) {
	const class = "NON_LITERAL_PIVOT_VALUES"
	value = a.expr(a.newEnv(nil, "PIVOT"), term)
	if !function.CanCast(value.Type, t) {
		a.fail("PIVOT_VALUE_DATA_TYPE_MISMATCH", "the pivot column is of type %s, but a value is of type %s", t, value.Type)
	}
	rendered := a.evaluate(a.cast(value, types.String), class, "a value of PIVOT")
	label = rendered.Text
	if term.Kind == logical.AliasTerm {
		label = term.Path[0]
	} else if rendered.Null {
		label = "null"
	}
	return logical.NewLiteral(t, a.evaluate(a.cast(value, t), class, "a value of PIVOT")), label
}

func (a *analyzer) unpivot(clause *logical.Unpivot, input *logical.Scope) *logical.Scope {
	in := a.newEnv(input, "UNPIVOT")
	resolve := func(terms []*logical.Term) []named {
		return a.namedArgs(in, terms, func(_ int, term *logical.Term) string { return a.columnName(term) })
	}
	ids, used := resolve(clause.IDs), map[logical.ID]bool{}
	groups := make([][]named, len(clause.Values))
	for i, terms := range clause.Values {
		groups[i] = resolve(terms)
		if len(groups[i]) != len(clause.ValueNames) {
			a.fail("UNPIVOT_VALUE_SIZE_MISMATCH", "UNPIVOT names %d value columns, but entry %d has %d",
				len(clause.ValueNames), i+1, len(groups[i]))
		}
	}
	for _, column := range slices.Concat(ids, slices.Concat(groups...)) {
		used[column.expr.ID] = true
	}
	for _, column := range visibleColumns(input) {
		rest := (named{name: column.Name, expr: column})
		if !used[column.ID] && clause.Implicit {
			ids = append(ids, rest)
		} else if !used[column.ID] && clause.Values == nil {
			groups = append(groups, []named{rest})
		}
	}
	if len(groups) == 0 {
		a.fail("UNPIVOT_REQUIRES_VALUE_COLUMNS", "UNPIVOT has no columns to turn into rows")
	}

	var kept, columns []*logical.Expr
	for _, id := range ids {
		kept, columns = append(kept, id.expr), append(columns, logical.NewColumn(id.name, id.expr.Type))
	}
	values := a.unpivotColumns(clause.ValueNames, groups)
	columns = slices.Concat(columns, []*logical.Expr{logical.NewColumn(clause.VariableName, types.String)}, values)
	expand := new(logical.Expand)
	for i, group := range groups {
		var names []string
		var row []*logical.Expr
		for j, column := range group {
			names, row = append(names, column.name), append(row, a.cast(column.expr, values[j].Type))
		}
		label := strings.Join(names, "_")
		if i < len(clause.Labels) && clause.Labels[i] != "" {
			label = clause.Labels[i]
		}
		expand.Projections = append(expand.Projections, slices.Concat(kept, []*logical.Expr{stringLiteral(label)}, row))
	}
	below, op := extractSubqueries(input.Plan, expand)
	node := &logical.Node{Op: op, Inputs: []*logical.Node{below}, Columns: columns}
	if clause.SkipNulls {
		present := make([]*logical.Expr, len(values))
		for i, value := range values {
			present[i] = a.call("isnotnull", value)
		}
		node = filter(node, a.connective(logical.Or, present))
	}
	return scopeOf(node)
}

func (a *analyzer) unpivotColumns(names []string, groups [][]named) []*logical.Expr {
	columns := make([]*logical.Expr, len(names))
	for i, name := range names {
		common := types.Null
		for _, group := range groups {
			t, ok := function.CommonType(common, group[i].expr.Type)
			if !ok || mixesStrings(common, group[i].expr.Type) {
				a.fail("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "UNPIVOT cannot put %q, of type %s, in one column with %s",
					group[i].name, group[i].expr.Type, common)
			}
			common = t
		}
		columns[i] = logical.NewColumn(name, common)
	}
	return columns
}
