package function_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// What functions give is tested through SQL, in dataframe/testdata/sql. These tests hold every entry
// of the table to the contracts of kernels and accumulators.

var (
	env  = &function.Env{Zone: time.FixedZone("+05:30", 19800)}
	pair = types.Struct(types.Field{Name: "a", Type: types.Int}, types.Field{Name: "b", Type: types.String})
	pool = []types.Type{
		types.Null, types.Boolean, types.Byte, types.Int, types.Long, types.Decimal(12, 2), types.Decimal(38, 4), types.Float, types.Double,
		types.String, types.String, types.String, types.Binary, types.Date, types.Timestamp,
		types.TimestampNTZ, types.YearMonth, types.DayTime, types.Interval,
		types.Array(types.Int), types.Array(types.String), types.Array(types.Array(types.Int)),
		types.Array(pair), types.Map(types.String, types.Int), pair,
	}
	words = strings.Split(`|a|a|é🐟|Ab,c d|12|-1.5|2024-02-29|%a_|(a)|x*|$1|MONTH|yyyy|UTC|utf-8|9,990.0|%5s %d|{"a":[1,{"b":"x"}]}|$.a|a int, b string|http://h/p?a=1|`+"\xff\x80", "|")
)

// draw makes values that are mostly small, and now and then at the ends of their type.
func draw(r *rand.Rand, t types.Type, extreme bool) vector.Value {
	n := r.Int64N(13) - 3
	extreme = extreme && r.IntN(6) == 0
	switch t.Kind {
	case types.KindNull:
		return vector.Null
	case types.KindBoolean:
		n &= 1
	case types.KindDecimal:
		if extreme {
			return vector.Value{Wide: decimal.Pow10(1 + r.IntN(int(t.Precision))).Neg().Add(vector.Wide(1))}
		}
		return vector.Value{Wide: vector.Wide(n * 125)}
	case types.KindVariant:
		x, _ := function.CastValue(env, vector.Value{Int: n}, types.Long, t) // Any bigint is a variant.
		return x
	case types.KindInterval:
		return vector.Value{Wide: vector.CalendarInterval(int32(n), r.Int32N(3), n)}
	case types.KindFloat, types.KindDouble:
		if extreme {
			return vector.Value{Float: []float64{math.NaN(), math.Inf(1), -0x1p100, 0x1p-100}[r.IntN(4)]}
		}
		return vector.Value{Float: float64(n) / 4}
	case types.KindString, types.KindBinary:
		return vector.Value{Text: words[r.IntN(len(words))]}
	case types.KindArray, types.KindMap, types.KindStruct:
		var x vector.Value
		for i := range max(r.IntN(4)*vector.Bit(t.Kind != types.KindStruct), vector.Bit(t.Kind == types.KindStruct)) {
			for _, f := range t.Fields {
				item := draw(r, f.Type, extreme)
				if f.NotNull {
					item.Text = words[i+2]
				} else if r.IntN(5) == 0 {
					item = vector.Null
				}
				x.Items = append(x.Items, item)
			}
		}
		return x
	default:
		spare := map[types.Kind]int{
			types.KindByte: 56, types.KindShort: 48, types.KindInt: 32, types.KindDate: 32, types.KindYearMonth: 32,
		}[t.Kind]
		if extreme {
			n = (math.MaxInt64 ^ -r.Int64N(2)) >> spare
		}
	}
	return vector.Value{Int: n}
}

// column has live values under its NULLs, as a kernel must expect.
func column(r *rand.Rand, arg function.Arg, n int, extreme bool) *vector.Vector {
	v, nulls := vector.New(arg.Type, n), r.IntN(2) == 0
	for i := range n {
		if arg.Const != nil {
			v.Set(i, *arg.Const)
		} else {
			v.Set(i, draw(r, arg.Type, extreme))
			if nulls && r.IntN(4) == 0 {
				v.SetNull(i)
			}
		}
	}
	return v
}

func arguments(r *rand.Rand, f *function.Function) []function.Arg {
	if f.Name == function.JSONPaths { // Only the optimizer calls it, with arguments that chance would not find.
		args := []function.Arg{{Type: types.String}}
		for _, word := range []string{"get_json_object", "$.a[1].b", "json_field", "a"} {
			args = append(args, function.Arg{Type: types.String, Const: &vector.Value{Text: word}})
		}
		return args
	}
	args := make([]function.Arg, len(f.Parameters())+r.IntN(3)-1+vector.Bit(f.Params == ""))
	for i := range args {
		args[i].Type = pool[r.IntN(len(pool))]
		if i > 0 && r.IntN(3) == 0 {
			args[i].Type = args[i-1].Type
		}
		if r.IntN(3) == 0 {
			args[i].Const = new(draw(r, args[i].Type, false))
		}
	}
	return args
}

// coerce does what the analyzer does between the two bindings.
func coerce(args []function.Arg, to []types.Type) bool {
	for i := range args {
		if args[i].Const != nil {
			x, err := function.CastValue(env, *args[i].Const, args[i].Type, to[i])
			args[i].Const = &x
			if err != nil {
				return false
			}
		}
		args[i].Type = to[i]
	}
	return true
}

func run(kernel function.Kernel, bound function.Scalar, args []*vector.Vector, from, to int, out *vector.Vector) (err error) {
	defer fault.Recover(&err)
	c := function.Call{Len: to - from, Out: out, Position: new(function.Position)}
	out.Reset(bound.Result, c.Len)
	for _, arg := range args {
		part := new(vector.Vector)
		part.Slice(arg, from, to)
		c.Args = append(c.Args, part)
		if !bound.SeesNulls {
			out.AddNulls(part.Nulls)
		}
	}
	err = kernel(&c)
	out.Type = bound.Result
	return err
}

func spell(v *vector.Vector, row int) string { return string(text.Append(nil, v, row, nil)) }

// checkKernel compares a batch with its rows one at a time, each in a vector of its own.
func checkKernel(t *testing.T, r *rand.Rand, name string, bound function.Scalar, args []function.Arg) {
	t.Helper()
	const n = 12
	kernel := bound.NewKernel()
	whole := new(vector.Vector)
	one := new(vector.Vector)
	for round := range 2 {
		var columns []*vector.Vector
		for _, arg := range args {
			columns = append(columns, column(r, arg, n, round == 1 && !strings.Contains(name, "sequence")))
		}
		batchErr := run(kernel, bound, columns, 0, n, whole)
		var rowErr error
		for i := range n {
			var row []*vector.Vector
			var shown []string
			for _, v := range columns {
				row, shown = append(row, vector.Of(v.Type, v.Value(i))), append(shown, v.Type.String()+" "+spell(v, i))
			}
			err := run(bound.NewKernel(), bound, row, 0, 1, one)
			rowErr = cmp.Or(rowErr, err)
			if err != nil && (bound.Safe || strings.Contains(err.Error(), "INTERNAL_ERROR")) {
				t.Fatalf("%s%q: %v", name, shown, err)
			}
			if err == nil && batchErr == nil && spell(whole, i) != spell(one, 0) {
				t.Fatalf("%s%q is %s in a batch, but %s alone", name, shown, spell(whole, i), spell(one, 0))
			}
		}
		if (batchErr == nil) != (rowErr == nil) {
			t.Fatalf("%s%v: the batch gave %v, but its rows %v", name, args, batchErr, rowErr)
		}
	}
}

func TestBatchesAgreeWithSingleRows(t *testing.T) {
	for _, f := range function.All() {
		if f.Scalar == nil || f.Lambda != nil || f.Volatile {
			continue
		}
		t.Run(f.Name, func(t *testing.T) {
			r, checked := rand.New(rand.NewPCG(1, 1)), 0
			for try := 0; try < 50_000 && checked < 40; try++ {
				args := arguments(r, f)
				first, err := f.Scalar(env, args)
				if err != nil || !coerce(args, first.Args) {
					continue
				}
				bound, err := f.Scalar(env, args)
				if err != nil || !bound.Result.Equal(first.Result) || !slices.EqualFunc(bound.Args, first.Args, types.Type.Equal) {
					t.Fatalf("bound again to %v, it wants %v and gives %s, not %s (%v)",
						first.Args, bound.Args, bound.Result, first.Result, err)
				}
				checkKernel(t, r, f.Name, bound, args)
				checked++
			}
			if checked == 0 {
				t.Fatal("no arguments would bind")
			}
		})
	}
}

func TestCastsOfBatchesAgreeWithSingleRows(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	all := append(slices.Clone(pool), types.Short, types.Decimal(3, 0), types.Decimal(18, 6), types.Decimal(19, 0))
	for _, from := range all {
		for _, to := range all {
			for _, try := range []bool{false, true} {
				if bound, err := function.BindCast(env, from, to, try); err == nil {
					checkKernel(t, r, fmt.Sprint("cast to ", to), bound, []function.Arg{{Type: from}})
				}
			}
		}
	}
}

// results feeds the rows in parts: straight into one accumulator, or through the states of another.
func results(
	bound function.Aggregate, groups []int32, columns []*vector.Vector, count, part int, merge bool,
) (out *vector.Vector, err error) {
	defer fault.Recover(&err)
	final, partial, out := bound.New(), bound.New(), new(vector.Vector)
	final.Resize(count)
	for at := 0; at < len(groups); at += part {
		var args []*vector.Vector
		for _, v := range columns {
			args = append(args, new(vector.Vector))
			args[len(args)-1].Slice(v, at, at+part)
		}
		if !merge {
			err = cmp.Or(err, final.Update(groups[at:at+part], args))
			_ = final.Result(0, count, out) // a running frame does this, and a total so far may not fit
			continue
		}
		partial.Resize(0)
		partial.Resize(count)
		err = cmp.Or(err, partial.Update(groups[at:at+part], args),
			partial.State(0, count, out), final.Merge(vector.AllRows(count), out.Clone()))
		if !out.Type.Equal(bound.State) {
			return nil, fmt.Errorf("INTERNAL_ERROR: the state is a %s", out.Type)
		}
	}
	return out, cmp.Or(err, final.Result(0, count, out))
}

func TestMergedStatesAgreeWithOnePass(t *testing.T) {
	const n = 60
	for _, f := range function.All() {
		if f.Aggregate == nil {
			continue
		}
		r := rand.New(rand.NewPCG(3, 3))
		for try, checked := 0, 0; try < 20_000 && checked < 30; try++ {
			args := arguments(r, f)
			bound, err := f.Aggregate(env, args)
			if err != nil || !coerce(args, bound.Args) {
				continue
			}
			checked++
			count, groups := 1+3*r.IntN(2), make([]int32, n)
			for i := range groups {
				groups[i] = r.Int32N(int32(max(count-1, 1)))
			}
			var columns []*vector.Vector
			for _, arg := range args {
				columns = append(columns, column(r, arg, n, !arg.Type.IsFloating()))
			}
			want, wantErr := results(bound, groups, columns, count, n, false)
			for _, merge := range []bool{false, true} {
				got, err := results(bound, groups, columns, count, 3, merge)
				if (err == nil) != (wantErr == nil) || err != nil && strings.Contains(err.Error(), "INTERNAL_ERROR") {
					t.Fatalf("%s%v: got %v, want %v", f.Name, args, err, wantErr)
				}
				for g := 0; err == nil && g < count; g++ {
					if spell(got, g) != spell(want, g) &&
						(got.Class != vector.Floats || got.IsNull(g) != want.IsNull(g) ||
							!(math.Abs(got.Floats[g]-want.Floats[g]) < 1e-9*max(1, math.Abs(want.Floats[g])))) {
						t.Fatalf("%s%v: got %s, want %s", f.Name, args, spell(got, g), spell(want, g))
					}
				}
			}
		}
	}
}

func TestLikeAgreesWithRegularExpressions(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	random := func(most int, alphabet ...string) (s string) {
		for range r.IntN(most) {
			s += alphabet[r.IntN(len(alphabet))]
		}
		return s
	}
	for range 1000 {
		pattern, in := vector.Value{Text: random(7, "%", "%", "_", "a", "b", "é", "ab")}, vector.New(types.String, 40)
		for i := range in.Len {
			in.SetText(i, random(12, "a", "b", "é", "a", "a", "a", "a", "a", "a", "a", "x", "x"))
		}
		if r.IntN(2) == 0 {
			r.Shuffle(in.Len, func(i, j int) { in.Spans[i], in.Spans[j] = in.Spans[j], in.Spans[i] })
		}
		args := []function.Arg{{Type: types.String}, {Type: types.String, Const: &pattern}}
		bound, err := env.Lookup("like").Scalar(env, args)
		var out vector.Vector
		if err != nil || run(bound.NewKernel(), bound, []*vector.Vector{in, column(r, args[1], in.Len, false)}, 0, in.Len, &out) != nil {
			t.Fatalf("%q failed", pattern.Text)
		}
		oracle := regexp.MustCompile("^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern.Text) + "$")
		for i, got := range out.Bools {
			if got != oracle.MatchString(in.Text(i)) {
				t.Fatalf("%q LIKE %q gave %t", in.Text(i), pattern.Text, got)
			}
		}
	}
}

func TestApproximationsStayNearTheTruth(t *testing.T) {
	const n = 100 * vector.BatchRows
	values := vector.New(types.Long, n)
	for i, x := range rand.New(rand.NewPCG(5, 5)).Perm(n) {
		values.Ints[i] = int64(x)
	}
	for name, c := range map[string]struct {
		args        []function.Arg
		want, error float64
	}{
		"approx_count_distinct": {nil, n, 0.15 * n},
		"percentile_approx": {
			[]function.Arg{
				{Type: types.Double, Const: &vector.Value{Float: 0.9}}, {Type: types.Int, Const: &vector.Value{Int: 1000}},
			}, 0.9 * n, n / 1000,
		},
	} {
		bound, err := env.Lookup(name).Aggregate(env, append([]function.Arg{{Type: types.Long}}, c.args...))
		if err != nil {
			t.Fatal(err)
		}
		got, err := results(bound, make([]int32, n), []*vector.Vector{values}, 1, n/10, true)
		if err != nil || math.Abs(float64(got.Ints[0])-c.want) > c.error {
			t.Errorf("%s gave %s (%v), want about %.0f", name, spell(got, 0), err, c.want)
		}
	}
}
