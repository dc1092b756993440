package analyzer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// During analysis, a scope's plan yields the columns of its attributes in any order, and may yield others too.

// scopeOf offers all of a plan's columns.
func scopeOf(node *logical.Node, inputs ...*logical.Scope) *logical.Scope {
	return &logical.Scope{Plan: node, Attributes: attributesOf(node.Columns, nil), Inputs: inputs}
}

func attributesOf(columns []*logical.Expr, qualifier []string) []*logical.Attribute {
	attributes := make([]*logical.Attribute, len(columns))
	for i, column := range columns {
		attributes[i] = &logical.Attribute{Column: column, Qualifier: qualifier}
	}
	return attributes
}

// derive is a scope that is made from one other.
func derive(input *logical.Scope, node *logical.Node, attributes []*logical.Attribute) *logical.Scope {
	return &logical.Scope{Plan: node, Attributes: attributes, Inputs: []*logical.Scope{input}, Broadcast: input.Broadcast}
}

// withPlan copies a scope for a plan that yields the same columns, by position, under new IDs.
func withPlan(scope *logical.Scope, node *logical.Node) *logical.Scope {
	changed := *scope
	changed.Plan, changed.Renamed, changed.Attributes = node, map[logical.ID]logical.ID{}, nil
	for i, column := range scope.Plan.Columns {
		changed.Renamed[column.ID] = node.Columns[i].ID
	}
	for old, id := range scope.Renamed {
		changed.Renamed[old] = changed.Renamed[id]
	}
	for _, attribute := range scope.Attributes {
		moved, column := *attribute, *attribute.Column
		moved.Column, column.ID = &column, changed.Renamed[column.ID]
		changed.Attributes = append(changed.Attributes, &moved)
	}
	return &changed
}

func attributesWith(scope *logical.Scope, visibility logical.Visibility) []*logical.Attribute {
	var found []*logical.Attribute
	for _, attribute := range scope.Attributes {
		if attribute.Visibility == visibility {
			found = append(found, attribute)
		}
	}
	return found
}

func columnsOf(attributes []*logical.Attribute) []*logical.Expr {
	columns := make([]*logical.Expr, len(attributes))
	for i, attribute := range attributes {
		columns[i] = attribute.Column
	}
	return columns
}

func visibleColumns(scope *logical.Scope) []*logical.Expr {
	return columnsOf(attributesWith(scope, logical.Visible))
}

func namesOf(columns []*logical.Expr) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// renamed is the same column under another name.
func renamed(column *logical.Expr, name string) *logical.Expr {
	if column.Name == name {
		return column
	}
	copied := *column
	copied.Name = name
	return &copied
}

// fresh makes a new column like each of the given ones.
func fresh(columns []*logical.Expr) []*logical.Expr {
	made := make([]*logical.Expr, len(columns))
	for i, column := range columns {
		made[i] = columnFor(column.Name, column)
	}
	return made
}

func hasColumn(columns []*logical.Expr, id logical.ID) bool {
	return slices.ContainsFunc(columns, func(column *logical.Expr) bool { return column.ID == id })
}

func idSet(columns []*logical.Expr) map[logical.ID]bool {
	ids := make(map[logical.ID]bool, len(columns))
	for _, column := range columns {
		ids[column.ID] = true
	}
	return ids
}

// uniqueColumns keeps the first of the columns that have one ID.
func uniqueColumns(columns []*logical.Expr) []*logical.Expr {
	seen := make(map[logical.ID]bool, len(columns))
	return slices.DeleteFunc(slices.Clone(columns), func(column *logical.Expr) bool {
		repeated := seen[column.ID]
		seen[column.ID] = true
		return repeated
	})
}

// exactPlan yields a scope's visible columns and no others, in order, each with an ID of its own.
func exactPlan(scope *logical.Scope) *logical.Node {
	return projectTo(scope.Plan, visibleColumns(scope))
}

// projectTo yields exprs, of which only the first mention of an input column keeps its ID.
func projectTo(input *logical.Node, exprs []*logical.Expr) *logical.Node {
	if slices.Equal(exprs, input.Columns) {
		return input
	}
	columns, unused := slices.Clone(exprs), idSet(input.Columns)
	for i, e := range exprs {
		if e.Kind != logical.Column || !unused[e.ID] {
			columns[i] = columnFor(e.Name, e)
		}
		delete(unused, e.ID)
	}
	return logical.NewProject(input, columns, exprs)
}

// extend computes more columns beside those of input.
func extend(input *logical.Node, columns, exprs []*logical.Expr) *logical.Node {
	if len(columns) == 0 {
		return input
	}
	return logical.NewProject(input, slices.Concat(input.Columns, columns), slices.Concat(input.Columns, exprs))
}

func filter(input *logical.Node, condition *logical.Expr) *logical.Node {
	if condition == nil {
		return input
	}
	return logical.Over(input, &logical.Filter{Condition: condition})
}

// extractSubqueries moves any subqueries of an operator into a Project below it, and returns both.
func extractSubqueries(input *logical.Node, op logical.Op) (*logical.Node, logical.Op) {
	var columns, exprs []*logical.Expr
	op = (&logical.Node{Op: op}).MapExprs(func(e *logical.Expr) *logical.Expr {
		if !e.Contains((*logical.Expr).IsSubquery) {
			return e
		}
		columns = append(columns, logical.NewColumn("subquery", e.Type))
		exprs = append(exprs, e)
		return columns[len(columns)-1]
	}).Op
	return extend(input, columns, exprs), op
}

// over is logical.Over for an operator that may have subqueries, and may add columns.
func over(input *logical.Node, op logical.Op, added ...*logical.Expr) *logical.Node {
	node := logical.Over(extractSubqueries(input, op))
	if len(added) > 0 {
		node.Columns = slices.Concat(node.Columns, added)
	}
	return node
}

// widen makes a plan yield a column that its projections have dropped. It is nil if that cannot be done.
func widen(node *logical.Node, column *logical.Expr) *logical.Node {
	if hasColumn(node.Columns, column.ID) {
		return node
	}
	op := node.Op
	switch old := op.(type) {
	case *logical.Project:
		op = &logical.Project{Exprs: append(slices.Clip(old.Exprs), column)}
	case *logical.Filter, *logical.Sort, *plan.Limit, *logical.Exchange, *logical.Dedupe, *logical.Window, *logical.Generate:
	default:
		return nil
	}
	input := widen(node.Inputs[0], column)
	if input == nil {
		return nil
	}
	columns := slices.Concat(input.Columns, node.Columns[min(len(node.Inputs[0].Columns), len(node.Columns)):])
	if _, isProject := op.(*logical.Project); isProject {
		columns = append(slices.Clip(node.Columns), column)
	}
	return &logical.Node{Op: op, Inputs: []*logical.Node{input}, Columns: columns}
}

// eachColumn visits the columns that e reads, and those that its subqueries take from outside.
func eachColumn(e *logical.Expr, visit func(*logical.Expr)) {
	e.Walk(func(e *logical.Expr) {
		if e.Kind == logical.Column {
			visit(e)
		} else if e.Plan != nil {
			for _, column := range e.Plan.OuterColumns() {
				visit(column)
			}
		}
	})
}

// substitute replaces columns, in subqueries too.
func substitute(e *logical.Expr, replacements map[logical.ID]*logical.Expr) *logical.Expr {
	if len(replacements) == 0 {
		return e
	}
	replace := func(e *logical.Expr) *logical.Expr {
		if replacement := replacements[e.ID]; replacement != nil {
			return replacement
		}
		return e
	}
	return e.Transform(func(e *logical.Expr) *logical.Expr {
		if e.Plan == nil {
			return replace(e)
		}
		copied := *e
		copied.Plan = e.Plan.Transform(func(n *logical.Node) *logical.Node {
			return n.MapExprs(func(e *logical.Expr) *logical.Expr { return e.Transform(replace) })
		})
		if copied.Plan == e.Plan {
			return e
		}
		return &copied
	})
}

func oneRow() *logical.Scope { return scopeOf(logical.NewValues(nil, nil)) }
