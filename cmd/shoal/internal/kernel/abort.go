package kernel

import "time"

// clockMargin bounds the delay of a client's quickest message, for a client whose clock is not the kernel's.
const clockMargin = time.Second

// abortPolicy decides which cells are skipped after one has failed: all that were requested before the error
// was sent, however late they arrive. So the rest of a "run all" never runs, even on a busy machine.
//
// A request carries the time at which its client made it, but by the client's clock, which may be a browser's on
// another machine. The policy therefore keeps each client's shortest apparent delay. Where that is small and
// positive, the clocks agree. Otherwise it is their difference plus a real delay, and the policy allows clockMargin
// for the latter. It may then also skip a cell that was requested just after the error, which harms nothing.
type abortPolicy struct {
	failedAt      time.Time
	shortestDelay map[string]time.Duration // by the client's session
}

// observe learns from a request how its client's clock relates to the kernel's.
func (p *abortPolicy) observe(r *request) {
	if r.made.IsZero() {
		return
	}
	delay := r.arrived.Sub(r.made)
	if shortest, known := p.shortestDelay[r.client]; !known || delay < shortest {
		p.shortestDelay[r.client] = delay
	}
}

// aborts reports whether a request, which has been observed, was made before the last error was sent.
func (p *abortPolicy) aborts(r *request) bool {
	if r.arrived.Before(p.failedAt) {
		return true
	}
	if r.made.IsZero() {
		return false
	}
	var clockOffset time.Duration
	if delay := p.shortestDelay[r.client]; delay < 0 || delay > clockMargin {
		clockOffset = delay - clockMargin
	}
	return r.made.Add(clockOffset).Before(p.failedAt)
}
