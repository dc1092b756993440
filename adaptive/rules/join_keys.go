package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// joinKeys pushes the keys of a join's build side into the scans of its probe side, which then skip the files,
// row groups and rows that cannot match. This is also known as a runtime filter, or dynamic partition pruning.
//
//	SELECT * FROM sales JOIN days USING (day) WHERE holiday
//
//	Join on day                       Join on day
//	  Scan sales               =>       Scan sales where day is among the keys of stage 0
//	  Scan days where holiday           ShuffleRead stage 0
//
// The scans that the keys can reach are marked before the join starts, and wait for the build side.
// All other work on the probe side goes ahead in the meantime.
var joinKeys = Rule{
	Setting:      settings.Rule("adaptive.join_keys"),
	BeforeJoin:   markReachableScans,
	AfterBuild:   publishKeys,
	BeforeInputs: awaitKeys,
}

// pendingKeys are the keys of a build side that is still running.
type pendingKeys struct {
	scans []string      // the labels of the scans that wait for them
	known chan struct{} // closed once stage is set
	stage *Stage        // nil if the keys are too many to filter by
}

// awaitingScan stands in a plan for a scan that cannot be planned until some joins' keys are known.
type awaitingScan struct {
	*plan.Scan
	filters []awaitedFilter
}

type awaitedFilter struct {
	plan.KeyFilter // without its Stage
	keys           *pendingKeys
}

func markReachableScans(c *Context, j *Join) error {
	probe, build := j.Op.Sides()
	j.keys = &pendingKeys{known: make(chan struct{})}
	j.Inputs[probe.Input] = c.Rewritten.FollowJoinKeys(&j.Op, j.Inputs[probe.Input], func(node *plan.Node, column, key int) plan.Op {
		var marked awaitingScan
		switch op := node.Op.(type) {
		case *plan.Scan:
			marked.Scan = op
		case *awaitingScan:
			marked = *op
		default:
			return op
		}
		filter := plan.KeyFilter{Column: marked.Output[column], Key: build.Keys[key]}
		marked.filters = append(slices.Clip(marked.filters), awaitedFilter{filter, j.keys})
		j.keys.scans = append(j.keys.scans, marked.Label)
		return &marked
	})
	return nil
}

// publishKeys lets the marked scans go on. They get the keys only if every process can hold them all.
func publishKeys(c *Context, j *Join) error {
	defer close(j.keys.known)
	if !c.isWorthSharing(j) {
		return nil
	}
	j.keys.stage = j.build()
	for _, label := range j.keys.scans {
		c.record(j.build(), "%d join keys pushed into the scan of %s", j.build().Rows, label)
	}
	return nil
}

func awaitKeys(c *Context, node *plan.Node) (*plan.Node, error) {
	marked, ok := node.Op.(*awaitingScan)
	if !ok {
		return node, nil
	}
	filtered := *marked.Scan
	for _, filter := range marked.filters {
		if err := c.Await(filter.keys.known); err != nil {
			return nil, err
		}
		if filter.keys.stage != nil {
			filter.Stage = filter.keys.stage.ID
			filter.RowsOnly = c.Shape.Distributed && filter.keys.stage.Rows > manyKeys && isScattered(&filtered, filter.Column)
			filtered.KeyFilters = append(slices.Clip(filtered.KeyFilters), filter.KeyFilter)
		}
	}
	return node.With(&filtered), nil
}

// manyKeys is the number of keys above which it is slow for a cluster's driver to fetch them, while the executors wait.
const manyKeys = 1 << 17

// isScattered reports whether nothing suggests that a column's values differ between a scan's files or row groups.
func isScattered(scan *plan.Scan, column int) bool {
	hasStats := func(file plan.File) bool { return file.Stats != nil }
	return scan.Columns[column].Origin == plan.FromData && !slices.Contains(scan.Sorted, column) &&
		!slices.ContainsFunc(scan.Files, hasStats)
}
