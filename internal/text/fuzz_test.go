package text_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// FuzzValues checks that any value that parses is formatted so that it parses to the same value again.
func FuzzValues(f *testing.F) {
	for _, seed := range []string{
		"-12", "1.50e3", "2024-02-29", "2024-02-29T23:59:59.5+01:00", "INTERVAL '1 02:03:04' DAY TO SECOND", "1-2", "yes",
	} {
		f.Add(seed)
	}
	all := []types.Type{
		types.Boolean, types.Long, types.Double, types.Decimal(38, 6), types.Date, types.Timestamp, types.YearMonth, types.DayTime,
	}
	f.Fuzz(func(t *testing.T, written string) {
		for _, each := range all {
			v, parse := vector.New(each, 2), text.Parser(each, nil)
			if !parse([]byte(written), v, 0) {
				continue
			}
			if again := text.Append(nil, v, 0, nil); !parse(again, v, 1) || vector.Compare(v, 0, v, 1) != 0 {
				t.Fatalf("the %s %q is written %q, which is another value", each, written, again)
			}
		}
	})
}
