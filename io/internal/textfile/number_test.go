package textfile

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/internal/civil"
)

func padded(s string) []byte { return append([]byte(s), make([]byte, Padding)...) }

func TestDateKnowsEveryDay(t *testing.T) {
	for day := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2500; day = day.Add(24 * time.Hour) {
		if got, ok := Date(padded(day.Format(time.DateOnly)), 0); !ok || got != day.Unix()/86400 {
			t.Fatalf("%v is day %d, %v", day, got, ok)
		}
	}
}

func TestFractionsRoundAsTheLibrarys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		digits := strconv.FormatUint(1+random.Uint64N(1e19-1)>>random.IntN(16), 10)
		point := random.IntN(9)
		s := "-"[:random.IntN(2)] + cmp.Or(digits[:point], "0") + "." + digits[point:]
		want, _ := strconv.ParseFloat(s, 64)
		if got, end := Fraction(padded(s), 0); got != want || end != len(s) {
			t.Fatalf("%s is %v, and ends at %d", s, got, end)
		}
	}
}

// FuzzQuickPaths checks that what they accept, the standard library reads the same.
func FuzzQuickPaths(f *testing.F) {
	for _, seed := range []string{
		"-123456789.125", "0.1", "12345678", "1234567890123456", "2023-02-29", "2024-02-29 23:59:59.5", "1969-12-31T00:00:00Z",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if x, scale, end := Number(padded(s), 0); end >= 0 {
			if want, err := strconv.ParseFloat(s[:end], 64); err != nil || math.Float64bits(Double(x, scale)) != math.Float64bits(want) {
				t.Errorf("%q is %d at scale %d", s, x, scale)
			}
		}
		if got, end := Fraction(padded(s), 0); end >= 0 {
			if want, err := strconv.ParseFloat(s[:end], 64); err != nil || got != want {
				t.Errorf("%q is %v", s, got)
			}
		}
		if days, ok := Date(padded(s), 0); ok {
			if want, err := time.Parse(time.DateOnly, s[:10]); err != nil || want.Unix() != days*86400 {
				t.Errorf("%q is day %d", s, days)
			}
		}
		zone := civil.In(nil)
		if micros, ok := Timestamp(padded(s), 0, len(s), &zone); ok {
			iso := s[:10] + "T" + s[11:]
			if s[len(s)-1] != 'Z' {
				iso += "Z"
			}
			if want, err := time.Parse(time.RFC3339, iso); err != nil || want.UnixMicro() != micros {
				t.Errorf("%q is %d", s, micros)
			}
		}
	})
}
