package rules

import (
	"context"
	"fmt"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// Scheduler is what a rule may ask of the running query.
//
// A plan may contain any operator. A fragment is what is left of a plan once the stages that it needs have run:
// operators that can all run inside one stage, over planned scans and reads of finished stages.
type Scheduler interface {
	// Context ends when the result of this part of the plan is no longer needed.
	Context() context.Context

	// Resolve runs the stages that a plan needs, and returns its fragment.
	Resolve(node *plan.Node) (*plan.Node, error)
	// Measure runs a plan, and stores its rows in their order.
	Measure(node *plan.Node) (*Stage, error)
	// Shuffle runs a plan, and stores its rows as an exchange distributes them.
	Shuffle(node *plan.Node, exchange plan.Exchange) (*Stage, error)
	// Collect runs a plan that has few rows, and returns them.
	Collect(node *plan.Node) (*vector.Batch, *Stage, error)
	// Once gives the stage that compute makes for a node, and calls compute only for the first to ask.
	// The stage, which may be nil, lives until the query ends.
	Once(node *plan.Node, compute func() (*Stage, error)) (*Stage, error)
	// Await blocks until another part of the plan closes done.
	Await(done <-chan struct{}) error

	// Read gives the fragment that reads a stage, in units that the rules choose.
	Read(stage *Stage, need Need) (*plan.Node, error)
	// StageOf finds the stage that a ShuffleRead reads.
	StageOf(read *plan.ShuffleRead) *Stage
	// Retain announces one more reader of a stage. Otherwise the output is freed once one stage has read it.
	Retain(stage *Stage)
	// Release withdraws one reader, and frees the output if that was the last.
	Release(stage *Stage)

	// PlanScan lists the splits that a scan must read. It does not put the scan in the report.
	PlanScan(op *plan.Scan) (*plan.Scan, scan.Summary, error)
	ReportScan(summary scan.Summary)
	ReportDecision(stage *Stage, decision Decision)
	// TimeRule calls a hook, and counts its time for the rule, less what it spends on stages and on waiting.
	TimeRule(rule string, hook func() error) error
}

// Context is what a hook works with.
type Context struct {
	*Query
	Scheduler
	rule string
}

// Decision is one change that a rule made to the plan.
type Decision struct {
	Rule   string  `json:"rule"`             // the setting that turns it off
	Reason string  `json:"reason"`           // "200 partitions coalesced to 1: 3.4 KB measured"
	Before []int64 `json:"before,omitempty"` // partition sizes in bytes, where the rule changed them
	After  []int64 `json:"after,omitempty"`
}

// record reports what the rule did, under the stage whose measurements led to it.
func (c *Context) record(stage *Stage, reason string, args ...any) {
	c.recordSizes(stage, nil, nil, reason, args...)
}

// recordSizes is record for a rule that changed the sizes of partitions.
func (c *Context) recordSizes(stage *Stage, before, after []int64, reason string, args ...any) {
	c.ReportDecision(stage, Decision{Rule: c.rule, Reason: fmt.Sprintf(reason, args...), Before: before, After: after})
}

// Resolved is a leaf that lets a fragment be part of a plan. The scheduler takes the fragment as it is.
type Resolved struct{ Fragment *plan.Node }

// Name implements plan.Op.
func (*Resolved) Name() string { return "Resolved" }

func resolved(fragment *plan.Node) *plan.Node { return fragment.With(&Resolved{fragment}) }
