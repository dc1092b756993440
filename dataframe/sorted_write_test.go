package dataframe_test

import (
	"fmt"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

// writePartitioned stores a query's rows by their column p, and defines the view t over the files.
func writePartitioned(t *testing.T, s *dataframe.Session, query string) {
	t.Helper()
	dir := t.TempDir()
	must(s.SQL(query).Write().PartitionBy("p").Parquet(t.Context(), dir))(t)
	exec(t, s, "CREATE TEMP VIEW t AS SELECT *, _metadata.file_name, _metadata.row_index FROM parquet.`"+dir+"`")
}

func TestASortedPartitionedWriteHasOrderAndFewRowGroups(t *testing.T) {
	const partitions, slots = 30, 16
	for _, key := range []string{"int(id % 30)", "elt(least(int(id % 31), 2) + 1, NULL, '', string(id % 31))"} {
		for _, rows := range []string{
			"SELECT xxhash64(id) AS x, %s AS p FROM range(600000) ORDER BY x DESC",
			"SELECT x, q AS p FROM (SELECT xxhash64(id) AS x, %s AS q FROM range(600000) ORDER BY x DESC) WHERE x <> 0",
		} {
			s := engineSession(t, fmt.Sprint("slots.count=", slots))
			rows = fmt.Sprintf(rows, key)
			writePartitioned(t, s, rows)
			wantCSV(t, s.SQL(`SELECT count(*) AS n, count_if(x > before) AS misplaced FROM (
				SELECT x, lag(x) OVER (PARTITION BY p ORDER BY file_name, row_index) AS before FROM t)`),
				"n,misplaced 600000,0")
			groups := must(s.SQL("SELECT sum(x % 2) FROM t").Run(t.Context()))(t).Scans[0].RowGroups
			if groups > partitions+4*slots {
				t.Errorf("%d row groups hold %s", groups, rows)
			}
		}
	}
}

func TestASortedInsertKeepsItsOrderInEachKindOfTable(t *testing.T) {
	const partitions, slots = 30, 5
	for _, c := range []struct {
		columns, target, values string
		hasFewGroups            bool
	}{
		{"x BIGINT NOT NULL, p INT", "(x, p)", "x, id % 30", true},
		{"x BIGINT, p INT GENERATED ALWAYS AS (int(pmod(x, 30)))", "(x)", "x", true},
		{"x BIGINT, p INT", "PARTITION (p = 7)", "x", true},
		// The identities follow the whole sort, so it cannot be by partition first.
		{"n BIGINT GENERATED ALWAYS AS IDENTITY, x BIGINT, p INT", "(x, p)", "x, id % 30", false},
	} {
		s := engineSession(t, fmt.Sprint("slots.count=", slots), "warehouse="+t.TempDir())
		exec(t, s, "CREATE TABLE t ("+c.columns+") USING delta PARTITIONED BY (p)")
		exec(t, s, fmt.Sprintf("INSERT INTO t %s SELECT %s FROM (SELECT id, xxhash64(id) AS x FROM range(600000)) ORDER BY x", c.target, c.values))
		wantCSV(t, s.SQL(`SELECT count(*) AS n, count_if(x < before) AS misplaced FROM (
			SELECT x, lag(x) OVER (PARTITION BY _metadata.file_path ORDER BY _metadata.row_index) AS before FROM t)`),
			"n,misplaced 600000,0")
		groups := must(s.SQL("SELECT sum(x % 2) FROM t").Run(t.Context()))(t).Scans[0].RowGroups
		if c.hasFewGroups && groups > partitions+4*slots {
			t.Errorf("%d row groups hold the table of %s", groups, c.columns)
		}
	}
}

func TestAPartitionedWriteLeavesAnObservedOrderAlone(t *testing.T) {
	const sorted = "(SELECT id, id % 3 AS p FROM range(200000) ORDER BY id DESC)"
	for rows, want := range map[string]string{
		"SELECT * FROM " + sorted + " LIMIT 150000":                                "150000,50000",
		"SELECT id, int(6 DIV p) AS p FROM " + sorted + " WHERE p > 0":             "133333,1",
		"SELECT id, p FROM " + sorted + " WHERE monotonically_increasing_id() = 0": "1,199999",
	} {
		s := engineSession(t)
		writePartitioned(t, s, rows)
		wantCSV(t, s.SQL("SELECT count(*) AS n, min(id) AS least FROM t"), "n,least "+want)
	}
}

func TestASortedWriteRefusesAPartitionColumnOfTheWrongType(t *testing.T) {
	rows := engineSession(t).SQL("SELECT id, map(id, 1) AS p FROM range(10) ORDER BY id DESC")
	_, err := rows.Write().PartitionBy("p").Parquet(t.Context(), t.TempDir())
	wantError(t, err, "INVALID_PARTITION_COLUMN_DATA_TYPE")
}
