package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// The first rows are worth a try if they are at most one in so many.
	firstRowsShare = 20
	firstRows      = 20_000
)

// tryFirstRows answers a LIMIT of a DISTINCT from the first rows of a scan, if enough of them differ.
func (e *execution) tryFirstRows(node *plan.Node, op *plan.Limit) (*plan.Node, error) {
	distinct := node.Inputs[0]
	if _, ok := distinct.Op.(*plan.Project); ok && !e.isShared(distinct) {
		distinct = distinct.Inputs[0]
	}
	grouping, ok := distinct.Op.(*plan.Aggregate)
	if !ok || len(grouping.Calls) > 0 || op.Count <= 0 || op.Count > firstRows-op.Offset || e.isShared(distinct) || !settings.Adaptive.Get(e.Settings) {
		return node, nil
	}
	rows := distinct.Inputs[0]
	if !e.isPlainScan(rows) || rows.Rows < firstRowsShare*firstRows {
		return node, nil
	}
	first, err := e.resolve(distinct.With(grouping, rows.With(&plan.Limit{Count: firstRows}, rows)))
	if err != nil {
		return nil, err
	}
	s, err := e.gather(first)
	if err != nil || s.Rows < op.Count+op.Offset {
		return node, err
	}
	if first = e.readFreely(s); distinct != node.Inputs[0] {
		first = node.Inputs[0].With(node.Inputs[0].Op, first)
	}
	return node.With(op, first), nil
}

func (e *execution) isPlainScan(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.Project:
		return !e.isShared(node) && e.isPlainScan(node.Inputs[0])
	case *plan.Scan:
		return !e.isShared(node) && format.CapabilitiesOf(op.Format).Columnar
	default:
		return false
	}
}
