package aggregate

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// With few groups, each update of a state waits for the one before it. So while there are few, each
// group has several states, its lanes, which rows take in turn. They are merged before they are read.
const (
	lanes               = 8
	mostGroupsWithLanes = 64
)

// startLanes decides on the first batch, if that suggests enough rows to repay the merging.
func (h *Hash) startLanes(rows int) {
	h.hasLanes = rows >= vector.BatchRows/4 && h.table.Len() > 1 && h.table.Len() <= mostGroupsWithLanes &&
		!slices.ContainsFunc(h.calls, func(c *Call) bool { return c.Bound.OrderSensitive })
}

func spreadOverLanes(groups []int32) {
	// Two groups in each word, and so four words for each turn of the lanes.
	turns := memory.View[[lanes / 2]uint64](memory.Bytes(groups))
	for i := range turns {
		t := &turns[i]
		t[0], t[1], t[2], t[3] = t[0]*lanes+1<<32, t[1]*lanes+(3<<32|2), t[2]*lanes+(5<<32|4), t[3]*lanes+(7<<32|6)
	}
	for i := lanes * len(turns); i < len(groups); i++ {
		groups[i] *= lanes
	}
}

// mergeLanes leaves one state for each of the first n groups.
func (h *Hash) mergeLanes(n int) error {
	h.hasLanes = false
	groups := memory.Make[int32](n*lanes, n*lanes)
	for i := range groups {
		groups[i] = int32(i / lanes)
	}
	for _, call := range h.calls {
		if err := call.State(0, len(groups), &h.flat); err != nil {
			return err
		}
		states := h.flat.Clone()
		call.Resize(0)
		call.Resize(n)
		if err := call.Merge(groups, states); err != nil {
			return err
		}
	}
	return nil
}
