package function_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

func benchColumn(arg function.Arg) *vector.Vector {
	r := rand.New(rand.NewPCG(1, 1))
	v := vector.New(arg.Type, vector.BatchRows)
	words := strings.Fields("the quick special pending deposits sleep slyly above furiously regular requests accounts final " +
		"ironic packages wake among even bold carefully")
	for i := range v.Len {
		n := 1 + r.Int64N(20000)
		x := vector.Value{Int: n, Float: float64(n) / 7, Wide: vector.Wide(n)}
		for range 3 + r.IntN(8) {
			x.Text += words[r.IntN(len(words))] + " "
		}
		if arg.Const != nil {
			x = *arg.Const
		}
		v.Set(i, x)
	}
	return v
}

func reportPerRow(b *testing.B) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*vector.BatchRows), "ns/row")
}

func BenchmarkKernels(b *testing.B) {
	money := function.Arg{Type: types.Decimal(15, 2)}
	str := function.Arg{Type: types.String}
	date := function.Arg{Type: types.Date}
	literal := func(s string) function.Arg { return function.Arg{Type: types.String, Const: &vector.Value{Text: s}} }
	number := func(n int64) function.Arg { return function.Arg{Type: types.Int, Const: &vector.Value{Int: n}} }
	for _, c := range []struct {
		name string
		args []function.Arg
	}{
		{"+", []function.Arg{money, money}},
		{"*", []function.Arg{money, money}},
		{"/", []function.Arg{money, money}},
		{"%", []function.Arg{{Type: types.Int}, number(7)}},
		{"<", []function.Arg{date, date}},
		{"=", []function.Arg{str, literal("the bold final ")}},
		{"like", []function.Arg{str, literal("%special%requests%")}},
		{"like", []function.Arg{str, literal("%Customer%Complaints%")}},
		{"like", []function.Arg{str, literal("final%")}},
		{"substring", []function.Arg{str, number(1), number(2)}},
		{"length", []function.Arg{str}},
		{"upper", []function.Arg{str}},
		{"trim", []function.Arg{str}},
		{"year", []function.Arg{date}},
		{"month", []function.Arg{date}},
		{"date", []function.Arg{{Type: types.Timestamp}}},
		{"date_trunc", []function.Arg{literal("month"), {Type: types.Timestamp}}},
		{"round", []function.Arg{money, number(1)}},
		{"round", []function.Arg{{Type: types.Double}, number(1)}},
		{"xxhash64", []function.Arg{date}},
	} {
		b.Run(strings.ReplaceAll(c.name, "/", "divide"), func(b *testing.B) {
			bound, err := env.Lookup(c.name).Scalar(env, c.args)
			if err != nil {
				b.Fatal(err)
			}
			kernel := bound.NewKernel()
			call := function.Call{Len: vector.BatchRows, Out: new(vector.Vector)}
			for _, arg := range c.args {
				call.Args = append(call.Args, benchColumn(arg))
			}
			for b.Loop() {
				call.Out.Reset(bound.Result, call.Len)
				if err := kernel(&call); err != nil {
					b.Fatal(err)
				}
			}
			reportPerRow(b)
		})
	}
}

func BenchmarkAccumulators(b *testing.B) {
	arg := function.Arg{Type: types.Decimal(15, 2)}
	for _, name := range []string{"count", "sum", "avg", "min"} {
		for _, count := range []int32{1, 4, 1000} {
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				bound, err := env.Lookup(name).Aggregate(env, []function.Arg{arg})
				if err != nil {
					b.Fatal(err)
				}
				groups, args, a := make([]int32, vector.BatchRows), []*vector.Vector{benchColumn(arg)}, bound.New()
				for i := range groups {
					groups[i] = rand.Int32N(count)
					if i%4 > 0 { // neighbours often share a group
						groups[i] = groups[i-1]
					}
				}
				a.Resize(int(count))
				for b.Loop() {
					if err := a.Update(groups, args); err != nil {
						b.Fatal(err)
					}
				}
				reportPerRow(b)
			})
		}
	}
}
