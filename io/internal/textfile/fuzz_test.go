package textfile

import (
	"strconv"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/internal/civil"
)

// FuzzAgainstStandardLibrary checks that whatever a fast parser accepts has the value that strconv or time gives it.
func FuzzAgainstStandardLibrary(f *testing.F) {
	for _, seed := range []string{"-12345678.9", "0.1234567890123456789", "2024-02-29", "1969-12-31T23:59:59.25Z"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		data := append([]byte(s), make([]byte, Padding)...)
		checkDouble := func(got float64, end int) {
			if want, err := strconv.ParseFloat(s[:max(end, 0)], 64); end >= 0 && (err != nil || got != want) {
				t.Errorf("%q gave %v, want %v (%v)", s[:end], got, want, err)
			}
		}
		unscaled, scale, end := Number(data, 0)
		checkDouble(Double(unscaled, scale), end)
		checkDouble(Fraction(data, 0))
		if days, ok := Date(data, 0); ok {
			if want, err := time.Parse(time.DateOnly, s[:10]); err != nil || days*civil.Day != want.UnixMicro() {
				t.Errorf("%q gave the day %d, want %v (%v)", s, days, want, err)
			}
		}
		utc := civil.In(nil)
		if micros, ok := Timestamp(data, 0, len(s), &utc); ok {
			standard := s[:10] + "T" + s[11:]
			if s[len(s)-1] != 'Z' {
				standard += "Z"
			}
			if want, err := time.Parse(time.RFC3339Nano, standard); err != nil || micros != want.UnixMicro() {
				t.Errorf("%q gave %d, want %v (%v)", s, micros, want, err)
			}
		}
	})
}
