package backfill

import (
	"fmt"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Step is the length of an interval, in the session's time zone.
type Step string

// The steps.
const (
	Hour  Step = "hour"
	Day   Step = "day"
	Month Step = "month"
)

const mostIntervals = 200_000

// Interval is the time from Start up to End, in the session's time zone.
type Interval struct {
	Start, End time.Time
	wholeDays  bool // so are all the intervals of its run
}

// Bounds gives Start and End as dates if the run is of whole days, and otherwise as timestamps. They are :start and :end.
func (in Interval) Bounds() (start, end dataframe.Column) {
	if in.wholeDays {
		return dataframe.Lit(in.format(in.Start)).Cast("date"), dataframe.Lit(in.format(in.End)).Cast("date")
	}
	return dataframe.Lit(in.Start), dataframe.Lit(in.End)
}

// Contains is the condition that a date or timestamp column lies in the interval.
func (in Interval) Contains(column string) dataframe.Column {
	start, end := in.Bounds()
	return dataframe.Col(column).Ge(start).And(dataframe.Col(column).Lt(end))
}

// condition is Contains in SQL.
func (in Interval) condition(column string) string {
	kind := "TIMESTAMP"
	if in.wholeDays {
		kind = "DATE"
	}
	return fmt.Sprintf("%[1]s >= %[2]s '%[3]s' AND %[1]s < %[2]s '%[4]s'", column, kind, in.format(in.Start), in.format(in.End))
}

func (in Interval) format(t time.Time) string {
	if in.wholeDays {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.RFC3339Nano)
}

// String gives the bounds, as "2024-01-01 to 2024-01-02".
func (in Interval) String() string { return in.format(in.Start) + " to " + in.format(in.End) }

func invalid(format string, args ...any) error { return fault.New("INVALID_BACKFILL", format, args...) }

// splitRange steps from start to end. The last interval may be short.
func splitRange(start, end time.Time, step Step) ([]Interval, error) {
	switch {
	case step != Hour && step != Day && step != Month:
		return nil, invalid("cannot step by %q: want hour, day or month", step)
	case start.IsZero() || !start.Before(end):
		return nil, invalid("the range from %s to %s is empty", start.Format(time.RFC3339), end.Format(time.RFC3339))
	}
	var intervals []Interval
	wholeDays := step != Hour && startsDay(start) && startsDay(end)
	for from, n := start, 1; from.Before(end); n++ {
		to := step.after(start, n)
		if to.After(end) {
			to = end
		}
		if n > mostIntervals {
			return nil, invalid("the range has over %d intervals; take a longer step", mostIntervals)
		}
		if to.After(from) { // a zone may skip a whole day
			intervals, from = append(intervals, Interval{from, to, wholeDays}), to
		}
	}
	return intervals, nil
}

// after counts from the start each time, so that a short month or a skipped hour does not shift later intervals.
func (s Step) after(start time.Time, n int) time.Time {
	if s == Hour {
		return start.Add(time.Duration(n) * time.Hour)
	}
	year, month, day := start.Date()
	if s == Month {
		month += time.Month(n)
		day = min(day, time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day())
	} else {
		day += n
	}
	if startsDay(start) {
		return dayStart(year, month, day, start.Location())
	}
	return time.Date(year, month, day, start.Hour(), start.Minute(), start.Second(), start.Nanosecond(), start.Location())
}

// dayStart is midnight, or where a zone skips or repeats that, the first moment of the day.
func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	midnight := time.Date(year, month, day, 0, 0, 0, 0, zone)
	began, ends := midnight.ZoneBounds()
	if midnight.Hour() > 12 {
		return ends
	}
	if before := midnight.Add(-time.Nanosecond); before.Day() == midnight.Day() && !began.IsZero() {
		_, earlier := began.Add(-time.Nanosecond).Zone()
		_, later := midnight.Zone()
		return midnight.Add(-time.Duration(earlier-later) * time.Second)
	}
	return midnight
}

func startsDay(t time.Time) bool { return t.Add(-time.Nanosecond).Day() != t.Day() }
