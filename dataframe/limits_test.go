package dataframe_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// largePlans makes frames that have n of something, and whose one row has the value n in the column "last".
var largePlans = []struct {
	name  string
	n     int
	build func(s *dataframe.Session, n int) *dataframe.Frame
}{
	{"columns added one by one", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(1)
		for i := range n {
			f = f.WithColumn(fmt.Sprint("c", i), dataframe.Col("id").Add(i+1))
		}
		return f.WithColumnRenamed(fmt.Sprint("c", n-1), "last")
	}},
	{"columns that each use the one before", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(1).ToDF("c0")
		for i := range n {
			f = f.WithColumn(fmt.Sprint("c", i+1), dataframe.Col(fmt.Sprint("c", i)).Add(1))
		}
		return f.WithColumnRenamed(fmt.Sprint("c", n), "last").Filter("last > 0")
	}},
	{"one column changed again and again", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(1).ToDF("last")
		for range n {
			f = f.WithColumn("last", dataframe.Expr("last + last - last + 1"))
		}
		return f.Filter("last > 0")
	}},
	{"a column changed and filtered again and again", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(1).ToDF("last")
		for i := range n {
			f = f.Filter(dataframe.Col("last").Gt(-i-1)).WithColumn("last", dataframe.Col("last").Add(1))
		}
		return f
	}},
	{"an unchanged column filtered again and again", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(1).WithColumn("last", dataframe.Col("id"))
		for i := range n {
			f = f.Filter(dataframe.Col("id").Gt(-i-1)).WithColumn("last", dataframe.Col("last").Add(1))
		}
		return f
	}},
	{"common tables that each filter the one before", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		var tables strings.Builder
		for i := range n {
			fmt.Fprintf(&tables, ", t%d AS (SELECT id, last + 1 AS last FROM t%d WHERE last <> %d)", i+1, i, -i-1)
		}
		return s.SQL(fmt.Sprintf("WITH t0 AS (SELECT id, id AS last FROM range(1))%s SELECT last FROM t%d", &tables, n))
	}},
	{"joins, changes and filters in turn", 400, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(1).WithColumn("last", dataframe.Col("id"))
		for i := range n {
			f = f.JoinUsing(s.Range(2), dataframe.Left, "id").Filter(dataframe.Col("last").Gt(-i - 1))
			f = f.WithColumn("last", dataframe.Col("last").Add(1))
		}
		return f
	}},
	{"a long OR", 5000, func(s *dataframe.Session, n int) *dataframe.Frame {
		condition := dataframe.Lit(false)
		for i := range n {
			condition = condition.Or(dataframe.Col("id").Add(1).Eq(i + 2))
		}
		return s.Range(int64(n), int64(n+5)).Filter(condition).ToDF("last")
	}},
	{"a long CASE", 5000, func(s *dataframe.Session, n int) *dataframe.Frame {
		var whens strings.Builder
		for i := range n {
			fmt.Fprintf(&whens, " WHEN %d THEN id + %d", i, n-i)
		}
		return s.SQL(fmt.Sprintf("SELECT CASE id%s END AS last FROM range(7, 8)", &whens))
	}},
	{"a wide table", 2000, func(s *dataframe.Session, n int) *dataframe.Frame {
		var columns, sums []string
		for i := range n {
			columns, sums = append(columns, fmt.Sprintf("id + %d AS c%[1]d", i+1)), append(sums, fmt.Sprintf("sum(c%d * 1) AS c%[1]d", i+1))
		}
		wide := s.Range(1).SelectExpr(columns...).Distinct()
		return wide.JoinUsing(wide.Select("c1"), dataframe.Left, "c1").SelectExpr(sums...).WithColumnRenamed(fmt.Sprint("c", n), "last")
	}},
	{"a long IN list", 50_000, func(s *dataframe.Session, n int) *dataframe.Frame {
		var list strings.Builder
		for i := range n {
			fmt.Fprint(&list, ", ", i+1)
		}
		return s.SQL(fmt.Sprintf("SELECT a.id AS last FROM range(%d, %d) a JOIN range(%[2]d) b ON a.id = b.id WHERE a.id IN (0%s)", n, n+5, &list))
	}},
	{"a long chain of joins", 400, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(int64(n), int64(n+1))
		for range n {
			f = f.JoinUsing(s.Range(int64(n+1)), dataframe.Inner, "id")
		}
		return f.ToDF("last")
	}},
	{"a long chain of unions and filters", 1000, func(s *dataframe.Session, n int) *dataframe.Frame {
		f := s.Range(0)
		for i := range n {
			f = f.Union(s.Range(1)).Filter(dataframe.Col("id").Lt(i + 1))
		}
		return f.SelectExpr("count(*) AS last")
	}},
}

func TestLargePlansGiveRightAnswers(t *testing.T) {
	for _, c := range largePlans {
		t.Run(c.name, func(t *testing.T) {
			dataframetest.Equal(t, c.build(dataframetest.Session(t), c.n), []struct{ Last int }{{c.n}})
		})
	}
}

// plannedBytes is how much memory planning a frame allocates, which measures its work without timing it.
func plannedBytes(t *testing.T, f func() *dataframe.Frame) float64 {
	return float64(allocatedBy(func() { must(f().DryRun(t.Context()))(t) }))
}

// allocatedBy is how many bytes the process allocates while work runs.
func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestPlanningGrowsWithThePlan(t *testing.T) {
	for _, c := range largePlans {
		if strings.HasPrefix(c.name, "columns") {
			continue // Each step of these is wider than the one before, so the plan itself is quadratic.
		}
		s := dataframetest.Session(t)
		small := plannedBytes(t, func() *dataframe.Frame { return c.build(s, c.n/4) })
		large := plannedBytes(t, func() *dataframe.Frame { return c.build(s, c.n) })
		if large > 7*small {
			t.Errorf("%s: four times the plan allocates %.1f times as much, %.0f MB", c.name, large/small, large/1e6)
		}
	}
}

func BenchmarkPlanning(b *testing.B) {
	for _, c := range largePlans {
		for _, n := range []int{c.n / 4, c.n} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				s := dataframetest.Session(b)
				for b.Loop() {
					must(c.build(s, n).DryRun(b.Context()))(b)
				}
			})
		}
	}
}
