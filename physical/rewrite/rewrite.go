// Package rewrite holds the physical rules that need no measurements. They run once, before a query's first stage.
//
// To add a rule, write a function of a [Plan] in a file of its own, and list it in rules. Its name becomes a setting.
package rewrite

import (
	"time"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// rules run in this order.
var rules = []rule{
	adaptiveRule("adaptive.reuse", reuseIdentical),
	physicalRule("physical.rank_limit", limitRanks),
	physicalRule("physical.count_only", markCountedColumns),
	adaptiveRule("adaptive.share_scans", shareScans, settings.PushJoinKeys),
}

// rule is one rewrite of the whole plan.
type rule struct {
	name     string // in EXPLAIN ANALYZE, and of the setting that turns the rule off
	apply    func(*Plan)
	switches []settings.Key[bool] // the rule runs only if all are true
}

func physicalRule(name string, apply func(*Plan)) rule {
	return rule{name, apply, []settings.Key[bool]{settings.Rule(name)}}
}

// adaptiveRule is a rule that prepares something for the running query, so adaptive.enabled turns it off too.
func adaptiveRule(name string, apply func(*Plan), needs ...settings.Key[bool]) rule {
	return rule{name, apply, append(needs, settings.Rule(name), settings.Adaptive)}
}

// Plan is a physical plan, with what is known of its shape.
//
// Its nodes are copies that belong to it, so a rule changes them in place. Operators and expressions are still the
// planner's: a rule that changes one gives the node a changed copy. Once Apply has returned, nothing changes,
// and any number of goroutines may use the Plan.
type Plan struct {
	Root *plan.Node

	functions  *function.Env
	thresholds settings.Thresholds
	parents    map[*plan.Node]int
	reused     map[*plan.Node]bool
}

// Apply runs the rules on a copy of a plan, and adds the time that each takes to times.
func Apply(root *plan.Node, functions *function.Env, values settings.Values, times *settings.RuleTimes) *Plan {
	p := &Plan{
		Root:      copyNodes(root, map[*plan.Node]*plan.Node{}),
		functions: functions, thresholds: settings.RuleThresholds.Get(values),
		parents: map[*plan.Node]int{}, reused: map[*plan.Node]bool{},
	}
	p.countParents()
	for _, rule := range rules {
		if !values.AreTrue(rule.switches...) {
			continue
		}
		start := time.Now()
		rule.apply(p)
		p.countParents()
		times.Add(rule.name, time.Since(start))
	}
	return p
}

func copyNodes(node *plan.Node, copies map[*plan.Node]*plan.Node) *plan.Node {
	if copies[node] == nil {
		inputs := make([]*plan.Node, len(node.Inputs))
		for i, input := range node.Inputs {
			inputs[i] = copyNodes(input, copies)
		}
		copies[node] = node.With(node.Op, inputs...)
	}
	return copies[node]
}

func (p *Plan) countParents() {
	clear(p.parents)
	var visit func(*plan.Node)
	visit = func(node *plan.Node) {
		p.parents[node]++
		if p.parents[node] > 1 {
			return
		}
		for _, input := range dependencies(node) {
			visit(input)
		}
	}
	visit(p.Root)
}

// dependencies lists the nodes whose rows a node needs: its inputs, or the keys of a scan's shared read.
func dependencies(node *plan.Node) []*plan.Node {
	if op, ok := node.Op.(*plan.Scan); ok && op.Shared != nil && op.Shared.Read.Keys != nil {
		return []*plan.Node{op.Shared.Read.Keys}
	}
	return node.Inputs
}

// IsShared reports whether a node is computed once for several parents.
// No rule may then narrow it to what only one of the parents needs.
func (p *Plan) IsShared(node *plan.Node) bool { return p.parents[node] > 1 && !isFreeToRepeat(node) }

// IsReused reports whether a node stands for several subplans that the query has written separately.
func (p *Plan) IsReused(node *plan.Node) bool { return p.reused[node] }

// isFreeToRepeat reports whether a node costs no more to run again than its stored output would cost to read.
func isFreeToRepeat(node *plan.Node) bool {
	switch node.Op.(type) {
	case *plan.Values, *plan.Range, *plan.Kept, *plan.Previous:
		return true
	default:
		return false
	}
}
