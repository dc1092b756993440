// Package optimizer rewrites an analyzed plan into one that the planner can lower and that runs fast.
//
// A rule is one file and one line in rules. The rules run once each, in the order of that list, and use only
// estimates; what can be measured is decided later, in package adaptive/rules. Every rule keeps three promises:
//
//   - It changes no node. It builds new ones, and shares those that stay the same.
//   - Its result has the same columns, with the same IDs and types, in the same order.
//   - It does not make a query fail that would have succeeded. [optimizer.safe] says what may be computed for
//     extra rows, and [optimizer.volatile] what must be computed exactly where it is.
//
// The plans in the comments have the root on top, and each input indented below its consumer.
package optimizer

import (
	"slices"
	"time"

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

// rule is one rewrite of the whole plan.
type rule struct {
	name    string // in EXPLAIN ANALYZE, and of the setting that turns the rule off
	rewrite func(*optimizer, *node) *node
	isOn    func(settings.Values) bool
}

// optional is a rule that only makes queries faster. Its own setting turns it off, and so does optimizer.enabled.
func optional(name string, rewrite func(*optimizer, *node) *node) rule {
	setting := settings.Rule("optimizer." + name)
	isOn := func(values settings.Values) bool { return settings.Optimizer.Get(values) && setting.Get(values) }
	return rule{setting.Name, rewrite, isOn}
}

// required is a rule that the planner or a right answer depends on, so no setting turns it off.
func required(name string, rewrite func(*optimizer, *node) *node) rule {
	return rule{"optimizer." + name, rewrite, func(settings.Values) bool { return true }}
}

// rules run in this order. A rule that is listed twice has one setting and one time.
var rules = []rule{
	optional("inline_shared", everyNode(inlineShared)),
	optional("merge_projections", everyNode(mergeProjections)),
	optional("simplify", everyNode(simplify)),
	required("decorrelate", everyNode(decorrelate)),
	optional("filter_calls", everyNode(filterCalls)),
	required("split_distinct", everyNode(splitDistinct)),
	optional("split_struct_keys", everyNode(splitStructKeys)),
	optional("aggregate_before_expand", everyNode(aggregateBeforeExpand)),
	required("dedupe_sorted", everyNode(dedupeSorted)),
	optional("push_filters", pushFilters),
	optional("filter_shared", filterShared),
	optional("push_filters", pushFilters), // those that filter_shared has implied
	optional("filter_external", everyNode(filterExternal)),
	optional("first_of_group", everyNode(firstOfGroup)),
	optional("drop_distinct", everyNode(dropDistinct)),
	optional("drop_sorts", dropSorts),
	optional("sort_by_partition", sortByPartition),
	optional("prune_columns", pruneColumns),
	optional("join_totals", everyNode(joinTotals)),
	optional("order_joins", orderJoins),
	optional("merge_projections", everyNode(mergeProjections)),
	required("guard_keys", everyNode(guardKeys)), // without it, the rules that make keys of filters could fail a query
	optional("split_or_join", everyNode(splitOrJoin)),
	optional("aggregate_early", everyNode(aggregateEarly)),
	optional("share_json", everyNode(shareJSON)),
	optional("share_percentiles", everyNode(sharePercentiles)),
	optional("prune_columns", pruneColumns),
	optional("prune_fields", pruneFields),
}

// optimizer is what the rules share during one statement.
type optimizer struct {
	env        *function.Env
	estimates  estimate.Estimator
	thresholds settings.Thresholds
	err        error // why the statement is refused
}

// Optimize applies the rules in order, and reports the time that each took.
func Optimize(env *function.Env, values settings.Values, root *logical.Node) (_ *logical.Node, times settings.RuleTimes, err error) {
	defer fault.Recover(&err)
	o := &optimizer{env: env, thresholds: settings.RuleThresholds.Get(values)}
	columns := root.Columns
	for _, rule := range rules {
		if !rule.isOn(values) {
			continue
		}
		start := time.Now()
		root = rule.rewrite(o, root)
		times.Add(rule.name, time.Since(start))
		if o.err != nil {
			return nil, nil, o.err
		}
		if !slices.EqualFunc(root.Columns, columns, (*expr).Equal) {
			return nil, nil, fault.New("INTERNAL_ERROR", "the rule %s changed the query's columns", rule.name)
		}
	}
	return &node{Op: root.Op, Inputs: root.Inputs, Columns: columns}, times, nil // under their own names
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
