// Package optimizer rewrites an analyzed plan into one that the planner can lower and that runs fast.
//
// A rule is one file and one line in rules. It keeps the IDs, types and order of the plan's columns.
package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/estimate"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/function"
)

type (
	node = logical.Node
	expr = logical.Expr
)

type rule struct {
	name     string
	rewrite  func(*optimizer, *node) *node
	required bool // the planner cannot do without it
}

var rules = []rule{
	{name: "inline cheap common tables", rewrite: everyNode(inlineShared)},
	{name: "merge projections", rewrite: everyNode(mergeProjections)},
	{name: "simplify expressions", rewrite: everyNode(simplify)},
	{name: "decorrelate subqueries", rewrite: everyNode(decorrelate), required: true},
	{name: "filter the rows of calls", rewrite: everyNode(filterCalls)},
	{name: "split DISTINCT aggregates", rewrite: everyNode(splitDistinct), required: true},
	{name: "group by the fields of structs", rewrite: everyNode(splitStructKeys)},
	{name: "aggregate before grouping sets", rewrite: everyNode(aggregateBeforeExpand)},
	{name: "keep the first of sorted duplicates", rewrite: everyNode(dedupeSorted), required: true},
	{name: "push filters down", rewrite: pushFilters},
	{name: "filter common tables by their uses", rewrite: filterShared},
	{name: "push the filters that are now implied", rewrite: pushFilters},
	{name: "keep the first row of each group", rewrite: everyNode(firstOfGroup)},
	{name: "drop a needless DISTINCT", rewrite: everyNode(dropDistinct)},
	{name: "drop needless sorts", rewrite: dropSorts},
	{name: "prune columns", rewrite: pruneColumns},
	{name: "join totals to their rows", rewrite: everyNode(joinTotals)},
	{name: "order joins", rewrite: orderJoins},
	{name: "merge projections", rewrite: everyNode(mergeProjections)},
	{name: "split joins on OR", rewrite: everyNode(splitOrJoin)},
	{name: "aggregate below joins", rewrite: everyNode(aggregateEarly)},
	{name: "prune columns", rewrite: pruneColumns},
	{name: "prune struct fields", rewrite: pruneFields},
}

// optimizer is what the rules share during one statement.
type optimizer struct {
	env       *function.Env
	estimates estimate.Estimator
	err       error // why the statement is refused
}

// Optimize applies the rules in order.
func Optimize(env *function.Env, values settings.Values, root *logical.Node) (_ *logical.Node, err error) {
	defer fault.Recover(&err)
	o, columns := &optimizer{env: env}, root.Columns
	optional := settings.Optimizer.Get(values)
	for _, rule := range rules {
		if !rule.required && !optional {
			continue
		}
		if root = rule.rewrite(o, root); o.err != nil {
			return nil, o.err
		}
		if !slices.EqualFunc(root.Columns, columns, (*expr).Equal) {
			return nil, fault.New("INTERNAL_ERROR", "the rule %q changed the query's columns", rule.name)
		}
	}
	return &node{Op: root.Op, Inputs: root.Inputs, Columns: columns}, nil // under their own names
}

// ReliesOn reports whether the rules count on what a built-in function does, so that no other may take its name.
func ReliesOn(name string) bool {
	return mergers[name] != "" || comparisons[name].mirrored != "" ||
		slices.Contains([]string{"avg", "first", "row_number", "try_divide", "not", "isnull", "isnotnull"}, name)
}

// everyNode applies a rewrite of one node from the leaves up. It may add columns or reorder them.
func everyNode(rewrite func(*optimizer, *node) *node) func(*optimizer, *node) *node {
	return func(o *optimizer, root *node) *node {
		return root.Transform(func(n *node) *node { return choose(rewrite(o, n), n.Columns) })
	}
}
