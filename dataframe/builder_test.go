package dataframe_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

func TestRarerBuilderCalls(t *testing.T) {
	s := dataframetest.Session(t)
	id, six := fn.Col("id"), s.Range(6, 7)
	wantCSV(t, six.Select(id.BitwiseAnd(3).As("a"), id.BitwiseOr(3).As("o"), id.BitwiseXor(3).As("x"), id.EqNullSafe(nil).As("e"),
		fn.NamedStruct("f", id).GetField("f").As("f"), fn.Rtrim(fn.Lit("xax"), "x").As("r")), "a,o,x,e,f,r 2,7,5,false,6,xa")
	wantCSV(t, s.SQL("SELECT 1 a, 2 b").UnionByName(s.SQL("SELECT 4 b, 3 a")).OrderBy("a"), "a,b 1,2 3,4")
	wantCSV(t, six.As("o").LateralJoin(s.Range(9).ToDF("n").Filter("n > o.id"), nil, dataframe.Inner).OrderBy("n"), "id,n 6,7 6,8")

	if files := must(s.Range(1000).RepartitionByRange(3, "id").Write().Parquet(t.Context(), t.TempDir()))(t).Files; files != 3 {
		t.Errorf("three ranges are in %d files", files)
	}
	if rows := must(s.Range(1000).SampleWithReplacement(2, 1).Count(t.Context()))(t); rows < 1800 || rows > 2200 {
		t.Errorf("twice 1,000 rows are %d", rows)
	}
	must(0, six.CreateTempView("six"))(t)
	if !s.DropTempView("six") || s.DropTempView("six") {
		t.Error("a view is not dropped exactly once")
	}
}

func TestRarerMergeClauses(t *testing.T) {
	s := dataframetest.Session(t)
	table := s.Delta(t.TempDir())
	must(table.Append(t.Context(), s.Range(2)))(t)
	source := s.SQL("SELECT id, id * 10 AS tens FROM range(1, 3)").As("s")
	must(table.As("t").Merge(source, fn.Expr("t.id = s.id")).WithSchemaEvolution().
		WhenNotMatchedInsert(dataframe.Assignments{"id": fn.Col("s.id"), "tens": fn.Col("s.tens")}).
		WhenNotMatchedBySourceDelete().Exec(t.Context()))(t)
	wantCSV(t, table.Frame().OrderBy("id"), "id,tens 1, 2,20")
}
