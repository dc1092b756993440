// Package rules holds the rules that act on what a query's stages measure.
//
// To add a rule, declare a [Rule] in a file of its own, and list it in rules. settings.Rule makes its name a setting.
// No rule may change a query's answer, so the scheduler is correct with all of them off.
package rules

import (
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/rewrite"
)

// rules are called in this order at each of their hooks.
var rules = []*Rule{
	&bypassPartial,
	&nullKeys,
	&dropEmpty,
	&joinKeys, // The probe side waits for this rule's verdict, so it must come before any rule that measures that side.
	&shareScans,
	&extremes,
	&searchPercentiles,
	&topN,
	&distinctLimit,
	&longWindow,
	&buildSide,
	&broadcast,
	&repartition,
	&coalesce,
	&splitSlices,
	&largestFirst,
	&skewJoin,
}

// Rule changes a running query's plan in the light of what its stages have measured. It sets only the hooks that it
// needs. A hook may run stages of its own through its Context. Hooks run concurrently for independent parts of a plan,
// so they keep no state, and they change only the Join or Read that they are given: a node is replaced by a copy.
type Rule struct {
	// Setting turns the rule off, and names it in EXPLAIN ANALYZE. adaptive.enabled turns it off too.
	Setting settings.Key[bool]
	// Needs lists other settings that turn it off.
	Needs []settings.Key[bool]

	// BeforeInputs is called for each operator before anything below it has run. It returns the node, or a plan
	// to run in its place.
	BeforeInputs func(c *Context, node *plan.Node) (*plan.Node, error)
	// AfterInputs is called for each operator, once the stages that it needs have run. It returns the fragment,
	// or another fragment to take its place.
	AfterInputs func(c *Context, fragment *plan.Node) (*plan.Node, error)

	// AfterStage is called when a stage has ended.
	AfterStage func(c *Context, stage *Stage) error
	// BeforeRead is called to cut a finished stage's output into the units of the stage that will read it.
	BeforeRead func(c *Context, read *Read) error

	// BeforeJoin is called before either side of a join has run.
	BeforeJoin func(c *Context, join *Join) error
	// AfterBuild is called when a join's build side has been measured.
	AfterBuild func(c *Context, join *Join) error
	// AfterShuffle is called when both sides of a shuffled join have been partitioned.
	AfterShuffle func(c *Context, join *Join) error
}

// Query is what the rules know of one query. The scheduler calls its hook methods, each of which applies all the rules
// that are on. It never changes, so it is safe for concurrent use.
type Query struct {
	cluster.Query
	Rewritten *rewrite.Plan // the plan that is being run
	Shape     cluster.Shape

	Thresholds settings.Thresholds
	enabled    []*Rule
}

// NewQuery picks the rules that a query's settings leave on.
func NewQuery(query cluster.Query, rewritten *rewrite.Plan, shape cluster.Shape) *Query {
	q := &Query{Query: query, Rewritten: rewritten, Shape: shape, Thresholds: settings.RuleThresholds.Get(query.Settings)}
	for _, rule := range rules {
		if q.Settings.AreTrue(settings.Adaptive, rule.Setting) && q.Settings.AreTrue(rule.Needs...) {
			q.enabled = append(q.enabled, rule)
		}
	}
	return q
}

// BeforeInputs applies the hooks of that name.
func (q *Query) BeforeInputs(s Scheduler, node *plan.Node) (*plan.Node, error) {
	return q.replaceNode(s, node, func(rule *Rule) nodeHook { return rule.BeforeInputs })
}

// AfterInputs applies the hooks of that name.
func (q *Query) AfterInputs(s Scheduler, fragment *plan.Node) (*plan.Node, error) {
	return q.replaceNode(s, fragment, func(rule *Rule) nodeHook { return rule.AfterInputs })
}

// AfterStage applies the hooks of that name.
func (q *Query) AfterStage(s Scheduler, stage *Stage) error {
	return apply(q, s, stage, func(rule *Rule) hook[*Stage] { return rule.AfterStage })
}

// BeforeRead applies the hooks of that name.
func (q *Query) BeforeRead(s Scheduler, read *Read) error {
	return apply(q, s, read, func(rule *Rule) hook[*Read] { return rule.BeforeRead })
}

// BeforeJoin applies the hooks of that name.
func (q *Query) BeforeJoin(s Scheduler, join *Join) error {
	return apply(q, s, join, func(rule *Rule) hook[*Join] { return rule.BeforeJoin })
}

// AfterBuild applies the hooks of that name until one of them drops the join. It leaves the join with a Strategy.
func (q *Query) AfterBuild(s Scheduler, join *Join) error {
	err := apply(q, s, join, func(rule *Rule) hook[*Join] {
		if join.Strategy == Dropped {
			return nil
		}
		return rule.AfterBuild
	})
	if join.Strategy == Undecided {
		join.Strategy = q.plannedStrategy(join)
	}
	return err
}

// AfterShuffle applies the hooks of that name.
func (q *Query) AfterShuffle(s Scheduler, join *Join) error {
	return apply(q, s, join, func(rule *Rule) hook[*Join] { return rule.AfterShuffle })
}

type (
	hook[T any] = func(*Context, T) error
	nodeHook    = func(*Context, *plan.Node) (*plan.Node, error)
)

// apply calls one hook of each rule that is on and has it, and times the calls.
func apply[T any](q *Query, s Scheduler, subject T, hookOf func(*Rule) hook[T]) error {
	c := &Context{Query: q, Scheduler: s}
	for _, rule := range q.enabled {
		hook := hookOf(rule)
		if hook == nil {
			continue
		}
		c.rule = rule.Setting.Name
		if err := s.TimeRule(c.rule, func() error { return hook(c, subject) }); err != nil {
			return err
		}
	}
	return nil
}

// replaceNode is apply for the hooks that return a node, each of which gets the node that the one before returned.
func (q *Query) replaceNode(s Scheduler, node *plan.Node, hookOf func(*Rule) nodeHook) (*plan.Node, error) {
	err := apply(q, s, &node, func(rule *Rule) hook[**plan.Node] {
		replace := hookOf(rule)
		if replace == nil {
			return nil
		}
		return func(c *Context, node **plan.Node) (err error) {
			*node, err = replace(c, *node)
			return err
		}
	})
	return node, err
}
