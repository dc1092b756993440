package dataframe_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

// Asking for a schema takes another way through the analyzer than an action does, and must agree with it.
func TestColumnsFollowTheirFrames(t *testing.T) {
	s := openSQLSession(t, "")
	all := s.SQL("SELECT id, id * 10 AS v FROM range(4)")
	odd := all.Filter("id % 2 = 1")
	columns := func(f *dataframe.Frame) *dataframe.Frame {
		must(f.Schema(t.Context()))(t)
		return f
	}
	pairs := columns(columns(all).Join(columns(odd), all.Col("id").Gt(odd.Col("id")), dataframe.Inner))
	wantCSV(t, columns(pairs.Select(all.Col("v"), odd.Col("*")).OrderBy(all.Col("id"))), "v,id,v 20,1,10 30,1,10")
	wantCSV(t, columns(pairs.Drop(odd.Col("id"), all.Col("v")).OrderBy("id")), "id,v 2,10 3,10")
	wantCSV(t, columns(all.Select("id").Distinct().Union(odd.Select("id")).Filter(all.Col("id").Eq(3))), "id 3 3")
	wantCSV(t, columns(columns(all.WithColumnRenamed("id", "k").Drop("v")).Filter("v > 10 AND id < 3")), "k 2")
	wantCSV(t, columns(all.GroupBy(all.Col("id")).Agg(dataframe.Expr("max(v) AS m")).Filter(all.Col("id").Eq(1))), "id,m 1,10")

	twice := all.Join(all, all.Col("id").Eq(all.Col("id")), dataframe.Inner)
	_, err := twice.Schema(t.Context())
	wantError(t, err, "AMBIGUOUS_COLUMN_REFERENCE")
	wantError(t, failure(t, twice), "AMBIGUOUS_COLUMN_REFERENCE")
	wantError(t, failure(t, all.Select(odd.Col("id"))), "CANNOT_RESOLVE_DATAFRAME_COLUMN")
}
