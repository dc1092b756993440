package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Extreme asks for the greatest or the least value of a column.
type Extreme struct {
	Column int
	Sign   int // 1 for the greatest, -1 for the least

	// Bound is the furthest that any statistics reach, if Bounded.
	Bound   vector.Value
	Bounded bool
	claimed bool
}

// PlanExtremes plans a scan for min and max that reads only the row groups whose statistics hold each extreme. The
// other rows are yielded as NULLs, so that count(*) stays right. Statistics are only bounds, so the caller must check
// that each Bound is really found.
func (s Scan) PlanExtremes(ctx context.Context, extremes []*Extreme) (*plan.Scan, Summary, error) {
	var mutex sync.Mutex
	each := func(wanted func(*Extreme, vector.Value) bool) func(func(int) format.Stats) bool {
		return func(stats func(int) format.Stats) (read bool) {
			mutex.Lock()
			defer mutex.Unlock()
			for _, x := range extremes {
				switch known := stats(x.Column); {
				case known.AllNull:
				case x.Sign > 0 && known.HasMax:
					read = wanted(x, known.Max) || read
				case x.Sign < 0 && known.HasMin:
					read = wanted(x, known.Min) || read
				default:
					read = true
				}
			}
			return read
		}
	}
	beyond := func(x *Extreme, bound vector.Value) int {
		return x.Sign * vector.CompareValues(s.Columns[x.Column].Field.Type, bound, x.Bound)
	}
	s.mustRead = each(func(x *Extreme, bound vector.Value) bool {
		if !x.Bounded || beyond(x, bound) > 0 {
			x.Bound, x.Bounded = bound, true
		}
		return false
	})
	if _, _, err := s.Plan(ctx); err != nil {
		return nil, Summary{}, err
	}
	s.mustRead = each(func(x *Extreme, bound vector.Value) bool {
		first := !x.claimed && beyond(x, bound) == 0
		x.claimed = x.claimed || first
		return first
	})
	return s.Plan(ctx)
}

// HasDeletions reports whether a scan's files hold rows that it must leave out.
func HasDeletions(op *plan.Scan) bool {
	return slices.ContainsFunc(op.Files, func(f plan.File) bool { return len(f.Deleted) > 0 })
}
