package civil_test

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/shoal-engine/shoal/internal/civil"
)

func TestCalendarAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		days := int64(random.Int32()>>random.IntN(20)) * int64(1-2*random.IntN(2))
		want := time.Unix(days*86400, 0).UTC()
		year, month, day := civil.Date(days)
		weekYear, week := civil.Week(days)
		wantWeekYear, wantWeek := want.ISOWeek()
		got := [...]int64{
			year, month, day, civil.Days(year, month, day), civil.YearDay(days),
			(civil.Weekday(days) + 1) % 7, weekYear, week, civil.MonthDays(year, month),
		}
		if got != [...]int64{
			int64(want.Year()), int64(want.Month()), int64(want.Day()), days, int64(want.YearDay()), int64(want.Weekday()),
			int64(wantWeekYear), int64(wantWeek), int64(want.AddDate(0, 1, -want.Day()).Day()),
		} {
			t.Fatalf("day %d, which is %s, gave %v", days, want, got)
		}
	}
}

func TestZoneAcrossClockChanges(t *testing.T) {
	location, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	micros := func(s string) int64 {
		parsed, err := time.Parse(time.DateTime, s)
		if err != nil {
			t.Fatal(err)
		}
		return parsed.UnixMicro()
	}
	zone := civil.In(location)
	for wall, instant := range map[string]string{
		"2024-03-10 01:59:59": "2024-03-10 06:59:59",
		"2024-03-10 02:30:00": "2024-03-10 07:30:00", // skipped
		"2024-03-10 03:00:00": "2024-03-10 07:00:00",
		"2024-11-03 01:30:00": "2024-11-03 05:30:00", // occurs twice
		"2024-11-03 02:00:00": "2024-11-03 07:00:00",
		"2200-07-01 00:00:00": "2200-07-01 04:00:00",
	} {
		if got := zone.Instant(micros(wall)); got != micros(instant) {
			t.Errorf("%s is %s, want %s", wall, time.UnixMicro(got).UTC(), instant)
		}
	}
	for instant := micros("2036-01-01 00:00:00"); instant < micros("2042-01-01 00:00:00"); instant += 5 * civil.Hour {
		if _, want := time.UnixMicro(instant).In(location).Zone(); zone.Offset(instant) != int64(want)*civil.Second {
			t.Fatalf("wrong offset at %s", time.UnixMicro(instant).UTC())
		}
	}
}

func TestOffsetsOfTimesInNoOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"Europe/Paris", "Australia/Lord_Howe", "Etc/GMT+5"} {
		location, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		zone := civil.In(location)
		for range 30_000 {
			instant := random.Int64N(100_000*civil.Day) - 50_000*civil.Day
			if _, want := time.UnixMicro(instant).In(location).Zone(); zone.Offset(instant) != int64(want)*civil.Second {
				t.Fatalf("wrong offset in %s at %s", name, time.UnixMicro(instant).UTC())
			}
		}
		if _, fixed := zone.Fixed(); fixed != (name == "Etc/GMT+5") {
			t.Errorf("%s is fixed: %t", name, fixed)
		}
	}
}
