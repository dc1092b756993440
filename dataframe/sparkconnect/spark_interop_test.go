//go:build interop

package sparkconnect_test

import (
	"context"
	stdsql "database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
	"github.com/shoal-engine/shoal/internal/testserver/sparktest"
)

func TestOnSpark(t *testing.T) {
	address := sparktest.Start(t)
	for name, test := range map[string]func(*testing.T, string){
		"queries": testQueries, "frames": testFrames, "text files": testTextFiles, "writes": testWrites, "tables": testTables,
		"failed overwrites": testFailedOverwrites, "broken overwrites": testBrokenOverwrites, "local rows": testTooManyLocalRows,
		"Delta statements": testDeltaStatements, "refusals": testRefusals, "cancelling": testCancelling, "random": testRandomQueries,
		"variants": testVariants,
	} {
		t.Run(name, func(t *testing.T) { test(t, address) })
	}
}

func open(t *testing.T, address string, options ...dataframe.Option) *dataframe.Session {
	return dataframetest.Session(t, append(options, dataframe.Remote(address))...)
}

func exec(t *testing.T, s *dataframe.Session, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := s.Exec(t.Context(), statement); err != nil {
			t.Fatal(statement, err)
		}
	}
}

func save(t *testing.T, path, content string) string {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func testQueries(t *testing.T, address string) {
	zone := dataframe.Set("time_zone", "Asia/Seoul")
	local, remote := dataframetest.Session(t, zone), open(t, address, zone)
	for _, query := range []string{
		"SELECT id, id IN (SELECT * FROM VALUES 1, NULL) AS found FROM range(3)",
		"SELECT id, count(*) FROM range(0) GROUP BY ROLLUP (id)",
		"SELECT corr(id, 1), corr(id, id * 2) FROM range(4)",
		"SELECT id FROM range(9) QUALIFY row_number() OVER (PARTITION BY id % 2 ORDER BY id DESC) = 1",
		"SELECT current_timestamp(), hour(timestamp_seconds(0)), INTERVAL '-1 2' DAY TO HOUR, INTERVAL 3 YEAR, " +
			"make_interval(1, 2, 0, 3, 0, 0, -4.5)",
		"SELECT * FROM VALUES (named_struct('a`b', 1, 'c', map('k', array(1.5, NULL)))), (NULL) AS t(s)",
		"SELECT id % 3 FROM range(7) EXCEPT ALL SELECT 1",
		"SELECT sum(id) OVER (ORDER BY id DESC RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING), lag(id, 2) OVER (ORDER BY id) FROM range(6)",
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r a JOIN r b USING (n)",
		"SELECT k, listagg(string(id), '-') WITHIN GROUP (ORDER BY id DESC) FROM range(4) LATERAL VIEW explode(array(1, 2)) AS k GROUP BY k",
	} {
		t.Run("", func(t *testing.T) {
			t.Log(query)
			dataframetest.EqualFrames(t, remote.SQL(query), local.SQL(query))
		})
	}
	_, err := remote.SQL("SELECT 1 / id FROM range(2)").Run(t.Context())
	wantFailure(t, err, "DIVIDE_BY_ZERO", "Division by zero")
}

func testFrames(t *testing.T, address string) {
	type item struct {
		ID    int64
		Name  string
		Score float64
		Tags  []string
		At    time.Time
		Took  time.Duration
	}
	const odd = "it's `a` \\' ${java.home} \"; --\n/* \x00 é"
	items := make([]item, 5000)
	for i := range items {
		items[i] = item{
			int64(i), odd[i%9:], []float64{0.1, math.Inf(-1), 1e300}[i%3], []string{odd},
			time.Unix(int64(i)*1e5, 1000), time.Duration(i) * time.Second,
		}
	}
	local, remote := dataframetest.Session(t), open(t, address)
	for name, build := range map[string]func(*dataframe.Session) *dataframe.Frame{
		"few rows":  func(s *dataframe.Session) *dataframe.Frame { return dataframe.FromSlice(s, items[:9]) },
		"many rows": func(s *dataframe.Session) *dataframe.Frame { return dataframe.FromSlice(s, items) },
		"odd names": func(s *dataframe.Session) *dataframe.Frame {
			return s.SQL("SELECT :text AS x", stdsql.Named("text", odd)).WithColumn(odd, fn.Lit(odd))
		},
		"self join": func(s *dataframe.Session) *dataframe.Frame {
			a, b := s.Range(5), s.Range(9).Filter("id > 2")
			return a.Join(b.Broadcast(), a.Col("id").Eq(b.Col("id")), dataframe.Left).Select(b.Col("id"))
		},
		"hints and a cache": func(s *dataframe.Session) *dataframe.Frame {
			return s.Range(50).SelectExpr("id % 7 AS k").Cache().Repartition(3, fn.Expr("k + 1")).DropDuplicates("k").Coalesce(1)
		},
		"a long chain": func(s *dataframe.Session) *dataframe.Frame {
			frame := s.Range(3)
			for range 100 {
				frame = frame.WithColumn("id", fn.Col("id").Add(1)).Filter("id > 0")
			}
			return frame
		},
	} {
		t.Run(name, func(t *testing.T) { dataframetest.EqualFrames(t, build(remote), build(local)) })
	}
	a := remote.Range(1e8)
	plan, err := a.JoinUsing(remote.Range(1e8).Repartition(7).Broadcast(), dataframe.Inner, "id").Explain(t.Context())
	if !strings.Contains(plan, "BroadcastHashJoin") || !strings.Contains(plan, "RoundRobinPartitioning(7)") {
		t.Errorf("the hints are lost: %v\n%s", err, plan)
	}
}

func testTextFiles(t *testing.T, address string) {
	local := dataframetest.Session(t)
	remote := open(t, address)
	dir := t.TempDir()
	for name, content := range map[string]string{
		"plain.csv": "zip,n,x,long,note,day\n00123,1,2.5,123456789012345678901234,\"two\nlines, " +
			"\"\"quoted\"\"\",2024-01-31\n4567,,3,1,\"\",2024-02-01\n8,2,,2,,\n",
		"semicolon.csv": "\ufeff\"a,b\";c\r\n1;x\r\n\r\n2;y\r\n",
		"quoted.csv":    "\"a\",\"b\"\n\"1\",\"x\"\n\"\",\"y\"\n",
		"lines.json":    "{\"b\": 1, \"a\": {\"c\": [1.5]}}\n{\"b\": 2}\n",
		"array.json":    "[\n {\"a\": 1},\n {\"a\": 2}\n]\n",
	} {
		t.Run(name, func(t *testing.T) {
			query := "SELECT *, _metadata.file_name FROM " + filepath.Ext(name)[1:] + ".`" + save(t,
				filepath.Join(dir, name), content) + "`"
			dataframetest.EqualFrames(t, remote.SQL(query), local.SQL(query))
		})
	}
	_, err := remote.Read().CSV(save(t, filepath.Join(dir, "ragged.csv"), "a,b\n1,2\n3,4,five\n")).Select("a").Run(t.Context())
	wantFailure(t, err, "FAILED_READ_FILE", "3,4,five")
	_, err = remote.Read().CSV(save(t, filepath.Join(dir, "1.csv"), "a,b\n1,2\n"),
		save(t, filepath.Join(dir, "2.csv"), "b,a\n3,4\n")).Run(t.Context())
	wantFailure(t, err, "FAILED_READ_FILE", "header")
}

func testWrites(t *testing.T, address string) {
	local := dataframetest.Session(t)
	remote := open(t, address)
	dir := t.TempDir()
	const rows = `SELECT timestamp_micros(id + 1) AS at, id, array(' a "b",\n', '', NULL)[id % 3] AS note FROM range(6)`
	for _, format := range []string{"parquet", "csv", "json"} {
		path := filepath.Join(dir, format+" [1]")
		report, err := remote.SQL(rows).Repartition(2).Write().Format(format).Save(t.Context(), path)
		if err != nil || report.Files != 2 || report.Rows != 6 || report.Bytes == 0 {
			t.Fatal(format, report, err)
		}
		dataframetest.EqualFrames(t, local.Read().Format(format).Schema("at timestamp, id bigint, note string").Load(path), local.SQL(rows))
	}

	path := filepath.Join(dir, "kept [2] é")
	overwrite := func(f *dataframe.Frame) error {
		_, err := f.Write().Mode(dataframe.Overwrite).PartitionBy("odd").Parquet(t.Context(), path)
		return err
	}
	if err := errors.Join(overwrite(remote.Range(4).SelectExpr("id", "id % 2 AS odd")),
		overwrite(remote.Read().Parquet(filepath.Join(dir, "kept*")).Filter("id > 0"))); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, overwrite(remote.Range(2).SelectExpr("1 DIV id AS id", "0 AS odd")), "DIVIDE_BY_ZERO", "")
	_, err := remote.Range(2).Write().Mode(dataframe.Overwrite).Option("compression", "none of those").Parquet(t.Context(), path)
	wantFailure(t, err, "CODEC_NOT_AVAILABLE", "")
	dataframetest.Equal(t, local.Read().Parquet(path).Select("id"), []int64{1, 2, 3})
	if left, _ := filepath.Glob(filepath.Join(dir, "kept*", "_shoal*", "odd=*")); left != nil {
		t.Errorf("the trials left %v", left)
	}
	save(t, filepath.Join(dir, "delta", "_delta_log", "0.json"), "{}")
	_, err = remote.Range(2).Write().Mode(dataframe.Overwrite).Parquet(t.Context(), filepath.Join(dir, "delta", "p=1"))
	wantFailure(t, err, "DELTA_INVALID_FORMAT", "")
	for file, class := range map[string]string{
		"notes.txt": "UNSUPPORTED_OVERWRITE", "old/a.parquet": "UNSUPPORTED_OVERWRITE", "_delta_log/0.json": "DELTA_INVALID_FORMAT",
	} {
		foreign := save(t, filepath.Join(path, file), "mine")
		wantFailure(t, overwrite(remote.Range(1).SelectExpr("id", "0 AS odd")), class, "")
		if err := os.Remove(foreign); err != nil {
			t.Error(err)
		}
	}
}

func testTooManyLocalRows(t *testing.T, address string) {
	s := open(t, address)
	_, err := dataframe.FromSlice(s, slices.Repeat([]string{strings.Repeat("x", 1000)}, 130_000)).Distinct().Run(t.Context())
	wantFailure(t, err, "LOCAL_RELATION_SIZE_LIMIT_EXCEEDED", "120")
}

func testFailedOverwrites(t *testing.T, address string) {
	s := open(t, address)
	exec(t, s, "CREATE TABLE small (n TINYINT, code VARCHAR(2)) USING csv", "INSERT OVERWRITE small VALUES (1, 'a')")
	for statement, class := range map[string]string{
		"INSERT OVERWRITE small SELECT id + 127, 'b' FROM range(2)":       "CAST_OVERFLOW_IN_TABLE_INSERT",
		"INSERT OVERWRITE small SELECT 2, repeat('b', id) FROM range(4)":  "EXCEED_LIMIT_LENGTH",
		"CREATE OR REPLACE TABLE small USING csv AS SELECT array(1) AS a": "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
	} {
		_, err := s.Exec(t.Context(), statement)
		wantFailure(t, err, class, "")
	}
	_, err := s.Range(2).SelectExpr("id + 127", "'b'").Write().Mode(dataframe.Overwrite).InsertInto(t.Context(), "small")
	wantFailure(t, err, "CAST_OVERFLOW_IN_TABLE_INSERT", "")
	dataframetest.Equal(t, s.SQL("SELECT n || code FROM small"), []string{"1a"})
	shown, _ := s.Exec(t.Context(), "SHOW TABLES LIKE 'small|shoal*'") // the frame carries the error
	dataframetest.Equal(t, shown.Select("tableName"), []string{"small"})
	exec(t, s, "DROP TABLE small")
}

func testTables(t *testing.T, address string) {
	s := open(t, address)
	exec(t, s, "DROP TABLE IF EXISTS stock", "DROP TABLE IF EXISTS copied", "CREATE TEMP VIEW numbers AS SELECT id FROM range(3)",
		"CREATE TABLE stock (id BIGINT, note STRING DEFAULT 'none', shop STRING) USING csv PARTITIONED BY (shop) COMMENT 'it''s'",
		"INSERT INTO stock PARTITION (shop = 'a') (id) SELECT * FROM numbers",
		"INSERT OVERWRITE stock SELECT id + 1, note, shop FROM stock",
		"CREATE TABLE copied USING parquet AS SELECT id FROM stock WHERE note = 'none'",
		"CREATE OR REPLACE TABLE copied USING parquet AS SELECT id * 2 AS id FROM copied", "USE default")
	if _, err := s.Range(1).Write().InsertInto(t.Context(), "copied"); err != nil {
		t.Error(err)
	}
	dataframetest.Equal(t, s.SQL("SELECT copied.id FROM default.copied"), []int64{0, 2, 4, 6})
	shown, _ := s.Exec(t.Context(), "SHOW TABLES LIKE 'stock|numbers'") // the frame carries the error
	dataframetest.Equal(t, shown.Select("tableName"), []string{"stock", "numbers"})
	exec(t, s, "CREATE TEMP VIEW copied AS SELECT max(id) AS id FROM copied")
	dataframetest.Equal(t, s.Table("copied"), []int64{6})
	exec(t, s, "DROP VIEW copied", "DROP TABLE stock", "DROP TABLE copied", "DROP VIEW numbers")
	_, err := s.Table("stock").Count(t.Context())
	wantFailure(t, err, "TABLE_OR_VIEW_NOT_FOUND", "stock")
}

// This Spark has no Delta, so the most that shows is that it parses and resolves each statement, and refuses it for the table's sake.
func testDeltaStatements(t *testing.T, address string) {
	s := open(t, address)
	exec(t, s, "CREATE OR REPLACE TABLE plain USING parquet AS SELECT id, id AS n FROM range(2)",
		"CREATE TEMP VIEW changes AS SELECT 1L AS id, 5L AS n")
	for _, statement := range []string{
		"DELETE FROM plain p WHERE p.id IN (SELECT id FROM changes)",
		"UPDATE plain SET plain.n = n + 1 WHERE id = 1",
		`MERGE INTO plain t USING changes c ON t.id = c.id WHEN MATCHED AND c.n < 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = t.n + c.n
			WHEN NOT MATCHED THEN INSERT (id, n) VALUES (c.id, n) WHEN NOT MATCHED BY SOURCE THEN DELETE`,
	} {
		_, err := s.Exec(t.Context(), statement)
		wantFailure(t, err, "UNSUPPORTED_FEATURE", "does not support")
	}
	exec(t, s, "DROP TABLE plain")
}

func testRefusals(t *testing.T, address string) {
	s := open(t, address)
	if err := s.Register(dataframe.Func("twice", func(n int64) int64 { return 2 * n })); err != nil {
		t.Fatal(err)
	}
	same := func(_ context.Context, r arrow.RecordBatch) (arrow.RecordBatch, error) { return r, nil }
	for words, frame := range map[string]*dataframe.Frame{
		"the Go function twice": s.SQL("SELECT twice(id) FROM range(2)"),
		"MapBatches":            s.Range(2).MapBatches("id bigint", same),
		"skipRows":              s.Read().Option("skipRows", 1).CSV("a.csv"),
		"max_bytes_scanned":     open(t, address, dataframe.Set("max_bytes_scanned", "1GB")).Range(1),
	} {
		_, err := frame.Run(t.Context())
		wantFailure(t, err, "UNSUPPORTED_FEATURE", words)
	}
	_, err := s.Delta(t.TempDir()).Snapshot(t.Context())
	wantFailure(t, err, "UNSUPPORTED_FEATURE", "on Spark")

	// Spark would ignore a misspelt option, but one that only Spark has is passed on.
	path := save(t, t.TempDir()+"/a.json", `{"a": 1} // a comment`)
	_, err = s.Read().Option("allowComment", true).JSON(path).Run(t.Context())
	wantFailure(t, err, "INVALID_OPTIONS", `"allowComments"`)
	if rows, err := s.Read().Option("allowComments", true).JSON(path).Count(t.Context()); rows != 1 {
		t.Errorf("got %d rows, %v", rows, err)
	}
	_, err = s.Range(1).Write().Mode(dataframe.Overwrite).Option("replace_where", "id = 0").SaveAsTable(t.Context(), "never")
	wantFailure(t, err, "INVALID_OPTIONS", `"replaceWhere"`)
}

// The server has one core, so a query that went on would keep the next from running.
func testCancelling(t *testing.T, address string) {
	s := open(t, address)
	soon, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	if _, err := s.SQL("SELECT max(hash(id)) FROM range(10000000000000)").Run(soon); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	later, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for id, err := range dataframe.Rows[int64](later, s.Range(200_000)) {
		if id != 0 || err != nil {
			t.Error(id, err)
		}
		break
	}
}
