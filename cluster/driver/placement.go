package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// largestValues is the most bytes of the driver's own rows that travel inside a plan.
const largestValues = 256 << 10

// reasonForDriver says why a stage should run on the driver, or is empty if it should run on the executors.
func (r *runner) reasonForDriver(s *stage) string {
	reason := needsDriver(s.Root, s.userCode, r.members)
	if reason == "" && r.isSmall(s) {
		return "it is small"
	}
	return reason
}

// Explain says what of a plan will not run on the executors, or nothing.
func (c *Cluster) Explain(ctx context.Context, query cluster.Query) string {
	members, _ := c.list(ctx, listEvery) // the old list serves
	if reason := needsDriver(query.Plan, userCodeOf(query.Functions, query.Plan), members); reason != "" {
		return "A stage will run on the driver: " + reason + "\n"
	}
	return ""
}

// needsDriver gives the reason why no executor can run a plan, if there is one.
func needsDriver(root *plan.Node, code userCode, members []peer.Member) (reason string) {
	var valuesBytes int64
	root.WalkOnce(func(node *plan.Node) {
		switch op := node.Op.(type) {
		case *plan.Values:
			for _, batch := range op.Batches {
				valuesBytes += batch.Size()
			}
			if valuesBytes > largestValues {
				reason = "it reads rows in the driver's memory"
			}
		case *plan.Scan:
			if slices.ContainsFunc(op.Files, func(f plan.File) bool { return store.IsInherited(f.Path) }) {
				reason = "it reads the driver's standard input"
			} else if slices.ContainsFunc(op.Files, func(f plan.File) bool { return f.Opener != nil }) {
				reason = "it reads a web address, which only the driver knows"
			}
		case *plan.Recursive, *plan.Previous, *plan.Kept: // The scheduler replaces these before anything runs.
		default:
			if !plan.IsPortable(op) {
				reason = fmt.Sprintf("%s is Go code in the driver", op.Name())
			}
		}
	})
	return cmp.Or(reason, code.missingOn(members))
}

// isSmall reports whether a stage has work for only one worker and reads little. A stage that calls a user's function
// is never small, since the cost of the function is unknown.
func (r *runner) isSmall(s *stage) bool {
	switch {
	case s.units == 0:
		return true
	case s.units > 1 && !cluster.IsTiny(s.Root) || !s.userCode.isEmpty():
		return false
	}
	var bytes float64
	for _, input := range s.inputs {
		bytes += float64(input.bytes)
	}
	s.Root.Walk(func(node *plan.Node) {
		switch op := node.Op.(type) {
		case *plan.Range:
			bytes += 8 * float64(op.Len())
		case *plan.Scan:
			for _, split := range op.Splits {
				bytes += float64(split.Bytes)
			}
		}
	})
	return bytes < float64(settings.DriverStageSize.Get(r.query.Settings))
}
