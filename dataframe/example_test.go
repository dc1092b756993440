package dataframe_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

type Sale struct {
	ID     int
	Shop   string
	Amount float64
}

// openWithSales gives a session, and a frame that is also its view "sales".
func openWithSales() (*dataframe.Session, *dataframe.Frame) {
	s, err := dataframe.Open(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	sales := dataframe.FromSlice(s, []Sale{{1, "north", 2.5}, {2, "south", 4}, {3, "north", 1}})
	if err := sales.CreateTempView("sales"); err != nil {
		log.Fatal(err)
	}
	return s, sales
}

func Example() {
	ctx := context.Background()
	s, err := dataframe.Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	sales := dataframe.FromSlice(s, []Sale{{1, "north", 2.5}, {2, "south", 4}, {3, "north", 1}})
	totals := sales.GroupBy("shop").Agg(fn.Sum("amount").As("total")).OrderBy("shop")
	if err := totals.Show(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ┌────────┬────────┐
	// │ shop   │ total  │
	// │ string │ double │
	// ├────────┼────────┤
	// │ north  │    3.5 │
	// │ south  │    4.0 │
	// └────────┴────────┘
	// 2 rows
}

func ExampleSession_SQL() {
	s, _ := openWithSales()
	defer s.Close()

	north := s.SQL("SELECT * FROM sales WHERE shop = :shop ORDER BY id", sql.Named("shop", "north"))
	fmt.Println(dataframe.Collect[Sale](context.Background(), north))
	// Output: [{1 north 2.5} {3 north 1}] <nil>
}

func ExampleRows() {
	s, sales := openWithSales()
	defer s.Close()

	for sale, err := range dataframe.Rows[Sale](context.Background(), sales.OrderBy(fn.Desc("amount")).Limit(2)) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(sale.Shop, sale.Amount)
	}
	// Output:
	// south 4
	// north 2.5
}

func ExampleFrame_Join() {
	s, sales := openWithSales()
	defer s.Close()

	shops := s.SQL("SELECT 'north' AS name, 'Oslo' AS city")
	joined := sales.Join(shops, sales.Col("shop").Eq(shops.Col("name")), dataframe.Left)
	cities := joined.OrderBy("id").Select(fn.Coalesce("city", fn.Lit("unknown")))
	fmt.Println(dataframe.Collect[string](context.Background(), cities))
	// Output: [Oslo unknown Oslo] <nil>
}

func ExampleWindow() {
	s, sales := openWithSales()
	defer s.Close()

	newestFirst := dataframe.Window().PartitionBy("shop").OrderBy(fn.Desc("id"))
	latest := sales.WithColumn("n", fn.RowNumber().Over(newestFirst)).Filter("n = 1")
	fmt.Println(dataframe.Collect[Sale](context.Background(), latest.OrderBy("shop")))
	// Output: [{3 north 1} {2 south 4}] <nil>
}

func ExampleUDF() {
	s, sales := openWithSales()
	defer s.Close()

	clamp := dataframe.Func3("clamp", func(x, low, high float64) float64 { return min(max(x, low), high) })
	if err := s.Register(clamp); err != nil {
		log.Fatal(err)
	}
	fmt.Println(dataframe.Collect[float64](context.Background(), sales.OrderBy("id").Select(clamp.Call("amount", 2, 3))))
	// Output: [2.5 3 2] <nil>
}

func ExampleError() {
	s, sales := openWithSales()
	defer s.Close()

	_, err := sales.Select("amout").Count(context.Background())
	if failure, ok := errors.AsType[*dataframe.Error](err); ok {
		fmt.Println(failure.Class)
	}
	// Output: UNRESOLVED_COLUMN
}

func ExampleFrame_Write() {
	ctx := context.Background()
	s, sales := openWithSales()
	defer s.Close()
	dir, err := os.MkdirTemp("", "sales")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	report, err := sales.Write().Mode(dataframe.Overwrite).PartitionBy("shop").Parquet(ctx, dir)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Files, "files,", report.Rows, "rows")
	fmt.Println(s.Read().Parquet(dir).Filter("shop = 'north'").Count(ctx))
	// Output:
	// 2 files, 3 rows
	// 2 <nil>
}

func ExampleDeltaTable_Merge() {
	ctx := context.Background()
	s, sales := openWithSales()
	defer s.Close()
	dir, err := os.MkdirTemp("", "sales")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	table := s.Delta(dir)
	if _, err := table.Append(ctx, sales); err != nil {
		log.Fatal(err)
	}
	changes := dataframe.FromSlice(s, []Sale{{2, "south", 5}, {4, "west", 9}})
	report, err := table.As("t").Merge(changes.As("s"), fn.Expr("t.id = s.id")).
		WhenMatchedUpdateAll().WhenNotMatchedInsertAll().Exec(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("version", report.Commit.Version)
	fmt.Println(dataframe.Collect[Sale](ctx, table.Frame().OrderBy("id")))
	// Output:
	// version 1
	// [{1 north 2.5} {2 south 5} {3 north 1} {4 west 9}] <nil>
}
