// Smallfiles writes one small aggregate twice, to show what adaptive execution does for the files.
//
//	go run ./examples/smallfiles                      # on orders that it makes up
//	go run ./examples/smallfiles -by city trips.csv   # on your own CSV or Parquet
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
	_ "github.com/shoal-engine/shoal/dataframe/sparkconnect" // for -remote
	"github.com/shoal-engine/shoal/dataframe/types"
)

func main() {
	by := flag.String("by", "", "the `column` of your file to group by; by default its first date or timestamp, or else its first")
	remote := flag.String("remote", "", "run on the Spark Connect server at this `address`")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, flag.Arg(0), *by, dataframe.Remote(*remote)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, path, by string, options ...dataframe.Option) error {
	dir, err := os.MkdirTemp("", "smallfiles")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := dataframe.Open(ctx, options...)
	if err != nil {
		return err
	}
	defer s.Close()

	var totals *dataframe.Frame
	if path == "" {
		totals, err = dailyRevenue(ctx, s, filepath.Join(dir, "orders"))
	} else {
		totals, err = rowCounts(ctx, s, path, by)
	}
	if err != nil {
		return err
	}
	for _, adaptive := range []string{"false", "true"} {
		if err := s.Set("adaptive.enabled", adaptive); err != nil {
			return err
		}
		report, err := totals.Write().Mode(dataframe.Overwrite).Parquet(ctx, filepath.Join(dir, "totals"))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "adaptive.enabled=%s: %s\n", adaptive, report)
	}
	return nil
}

// dailyRevenue makes up a million orders over 257 days, stores them as CSV, and sums those files by day.
func dailyRevenue(ctx context.Context, s *dataframe.Session, dir string) (*dataframe.Frame, error) {
	orders := s.Range(1_000_000).SelectExpr(
		"id",
		"timestamp_seconds(1704067200 + id * 7919 % (257 * 86400)) AS ordered_at",
		"IF(id % 10 = 0, 'refunded', 'paid') AS status",
		"id % 9973 / 100 AS amount",
	)
	if _, err := orders.Write().CSV(ctx, dir); err != nil {
		return nil, err
	}
	return s.Read().CSV(dir).
		Filter(fn.Col("status").Eq("paid")).
		GroupBy(fn.ToDate("ordered_at").As("day")).
		Agg(fn.Sum("amount").As("revenue"), fn.Count("*").As("orders")), nil
}

// rowCounts counts the rows of the user's file for each value of a column, or each day of a timestamp.
func rowCounts(ctx context.Context, s *dataframe.Session, path, by string) (*dataframe.Frame, error) {
	rows := s.Read().Parquet(path)
	if name := strings.ToLower(filepath.Base(path)); strings.Contains(name, ".csv") || strings.Contains(name, ".tsv") {
		rows = s.Read().CSV(path)
	}
	if by != "" {
		return rows.GroupBy(by).Count(), nil
	}
	schema, err := rows.Schema(ctx)
	if err != nil {
		return nil, err
	}
	for _, field := range schema {
		switch field.Type.Kind {
		case types.KindDate, types.KindTimestamp, types.KindTimestampNTZ:
			return rows.GroupBy(fn.ToDate(quoted(field.Name)).As("day")).Count(), nil
		}
	}
	if len(schema) == 0 {
		return nil, fmt.Errorf("%s has no columns", path)
	}
	return rows.GroupBy(fn.Col(quoted(schema[0].Name)).As("key")).Count(), nil
}

func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
