package settings

import (
	"errors"
	"regexp"
	"strconv"
	"sync"
	"time"
	_ "time/tzdata" // so that zones work on a machine without them
)

var (
	zones      sync.Map
	offsetZone = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(\d\d?)(?::?(\d\d?)(?::?(\d\d))?)?$`)
	})
	errZone = errors.New("want a time zone such as UTC, Europe/Lisbon or +02:00")
)

// ParseZone reads a region's name or an offset from UTC.
func ParseZone(name string) (*time.Location, error) {
	if name == "UTC" || name == "Z" || name == "UT" {
		return time.UTC, nil
	}
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	if parts := offsetZone().FindStringSubmatch(name); parts != nil {
		seconds := 0
		for _, part := range parts[2:] {
			n, _ := strconv.Atoi(part) // digits, or empty for 0
			if n > 59 {
				return nil, errZone
			}
			seconds = seconds*60 + n
		}
		if seconds > 18*3600 {
			return nil, errZone
		}
		if parts[1] == "-" {
			seconds = -seconds
		}
		return time.FixedZone(name, seconds), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, errZone
	}
	zones.Store(name, zone)
	return zone, nil
}
