package dataframe_test

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func usesCache(t *testing.T, f *dataframe.Frame) bool {
	t.Helper()
	return strings.Contains(must(f.Explain(t.Context()))(t), "InMemoryTableScan")
}

func TestACachedTableSeesEveryWrite(t *testing.T) {
	for _, format := range []string{"delta", "parquet", "csv"} {
		t.Run(format, func(t *testing.T) {
			location := filepath.Join(t.TempDir(), "t")
			s, other := dataframetest.Session(t), dataframetest.Session(t)
			exec(t, s, "CREATE TABLE t USING "+format+" LOCATION '"+location+"' AS SELECT id FROM range(3)", "CACHE TABLE t")
			total := s.SQL("SELECT sum(id) AS n FROM t")
			wantCSV(t, total, "n 3")
			exec(t, s, "INSERT INTO t SELECT id + 10 FROM t")
			wantCSV(t, total, "n 36")
			must(other.SQL("SELECT 7L AS id").Write().Format(format).Mode(dataframe.Overwrite).Save(t.Context(), location))(t)
			wantCSV(t, total, "n 7")
			if !usesCache(t, total) {
				t.Error("the table is no longer cached")
			}
			exec(t, s, "UNCACHE TABLE t")
			if usesCache(t, total) {
				t.Error("the table is still cached")
			}
		})
	}
}

func TestACachedDeltaTableTakesChanges(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "CREATE TABLE t TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id FROM range(5)", "CACHE TABLE t",
		"DELETE FROM t WHERE id = 1")
	wantCSV(t, s.SQL("SELECT * FROM t ORDER BY id"), "id 0 2 3 4")
	exec(t, s, "MERGE INTO t USING (SELECT max(id) AS id FROM t) m ON t.id = m.id WHEN MATCHED THEN UPDATE SET id = 9", "OPTIMIZE t")
	wantCSV(t, s.SQL("SELECT * FROM t ORDER BY id"), "id 0 2 3 9")
	wantCSV(t, s.SQL("SELECT count(*) AS n FROM t VERSION AS OF 0"), "n 5")
	exec(t, s, "DROP TABLE t", "CREATE TABLE t AS SELECT id FROM range(1)")
	if usesCache(t, s.Table("t")) {
		t.Error("a new table is cached like the one that was dropped")
	}
}

func TestSQLAndGoShareCachedRows(t *testing.T) {
	s := dataframetest.Session(t)
	var calls atomic.Int64
	if err := s.Register(dataframe.Func1("counted", func(n int64) int64 { calls.Add(1); return n })); err != nil {
		t.Fatal(err)
	}
	const text = "SELECT counted(id) AS n FROM range(4)"
	persisted := s.SQL(text).Persist()
	wantCSV(t, persisted.Filter("n > 1").OrderBy("n"), "n 2 3")
	wantCSV(t, s.SQL("WITH x AS ("+text+") SELECT count(*) AS c FROM x a JOIN x b ON a.n < b.n WHERE a.n IN ("+text+")"), "c 6")
	if calls.Load() != 4 {
		t.Errorf("%d calls for 4 rows", calls.Load())
	}
	persisted.Unpersist()
	wantCSV(t, persisted, "n 0 1 2 3")
	if calls.Load() != 8 {
		t.Errorf("%d calls after Unpersist, want 8", calls.Load())
	}
}

func TestCachedRandomValuesStayAndDiffer(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "CACHE TABLE a AS SELECT uuid() AS u FROM range(3)", "CACHE LAZY TABLE b AS SELECT uuid() AS u FROM range(3)")
	wantCSV(t, s.Table("a"), csvOf(t, s.Table("a")))
	wantCSV(t, s.SQL("SELECT count(DISTINCT u) AS n FROM (TABLE a UNION ALL TABLE a UNION ALL TABLE b)"), "n 6")
}

// Each query differs from the others in one detail, so none may be answered with another's rows.
func TestOnlyTheSameQueryIsAnsweredFromTheCache(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "CREATE TEMP VIEW v AS SELECT id AS a, id * id % 5 AS b FROM range(6)")
	for _, text := range []string{
		"SELECT a, b FROM v WHERE a > 1", "SELECT a, b FROM v WHERE b > 1", "SELECT a, b FROM v WHERE a > 2",
		"SELECT b, a FROM v WHERE a > 3", "SELECT a, b FROM v ORDER BY a LIMIT 2", "SELECT a, b FROM v ORDER BY a DESC LIMIT 2",
		"SELECT x.a FROM v x JOIN v y ON x.a = y.b", "SELECT x.a FROM v x JOIN v y ON x.b = y.a",
		"SELECT x.a FROM v x LEFT JOIN v y ON x.a = y.b", "SELECT sum(b) FROM v", "SELECT sum(DISTINCT b) FROM v", "SELECT max(b) FROM v",
		"SELECT sum(a) FILTER (WHERE a > 1), sum(b) FROM v", "SELECT sum(a), sum(b) FILTER (WHERE a > 1) FROM v",
		"SELECT sum(a) OVER (ORDER BY a ROWS 1 PRECEDING) FROM v", "SELECT sum(a) OVER (ORDER BY a ROWS 2 PRECEDING) FROM v",
		"SELECT a FROM v x WHERE EXISTS (SELECT 1 FROM v WHERE a = x.b)", "SELECT a FROM v x WHERE EXISTS (SELECT 1 FROM v WHERE a = b)",
		"SELECT zip_with(array(a), array(b), (p, q) -> p - q) FROM v", "SELECT zip_with(array(a), array(b), (p, q) -> q - p) FROM v",
		"VALUES (1), (2)", "VALUES (1), (3)",
	} {
		plain := dataframetest.Session(t)
		exec(t, plain, "CREATE TEMP VIEW v AS SELECT id AS a, id * id % 5 AS b FROM range(6)")
		t.Run(text, func(t *testing.T) {
			persisted := s.SQL(text).Persist()
			dataframetest.EqualFrames(t, persisted, plain.SQL(text))
			if !usesCache(t, s.SQL(text)) {
				t.Error("the cache is not used")
			}
		})
	}
}

func TestSparksOptionDefaultsLeaveOtherTablesAlone(t *testing.T) {
	s := dataframetest.Session(t)
	path := writeFile(t, "rows.csv", "n\n1\n")
	exec(t, s, "CREATE TABLE before USING csv AS SELECT 1 AS n", "SET sources.option_defaults = spark", "SET sources.default = csv",
		"CREATE TABLE after AS SELECT 'n' AS n", "INSERT INTO before VALUES (2)")
	wantCSV(t, s.Read().CSV(path), "_c0 n 1")
	wantCSV(t, s.SQL("SELECT * FROM csv.`"+path+"`"), "_c0 n 1")
	wantCSV(t, s.Read().Option("header", "true").CSV(path).SelectExpr("typeof(n) AS t"), "t string")
	wantCSV(t, s.Table("before").OrderBy("n"), "n 1 2")
	exec(t, s, "RESET sources.option_defaults")
	wantCSV(t, s.Table("after"), "n n")
}

func TestRepartitionByID(t *testing.T) {
	rows := dataframetest.Session(t).SQL("VALUES (4), (-1), (NULL), (3) t(id)").RepartitionByID(3, "id")
	wantCSV(t, rows.SelectExpr("id", "spark_partition_id() AS p").OrderBy("id"), "id,p ,0 -1,2 3,0 4,1")
}

func TestLagTakesOnlyItsOwnFrame(t *testing.T) {
	s := dataframetest.Session(t)
	const text = "SELECT lag(id, 2, -1) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND "
	wantCSV(t, s.SQL(text+"2 PRECEDING) AS n FROM range(3) ORDER BY id"), "n -1 -1 0")
	wantError(t, failure(t, s.SQL(text+"1 PRECEDING) FROM range(3)")), "INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC")
}
