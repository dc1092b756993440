package civil

import (
	"math"
	"sync/atomic"
	"time"
	"unsafe"
)

// Zone converts between instants and wall-clock times in one time zone. It caches the last UTC offset and the period
// for which that holds, so that nearby times need no look-up. Because of the cache, each goroutine needs its own Zone.
type Zone struct {
	location         *time.Location
	from, to, offset int64
}

// In starts a Zone. A nil location is UTC.
func In(location *time.Location) Zone {
	if location == nil || location == time.UTC {
		return Zone{location: time.UTC, from: math.MinInt64, to: math.MaxInt64}
	}
	return Zone{location: location}
}

// Location is what the Zone was made from.
func (z *Zone) Location() *time.Location { return z.location }

// Offset is how many microseconds the wall clock is ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if instant < z.from || instant >= z.to {
		z.seek(instant)
	}
	return z.offset
}

// recent caches offsets by zone and by period of three days, for times that arrive in no order.
var recent [1 << 14]atomic.Pointer[Zone]

func (z *Zone) seek(instant int64) {
	slot := &recent[(uintptr(instant>>38)+uintptr(unsafe.Pointer(z.location))*61)%uintptr(len(recent))]
	found := slot.Load()
	if found == nil || found.location != z.location || instant < found.from || instant >= found.to {
		found = lookUp(z.location, instant)
		slot.Store(found)
	}
	z.from, z.to, z.offset = found.from, found.to, found.offset
}

func lookUp(location *time.Location, instant int64) *Zone {
	t := time.UnixMicro(instant).In(location)
	_, seconds := t.Zone()
	z := &Zone{location, math.MinInt64, math.MaxInt64, int64(seconds) * Second}
	start, end := t.ZoneBounds()
	if !start.IsZero() {
		z.from = start.UnixMicro()
	}
	if !end.IsZero() {
		z.to = end.UnixMicro()
	}
	return z
}

// Fixed gives the offset of a zone that never changes it.
func (z *Zone) Fixed() (offset int64, ok bool) {
	offset = z.Offset(0)
	return offset, z.from == math.MinInt64 && z.to == math.MaxInt64
}

// Wall is what the clock shows at an instant.
func (z *Zone) Wall(instant int64) int64 { return instant + z.Offset(instant) }

// Instant undoes Wall. A time that occurs twice is the first, and one that is skipped moves forward.
func (z *Zone) Instant(wall int64) int64 {
	before := z.Offset(wall - Day)
	if z.Offset(wall-before) == before {
		return wall - before
	}
	if after := z.Offset(wall + Day); z.Offset(wall-after) == after {
		return wall - after
	}
	return wall - before
}

// Move is like Instant, for a wall time that was computed from the given instant. If the wall time occurs twice, it
// picks the occurrence with that instant's offset.
func (z *Zone) Move(instant, wall int64) int64 {
	if offset := z.Offset(instant); z.Offset(wall-offset) == offset {
		return wall - offset
	}
	return z.Instant(wall)
}
