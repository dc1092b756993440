package backfill

import (
	"fmt"
	"strings"

	"github.com/shoal-engine/shoal/io/delta"
)

// Progress is stored in the table itself. Each interval commits with an application transaction of its own. Its
// version holds the run's generation in the high bits, and the interval's fingerprint in the low bits. RESTORE rewinds
// these versions.
const (
	idPrefix        = delta.ShoalAppPrefix + "backfill.v1/"
	fingerprintBits = 40
)

func (r *run) columnPrefix() string { return idPrefix + strings.ToLower(r.Column) + "/" }

func (r *run) appID(in Interval) string {
	return fmt.Sprintf("%s%d/%d", r.columnPrefix(), in.Start.UnixMicro(), in.End.UnixMicro())
}

func (r *run) version(interval int) int64 {
	return r.generation<<fingerprintBits | r.fingerprints[interval]
}

// lastGeneration is that of the latest run to have touched the range.
func (r *run) lastGeneration() (last int64) {
	for id, app := range r.snapshot.Apps {
		var start, end int64
		if bounds, ok := strings.CutPrefix(id, r.columnPrefix()); ok {
			_, err := fmt.Sscanf(bounds, "%d/%d", &start, &end)
			if err == nil && start < r.whole.End.UnixMicro() && end > r.whole.Start.UnixMicro() {
				last = max(last, app.Version>>fingerprintBits)
			}
		}
	}
	return last
}

// resume carries on the latest run if that was this very job and is unfinished. Otherwise a new generation starts.
func (r *run) resume() {
	if r.snapshot == nil {
		r.generation = 1
		return
	}
	r.generation = r.lastGeneration()
	var done []int
	same := !r.Restart
	for i, o := range r.report.Outcomes {
		if stored, ok := r.snapshot.AppVersion(r.appID(o.Interval)); ok && stored>>fingerprintBits == r.generation {
			done, same = append(done, i), same && stored == r.version(i)
		}
	}
	if !same || len(done) == 0 || len(done) == len(r.report.Outcomes) {
		r.generation++
		return
	}
	for _, i := range done {
		r.report.Outcomes[i].Status = Resumed
	}
	r.note("Resuming: %d of %d intervals were done earlier. Pass --restart to compute them again.", len(done), len(r.report.Outcomes))
}
