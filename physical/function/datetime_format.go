package function

import (
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// formatting writes timestamps, given in so many microseconds, by the pattern in argument 1.
//
// A pattern such as yyyy-MM-dd gives one text for all the times in a period. Rows of a period that the batch has had
// before share that text, which is also quicker for a later GROUP BY.
//
//go:noinline
func formatting(unit int64) step {
	return compiled(1, defaultPattern, text.CompilePattern, func(pattern func(*row) (*text.Pattern, bool)) step {
		var recent [128]formattedPeriod
		return func(r *row) {
			clear(recent[:])
			for r.next() {
				p, ok := pattern(r)
				if !ok {
					continue
				}
				instant := r.int(0) * unit
				offset := r.zone.Offset(instant)
				this := clockPeriod{p, offset, civil.FloorDiv(instant+offset, p.Resolution())}
				known := &recent[uint64(this.number)%uint64(len(recent))]
				if known.clockPeriod != this {
					start := len(r.Out.Data)
					r.Out.Data = p.AppendTimestamp(r.Out.Data, instant, r.env.Zone)
					r.Out.EndBytes(r.i, start)
					*known = formattedPeriod{this, r.Out.Spans[r.i]}
				}
				r.Out.Spans[r.i] = known.text
			}
		}
	})
}

// clockPeriod stands for the times that a pattern writes alike.
type clockPeriod struct {
	pattern *text.Pattern
	offset  int64 // of the zone
	number  int64 // of the pattern's Resolution since 1970, on the wall clock
}

type formattedPeriod struct {
	clockPeriod
	text vector.Span
}
