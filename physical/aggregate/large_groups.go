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

func (c *Call) keepsValues() bool { return c.Bound.State.Kind == types.KindArray }

// checkBudget fails before the process runs out of memory. A partial step needs no check, since it flushes its table.
// The limit is half of the budget, because making the result copies the values.
func (h *Hash) checkBudget() error {
	for i, call := range h.calls {
		if h.op.Step != plan.Partial && call.keepsValues() && call.nextPass == nil && call.Size() > max(int64(h.budget)/2, alwaysAllowed) {
			return fault.New("MEMORY_LIMIT_EXCEEDED",
				"the values that %s keeps for one group do not fit the memory budget of %s; raise the setting memory, or group by more keys",
				h.op.Calls[i].Name, settings.FormatSize(int64(h.budget)))
		}
	}
	return nil
}
