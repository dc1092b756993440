package rewrite

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/plan"
)

// nodeColumn is a column of a node's output.
type nodeColumn struct {
	node   *plan.Node
	column int
}

// restriction says that a join needs only those rows of a scan whose value in a column is among the join's keys.
type restriction struct {
	join   *plan.Node
	column int // of the scan's Columns
	// keySources are columns that each hold all of the keys: the build side's own, and those below it.
	keySources []nodeColumn
}

// restrictions foresees where the join_keys rule will push each join's keys once the query runs.
type restrictions struct {
	*Plan
	scans     []*plan.Node
	ofScan    map[*plan.Node][]restriction
	narrowed  map[*plan.Node]bool // some join's keys reach these nodes
	runsWhole map[*plan.Node]bool // no limit ends these early, and no rule plans them separately
}

func findRestrictions(p *Plan) *restrictions {
	r := &restrictions{
		Plan: p, ofScan: map[*plan.Node][]restriction{}, narrowed: map[*plan.Node]bool{}, runsWhole: map[*plan.Node]bool{},
	}
	var visit func(node *plan.Node, runsWhole bool)
	visit = func(node *plan.Node, runsWhole bool) {
		_, seen := r.runsWhole[node]
		if _, repeats := node.Op.(*plan.Recursive); repeats || seen {
			return
		}
		r.runsWhole[node] = runsWhole
		switch op := node.Op.(type) {
		case *plan.Scan:
			r.scans = append(r.scans, node)
		case *plan.Join:
			r.addJoin(node, op)
		case *plan.Limit, *plan.TopN:
			runsWhole = false
		case *plan.Aggregate:
			runsWhole = runsWhole || len(op.Calls) > 0
		}
		for _, input := range node.Inputs {
			visit(input, runsWhole)
		}
	}
	visit(p.Root, true)
	return r
}

func (r *restrictions) addJoin(join *plan.Node, op *plan.Join) {
	probe, build := op.Sides()
	r.FollowJoinKeys(op, join.Inputs[probe.Input], func(node *plan.Node, column, key int) plan.Op {
		r.narrowed[node] = true
		if table, ok := node.Op.(*plan.Scan); ok {
			sources := r.appendLineage(nil, nodeColumn{join.Inputs[build.Input], build.Keys[key]})
			r.ofScan[node] = append(r.ofScan[node], restriction{join, table.Output[column], sources})
		}
		return node.Op
	})
}

// longestLineage keeps the search linear in the plan's size.
const longestLineage = 32

// appendLineage appends a column, and the columns below it that hold all of its values.
func (p *Plan) appendLineage(found []nodeColumn, c nodeColumn) []nodeColumn {
	if len(found) == longestLineage || slices.Contains(found, c) {
		return found
	}
	found = append(found, c)
	sources := p.ColumnSources(c.node, c.column)
	switch op := c.node.Op.(type) {
	case *plan.Union: // No one input has all the values.
		return found
	case *plan.Join: // A row may have no partner, so the other side may lack its key.
		switch {
		case sources == nil || op.Kind == plan.Inner || op.Kind == plan.Semi:
		case op.Kind == plan.Right:
			sources[0] = NoSource
		default:
			sources[1] = NoSource
		}
	}
	for i, source := range sources {
		if source != NoSource {
			found = p.appendLineage(found, nodeColumn{c.node.Inputs[i], source})
		}
	}
	return found
}

// isRestrictedOnlyBy reports whether no other join's keys reach a scan.
func (r *restrictions) isRestrictedOnlyBy(scan, join *plan.Node) bool {
	return !slices.ContainsFunc(r.ofScan[scan], func(by restriction) bool { return by.join != join })
}
