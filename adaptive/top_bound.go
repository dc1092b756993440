package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// A top-N samples one in so many of a scan's splits, and no more splits than that.
const sampledSplits = 16

// boundedByTop gives a scan the filter that no winner of a top-N can fail, by which it skips row groups:
// the key must not come after the last winner among a few splits. The key is a column of the scan's output.
func (e *execution) boundedByTop(node *plan.Node, key plan.SortKey, count int64) (*plan.Scan, error) {
	scan, field := node.Op.(*plan.Scan), node.Schema[key.Column]
	if class := vector.ClassOf(field.Type); class != vector.Ints && class != vector.Floats && class != vector.Strings {
		return scan, nil
	}
	column := scan.Output[key.Column]
	sample, err := e.sampleOf(onlyColumns(scan, []int{column}, types.Schema{field}))
	if sample == nil || err != nil {
		return scan, err
	}
	key.Column = 0
	top, err := e.resolveTopN(sample, &plan.TopN{Keys: []plan.SortKey{key}, Count: count})
	if err != nil {
		return nil, err
	}
	winners := vector.NewBatch(top.Schema)
	s, err := e.run(cluster.Stage{Root: top, Emit: func(batch *vector.Batch) error {
		winners.Append(batch)
		return nil
	}})
	if err != nil || int64(winners.Len) < count || winners.Columns[0].IsNull(winners.Len-1) {
		return scan, err
	}
	value, last := &plan.Expr{Kind: plan.Column, Index: column, Type: field.Type}, winners.Columns[0].Value(winners.Len-1)
	filter := &plan.Expr{Kind: plan.Call, Name: "<=", Type: types.Boolean, Args: []*plan.Expr{value, plan.LiteralOf(field.Type, last)}}
	if key.Descending {
		filter.Name = ">="
	}
	if !key.NullsLast {
		isNull := &plan.Expr{Kind: plan.Call, Name: "isnull", Type: types.Boolean, Args: []*plan.Expr{value}}
		filter = &plan.Expr{Kind: plan.Or, Type: types.Boolean, Args: []*plan.Expr{isNull, filter}}
	}
	e.decide(s, settings.PushJoinKeys, "a sample's top %d bounds the scan of %s", count, scan.Label)
	bounded := *scan
	bounded.Filters = append(slices.Clip(scan.Filters), filter)
	return &bounded, nil
}

// sampleOf plans a scan of a few evenly spaced splits, the first and last among them. It is nil if there are few in all.
func (e *execution) sampleOf(node *plan.Node) (*plan.Node, error) {
	reported := e.report.Scans
	node, err := e.resolveScan(node, node.Op.(*plan.Scan))
	if e.report.Scans = reported; err != nil {
		return nil, err
	}
	scan := *node.Op.(*plan.Scan)
	all := scan.Splits
	if len(all) < sampledSplits {
		return nil, nil
	}
	scan.Splits = make([]plan.ScanSplit, min(max(len(all)/sampledSplits, 2), sampledSplits))
	for i := range scan.Splits {
		scan.Splits[i] = all[i*(len(all)-1)/(len(scan.Splits)-1)]
	}
	return node.With(&scan), nil
}
