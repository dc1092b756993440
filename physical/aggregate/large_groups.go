package aggregate

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// A shuffle cannot divide one group, so a call that keeps its group's values may outgrow the budget. An exact percentile
// then reads the unit again instead, several times. A call whose result is those values fails.

// alwaysAllowed is the size up to which a call's values are kept however small the budget is.
const alwaysAllowed = 64 << 20

// NextPass follows a pass over the rows, and reports whether some call needs to be given them again.
func (h *Hash) NextPass() bool {
	asked := h.rereading
	if asked == nil {
		asked = h.calls
	}
	h.rereading = nil
	for _, call := range asked {
		if call.nextPass != nil && call.nextPass() {
			h.rereading = append(h.rereading, call)
		}
	}
	return h.rereading != nil
}

func (h *Hash) addAgain(batch *vector.Batch) error {
	for _, call := range h.rereading {
		if err := call.Add(h.groups, batch); err != nil {
			return err
		}
	}
	return nil
}

// CheckBudget fails, before the process runs out of memory, if the call keeps its groups' values and they do not fit.
// The limit is half of the budget, because making the result copies the values.
func (c *Call) CheckBudget() error {
	keepsValues := c.Bound.State.Kind == types.KindArray && c.nextPass == nil
	if !keepsValues || c.Size() <= max(int64(c.budget)/2, alwaysAllowed) {
		return nil
	}
	return fault.New("MEMORY_LIMIT_EXCEEDED",
		"the values that %s keeps for one group or frame do not fit the memory budget of %s; "+
			"raise the setting memory, or make the groups smaller",
		c.name, settings.FormatSize(int64(c.budget)))
}

// checkBudget lets a partial step be, since that flushes its table when memory is short.
func (h *Hash) checkBudget() error {
	for i := 0; i < len(h.calls) && h.op.Step != plan.Partial; i++ {
		if err := h.calls[i].CheckBudget(); err != nil {
			return err
		}
	}
	return nil
}
