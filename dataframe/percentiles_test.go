package dataframe_test

import (
	"fmt"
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

func TestPercentilesOfAWholeTableAreTheSameWhenSearchedFor(t *testing.T) {
	searching := engineSession(t, "rules.thresholds=low")
	holding := engineSession(t, "adaptive.search_percentiles=false")
	for _, value := range []string{
		"id * 7919 % 1009",
		"sqrt(id * 7919 % 100003) - 200",
		"1.7e9 + hash(id) / 1e15",
		"IF(id % 10 = 0, id, 42)",
		"IF(id % 3 = 0, NULL, -id)",
		"CASE id % 50 WHEN 0 THEN double('NaN') WHEN 1 THEN double('-Inf') WHEN 2 THEN -0D ELSE id % 7 END",
		"IF(id < 0, id, NULL)",
	} {
		for _, calls := range []string{
			"median(x), count(*), max(x)",
			"percentile(x, array(0, 0.01, 0.5, 0.5, 0.999, 1)), median(weight)",
			"hash(percentile(x, transform(sequence(0, 300), i -> i / 300)))",
			"percentile(x, 0.3, weight), percentile(x, 0.6, weight * 1000000007)",
			"percentile(x, 0.3) FILTER (WHERE weight = 1), median(x) FILTER (WHERE weight < 0)",
			"percentile_disc(0.2) WITHIN GROUP (ORDER BY x DESC), percentile_cont(0.7) WITHIN GROUP (ORDER BY x DESC)",
		} {
			query := "SELECT " + calls + " FROM (SELECT " + value + " AS x, id % 3 AS weight FROM range(20000))"
			if got, want := fingerprint(t, searching, query), fingerprint(t, holding, query); got != want {
				t.Errorf("%s\ngave %s with the rule, and %s without", query, got, want)
			}
		}
	}
}

func TestPercentilesOfLargeGroupsAreTheSameWhenSearchedFor(t *testing.T) {
	searching := engineSession(t, "rules.thresholds=low", "slots.count=16")
	holding := engineSession(t, "adaptive.search_percentiles=false")
	for _, keys := range []string{
		"IF(id % 2 = 0, 7, id % 500)",
		"CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN '' ELSE string(id % 99) END",
		"CASE id % 6 WHEN 0 THEN double('NaN') WHEN 1 THEN double('NaN') WHEN 2 THEN -0D WHEN 3 THEN 0D ELSE id END",
		"id % 2 = 0, IF(id % 7 = 0, NULL, CAST(1.5 AS decimal(30, 2)))",
		"date'2024-01-01' + int(id % 3), CAST('a' AS char(3)), NULL",
	} {
		for _, calls := range []string{
			"median(x), count(*), max(x)",
			"percentile(x, array(0.1, 0.9), id % 3) FILTER (WHERE id % 5 > 0), count(DISTINCT id % 11)",
		} {
			query := "SELECT " + keys + ", " + calls + " FROM (SELECT id, sqrt(id * 7919 % 100003) AS x FROM range(20000)) GROUP BY ALL"
			if got, want := fingerprint(t, searching, query), fingerprint(t, holding, query); got != want {
				t.Errorf("%s\ngave %s with the rule, and %s without", query, got, want)
			}
			if strings.HasPrefix(calls, "median") && !strings.Contains(searching.LastReport().String(), "a large group") {
				t.Errorf("%s\nfound no large group:\n%s", query, searching.LastReport())
			}
		}
	}
}

func TestALargeGroupIsFoundInASpilledShuffle(t *testing.T) {
	s := engineSession(t, "memory=16MB", "slots.count=8")
	wantCSV(t, s.SQL(`SELECT k, median(id) AS m FROM (SELECT id, int(id % 10 > 0) AS k FROM range(5000000)) GROUP BY k ORDER BY k`),
		"k,m 0,2499995.0 1,2500000.0")
	if report := s.LastReport(); report.Stages[0].SpillBytes == 0 || !strings.Contains(report.String(), "a large group") {
		t.Errorf("want a spill and a large group:\n%s", report)
	}
}

func TestPercentilesMatchTheSortedValues(t *testing.T) {
	s := engineSession(t)
	for _, distinct := range []int{1, 2, 13, 1_000_003} {
		query := fmt.Sprintf(`SELECT count_if(found != array(sorted[0], sorted[75], sorted[150], sorted[300])) AS wrong FROM (
			SELECT percentile(x, array(0, 0.25, 0.5, 1)) AS found, sort_array(collect_list(x)) AS sorted
			FROM (SELECT id %% 50 AS k, double(hash(id) %% %d) AS x FROM range(50 * 301)) GROUP BY k)`, distinct)
		wantCSV(t, s.SQL(query), "wrong 0")
	}
}
