package dataframe_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestPercentilesOfGroupsLargerThanMemory(t *testing.T) {
	// Group 0 has distinct values, group 1 has few, group 2 has them crowded around zero, and the others are small.
	const query = `SELECT k, median(x), percentile(x, array(0, 0.001, 0.25, 0.999, 1)), percentile(x, 0.4, id % 4),
			percentile_disc(0.3) WITHIN GROUP (ORDER BY x DESC), median(x) FILTER (WHERE id % 5 > 0), count(*), sum(id)
		FROM (SELECT id, IF(id % 100 = 0, id % 700, id % 3) AS k,
			CASE WHEN id % 97 = 0 THEN NULL WHEN id % 3 = 0 THEN double(hash(id)) WHEN id % 3 = 1 THEN id DIV 3 % 9000
				WHEN id = 5 THEN double('NaN') WHEN id = 8 THEN -1e300 ELSE 1 + id * 1e-15 END AS x FROM range(600000))
		GROUP BY k`
	if got, want := fingerprint(t, engineSession(t, "memory=2MB"), query), fingerprint(t, engineSession(t), query); got != want {
		t.Errorf("with little memory the fingerprint is %s, want %s", got, want)
	}
}

func TestModeCountsItsValuesInAnOrdinaryAggregate(t *testing.T) {
	const query = `SELECT mode(x) AS least, mode() WITHIN GROUP (ORDER BY x DESC) AS greatest, mode(x) FILTER (WHERE id > 7) AS later,
			mode(x) FILTER (WHERE false) AS none, mode(string(x % 3)) AS text, count(DISTINCT x) AS n, median(id) AS middle
		FROM (SELECT id, CASE WHEN id < 4 THEN -5 WHEN id < 8 THEN -3 WHEN id < 30 THEN NULL ELSE id END AS x FROM range(200001))`
	wantCSV(t, engineSession(t, "memory=2MB").SQL(query), "least,greatest,later,none,text,n,middle -5,-3,30,,0,199973,100000.0")
}

func TestAValueLargerThanMemoryIsAnErrorThatNamesTheBudget(t *testing.T) {
	s := engineSession(t, "memory=32MB")
	err := failure(t, s.SQL("SELECT size(collect_list(repeat('x', 1000) || id)) FROM range(100000)"))
	wantError(t, err, "MEMORY_LIMIT_EXCEEDED", "collect_list", "32")
	if !errors.Is(err, dataframe.ErrMemoryLimit) {
		t.Errorf("%v is not ErrMemoryLimit", err)
	}
	wantCSV(t, s.SQL("SELECT max(size(v)) AS n FROM (SELECT collect_list(repeat('x', "+
		"1000) || id) AS v FROM range(100000) GROUP BY id % 500)"), "n 200")
}

func TestSortByOfAPartitionLargerThanMemory(t *testing.T) {
	const query = `SELECT count(*) AS n, sum(hash(k, id, position)) AS h FROM (
		SELECT *, monotonically_increasing_id() AS position FROM (
			SELECT /*+ COALESCE(1) */ nullif(id * 7919 % 1000, 3) AS k, id FROM range(400000) SORT BY k DESC))`
	tight := engineSession(t, "memory=2MB")
	if got, want := csvOf(t, tight.SQL(query)), csvOf(t, engineSession(t).SQL(query)); got != want {
		t.Errorf("with little memory the result is %s, want %s", got, want)
	}
	if stages := tight.LastReport().Stages; stages[1].SpillBytes == 0 {
		t.Errorf("the sort did not spill:\n%s", tight.LastReport())
	}
}

// An exchange tells keys apart by their beginnings, so these rows all reach one sort.
func TestSortOfKeysWithALongCommonPrefix(t *testing.T) {
	const query = `SELECT sum(hash(k, id, position)) AS h FROM (
		SELECT *, monotonically_increasing_id() AS position FROM (
			SELECT repeat('x', 1100) || (id * 7919 % 3000) AS k, id FROM range(20000) ORDER BY k DESC))`
	tight := engineSession(t, "memory=2MB")
	if got, want := csvOf(t, tight.SQL(query)), csvOf(t, engineSession(t).SQL(query)); got != want {
		t.Errorf("with little memory the result is %s, want %s", got, want)
	}
	if stages := tight.LastReport().Stages; stages[1].SpillBytes == 0 {
		t.Errorf("the sort did not spill:\n%s", tight.LastReport())
	}
}

func TestApproximatePercentilesOfManyGroupsShuffleTheirRows(t *testing.T) {
	s := engineSession(t)
	for groups, wantPartial := range map[int]bool{2: true, 2000: false} {
		query := fmt.Sprintf("SELECT min(p) AS p FROM (SELECT percentile_approx(id DIV 2000, 1) AS p FROM range(100000) GROUP BY id %% %d)", groups)
		wantCSV(t, s.SQL(query), "p 49")
		if report := s.LastReport().String(); strings.Contains(report, "partial percentile_approx") != wantPartial {
			t.Errorf("want a partial step for %d groups: %t\n%s", groups, wantPartial, report)
		}
	}
}
