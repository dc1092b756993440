package adaptive

import (
	"fmt"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// mergeInTree brings partial results into one unit. On a cluster, levels of intermediate merges reduce them on the way,
// so that no task reads from more than cluster.fan_in others.
func (b *branch) mergeInTree(partial *plan.Node, merge plan.Op) (*plan.Node, error) {
	for level := partial; ; {
		s, err := b.exchange(level, plan.Exchange{}, 0)
		if err != nil {
			return nil, err
		}
		var groups []shuffle.Slice
		if b.runner.Shape().Distributed {
			groups = groupsOf(s.Partitions, settings.ClusterFanIn.Get(b.query.Settings))
		}
		if len(groups) <= 1 {
			return s.Fragment(shuffle.Everything), nil
		}
		reason := fmt.Sprintf("partial results reduced by %d intermediate merges", len(groups))
		b.ReportDecision(s, Decision{Rule: settings.ClusterFanIn.Name, Reason: reason})
		level = partial.With(merge, s.Fragment(groups...))
	}
}

// groupsOf cuts the partitions into runs, in each of which at most fanIn partitions have rows.
func groupsOf(partitions []shuffle.Size, fanIn int) (groups []shuffle.Slice) {
	seen := 0
	for p, size := range partitions {
		if size.Rows == 0 {
			continue
		}
		if seen%fanIn == 0 {
			groups = append(groups, shuffle.Slice{From: p})
		}
		groups[len(groups)-1].To = p + 1
		seen++
	}
	return groups
}
