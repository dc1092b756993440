package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/plan"
)

// origin is a column of a node.
type origin struct {
	node   *plan.Node
	column int
}

// restriction says that a join wants only those rows of a scan whose value in a column is in each of some origins.
type restriction struct {
	join    *plan.Node
	column  int      // of the scan's Columns
	origins []origin // from the join's build side downwards
}

// restrictions foresees where pushKeys will take each join's keys.
type restrictions struct {
	*execution
	scans     []*plan.Node
	of        map[*plan.Node][]restriction
	narrowed  map[*plan.Node]bool // keys pass through these
	runsWhole map[*plan.Node]bool // no limit ends these early, and no rule plans them apart
}

func (e *execution) findRestrictions(root *plan.Node) *restrictions {
	r := &restrictions{execution: e, of: map[*plan.Node][]restriction{}, narrowed: map[*plan.Node]bool{}, runsWhole: map[*plan.Node]bool{}}
	seen := map[*plan.Node]bool{}
	var visit func(node *plan.Node, whole bool)
	visit = func(node *plan.Node, whole bool) {
		if _, repeats := node.Op.(*plan.Recursive); repeats || seen[node] {
			return
		}
		seen[node], r.runsWhole[node] = true, whole
		switch op := node.Op.(type) {
		case *plan.Scan:
			r.scans = append(r.scans, node)
		case *plan.Join:
			r.addJoin(node, op)
		case *plan.Limit, *plan.TopN:
			whole = false
		case *plan.Aggregate:
			whole = whole || len(op.Calls) > 0
		}
		for _, input := range node.Inputs {
			visit(input, whole)
		}
	}
	visit(root, true)
	return r
}

func (r *restrictions) addJoin(node *plan.Node, op *plan.Join) {
	probe, build := op.Sides()
	for k, column := range probe.Keys {
		if probe.DropsUnmatched() && !op.IsNullSafe(k) && !op.NullAware {
			origins := r.lineage(nil, origin{node.Inputs[build.Input], build.Keys[k]})
			r.follow(node.Inputs[probe.Input], restriction{node, column, origins})
		}
	}
}

func (r *restrictions) follow(node *plan.Node, by restriction) {
	if r.isShared(node) {
		return
	}
	r.narrowed[node] = true
	if op, ok := node.Op.(*plan.Scan); ok {
		r.of[node] = append(r.of[node], restriction{by.join, op.Output[by.column], by.origins})
		return
	}
	for i, source := range r.sources(node, by.column) {
		if source >= 0 {
			r.follow(node.Inputs[i], restriction{by.join, source, by.origins})
		}
	}
}

// mostOrigins bounds a lineage, which keeps the search linear.
const mostOrigins = 32

// lineage appends o, and the columns below it that hold all of its values.
func (r *restrictions) lineage(found []origin, o origin) []origin {
	if len(found) == mostOrigins || slices.Contains(found, o) {
		return found
	}
	found = append(found, o)
	sources := r.sources(o.node, o.column)
	switch op := o.node.Op.(type) {
	case *plan.Union:
		return found
	case *plan.Join:
		if sources != nil && op.Kind != plan.Inner && op.Kind != plan.Semi { // a row may have no partner
			if op.Kind == plan.Right {
				sources[0] = -1
			} else {
				sources[1] = -1
			}
		}
	}
	for i, source := range sources {
		if source >= 0 {
			found = r.lineage(found, origin{o.node.Inputs[i], source})
		}
	}
	return found
}
