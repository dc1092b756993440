package dataframe_test

import (
	"fmt"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestAnyFrameOfALongPartitionIsComputedInRanges(t *testing.T) {
	// Partition 0 is long and the others are short. The key o has NULLs, gaps and heavy ties, and v has a long run of NULLs.
	const rows = `(SELECT id, IF(id % 10 < 8, 0, id % 70) AS p,
		CASE WHEN id % 17 = 0 THEN NULL WHEN id % 5 = 0 THEN 500 WHEN id % 2 = 0 THEN id * 37 % 1000 ELSE id * 37 % 1000 * 9 END AS o,
		IF(id BETWEEN 300 AND 900 OR id % 4 = 0, NULL, id * 7 % 101) AS v FROM range(1500))`
	var calls []string
	for _, frame := range []string{
		"ORDER BY o RANGE BETWEEN 5 PRECEDING AND CURRENT ROW",
		"ORDER BY o DESC RANGE BETWEEN 3000 PRECEDING AND 40 FOLLOWING",
		"ORDER BY o NULLS LAST RANGE BETWEEN 200 FOLLOWING AND 900 FOLLOWING",
		"ORDER BY double(o) RANGE BETWEEN UNBOUNDED PRECEDING AND 100 PRECEDING",
		"ORDER BY o RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
		"ORDER BY TIMESTAMP '2024-01-25' + o * INTERVAL 1 HOUR RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW",
	} {
		calls = append(calls, fmt.Sprintf("sum(v) OVER (%%[1]s %s), count(*) FILTER (WHERE id %%%% 3 = 0) OVER (%%[1]s %[1]s)", frame))
	}
	for _, frame := range []string{
		"ORDER BY id ROWS BETWEEN 5000 PRECEDING AND 200 PRECEDING",
		"ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 3 FOLLOWING",
		"ORDER BY o, id ROWS BETWEEN 150 FOLLOWING AND UNBOUNDED FOLLOWING",
		"ORDER BY id RANGE BETWEEN 400 PRECEDING AND 7 FOLLOWING",
	} {
		for _, call := range []string{
			"max(string(v))", "nth_value(v, 130) IGNORE NULLS", "nth_value(v, 2)", "last(v, true)", "first_value(v) IGNORE NULLS",
		} {
			calls = append(calls, call+" OVER (%[1]s "+frame+")")
		}
	}
	calls = append(calls,
		"lag(v, 2, -1) IGNORE NULLS OVER (%[1]s ORDER BY id), lead(v, 300) IGNORE NULLS OVER (%[1]s ORDER BY id), lag(v, "+
			"5000, id) OVER (%[1]s ORDER BY id)",
		"median(v) OVER (%[1]s ORDER BY o RANGE 300 PRECEDING), collect_list(v) OVER (%[1]s ORDER BY id RANGE 90 PRECEDING)",
		"rank() OVER (%[1]s ORDER BY o), dense_rank() OVER (%[1]s ORDER BY o), percent_rank() OVER (%[1]s ORDER BY o), "+
			"cume_dist() OVER (%[1]s ORDER BY o)",
		"dense_rank() OVER (%[1]s ORDER BY id DIV 700), sum(v) OVER (%[1]s ORDER BY id DIV 700)",
	)
	whole := engineSession(t, "adaptive.long_window=false")
	sessions := []string{"memory=64KB", "memory=1MB"}
	for i, call := range calls {
		for j, partition := range []string{"", "PARTITION BY p"} {
			query := "SELECT id, " + fmt.Sprintf(call, partition) + " FROM " + rows
			s := engineSession(t, sessions[(i+j)%2], "rules.thresholds=low", "shuffle.partitions=7")
			got, cut := fingerprint(t, s, query), decided(s, "summaries computed")
			if want := fingerprint(t, whole, query); got != want || !cut {
				t.Errorf("%s\ngave %s, want %s; computed in ranges: %t", query, got, want, cut)
			}
		}
	}
}

func TestAWindowsTiesAreDividedWhenTheyDoNotFit(t *testing.T) {
	s := engineSession(t, "memory=4MB")
	const query = "SELECT max(r) AS r, min(c) AS c FROM (SELECT rank() OVER w AS r, " +
		"count(*) OVER w AS c FROM range(300000) WINDOW w AS (ORDER BY id % 2))"
	wantCSV(t, s.SQL(query), "r,c 150001,150000")
	if !decided(s, "divided among ranges") {
		t.Error("the ties stayed in one range")
	}
}

func TestLongFramesOfAMedianAreHeldAFewAtATime(t *testing.T) {
	const query = "SELECT sum(m) AS n FROM (SELECT median(id) OVER (ORDER BY id ROWS 2000 PRECEDING) AS m FROM range(5000))"
	wantCSV(t, engineSession(t, "memory=16MB").SQL(query), "n 8498000.0")
}

func TestSlidingRowFramesAgreeWithRangeFrames(t *testing.T) {
	// The key o counts each partition's rows, so both kinds of frame hold the same ones. Partitions have 1 to 139 rows.
	const rows = `(SELECT id, int(sqrt(id)) AS p, id AS o, nullif(id * 7 % 101 DIV 20, 0) * id AS v FROM range(4900))`
	const calls = `sum(v) OVER w, count(v) FILTER (WHERE id % 3 = 0) OVER w, min(string(v)) OVER w,
		avg(decimal(v)) OVER w, max_by(id, v % 3) OVER w`
	sessions := []*dataframe.Session{engineSession(t), engineSession(t, "memory=1MB", "rules.thresholds=low")}
	for _, frame := range []string{
		"20 PRECEDING AND CURRENT ROW", "CURRENT ROW AND 31 FOLLOWING", "9 PRECEDING AND 40 FOLLOWING",
		"50 PRECEDING AND 25 PRECEDING", "3 FOLLOWING AND 30 FOLLOWING",
	} {
		for _, partition := range []string{"", "PARTITION BY p"} {
			query := func(kind string) string {
				return fmt.Sprintf("SELECT id, %s FROM %s WINDOW w AS (%s ORDER BY o %s BETWEEN %s)", calls, rows, partition, kind, frame)
			}
			want := fingerprint(t, sessions[0], query("RANGE"))
			for _, s := range sessions {
				if got := fingerprint(t, s, query("ROWS")); got != want {
					t.Errorf("%s\ngave %s, want %s", query("ROWS"), got, want)
				}
			}
		}
	}
}

func TestSlidingFramesBesideACallThatReadsOtherRanges(t *testing.T) {
	// A lag that ignores NULLs makes each range fetch rows from its neighbors, for the other calls too.
	const rows = `(SELECT id, int(sqrt(id) / 20) AS p, nullif(id * 7 % 101, 0) AS v FROM range(40000))`
	whole := engineSession(t, "adaptive.long_window=false")
	inRanges := engineSession(t, "memory=4MB")
	for _, frame := range []string{"20 PRECEDING AND CURRENT ROW", "3 FOLLOWING AND 30 FOLLOWING", "40 PRECEDING AND 9 PRECEDING"} {
		for _, partition := range []string{"", "PARTITION BY p"} {
			query := fmt.Sprintf(`SELECT id, lag(v) IGNORE NULLS OVER (%[2]s ORDER BY id), sum(v) OVER (%[2]s ORDER BY id ROWS BETWEEN %[3]s)
				FROM %[1]s`, rows, partition, frame)
			if got, want := fingerprint(t, inRanges, query), fingerprint(t, whole, query); got != want {
				t.Errorf("%s\ngave %s, want %s", query, got, want)
			}
		}
	}
}
