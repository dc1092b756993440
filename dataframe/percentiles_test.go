package dataframe_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestPercentilesTakenTogetherGiveWhatEachGivesAlone(t *testing.T) {
	// Group 6 has only NULLs.
	const rows = `(SELECT id % 7 AS k, IF(id % 7 = 6, NULL, id * 7919 % 1009) AS x, id % 3 AS weight FROM range(3000))`
	together, alone := engineSession(t), engineSession(t, "optimizer.share_percentiles=false")
	for _, calls := range []string{
		"median(x), count(*), percentile(x, 0.99), percentile(x, 0), percentile(x, array(0.1, 0.2)), percentile(weight, 0.5)",
		"percentile(x, 0.3, weight), percentile(x, 0.6, weight), percentile(x, 0.6)",
		"percentile(x, 0.3) FILTER (WHERE weight = 1), percentile(x, 0.4) FILTER (WHERE weight = 1), percentile(x, 0.5)",
		"percentile(DISTINCT x, 0.3), percentile(DISTINCT x, 0.8), median(x)",
		"percentile_approx(x / 8.0, 0.25), percentile_approx(x / 8.0, 0.75), percentile_approx(x / 8.0, 0.5, 100000)",
		"approx_percentile(date_from_unix_date(int(x)), 0.25), approx_percentile(date_from_unix_date(int(x)), 1)",
		"median(make_dt_interval(int(x))), percentile(make_dt_interval(int(x)), 0.9)",
		"percentile_disc(0.2) WITHIN GROUP (ORDER BY x DESC), percentile_disc(0.7) WITHIN GROUP (ORDER BY x DESC)",
		"percentile_cont(0.2) WITHIN GROUP (ORDER BY x DESC), percentile_cont(0.2) WITHIN GROUP (ORDER BY x)",
	} {
		for _, ending := range []string{"GROUP BY k", "GROUP BY ROLLUP (k)", "", "WHERE k < 0"} {
			query := "SELECT " + calls + " FROM " + rows + " " + ending
			if got, want := fingerprint(t, together, query), fingerprint(t, alone, query); got != want {
				t.Errorf("%s\ngave %s with the rule, and %s without", query, got, want)
			}
		}
	}
}

func TestPercentilesOfOneColumnKeepItsValuesOnce(t *testing.T) {
	s := engineSession(t)
	const query = "SELECT median(id) AS a, percentile(id, 0.9) AS b, percentile(id, 1) AS c FROM range(11)"
	wantCSV(t, s.SQL(query), "a,b,c 5.0,9.0,10.0")
	plan := must(s.SQL(query).Explain(t.Context()))(t)
	if !strings.Contains(plan, "[0.5, 0.9, 1.0]") {
		t.Errorf("the plan has no call that takes all three fractions:\n%s", plan)
	}

	must(0, s.Register(dataframe.Func1("get", func(x int64) int64 { return x })))(t)
	wantCSV(t, s.SQL(query), "a,b,c 5.0,9.0,10.0")
}
