package dataframe_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestALongRunningSumRoundsAsOneLoopWould(t *testing.T) {
	const rows = 3000
	want, sums := make([]float64, rows), [2]float64{}
	for id := range want {
		sums[id%2] += 1 / float64(id+1)
		want[id] = sums[id%2]
	}
	dataframetest.Equal(t,
		dataframetest.Session(t).SQL("SELECT sum(1 / (id + 1)) OVER (PARTITION BY id % 2 ORDER BY id) FROM range(3000) ORDER BY id"), want)
}

func TestALongPartitionIsComputedInRanges(t *testing.T) {
	s := engineSession(t)
	const query = `SELECT count_if(n <> id + 1 OR tied <> id DIV 3 * 3 + 1 OR total <> id * (id + 1) / 2 OR before <> id - 1) FROM (
		SELECT id, row_number() OVER w AS n, sum(id) OVER w AS total, lag(id, 1, -1) OVER w AS before, rank() OVER (ORDER BY id DIV 3) AS tied
		FROM (SELECT id * 7919 % 600000 AS id FROM range(600000)) WINDOW w AS (ORDER BY id))`
	dataframetest.Equal(t, s.SQL(query), []int{0})
	if report := s.LastReport().String(); !strings.Contains(report, "Exchange range") {
		t.Errorf("one worker had all the rows:\n%s", report)
	}
	// A constant order numbers the rows as they come.
	dataframetest.Equal(t,
		s.SQL("SELECT count_if(n <> id + 1) FROM (SELECT id, row_number() OVER (ORDER BY 'any') AS n FROM range(1200000))"), []int{0})
}
