package backfill_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/backfill"
)

func ExampleRun() {
	ctx := context.Background()
	s, err := dataframe.Open(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	dir, err := os.MkdirTemp("", "daily")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	job := backfill.Job{Table: dir, Column: "day", Rows: func(s *dataframe.Session, in backfill.Interval) *dataframe.Frame {
		orders := s.Range(100).SelectExpr("DATE '2024-01-01' + int(id % 5) AS day")
		return orders.Filter(in.Contains("day")).GroupBy("day").Count()
	}}
	start := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	report, err := backfill.Run(ctx, s, job, backfill.Options{Start: start, End: start.AddDate(0, 0, 2)})
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range report.Outcomes {
		fmt.Println(outcome.Interval, outcome.Status, outcome.Rows)
	}
	// Output:
	// 2024-01-01 to 2024-01-02 written 1
	// 2024-01-02 to 2024-01-03 written 1
}
