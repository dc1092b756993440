package dataframe_test

import (
	"fmt"
	"strings"
	"testing"
)

// orderedTypes turn an integer into a value of each way in which a join's index stores a bound.
var orderedTypes = []string{
	"%s",
	"CASE %[1]s WHEN 7 THEN double('NaN') WHEN 0 THEN -0.0D ELSE (%[1]s - 50) / 4 END",
	"lpad(string(%s), 3, '0')",
	"CAST(%s AS decimal(9, 2))",
	"CAST(%s AS decimal(38, 0)) * 100000000000000000000",
	"DATE '2024-01-01' + int(%s)",
	"array(%[1]s DIV 10, %[1]s %% 10)",
	"CASE %[1]s WHEN 3 THEN -9223372036854775808 WHEN 9 THEN 9223372036854775807 ELSE %[1]s END",
}

var rangeConditions = []string{
	"a.x BETWEEN b.x AND b.y",
	"a.x > b.x AND a.x < b.y",
	"a.x <= b.y AND a.y > b.x",
	"a.x < b.x AND a.y < b.y",
	"a.x >= b.x",
	"a.id < b.id AND a.x BETWEEN b.x AND b.y AND (a.id + b.id) % 3 = 0",
	"a.k = b.k AND b.x BETWEEN a.x AND a.y",
	"a.k <=> b.k AND a.x < b.y",
	"a.k = b.k AND a.x <> b.x",
	"a.x >= b.x AND (a.x < b.y OR b.y IS NULL)",
	"(b.x IS NULL OR a.x > b.x OR a.k = 1) AND (a.x IS NULL OR a.x <= b.y)",
	"a.k = b.k AND (a.x < b.x OR b.id % 50 = 0)",
}

var joinKinds = []string{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"}

// intervals has rows of a key and two bounds. Some bounds are NULL, some intervals are inverted, and one covers everything.
func intervals(orderedType string, rows, seed int) string {
	low := fmt.Sprintf("nullif(pmod(hash(id, %d), 100), 13)", seed)
	high := fmt.Sprintf("IF(id = 5, 200, nullif(pmod(hash(id, %[1]d), 100) + pmod(hash(id, %[1]d, 1), 12) - 2, 40))", seed)
	return fmt.Sprintf("(SELECT id, nullif(id %% 3, 2) AS k, %s AS x, %s AS y FROM (SELECT id, %s AS low, %s AS high FROM range(%d)))",
		fmt.Sprintf(orderedType, "low"), fmt.Sprintf(orderedType, "high"), low, high, rows)
}

func TestRangeJoinsFindWhatTestingEveryPairFinds(t *testing.T) {
	s := engineSession(t)
	for i, condition := range rangeConditions {
		for j, kind := range joinKinds {
			for k, side := range []string{"a", "b"} {
				orderedType := orderedTypes[(i+3*j+k)%len(orderedTypes)]
				join := fmt.Sprintf("SELECT /*+ BROADCAST(%s) */ * FROM %s a %s JOIN %s b ON ",
					side, intervals(orderedType, 300, i), kind, intervals(orderedType, 250, 100+j))
				if got, want := fingerprint(t, s, join+condition), fingerprint(t, s, join+"coalesce("+condition+", false)"); got != want {
					t.Errorf("%s\ngave %s, want %s", join+condition, got, want)
				}
			}
		}
	}
}

// Each of these would test ten billion pairs, and so never end, if its index did not work.
func TestRangeJoinsDoNotTestEveryPair(t *testing.T) {
	s := engineSession(t)
	sides := strings.NewReplacer("POINTS", "(SELECT id AS x, id % 2 AS k, lpad(string(id), 7, '0') AS s FROM range(200000)) a",
		"SPANS", "(SELECT id, 0 AS k, IF(id = 9, NULL, id * 2) AS low, IF(id = 0, 999999, id * 2 + 1) AS high FROM range(100000)) b")
	for query, want := range map[string]int{
		"POINTS JOIN SPANS ON x BETWEEN low AND high":                                             399996,
		"POINTS JOIN SPANS ON a.k = b.k AND x BETWEEN low AND high":                               199998,
		"POINTS JOIN SPANS ON s BETWEEN lpad(string(low), 7, '0') AND lpad(string(high), 7, '0')": 399996,
		"POINTS JOIN SPANS ON x <= high AND (low IS NULL OR x >= low)":                            400016,
		"SPANS LEFT JOIN POINTS ON a.k = b.k AND x <= high AND (x >= low OR low IS NULL)":         200008,
		"POINTS JOIN SPANS ON a.k < b.k":                                                          0,
		"POINTS SEMI JOIN SPANS ON x > low":                                                       199999,
		"SPANS SEMI JOIN POINTS ON x > low":                                                       99999,
		"SPANS ANTI JOIN POINTS ON a.k = b.k AND x <> low":                                        1,
		"POINTS SEMI JOIN SPANS ON a.k = b.k AND x <> low":                                        100000,
	} {
		wantCSV(t, s.SQL("SELECT count(*) AS n FROM "+sides.Replace(query)), fmt.Sprint("n ", want))
	}
}

func TestALargeRangeIndexIsTheSameWhenAllSlotsBuildIt(t *testing.T) {
	const intervals = `(SELECT IF(id % 9 < 7, id % 2, id % 1000) AS k, low, low + IF(id % 5000 = 0, 400000, id % 7) AS high
		FROM (SELECT id, IF(id % 50 = 0, NULL, pmod(hash(id), 3000000)) AS low FROM range(300000)))`
	const points = "(SELECT id % 3 AS k, id * 1499 AS x FROM range(2000))"
	shared, alone := engineSession(t), engineSession(t, "slots.count=1")
	for _, condition := range []string{
		"x BETWEEN low AND high",
		"p.k = i.k AND x > low AND x <= high",
		"p.k = i.k AND double(x) >= low AND (x < high OR high IS NULL)",
	} {
		query := "SELECT /*+ BROADCAST(i) */ x, low, high FROM " + points + " p JOIN " + intervals + " i ON " + condition
		if got, want := fingerprint(t, shared, query), fingerprint(t, alone, query); got != want {
			t.Errorf("%s gave %s on four slots, and %s on one", condition, got, want)
		}
	}
	wantCSV(t, shared.SQL(`SELECT /*+ BROADCAST(i) */ count(*) AS n FROM range(0, 300000, 1000) p
		JOIN (SELECT id AS low, IF(id = 0, 300000, id) AS high FROM range(300000)) i ON p.id BETWEEN low AND high`), "n 599")
}
