package dataframe_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

func sessionIn(t *testing.T, warehouse string) *dataframe.Session {
	s := must(dataframe.Open(t.Context(), dataframe.Set("warehouse", warehouse)))(t)
	t.Cleanup(func() { s.Close() })
	return s
}

func refusal(t *testing.T, s *dataframe.Session, statement string) error {
	_, err := s.Exec(t.Context(), statement)
	return err
}

func TestTablesAndViewsOutlastTheSessionAndMoveWithTheWarehouse(t *testing.T) {
	before := filepath.Join(t.TempDir(), "a")
	after := filepath.Join(t.TempDir(), "b")
	exec(t, sessionIn(t, before), "CREATE TABLE t AS SELECT 1 AS a",
		"CREATE VIEW v AS SELECT * FROM t", "CREATE TEMP VIEW gone AS SELECT 1")
	if err := os.Rename(before, after); err != nil {
		t.Fatal(err)
	}
	s := sessionIn(t, after)
	wantCSV(t, must(s.Exec(t.Context(), "SHOW TABLES"))(t), "namespace,tableName,isTemporary default,t,false default,v,false")
	exec(t, s, "CREATE OR REPLACE TABLE t AS SELECT 'new' AS b, a + 1 AS a FROM t")
	wantCSV(t, s.Table("v"), "a 2")
}

func TestOneOfSeveralRacingCreatorsWins(t *testing.T) {
	warehouse := t.TempDir()
	var winners atomic.Int32
	var group sync.WaitGroup
	for range 6 {
		s := sessionIn(t, warehouse)
		group.Go(func() {
			if refusal(t, s, "CREATE TABLE t USING parquet AS SELECT * FROM range(100)") == nil {
				winners.Add(1)
			}
		})
	}
	group.Wait()
	if winners.Load() != 1 {
		t.Errorf("%d creators succeeded", winners.Load())
	}
	wantCSV(t, sessionIn(t, warehouse).SQL("SELECT count(*) AS n FROM t"), "n 100")
}

func TestDropDeletesOnlyWhatTheWarehouseOwns(t *testing.T) {
	warehouse, outside := t.TempDir(), t.TempDir()
	s := sessionIn(t, warehouse)
	exec(t, s, "CREATE TABLE inside USING parquet AS SELECT 1 AS a",
		"CREATE TABLE outside USING parquet LOCATION '"+outside+"' AS SELECT 2 AS a",
		"CREATE OR REPLACE TABLE outside USING parquet AS SELECT 3 AS a", "DROP TABLE inside", "DROP TABLE outside")
	wantError(t, failure(t, s.Read().Parquet(filepath.Join(warehouse, "inside"))), "PATH_NOT_FOUND")
	wantCSV(t, s.Read().Parquet(outside), "a 2")

	must(s.Range(1).Write().Parquet(t.Context(), filepath.Join(warehouse, "mine")))(t)
	wantError(t, refusal(t, s, "CREATE TABLE mine (id BIGINT) USING parquet"), "LOCATION_ALREADY_EXISTS")
	wantError(t, refusal(t, s, "CREATE TABLE `../escape` (id BIGINT) USING parquet"), "INVALID_SCHEMA_OR_RELATION_NAME")
}

func TestAFailedStatementLeavesTheTable(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "CREATE TABLE t (a INT NOT NULL) USING parquet", "INSERT INTO t VALUES (1)")
	wantError(t, refusal(t, s, "INSERT OVERWRITE t VALUES (2), (NULL)"), "NOT_NULL_ASSERT_VIOLATION", `"a"`)
	wantError(t, refusal(t, s, "CREATE OR REPLACE TABLE t USING parquet AS SELECT 1 / id AS b FROM range(2)"), "DIVIDE_BY_ZERO")
	wantError(t, refusal(t, s, "CREATE TABLE u USING parquet AS SELECT 1 / id AS b FROM range(2)"), "DIVIDE_BY_ZERO")
	exec(t, s, "CREATE TABLE u USING parquet AS SELECT * FROM t")
	wantCSV(t, s.Table("u"), "a 1")
}

func TestANewerCatalogEntryIsRefused(t *testing.T) {
	warehouse := t.TempDir()
	s := sessionIn(t, warehouse)
	exec(t, s, "CREATE VIEW v AS SELECT 1 AS a")
	path := filepath.Join(warehouse, "_shoal", "catalog", "v.json")
	newer := strings.Replace(string(must(os.ReadFile(path))(t)), `"version": 1`, `"version": 2`, 1)
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	wantError(t, failure(t, s.Table("v")), "CORRUPTED_CATALOG_ENTRY", "version 2")
}

func TestAViewOpensThoughItsCallsAreNamedAnew(t *testing.T) {
	warehouse := t.TempDir()
	s := sessionIn(t, warehouse)
	exec(t, s, "CREATE VIEW v(a, b, c) AS SELECT negative(1), abs(2), negative(3)")
	path := filepath.Join(warehouse, "_shoal", "catalog", "v.json")
	earlierNames := strings.NewReplacer(`"negative(1)"`, `"(- 1)"`, `"negative(3)"`, `"(- 3)"`)
	if err := os.WriteFile(path, []byte(earlierNames.Replace(string(must(os.ReadFile(path))(t)))), 0o600); err != nil {
		t.Fatal(err)
	}
	wantCSV(t, s.Table("v"), "a,b,c -1,2,-3")
}

func TestAViewSeesItsFileChange(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	path := filepath.Join(t.TempDir(), "a.csv")
	save := func(contents string, age time.Duration) {
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		} else if err := os.Chtimes(path, time.Now().Add(-age), time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	save("a,b\n1,2\n", time.Hour)
	exec(t, s, "CREATE TEMP VIEW v AS SELECT * FROM csv.`"+path+"`")
	wantCSV(t, s.Table("v"), "a,b 1,2")
	save("c,d\nx,y\n", time.Minute)
	wantCSV(t, s.Table("v"), "c,d x,y")
}

func TestAFrameKeepsTheViewsThatItWasMadeFrom(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "CREATE TEMP VIEW v AS SELECT 1 AS a")
	first := s.Table("v")
	for range 2 {
		if err := s.SQL("SELECT a * 10 AS a FROM v").CreateOrReplaceTempView("v"); err != nil {
			t.Fatal(err)
		}
	}
	wantCSV(t, first.Union(s.Table("v")).OrderBy("a"), "a 1 100")
}

func TestSetAndReset(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "SET TIME ZONE 'Asia/Tokyo'")
	wantCSV(t, must(s.Exec(t.Context(), "SET spark.sql.session.timeZone"))(t), "key,value spark.sql.session.timeZone,Asia/Tokyo")
	exec(t, s, "RESET time_zone")
	wantCSV(t, s.SQL("SELECT current_timezone() AS zone"), "zone UTC")
	wantError(t, refusal(t, s, "SET time_zon = UTC"), "SQL_CONF_NOT_FOUND", `"time_zone"`)
}
