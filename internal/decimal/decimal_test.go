package decimal_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
)

type number struct {
	x     decimal.Int
	scale int
	exact *big.Rat
}

func randomNumber(t *testing.T, random *rand.Rand) number {
	digits := []byte{"+-"[random.IntN(2)]}
	alphabet := []string{"0123456789", "09", "05", "9"}[random.IntN(4)]
	for range 1 + random.IntN(38) {
		digits = append(digits, alphabet[random.IntN(len(alphabet))])
	}
	x, err := decimal.Parse(digits, types.Decimal(38, 0))
	if err != nil {
		t.Fatal(err)
	}
	scale := random.IntN(39)
	exact, _ := new(big.Rat).SetString(string(digits))
	return number{x, scale, exact.Quo(exact, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)))}
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		a, b := randomNumber(t, random), randomNumber(t, random)
		check := func(name string, mostScale int, want *big.Rat, f func(types.Type) (decimal.Int, bool)) {
			t.Helper()
			scale := random.IntN(min(mostScale, 38) + 1)
			rounded := want.FloatString(scale) // half away from zero
			digits := len(strings.TrimLeft(strings.Replace(rounded, ".", "", 1), "-0"))
			if digits == 0 {
				rounded = strings.TrimPrefix(rounded, "-")
			}
			x, ok := f(types.Decimal(38, scale))
			if ok != (digits <= 38) || ok && string(decimal.Append(nil, x, scale)) != rounded {
				t.Fatalf("%s of %s and %s gave %v, %t; want %s", name,
					a.exact.FloatString(a.scale), b.exact.FloatString(b.scale), x, ok, rounded)
			}
		}
		check("sum", max(a.scale, b.scale), new(big.Rat).Add(a.exact, b.exact), func(to types.Type) (decimal.Int, bool) {
			return decimal.Add(a.x, a.scale, b.x, b.scale, to)
		})
		for dropped := range min(a.scale, 1) + 1 {
			to, subtract, sums, y := types.Decimal(38, a.scale-dropped), random.IntN(2) == 0, []decimal.Int{{}}, b.x
			if subtract {
				y = y.Neg()
			}
			want, fits := decimal.Add(a.x, a.scale, y, a.scale, to)
			if decimal.AddAll(sums, []decimal.Int{a.x}, []decimal.Int{b.x}, subtract, a.scale, to) && (!fits || sums[0] != want) {
				t.Fatalf("%v and %v add up to %v in a batch; want %v, %t", a.x, y, sums[0], want, fits)
			}
		}
		check("product", a.scale+b.scale, new(big.Rat).Mul(a.exact, b.exact), func(to types.Type) (decimal.Int, bool) {
			return decimal.Mul(a.x, b.x, a.scale+b.scale, to)
		})
		check("parse", 38, a.exact, func(to types.Type) (decimal.Int, bool) {
			x, err := decimal.Parse(decimal.Append(nil, a.x, a.scale), to)
			return x, err == nil
		})
		if b.exact.Sign() != 0 {
			check("quotient", 38, new(big.Rat).Quo(a.exact, b.exact), func(to types.Type) (decimal.Int, bool) {
				return decimal.Div(a.x, a.scale, b.x, b.scale, to)
			})
		}
		if got := decimal.Compare(a.x, a.scale, b.x, b.scale); got != a.exact.Cmp(b.exact) {
			t.Fatalf("comparing %s and %s gave %d", a.exact, b.exact, got)
		}
		if want, _ := a.exact.Float64(); decimal.Float(a.x, a.scale, 64) != want {
			t.Fatalf("%s is not nearest to %g", a.exact, decimal.Float(a.x, a.scale, 64))
		}
	}
}

func TestDoubleRoundsAsTheLibraryDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 50_000 {
		n, scale := random.Uint64()>>random.IntN(20), random.IntN(20)
		if random.IntN(2) == 0 { // at a tie, or beside one
			scale = random.IntN(4)
			n = (1<<53|random.Uint64N(1<<53)|1)*decimal.Pow10(scale).Lo + random.Uint64N(3) - 1
		}
		if want, _ := strconv.ParseFloat(fmt.Sprintf("%de-%d", n, scale), 64); decimal.Double(n, scale) != want {
			t.Fatalf("%d at scale %d is %v, want %v", n, scale, decimal.Double(n, scale), want)
		}
	}
}
