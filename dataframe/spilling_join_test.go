package dataframe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func decided(s *dataframe.Session, reason string) bool {
	return slices.ContainsFunc(s.LastReport().Decisions(), func(d dataframe.Decision) bool { return strings.Contains(d.Reason, reason) })
}

// awkwardKeys has a third of its keys NULL and a third equal, and rows that are long enough to fill many blocks.
func awkwardKeys(rows, step int) string {
	return fmt.Sprintf(`(SELECT id, CASE id %% 3 WHEN 0 THEN NULL WHEN 1 THEN 7 ELSE id * %d END AS k, repeat('x', 40) || id AS s
		FROM range(0, %d, 1, 9))`, step, rows)
}

func TestJoinsInBlocksGiveWhatOneTableGives(t *testing.T) {
	roomy := engineSession(t)
	tight := engineSession(t, "memory=64KB", "rules.thresholds=low", "shuffle.partitions=3")
	a, b := awkwardKeys(700, 1), awkwardKeys(600, 2)
	var queries []string
	for _, kind := range joinKinds {
		for _, on := range []string{
			"a.k = b.k", "a.k <=> b.k", "a.k = b.k AND a.id > b.id + 300", "a.k = b.k AND a.id % 2 <=> nullif(b.id % 3, 1)",
			"a.id BETWEEN b.k AND b.k + 2", "a.id + b.id = 1000",
		} {
			queries = append(queries, fmt.Sprintf("SELECT * FROM %s a %s JOIN %s b ON %s", a, kind, b, on))
			queries = append(queries, fmt.Sprintf("SELECT * FROM %s a %s JOIN %s b ON %s", b, kind, a, on))
		}
	}
	for _, value := range []string{
		"k IN (SELECT k FROM %s)", "k NOT IN (SELECT k FROM %s WHERE k > 0)", "k NOT IN (SELECT k FROM %s WHERE s = '')",
		"EXISTS (SELECT 1 FROM %s b WHERE b.k = a.k AND b.s > a.s)", "(SELECT s FROM %s b WHERE b.k = a.k AND b.id = a.id + 3)",
	} {
		queries = append(queries, fmt.Sprintf("SELECT id, s, string("+value+") FROM %s a", b, a))
	}
	for _, query := range queries {
		if got, want := fingerprint(t, tight, query), fingerprint(t, roomy, query); got != want {
			t.Errorf("%s\ngave %s, want %s", query, got, want)
		}
	}
	second := fmt.Sprintf("SELECT (SELECT s FROM %s b WHERE b.k = a.k AND b.id %% 594 = a.id) FROM %s a", b, a)
	wantError(t, failure(t, tight.SQL(second)), "SCALAR_SUBQUERY_TOO_MANY_ROWS")
}

func TestNullKeysAreNotShuffledUnlessTheyAreInTheResult(t *testing.T) {
	const side = "(SELECT id, IF(id % 100 = 0, id, NULL) AS k FROM range(200000))"
	s := engineSession(t, "join.broadcast_limit=1KB")
	shuffled := func(kind string) (bytes int64) {
		fingerprint(t, s, fmt.Sprintf("SELECT * FROM %s a %s JOIN %[1]s b ON a.k = b.k", side, kind))
		for _, stage := range s.LastReport().Stages {
			bytes += stage.ShuffleBytes
		}
		return bytes
	}
	if inner, left, full := shuffled("INNER"), shuffled("LEFT"), shuffled("FULL"); 10*inner > left || left > full*3/4 {
		t.Errorf("an inner join shuffled %d bytes, a left join %d and a full join %d", inner, left, full)
	}
}
