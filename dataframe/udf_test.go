package dataframe_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/types"
)

func TestGoFunctions(t *testing.T) {
	type span struct {
		Low, High int64
		Any       bool
	}
	widen := func(a, b span) span {
		if !a.Any || !b.Any {
			return span{a.Low + b.Low, a.High + b.High, a.Any || b.Any}
		}
		return span{min(a.Low, b.Low), max(a.High, b.High), true}
	}
	errOdd := errors.New("odd")
	s := dataframetest.Session(t, dataframe.Set("adaptive.enabled", "false"))
	must(0, s.Register(
		dataframe.Func("shout", strings.ToUpper),
		dataframe.Func2("again", strings.Repeat),
		dataframe.Func1("or_none", func(item *string) string { return map[bool]string{true: "none", false: "some"}[item == nil] }),
		dataframe.Func("words", func(at time.Time, text string) ([]string, error) { return []string{at.Weekday().String(), text}, nil }),
		dataframe.Func("half", func(n int) (int, error) { return n / 2, map[int]error{1: errOdd}[n%2] }),
		dataframe.Func1("inverse", func(n int) int { return 1 / n }),
		dataframe.AggregateFunc("spread", func(a span, n int64) span { return widen(a, span{n, n, true}) },
			widen, func(a span) int64 { return a.High - a.Low }),
		dataframe.ArrowFunc("absent", []types.Type{types.String}, types.Boolean, func(args []arrow.Array) (arrow.Array, error) {
			out := array.NewBooleanBuilder(memory.DefaultAllocator)
			for i := range args[0].Len() {
				out.Append(args[0].IsNull(i))
			}
			return out.NewArray(), nil
		}),
	))(t)
	must(0, sales(s).CreateTempView("sales"))(t)
	wantCSV(t, s.SQL("SELECT shout(item) a, again(item, id - 1) b, or_none(item) c, words(now(), item)[0] d, "+
		"absent(item) e FROM sales WHERE id IN (3, 4)"),
		"a,b,c,d,e TEA,teatea,some,Monday,false ,,none,,true")
	wantCSV(t, s.SQL("SELECT id % 2 k, spread(nullif(id, 0)) n FROM range(0, 100000, 1, 5) GROUP BY 1 ORDER BY 1"), "k,n 0,99996 1,99998")
	wantCSV(t, s.SQL("SELECT half(id) n FROM sales WHERE id % 2 = 0 AND half(id) > 1"), "n 2")

	if err := failure(t, s.SQL("SELECT half(id) FROM sales")); !errors.Is(err, errOdd) {
		t.Errorf("got %v, want the function's own error", err)
	}
	wantError(t, failure(t, s.SQL("SELECT inverse(0)")), "FAILED_EXECUTE_UDF", "inverse", "divide by zero")
	wantError(t, failure(t, s.SQL("SELECT half(1, 2)")), "WRONG_NUM_ARGS")
	wantError(t, failure(t, s.SQL("SELECT half(2.5)")), "DATATYPE_MISMATCH")
	wantError(t, s.Register(dataframe.Func("nothing", func() {})), "INVALID_PARAMETER_VALUE")
	wantError(t, s.Register(dataframe.Func("Sum", strings.ToUpper)), "INVALID_PARAMETER_VALUE", "cannot be replaced")
	type hidden struct{ Shown, total int }
	wantError(t, s.Register(dataframe.AggregateFunc("lossy",
		func(h hidden, _ int) hidden { return h }, func(h, _ hidden) hidden { return h }, func(h hidden) int { return h.total },
	)), "INVALID_PARAMETER_VALUE", "total")
}

func TestCallNeedsNoRegister(t *testing.T) {
	s := dataframetest.Session(t)
	times := func(factor int64) dataframe.UDF {
		return dataframe.Func1("times", func(n int64) int64 { return n * factor })
	}
	double, triple := times(2), times(3)
	add := func(a, b int64) int64 { return a + b }
	total := dataframe.AggregateFunc("total", add, add, func(sum int64) int64 { return sum })
	numbers := s.Range(1, 3)
	wantCSV(t, numbers.Select(double.Call("id"), triple.Call(double.Call("id")).As("six")), "times(id),six 2,6 4,12")
	wantCSV(t, numbers.GroupBy(double.Call("id")).Agg(total.Call("id")).OrderBy("times(id)"), "times(id),total(id) 2,1 4,2")
	wantCSV(t, numbers.Select(total.Call("id").Over(dataframe.Window().OrderBy("id")).As("n")), "n 1 3")
	wantCSV(t, numbers.Select(double.Call("id").As("n")).Cache().Filter(triple.Call("n").Gt(6)), "n 4")

	// Its name neither reaches SQL nor hides another function.
	wantError(t, failure(t, numbers.Select(double.Call("id")).SelectExpr("times(1)")), "UNRESOLVED_ROUTINE")
	upper := dataframe.Func("upper", strings.ToLower)
	wantCSV(t, s.SQL("SELECT 'Ab' AS s").Select(upper.Call("s").As("own"), dataframe.Call("upper", "s").As("builtin")), "own,builtin ab,AB")
	must(0, s.Register(triple))(t)
	must(0, numbers.Select(double.Call("id").As("n")).Persist().CreateTempView("doubled"))(t)
	wantCSV(t, s.SQL("SELECT times(n) AS n FROM doubled"), "n 6 12")
	wantCSV(t, numbers.Select(triple.Call("id").As("n")), "n 3 6")

	exec(t, s, "CREATE TABLE t USING delta AS SELECT id FROM range(1, 4)")
	must(s.DeltaAt("t").Update(t.Context(), double.Call("id").Eq(2), dataframe.Assignments{"id": times(10).Call("id")}))(t)
	must(s.DeltaAt("t").Delete(t.Context(), double.Call("id").Eq(4)))(t)
	wantCSV(t, s.Table("t").OrderBy("id"), "id 3 10")
}

// A column of few values is read as a dictionary, whose entries would otherwise each be computed once.
func TestAFunctionThatVariesIsCalledForEachRow(t *testing.T) {
	var calls atomic.Int64
	s := dataframetest.Session(t)
	must(0, s.Register(dataframe.Func1("ticket", func(string) int64 { return calls.Add(1) })))(t)
	exec(t, s, "CREATE TABLE t USING parquet AS SELECT string(id % 3) AS s FROM range(10000)")
	wantCSV(t, s.SQL("SELECT count(DISTINCT ticket(s)) AS n FROM t"), "n 10000")
}

func TestTypedFunctionsDoNotAllocateForEachRow(t *testing.T) {
	const rows = 200_000
	s := dataframetest.Session(t)
	must(0, s.Register(dataframe.Func2("mix", func(a int64, b float64) float64 { return float64(a) * b })))(t)
	f := s.Range(rows).SelectExpr("sum(mix(id, id))")
	if allocations := testing.AllocsPerRun(1, func() { must(f.Run(t.Context()))(t) }); allocations > rows/20 {
		t.Errorf("%v allocations for %d rows", allocations, rows)
	}
}

func TestMapBatches(t *testing.T) {
	s := dataframetest.Session(t)
	firsts := s.Range(5, 100).Coalesce(1).MapBatches("first bigint",
		func(_ context.Context, in arrow.RecordBatch) (arrow.RecordBatch, error) {
			return in.NewSlice(0, 1), nil
		})
	wantCSV(t, firsts.SelectExpr("min(first) AS n"), "n 5")
	wantError(t, failure(t, s.Range(1).MapBatches("id bigint", func(context.Context, arrow.RecordBatch) (arrow.RecordBatch, error) {
		panic("no")
	})), "FAILED_EXECUTE_UDF")
}

func BenchmarkGoFunctions(b *testing.B) {
	s := dataframetest.Session(b)
	must(0, s.Register(
		dataframe.Func1("typed", func(n int64) int64 { return n & 1 }),
		dataframe.Func("reflected", func(n int64) int8 { return int8(n & 1) }),
	))(b)
	for _, name := range []string{"abs", "typed", "reflected"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(s.Range(1_000_000).SelectExpr("sum(" + name + "(id))").Run(b.Context()))(b)
			}
		})
	}
}
