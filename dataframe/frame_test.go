package dataframe_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
	"github.com/shoal-engine/shoal/dataframe/types"
)

type sale struct {
	ID     int
	Shop   string
	Item   *string
	Amount *float64
}

func sales(s *dataframe.Session) *dataframe.Frame {
	return dataframe.FromSlice(s, []sale{
		{1, "north", new("tea"), new(6.0)},
		{2, "north", new("jam"), new(4.0)},
		{3, "south", new("tea"), new(1.5)},
		{4, "south", nil, nil},
		{5, "east", new("tea"), nil},
	}).ToDF("id", "shop", "item", "amount")
}

func TestRelations(t *testing.T) {
	s := dataframetest.Session(t)
	f := sales(s)
	shops := s.SQL("SELECT * FROM VALUES ('north', 'Nia'), ('south', 'Sol'), ('west', 'Wen') AS t(shop, lead)")
	ones := s.SQL("SELECT explode(array(1, 1, 1, 2)) AS n")
	twos := s.SQL("SELECT explode(array(1, 1, 3)) AS n")
	byID := dataframe.Window().PartitionBy("shop").OrderBy("id")
	earlier := f.Filter("id < 3")
	for name, c := range map[string]struct {
		frame *dataframe.Frame
		want  string
	}{
		"select": {
			f.Limit(1).Select("id", []string{"shop"}, fn.Col("id").Add(1), []dataframe.Column{fn.Lit("x").As("x")}),
			"id,shop,(id + 1),x 1,north,2,x",
		},
		"with column": {
			f.Limit(1).WithColumn("id", fn.Col("id").Mul(7)).WithColumn("copy", "shop").Drop("item", "amount", "absent"),
			"id,shop,copy 7,north,north",
		},
		"rename": {f.Limit(1).WithColumnRenamed("id", "n").WithColumnRenamed("absent", "x").Select("n"), "n 1"},
		"filter": {f.Filter(fn.Col("item").Eq("tea").And(fn.Col("amount").Between(1, 5))).Select("id"), "id 3"},
		"is in": {
			f.Filter(fn.Col("shop").IsIn([]string{"east", "west"}).Or(fn.Col("id").IsIn(1)).Or(fn.Col("id").IsIn())).Select("id"), "id 1 5",
		},
		"not equal": {f.Filter(fn.Col("item").Ne("tea")).Select("id"), "id 2"},
		"case": {
			f.Select(fn.When(fn.Col("id").Lt(2), "a").When(fn.Col("id").Lt(4), "b").Otherwise("c").As("x")), "x a b b c c",
		},
		"cast": {
			f.Limit(1).Select(fn.Col("amount").Cast("decimal(4,2)"), fn.Col("shop").TryCast(types.Int)), "amount,shop 6.00,",
		},
		"lambda": {
			s.Range(2, 3).Select(dataframe.Call("transform", fn.Expr("array(1, 2)"),
				func(x dataframe.Column) dataframe.Column { return x.Mul(fn.Col("id")) }).GetItem(1).As("x")), "x 4",
		},
		"order": {f.OrderBy(fn.Col("amount").DescNullsFirst(), "id").Offset(1).Limit(2).Select("id"), "id 5 1"},
		"group": {
			f.GroupBy(fn.Upper("shop").As("s")).Agg(fn.Sum("amount"), fn.Count("item").Distinct().As("n")).OrderBy("s"),
			"s,sum(amount),n EAST,,1 NORTH,10.0,2 SOUTH,1.5,1",
		},
		"total": {f.Agg(fn.Count("*").Filter(fn.Expr("id > 2")).As("n"), fn.Max("id")), "n,max(id) 3,5"},
		"rollup": {
			earlier.Rollup("shop", "item").Count().OrderBy("shop", "item"), "shop,item,count ,,2 north,,2 north,jam,1 north,tea,1",
		},
		"grouping sets": {
			earlier.GroupingSets([]string{"shop"}, []string{"item"}).Max("id").OrderBy("shop", "item"),
			"shop,item,max(id) ,jam,2 ,tea,1 north,,2",
		},
		"pivot":           {f.GroupBy("shop").Pivot("item", "tea").Sum("id").OrderBy("shop"), "shop,tea east,5 north,1 south,3"},
		"pivot by itself": {earlier.GroupBy("shop").Pivot("item").Sum("id"), "shop,jam,tea north,2,1"},
		"unpivot":         {f.Limit(1).Unpivot([]string{"id"}, []string{"shop", "item"}, "k", "v"), "id,k,v 1,shop,north 1,item,tea"},
		"window": {
			f.Select("id", fn.Sum("id").Over(byID.RowsBetween(-1, dataframe.CurrentRow)).As("x"),
				fn.RowNumber().Over(byID).As("n")).OrderBy("id"), "id,x,n 1,1,1 2,3,2 3,3,1 4,7,2 5,5,1",
		},
		"range frame": {
			f.Select(fn.Sum("id").Over(dataframe.Window().OrderBy("id").RangeBetween(1, dataframe.UnboundedFollowing)).As("x")).
				OrderBy("x").Offset(1), "x 5 9 12 14",
		},
		"drop duplicates": {f.OrderBy(fn.Col("id").Desc()).DropDuplicates("shop").Select("id").OrderBy("id"), "id 2 4 5"},
		"first after steps": {
			f.OrderBy(fn.Col("id").Desc()).Filter("id != 4").SelectExpr("shop", "-id AS n").DropDuplicates("shop").OrderBy("n"),
			"shop,n east,-5 south,-3 north,-2",
		},
		"distinct": {f.Select("shop").Distinct().OrderBy("shop"), "shop east north south"},
		"join using": {
			f.JoinUsing(shops, dataframe.Full, "shop").Filter("id IS NULL OR lead IS NULL").Select("shop").OrderBy("shop"),
			"shop east west",
		},
		"join on": {
			f.Join(shops, f.Col("shop").Eq(shops.Col("shop")), "left_outer").Filter("id > 3").
				Select("id", shops.Col("shop")).OrderBy("id"), "id,shop 4,south 5,",
		},
		"self join": {
			f.As("a").Join(f.As("b"), fn.Expr("a.shop = b.shop AND a.id < b.id"),
				dataframe.Inner).Select("a.id", "b.id").OrderBy("a.id"), "id,id 1,2 3,4",
		},
		"anti join": {shops.Join(f.Broadcast(), "shop", dataframe.Anti), "shop,lead west,Wen"},
		"subqueries": {
			shops.As("s").Filter(fn.Col("shop").IsIn(f.Select("shop"))).
				Select(f.As("f").Filter("f.shop = s.shop").Agg(fn.Max("id")).Scalar().As("x")).OrderBy("x"), "x 2 4",
		},
		"union by name": {shops.Limit(1).UnionByNameAllowMissing(s.SQL("SELECT 1 AS n, 'x' AS shop")), "shop,lead,n north,Nia, x,,1"},
		"intersect":     {ones.Intersect(twos).Union(ones.IntersectAll(twos)), "n 1 1 1"},
		"except":        {ones.Except(twos).Union(ones.ExceptAll(twos)).OrderBy("n"), "n 1 2 2"},
		"explode":       {s.Range(1).Select(dataframe.Call("posexplode", fn.Expr("array(7, 8)")).As("at", "n")), "at,n 0,7 1,8"},
		"drop missing":  {f.NA().Drop().Union(f.NA().DropAll("item", "amount").Filter("id > 3")).Select("id"), "id 1 2 3 5"},
		"fill":          {f.Filter("id = 4").NA().Fill(0).NA().Fill("none", "item"), "id,shop,item,amount 4,south,none,0.0"},
		"fill each": {
			s.SQL("SELECT double('NaN') AS `a.b`, int(NULL) AS c").NA().FillEach(map[string]any{"a.b": 1, "C": "2"}), "a.b,c 1.0,2",
		},
		"replace": {
			earlier.NA().Replace(map[string]string{"tea": "mate", "north": "n"}, "item"),
			"id,shop,item,amount 1,north,mate,6.0 2,north,jam,4.0",
		},
		"describe": {
			f.Filter("id < 4").Describe("id", "shop"), "summary,id,shop count,3,3 mean,2.0, stddev,1.0, min,1,north max,3,south",
		},
		"summary": {f.Select("id").Summary("50%", "count_distinct"), "summary,id 50%,3 count_distinct,5"},
	} {
		t.Run(name, func(t *testing.T) { wantCSV(t, c.frame, c.want) })
	}
}

func TestSamplesRepeatAndSplitsCoverAllRows(t *testing.T) {
	rows := dataframetest.Session(t).Range(0, 10_000, 1, 4)
	sample := rows.Sample(0.3)
	if n := must(sample.Count(t.Context()))(t); n < 2500 || n > 3500 {
		t.Errorf("a sample of 30%% has %d of 10000 rows", n)
	}
	dataframetest.EqualFrames(t, sample, sample)
	parts := rows.RandomSplit([]float64{1, 3})
	dataframetest.EqualFrames(t, parts[0].Union(parts[1]), rows)
}

func TestErrorsNameTheCallersLine(t *testing.T) {
	s := dataframetest.Session(t)
	f := sales(s)
	typo, line := f.Select("amout"), thisLine()
	wantError(t, failure(t, typo.Limit(1).Distinct()), "UNRESOLVED_COLUMN", line, `did you mean "amount"`)
	syntax, line := f.Filter("id >"), thisLine()
	wantError(t, syntax.Select("id").Err(), "PARSE_SYNTAX_ERROR", line)
	inFunction, line := f.Select(fn.Upper("amout")), thisLine()
	wantError(t, failure(t, inFunction), "UNRESOLVED_COLUMN", line)
	missing, line := s.Read().Parquet("no/such/folder"), thisLine()
	wantError(t, failure(t, missing), "PATH_NOT_FOUND", line, "no/such/folder")

	wantError(t, failure(t, f.Select(fn.Col("id").Div(0))), "DIVIDE_BY_ZERO", "helpers_test.go:")
	wantError(t, failure(t, f.Join(f, fn.Lit(true), dataframe.Inner).Select("id")), "AMBIGUOUS_REFERENCE")
	wantError(t, failure(t, f.Join(s.Range(1).ToDF("n"), fn.Col("id").Eq("n"), dataframe.Inner)), "", "Col", "Lit")
	wantError(t, failure(t, s.SQL("DROP TABLE t")), "NOT_A_QUERY")
	wantError(t, failure(t, (*dataframe.Frame)(nil).Cache().Limit(1)), "INVALID_PARAMETER_VALUE")
	for _, misused := range []*dataframe.Frame{
		f.Select(dataframe.Column{}), f.Join(nil, "id", dataframe.Inner), f.Join(f, "id", "sideways"), f.Join(f, 1, dataframe.Inner),
		f.Union(sales(dataframetest.Session(t))), f.Select(fn.Col("id").Otherwise(1)), f.Select(fn.Col("id").Over(dataframe.Window())),
		f.OrderBy(), f.Sample(2), f.Summary("mode"), s.FromSlice(3), s.Read().CSV(),
	} {
		wantError(t, failure(t, misused), "INVALID_PARAMETER_VALUE", "frame_test.go:")
	}
}
