package adaptive

import (
	"cmp"
	"context"
	"slices"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// DryRun says what a query would scan, after pruning columns, partitions and row groups.
// Join keys and limits may save more when it runs.
func DryRun(ctx context.Context, query Query) (scans []Scan, err error) {
	defer fault.Recover(&err)
	var nodes []*plan.Node
	query.Plan.WalkOnce(func(node *plan.Node) { nodes = append(nodes, node) })
	for _, node := range nodes {
		if op, ok := node.Op.(*plan.Scan); ok {
			_, summary, err := scan.Scan{Scan: op, Functions: query.Functions, Input: query.Files}.Plan(ctx)
			if err != nil {
				return nil, err
			}
			scans = append(scans, summary)
		}
	}
	slices.SortFunc(scans, func(a, b Scan) int { return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Bytes, b.Bytes)) })
	return scans, nil
}

func checkCost(ctx context.Context, query Query) error {
	limit := settings.MaxBytesScanned.Get(query.Settings)
	if limit == 0 {
		return nil
	}
	scans, err := DryRun(ctx, query)
	var bytes int64
	for _, s := range scans {
		bytes += s.Bytes
	}
	if bytes > limit {
		return fault.New("MAX_BYTES_SCANNED_EXCEEDED", "the query would scan %s, and %s is %s; narrow the query or raise the limit",
			settings.FormatSize(bytes), settings.MaxBytesScanned.Name, settings.FormatSize(limit))
	}
	return err
}
