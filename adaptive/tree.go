package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// tree brings partial results into one unit. On a cluster, levels of mixers merge them on the way,
// so that no task reads from more than cluster.fan_in others.
func (e *execution) tree(partial *plan.Node, mixer plan.Op) (*plan.Node, error) {
	for level := partial; ; {
		s, err := e.exchange(level, plan.Exchange{}, 0)
		if err != nil {
			return nil, err
		}
		var groups []shuffle.Slice
		if e.job.Shape().Distributed {
			groups = groupsOf(s.Partitions, settings.ClusterFanIn.Get(e.Settings))
		}
		if len(groups) <= 1 {
			return s.read(shuffle.Everything), nil
		}
		e.decide(s, settings.Adaptive, "partial results merged by %d mixers", len(groups)).Rule = settings.ClusterFanIn.Name
		level = partial.With(mixer, s.read(groups...))
	}
}

// groupsOf cuts the partitions into runs in which at most n have rows.
func groupsOf(partitions []shuffle.Size, n int) (groups []shuffle.Slice) {
	seen := 0
	for p, size := range partitions {
		if size.Rows == 0 {
			continue
		}
		if seen%n == 0 {
			groups = append(groups, shuffle.Slice{From: p})
		}
		groups[len(groups)-1].To, seen = p+1, seen+1
	}
	return groups
}
