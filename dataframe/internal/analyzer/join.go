package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

const joinCondition = "a join's condition"

func (a *analyzer) join(clause *logical.JoinWith, leftQuery, rightQuery *logical.Query) *logical.Scope {
	left, outer := a.query(leftQuery), a.outer
	if clause.Lateral {
		if clause.Kind != plan.Inner && clause.Kind != plan.Left {
			a.fail("INVALID_LATERAL_JOIN_TYPE", "a LATERAL join must be INNER, CROSS or LEFT")
		}
		if generated := a.lateralGenerator(clause, left, rightQuery); generated != nil {
			return generated
		}
		a.outer = a.newEnv(left, "a lateral join")
	}
	right := a.query(rightQuery)
	a.outer = outer
	if a.schemaOnly {
		right = withDistinctIDs(left, right)
	}
	op := &logical.Join{Kind: clause.Kind, Lateral: clause.Lateral && refersTo(right.Plan, left.Plan.Columns)}
	if right.Broadcast {
		op.Broadcast = logical.RightSide
	} else if left.Broadcast {
		op.Broadcast = logical.LeftSide
	}
	node := &logical.Node{
		Op: op, Inputs: []*logical.Node{left.Plan, right.Plan}, Columns: slices.Concat(left.Plan.Columns, right.Plan.Columns),
	}
	scope := &logical.Scope{Plan: node, Attributes: slices.Concat(left.Attributes, right.Attributes), Inputs: []*logical.Scope{left, right}}
	if clause.On != nil {
		a.checkBareStrings(clause.On, scope)
		op.Condition = a.condition(a.newEnv(scope, joinCondition), clause.On)
	}
	if clause.Using != nil {
		a.using(scope, clause.Using)
	} else if clause.Natural {
		others := (&logical.Node{Columns: visibleColumns(right)}).Schema()
		a.using(scope, slices.DeleteFunc(namesOf(visibleColumns(left)), func(name string) bool { return others.Index(name) < 0 }))
	}
	if op.Kind == plan.Semi || op.Kind == plan.Anti {
		node.Columns = left.Plan.Columns
		scope.Inputs = append(scope.Inputs[:1:1], new(logical.Scope))
		kept := idSet(node.Columns)
		scope.Attributes = slices.DeleteFunc(scope.Attributes, func(x *logical.Attribute) bool { return !kept[x.Column.ID] })
	}
	return scope
}

func refersTo(node *logical.Node, columns []*logical.Expr) bool {
	return slices.ContainsFunc(node.OuterColumns(), func(outer *logical.Expr) bool { return hasColumn(columns, outer.ID) })
}

// withDistinctIDs gives right new column IDs if it shares any with left. That happens in a self-join of a frame whose
// scope was cached.
func withDistinctIDs(left, right *logical.Scope) *logical.Scope {
	taken := idSet(left.Plan.Columns)
	if !slices.ContainsFunc(right.Plan.Columns, func(column *logical.Expr) bool { return taken[column.ID] }) {
		return right
	}
	return withPlan(right, logical.NewProject(right.Plan, fresh(right.Plan.Columns), right.Plan.Columns))
}

// lateralGenerator makes a plain Generate of a lateral join with a generator. It is nil for other joins.
func (a *analyzer) lateralGenerator(clause *logical.JoinWith, left *logical.Scope, right *logical.Query) *logical.Scope {
	view := &logical.LateralView{Outer: clause.Kind == plan.Left}
	if alias, ok := right.Clause.(*logical.Alias); ok {
		view.Name = alias.Name
		view.Columns = alias.Columns
		right = right.Inputs[0]
	}
	function, ok := right.Clause.(*logical.TableFunction)
	always := clause.On == nil || clause.On.Kind == logical.LiteralTerm && clause.On.Value.Int == 1
	makesRows := ok && (a.isGeneratorCall(function.Call) || a.pythonFunction(function.Call) != nil)
	if !makesRows || clause.Using != nil || clause.Natural || view.Outer && !always {
		return nil
	}
	view.Call = function.Call
	scope := a.lateralView(view, left)
	if clause.On != nil {
		scope.Plan = filter(scope.Plan, a.condition(a.newEnv(scope, joinCondition), clause.On))
	}
	return scope
}

// checkBareStrings refuses a Go string that would be compared as text when a column was probably meant.
func (a *analyzer) checkBareStrings(condition *logical.Term, scope *logical.Scope) {
	for pending := []*logical.Term{condition}; len(pending) > 0; {
		term := pending[0]
		pending = append(pending[1:], term.Args...)
		if !term.Bare || term.Value.Text == "" {
			continue
		}
		for _, attribute := range scope.Attributes {
			if text := term.Value.Text; strings.EqualFold(text, attribute.Column.Name) || strings.EqualFold(text, fullName(attribute)) {
				a.fail("AMBIGUOUS_REFERENCE",
					"the string %q in this condition also names a column; write Col(%q) for the column, or Lit(%q) for the text",
					text, text, text)
			}
		}
	}
}

// using joins on the named columns, each pair of which becomes one column, before all others.
func (a *analyzer) using(scope *logical.Scope, names []string) {
	op := scope.Plan.Op.(*logical.Join)
	var conditions, made, exprs []*logical.Expr
	var keys []*logical.Attribute
	replaced := map[*logical.Attribute]bool{}
	for _, name := range names {
		left := a.usingColumn(scope.Inputs[0], name, "left")
		right := a.usingColumn(scope.Inputs[1], name, "right")
		conditions = append(conditions, a.call("=", left.Column, right.Column))
		key := left
		switch op.Kind {
		case plan.Right:
			key = right
		case plan.Full:
			either := a.coalesce(left.Column, right.Column)
			key = &logical.Attribute{Column: logical.NewColumn(left.Column.Name, either.Type)}
			made, exprs = append(made, key.Column), append(exprs, either)
		}
		keys, replaced[left], replaced[right] = append(keys, key), true, true
	}
	attributes := keys
	for _, attribute := range scope.Attributes {
		if !replaced[attribute] {
			attributes = append(attributes, attribute)
		} else if !slices.Contains(keys, attribute) {
			attributes = append(attributes,
				&logical.Attribute{Column: attribute.Column, Qualifier: attribute.Qualifier, Visibility: logical.QualifiedOnly})
		}
	}
	if op.Condition != nil {
		conditions = append(conditions, op.Condition)
	}
	op.Condition, scope.Attributes, scope.Plan = logical.NewAnd(conditions...), attributes, extend(scope.Plan, made, exprs)
}

func (a *analyzer) usingColumn(side *logical.Scope, name, which string) *logical.Attribute {
	visible := attributesWith(side, logical.Visible)
	column, _ := a.find(visible, []string{name})
	if column == nil {
		a.fail("UNRESOLVED_USING_COLUMN_FOR_JOIN", "the %s side of the join has no column %q. Its columns are %s.",
			which, name, strings.Join(namesOf(columnsOf(visible)), ", "))
	}
	return visible[slices.Index(columnsOf(visible), column)]
}
