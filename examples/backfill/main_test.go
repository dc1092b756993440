package main

import (
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/backfill"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestRunningTwiceLeavesOneCopy(t *testing.T) {
	s := dataframetest.Session(t)
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for range 2 {
		if _, err := backfill.Run(t.Context(), s, job, backfill.Options{Start: start, End: start.AddDate(0, 0, 3)}); err != nil {
			t.Fatal(err)
		}
	}
	if orders, err := dataframe.First[int](t.Context(), s.SQL("SELECT sum(orders) FROM revenue")); orders != 3*144 || err != nil {
		t.Errorf("the table counts %d orders: %v", orders, err)
	}
}
