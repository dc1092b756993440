// Backfill is a daily job as a program of its own, with the flags of shoal backfill.
//
//	go run ./examples/backfill --from 2024-01-01 --to 2024-01-31   # a backfill
//	go run ./examples/backfill --from 2024-02-01                   # one scheduled run
//
// It writes the table revenue in ./warehouse.
package main

import (
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/backfill"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

var job = backfill.Job{Table: "revenue", Column: "day", Rows: dailyRevenue, Revision: "1"}

func main() { backfill.Main(job) }

func dailyRevenue(s *dataframe.Session, in backfill.Interval) *dataframe.Frame {
	return orders(s).Filter(in.Contains("ordered_at")).
		GroupBy(fn.ToDate("ordered_at").As("day")).
		Agg(fn.Sum("amount").As("revenue"), fn.Count("*").As("orders"))
}

// orders stands in for a real source, with an order every ten minutes of 2024.
func orders(s *dataframe.Session) *dataframe.Frame {
	return s.Range(366*144).SelectExpr("timestamp_seconds(1704067200 + id * 600) AS ordered_at", "id % 50 AS amount")
}
