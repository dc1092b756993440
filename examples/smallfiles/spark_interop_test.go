//go:build interop

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/testserver/sparktest"
)

func TestSparkGivesTheSameRows(t *testing.T) {
	remote := dataframe.Remote(sparktest.Start(t))
	var out strings.Builder
	if err := run(t.Context(), &out, "", "", remote); err != nil || strings.Count(out.String(), "257 rows") != 2 {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
	var totals []*dataframe.Frame
	for _, s := range []*dataframe.Session{dataframetest.Session(t, remote), dataframetest.Session(t)} {
		frame, err := dailyRevenue(t.Context(), s, filepath.Join(t.TempDir(), "orders"))
		if err != nil {
			t.Fatal(err)
		}
		totals = append(totals, frame)
	}
	dataframetest.EqualFrames(t, totals[0], totals[1])
}
