package dataframe_test

import (
	"fmt"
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
	{"a long chain of joins", 100, func(s *dataframe.Session, n int) *dataframe.Frame {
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

func BenchmarkPlanning(b *testing.B) {
	for _, c := range largePlans {
		b.Run(c.name, func(b *testing.B) {
			s := dataframetest.Session(b)
			for b.Loop() {
				must(c.build(s, c.n).DryRun(b.Context()))(b)
			}
		})
	}
}
