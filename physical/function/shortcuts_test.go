package function

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func TestPowersAreWithinHalfABit(t *testing.T) {
	random, tables := rand.New(rand.NewPCG(1, 2)), powerTablesOnce()
	for range 10_000 {
		x := []float64{math.Exp(random.NormFloat64() * 20), 1 + random.NormFloat64()/100, float64(1 + random.IntN(20))}[random.IntN(3)]
		eighths := random.Int64N(1 + int64(min(8*690/math.Abs(math.Log(x)), 1e7)))
		want := big.NewFloat(1).SetPrec(200)
		factor := big.NewFloat(x).SetPrec(200)
		factor.Sqrt(factor.Sqrt(factor.Sqrt(factor)))
		for n := eighths; n > 0; n >>= 1 {
			if n&1 == 1 {
				want.Mul(want, factor)
			}
			factor.Mul(factor, factor)
		}
		if random.IntN(2) == 0 {
			eighths, want = -eighths, want.Quo(big.NewFloat(1), want)
		}
		got := tables.power(x, float64(eighths)/8)
		off, _ := want.Sub(want, big.NewFloat(got)).Float64()
		if bits := math.Abs(off) / (math.Nextafter(got, math.Inf(1)) - got); !(bits <= 0.6) {
			t.Fatalf("%v to the power %d/8 is %v, which is off by %v of the last bit", x, eighths, got, bits)
		}
	}
	ends := []float64{0, math.Copysign(0, -1), 2, -2, 3, -3, 0x1p-1074, 0x1p1000, -0x1p1000, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range ends {
		for _, y := range ends {
			if got, want := tables.power(x, y), math.Pow(x,
				y); math.Float64bits(got) != math.Float64bits(want) && !(isNaN(got) && isNaN(want)) {
				t.Errorf("%v to the power %v: got %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestNumbersHashAsTheirBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		x, seed, size := random.Uint64(), random.Uint64(), 4<<random.IntN(2)
		for _, h := range []*hasher{murmurHasher, xxHasher} {
			if h.number(int64(x), size, seed) != h.hash(binary.LittleEndian.AppendUint64(nil, x)[:size], seed) {
				t.Fatalf("%d bytes of %d, with the seed %d", size, x, seed)
			}
		}
	}
}

func TestStringShortcutsAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var words []string
		v := vector.New(types.String, 1+random.IntN(6))
		for i := range v.Len {
			var word string
			for range random.IntN(5) {
				word += []string{"a", "\x00", "abcdefg", "é", "🐟"}[random.IntN(5)]
			}
			words = append(words, word)
			v.SetText(i, word)
			reversed := []rune(word)
			slices.Reverse(reversed)
			if got := appendReversed(nil, []byte(word)); string(got) != string(reversed) {
				t.Fatalf("%q reversed is %q", word, got)
			}
		}
		if low, high := words[extremeRow(v, -1)], words[extremeRow(v, 1)]; low != slices.Min(words) || high != slices.Max(words) {
			t.Fatalf("the extremes of %q are %q and %q", strings.Join(words, ","), low, high)
		}
	}
}

func TestSamplesSort(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, distinct := range []int64{1, 3, 1 << 40} {
		var samples []sample
		var want []int64
		for range 2000 {
			x := math.MaxInt64 - random.Int64N(distinct)
			samples, want = append(samples, sample{x, 1}), append(want, x)
		}
		sortSamples(samples)
		slices.Sort(want)
		if !slices.EqualFunc(samples, want, func(s sample, x int64) bool { return s.bits == x }) {
			t.Errorf("%d distinct values are out of order", distinct)
		}
	}
}

func TestTruncationInAFixedZoneAgreesWithTheGeneralWay(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	r := row{zone: civil.In(time.FixedZone("", -20_700))}
	for name := range strings.FieldsSeq("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND") {
		for range 1000 {
			instant, out := random.Int64N(1<<58)-1<<57, []int64{0}
			truncateAll(out, []int64{instant}, -20_700*civil.Second, timeUnit(name))
			if out[0] != r.truncate(instant, timeUnit(name)) {
				t.Fatalf("the %s of %d starts at %d", name, instant, out[0])
			}
		}
	}
}

func TestDroppedDigitsAgreeWithWideArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, mode := range []decimal.Rounding{decimal.HalfUp, decimal.Down, decimal.Floor, decimal.Ceiling} {
		for range 3000 {
			x := vector.Wide(int64(random.Uint64()) >> random.IntN(64))
			scale := random.IntN(19)
			out := vector.New(types.Decimal(20, 0), 1)
			want, _ := decimal.Shift(x, -scale, mode)
			dropDigits(vector.Of(types.Decimal(20, scale), vector.Value{Wide: x}), out, mode)
			if out.Decimal(0) != want {
				t.Fatalf("%v without %d digits, in mode %d, is %v, want %v", x, scale, mode, out.Decimal(0), want)
			}
		}
	}
}

func TestExtremeRowsAgreeWithComparisons(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 16))
	for _, kind := range []types.Type{types.Boolean, types.Long, types.Double, types.Decimal(38, 0)} {
		for range 1000 {
			v := vector.New(kind, 1+random.IntN(5))
			for i := range v.Len {
				n := random.Int64N(5) - 2
				v.Set(i, vector.Value{
					Int: n, Float: float64(n) / float64(random.IntN(3)), Wide: decimal.Product(n, random.Int64()>>random.IntN(3)),
				})
			}
			for i := range v.Len {
				if vector.Compare(v, i, v, extremeRow(v, 1)) > 0 || vector.Compare(v, i, v, extremeRow(v, -1)) < 0 {
					t.Fatalf("%v is beyond the extremes", v.Value(i))
				}
			}
		}
	}
}

func TestLogarithmsAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	for range 20_000 {
		x := math.Exp(random.NormFloat64() * math.Pow10(2-random.IntN(9)))
		if got, want := ln(x), math.Log(x); math.Abs(got-want) > math.Abs(want)*0x1p-52 {
			t.Fatalf("the logarithm of %v is %v, want %v", x, got, want)
		}
	}
}
