package functions_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

func TestWrappersMeanWhatTheirSQLDoes(t *testing.T) {
	rows := dataframetest.Session(t).SQL(`SELECT * FROM VALUES
		(1, ' xa,b ', 'a', array(3, 1, 2), TIMESTAMP_NTZ '2024-02-29 10:00:00'), (2, 'x', 'x', array(), NULL), (2, NULL, NULL, NULL, NULL) AS t(id, s, a, xs, at)`)
	plus := func(x, y fn.Column) fn.Column { return x.Add(y) }
	for sql, column := range map[string]fn.Column{
		"instr(s, 'a')":                             fn.Instr("s", "a"),
		"instr(s, a)":                               fn.Instr("s", fn.Col("a")),
		"concat_ws('a', s, a)":                      fn.ConcatWs("a", "s", "a"),
		"substring(s, id, 2)":                       fn.Substring("s", "id", 2),
		"lpad(s, 8, 'a')":                           fn.Lpad("s", 8, "a"),
		"trim(BOTH ' x' FROM s)":                    fn.Trim("s", " x"),
		"ltrim(s)":                                  fn.Ltrim("s"),
		"log(2, id)":                                fn.Log(2, "id"),
		"date_add(at, 1)":                           fn.DateAdd("at", 1),
		"datediff(at, '2024-01-01')":                fn.DateDiff("at", fn.Lit("2024-01-01")),
		"unix_timestamp(string(id), 'd')":           fn.UnixTimestamp(fn.String("id"), "d"),
		"timestampadd(HOUR, id, at)":                fn.TimestampAdd("hour", "id", "at"),
		"convert_timezone('Asia/Tokyo', at)":        fn.ConvertTimezone(nil, "Asia/Tokyo", "at"),
		"named_struct('a', s, 's', 1)":              fn.NamedStruct("a", "s", "s", 1),
		"struct(id, s)":                             fn.Struct("id", "s"),
		"to_json(map('k', s))":                      fn.ToJSON(fn.CreateMap(fn.Lit("k"), "s")),
		"from_csv(s, 'p string', map('sep', 'a'))":  fn.FromCSV("s", "p string", map[string]string{"sep": "a"}),
		"transform(xs, (x, i) -> x + i)":            fn.Transform("xs", plus),
		"aggregate(xs, 0, (n, x) -> n + x)":         fn.Aggregate("xs", 0, plus),
		"explode(xs)":                               fn.Explode("xs"),
		"stack(2, s, a)":                            fn.Stack(2, "s", "a"),
		"CAST(id AS DECIMAL(5,1))":                  fn.Cast("id", "decimal(5,1)"),
		"if(id > 1, 's', 'a')":                      fn.If(fn.Col("id").Gt(1), "s", "a"),
		"CASE WHEN NOT isnull(s) THEN 's' END":      fn.When(fn.Not(fn.IsNull("s")), "s"),
		"count(*)":                                  fn.Count("*"),
		"count(DISTINCT id)":                        fn.CountDistinct("id"),
		"sum(DISTINCT id)":                          fn.SumDistinct("id"),
		"percentile(id, array(0.25D, 1D))":          fn.Percentile("id", []float64{0.25, 1}),
		"listagg(s, 'a') WITHIN GROUP (ORDER BY s)": fn.Listagg("s", "a").WithinGroup(fn.Asc("s")),
		"lag(s, 1, 'a') OVER (ORDER BY s DESC)":     fn.Lag("s", 1, "a").Over(dataframe.Window().OrderBy(fn.Desc("s"))),
	} {
		t.Run(sql, func(t *testing.T) {
			dataframetest.EqualFrames(t, rows.Select(column.As("v")), rows.Select(fn.Expr(sql).As("v")))
		})
	}
}

func Example() {
	ctx := context.Background()
	s, err := dataframe.Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	people := s.SQL("SELECT 'ada lovelace' AS name, '10/12/1815' AS born")
	line := fn.ConcatWs(", ", fn.Initcap("name"), fn.Year(fn.ToDate("born", "dd/MM/yyyy")))
	lines, err := dataframe.Collect[string](ctx, people.Select(line))
	fmt.Println(lines, err)
	// Output: [Ada Lovelace, 1815] <nil>
}
