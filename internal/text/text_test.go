package text_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func TestParserReadsWhatAppendWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, kind := range []types.Type{
		types.Long, types.Float, types.Double, types.Decimal(38, 7), types.Date,
		types.Timestamp, types.YearMonth, types.DayTime, types.Interval,
	} {
		parse := text.Parser(kind, nil)
		for range 5000 {
			n := int64(random.Uint64()) >> random.IntN(64)
			x := vector.Value{Int: n, Wide: vector.Wide(n), Float: float64(n) / float64(random.Int64()>>random.IntN(63)+1)}
			if kind.Kind == types.KindDate || kind.Kind == types.KindYearMonth {
				x.Int = int64(int32(n))
			}
			if kind.Kind == types.KindFloat {
				x.Float = float64(float32(x.Float))
			}
			in, out := vector.Of(kind, x), vector.New(kind, 1)
			if s := text.Append(nil, in, 0, nil); !parse(s, out, 0) || vector.Compare(in, 0, out, 0) != 0 {
				t.Fatalf("the %s %s was read as %s", kind, s, text.Append(nil, out, 0, nil))
			}
		}
	}
}

func TestPatternReadsWhatItWrites(t *testing.T) {
	zone, err := text.ParseZone("Australia/Lord_Howe")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(7, 8))
	for _, source := range []string{"yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX", "d MMMM y G h:m:s.SSSSSS a xxxxx", "yyyyDDDkkmmss SSSSSS XXXX"} {
		pattern, err := text.CompilePattern(source)
		if err != nil {
			t.Fatal(err)
		}
		for range 5000 {
			want := random.Int64N(200_000*civil.Day) - 100_000*civil.Day
			s := pattern.AppendTimestamp(nil, want, zone)
			if got, ok := pattern.ParseTimestamp(s, nil); !ok || got != want {
				t.Fatalf("%s by %s gave %d, %t; want %d", s, source, got, ok, want)
			}
		}
	}
}

func TestParseIntAgreesWithTheLibrary(t *testing.T) {
	for _, sign := range []string{"", "+", "-", "--", "+-"} {
		for _, digits := range []string{
			"", "0", "007", "1x", "1_0", "9223372036854775807", "9223372036854775808",
			"9223372036854775809", "18446744073709551617", "000000000000000000000012",
		} {
			want, err := strconv.ParseInt(sign+digits, 10, 64)
			if got, ok := text.ParseInt([]byte(" " + sign + digits)); ok != (err == nil) || ok && got != want {
				t.Errorf("%q gave %d, %t", sign+digits, got, ok)
			}
		}
	}
}
