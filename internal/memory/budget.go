// Package memory accounts for the memory that operators hold, and allocates large buffers.
//
// The process has one counter of reserved bytes. Whatever holds many rows keeps a [Reservation], and resizes it as it
// grows. A request that would take the counter past the [Budget] is refused, and the holder then spills or passes its
// rows on. The accounting is cooperative: it does not allocate or free anything.
package memory

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const assumedMachine = 8 << 30

// DefaultLimit is 60% of the least of the machine's memory, the cgroup's limit and GOMEMLIMIT.
var DefaultLimit = sync.OnceValue(func() int64 {
	return min(machineBytes(), debug.SetMemoryLimit(-1)) / 10 * 6
})

// used counts the reservations of all sessions in the process.
var used atomic.Int64

// Used is the number of bytes that the process has reserved.
func Used() int64 { return used.Load() }

// Budget is a limit in bytes. It is compared with the reservations of the whole process, so sessions with different
// budgets still count each other's memory.
type Budget int64

// Reservation records the bytes that one holder uses. The holder must call Release. One Reservation is not safe for
// concurrent use, but different ones are independent.
type Reservation struct {
	budget Budget
	bytes  int64
}

// Reserve starts an empty reservation.
func (b Budget) Reserve() *Reservation { return &Reservation{budget: b} }

// TryResize sets the reservation to bytes, if the budget allows. A holder that is refused spills.
func (r *Reservation) TryResize(bytes int64) bool {
	growth := bytes - r.bytes
	if used.Add(growth) > int64(r.budget) && growth > 0 {
		used.Add(-growth)
		return false
	}
	r.bytes = bytes
	return true
}

// Resize records memory that the holder cannot work without, so that others spill sooner.
func (r *Reservation) Resize(bytes int64) {
	used.Add(bytes - r.bytes)
	r.bytes = bytes
}

// Bytes is the reservation's size.
func (r *Reservation) Bytes() int64 { return r.bytes }

// Release gives everything back.
func (r *Reservation) Release() { r.Resize(0) }
