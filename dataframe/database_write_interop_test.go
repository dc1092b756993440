//go:build interop && unix

package dataframe_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io/fs"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/testserver/postgrestest"
	_ "github.com/shoal-engine/shoal/io/database/postgres"
)

// wantValue compares the one value of a query that PostgreSQL itself answers.
func wantValue(t *testing.T, db *sql.DB, query, want string) {
	t.Helper()
	var got string
	if err := db.QueryRowContext(t.Context(), query).Scan(&got); err != nil || got != want {
		t.Errorf("%s gave %v and\n%s, want\n%s", query, err, got, want)
	}
}

// withoutCopy hides all that a driver's connections offer beyond the least.
type withoutCopy struct {
	inner  driver.Driver
	source string
}

func (w withoutCopy) Driver() driver.Driver { return w.inner }

func (w withoutCopy) Connect(context.Context) (driver.Conn, error) {
	conn, err := w.inner.Open(w.source)
	return plainConn{conn, conn.(driver.ExecerContext)}, err
}

type plainConn struct {
	driver.Conn
	driver.ExecerContext
}

func TestWritingToPostgreSQL(t *testing.T) {
	db, source := postgrestest.Start(t)
	s := dataframetest.Session(t, dataframe.Set("time_zone", "America/St_Johns"))

	t.Run("types", func(t *testing.T) {
		kinds := s.SQL(`SELECT true b, 1Y y, 9007199254740993 l, 0.1F f, double('-Infinity') d, 12345678901234567890.12 m, ? AS `+"`Odd \"t`"+`,
			X'005c' raw, DATE '0000-02-29' bc, DATE '+12345-01-01' far, TIMESTAMP_NTZ '2024-03-31 02:30:00.000001' wall,
			TIMESTAMP '2024-01-01 00:00:00Z' at, INTERVAL '-1 02:00:00.5' DAY TO SECOND span, array('a"\\', NULL, 'NULL', '') list,
			named_struct('k', map('x\n', array(1))) doc, CAST(NULL AS INT) nothing, '' empty`, "é\t\\N\r\n\\.\n")
		inserting := sql.OpenDB(withoutCopy{db.Driver(), source})
		defer inserting.Close()
		for name, through := range map[string]*sql.DB{"copied": db, "inserted": inserting} {
			must(kinds.Write().Database(t.Context(), through, name))(t)
			wantValue(t, db, "SELECT to_json(t) FROM "+name+" t", `{"b":true,"y":1,"l":9007199254740993,"f":0.1,"d":"-Infinity",`+
				`"m":12345678901234567890.12,"Odd \"t":"é\t\\N\r\n\\.\n","raw":"\\x005c","bc":"0001-02-29 BC","far":"12345-01-01",`+
				`"wall":"2024-03-31T02:30:00.000001","at":"2024-01-01T09:00:00+09:00","span":"-1 days -02:00:00.5",`+
				`"list":["a\"\\",null,"NULL",""],"doc":{"k": {"x\n": [1]}},"nothing":null,"empty":""}`)
		}
		must(s.Range(2500).SelectExpr("id AS l").Write().Mode(dataframe.Overwrite).Database(t.Context(), inserting, "inserted"))(t)
		wantValue(t, db, "SELECT count(*) || ' ' || sum(l) FROM inserted", "2500 3123750")
	})

	t.Run("one transaction", func(t *testing.T) {
		must(db.Exec(`CREATE TABLE t (k serial, n bigint PRIMARY KEY, via text DEFAULT left(current_query(), 4))`))(t)
		write := func(mode dataframe.SaveMode, table, query string) error {
			_, err := s.SQL(query).Write().Mode(mode).Database(t.Context(), db, table)
			return err
		}
		if report := must(s.SQL("SELECT id AS N FROM range(3)").Write().Mode(dataframe.Append).Database(t.Context(), db, "t"))(t); report.Rows != 3 {
			t.Errorf("the report is %v", report)
		}
		const failsLate = "SELECT id + 0 * (1 div (90000 - id)) AS n FROM range(100000)"
		wantError(t, write(dataframe.ErrorIfExists, "t", "SELECT 5 AS n"), "TABLE_OR_VIEW_ALREADY_EXISTS")
		wantError(t, write(dataframe.Overwrite, "t", "SELECT 5 AS m"), "COLUMN_NOT_DEFINED_IN_TABLE")
		wantError(t, write(dataframe.Overwrite, "t", failsLate), "DIVIDE_BY_ZERO")
		wantError(t, write(dataframe.Overwrite, "fresh", failsLate), "DIVIDE_BY_ZERO")
		wantError(t, write(dataframe.Overwrite, "t", "SELECT id % 20000 AS n FROM range(1000000000000)"), "FAILED_JDBC", "duplicate key")
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_, err := s.SQL("SELECT id AS n FROM range(1000000000000)").Write().Mode(dataframe.Overwrite).Database(ctx, db, "t")
		wantError(t, err, "OPERATION_CANCELED")
		must(0, write(dataframe.Ignore, "t", "SELECT 5 AS n"))(t)
		wantValue(t, db, "SELECT string_agg(concat(k, n, via), ' ' ORDER BY n) FROM t", "10COPY 21COPY 32COPY")
		wantValue(t, db, "SELECT to_regclass('fresh') IS NULL", "true")

		db.SetMaxOpenConns(1)
		own := s.Read().Database(db, dataframe.DatabaseQuery{SQL: "SELECT n + 10 AS n FROM t"})
		must(own.Write().Mode(dataframe.Overwrite).Database(t.Context(), db, "t"))(t)
		wantValue(t, db, "SELECT sum(n) FROM t", "33")
	})
}

func TestPostgreSQLFromSQL(t *testing.T) {
	db, source := postgrestest.Start(t)
	must(db.Exec(`CREATE ROLE guarded SUPERUSER LOGIN PASSWORD 'hunter2 +'; CREATE TABLE people (id serial, name text, tags text[])`))(t)
	url := strings.Replace(source, "user=shoal", "user=guarded", 1)
	warehouse := dataframe.Set("warehouse", t.TempDir())
	s := dataframetest.Session(t, warehouse)
	options := func(table string) string {
		return fmt.Sprintf("OPTIONS (url 'jdbc:%s', dbtable '%s', password 'hunter2 +')", url, table)
	}
	exec(t, s, "CREATE TEMP VIEW v USING org.apache.spark.sql.jdbc "+options("people"),
		"INSERT INTO v (name, tags) VALUES ('a', array('x y', NULL)), ('b', array())",
		"CREATE TABLE people USING postgresql OPTIONS (url '"+url+"&password=hunter2%20%2B', dbtable 'people', partitionColumn 'id')",
		"INSERT OVERWRITE people SELECT id * 10, upper(name), tags FROM v",
		"CREATE TABLE totals USING jdbc "+options("totals")+" AS SELECT 1 AS n",
		"CREATE OR REPLACE TABLE totals USING jdbc "+options("totals")+" AS SELECT sum(id) AS total FROM people")
	wantValue(t, db, "SELECT string_agg(concat(id, name, tags), ' ' ORDER BY id) FROM people", `10A{"x y",NULL} 20B{}`)
	wantCSV(t, s.SQL("SELECT total, name, tags[0] AS tag FROM totals, people WHERE id = 10"), "total,name,tag 30,A,x y")
	_, err := s.Exec(t.Context(), "CREATE OR REPLACE TABLE totals USING jdbc "+options("people")+" AS SELECT 1 AS n")
	wantError(t, err, "TABLE_OR_VIEW_ALREADY_EXISTS")
	_, err = s.Exec(t.Context(), "DELETE FROM people")
	wantError(t, err, "UNSUPPORTED_FEATURE")

	var shown string
	for _, text := range []string{"SHOW CREATE TABLE people", "SHOW CREATE TABLE totals", "DESCRIBE EXTENDED people", "EXPLAIN ANALYZE FROM v"} {
		shown += fmt.Sprint(must(must(s.Exec(t.Context(), text))(t).CollectTable(t.Context()))(t).Rows)
	}
	stored := os.DirFS(must(s.Setting("warehouse"))(t))
	must(0, fs.WalkDir(stored, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(stored, path) // A folder has none.
		shown += string(content)
		return err
	}))(t)
	if strings.Contains(shown, "hunter2") || strings.Count(shown, "guarded") < 4 {
		t.Errorf("the password, or too little else, is in:\n%s", shown)
	}

	later := dataframetest.Session(t, warehouse)
	wantError(t, failure(t, later.Table("totals")), "FAILED_JDBC", "PGPASSWORD")
	wantCSV(t, later.SQL("SELECT count(*) AS n FROM information_schema.columns WHERE table_name = 'totals'"), "n 0")
	again := dataframetest.Session(t, warehouse)
	exec(t, again, "CREATE TABLE IF NOT EXISTS totals USING jdbc "+options("totals"), "SELECT * FROM totals")
	t.Setenv("PGPASSWORD", "hunter2 +")
	creation := must(dataframe.First[string](t.Context(), must(later.Exec(t.Context(), "SHOW CREATE TABLE people"))(t)))(t)
	exec(t, later, "DROP TABLE people", creation, "TRUNCATE TABLE totals")
	wantCSV(t, later.SQL("SELECT count(*) AS n, (SELECT count(*) FROM totals) AS none FROM people"), "n,none 2,0")

	endless := later.Read().Format("jdbc").Option("url", url).Option("query", "SELECT generate_series(1, 1e15::bigint) AS n").Load()
	wantCSV(t, endless.Limit(2), "n 1 2")

	asInSpark := map[string]string{"url": "jdbc:" + url, "dbtable": "totals", "driver": "org.postgresql.Driver"}
	must(later.Range(4).Write().Format("jdbc").Options(asInSpark).Mode(dataframe.Overwrite).Save(t.Context(), ""))(t)
	wantCSV(t, later.Read().Format("jdbc").Options(asInSpark).Load().SelectExpr("sum(id) AS n"), "n 6")
}

func TestPostgreSQLFiltersAsShoalWould(t *testing.T) {
	db, source := postgrestest.Start(t)
	must(db.Exec(`CREATE TABLE t AS SELECT n AS "N", (n / 4.0)::numeric(5,2) m, n / 3.0 loose, date '2024-01-01' + n AS day,
		timestamptz '2024-01-01 00:00+00' + n * interval '1 hour' AS at, timestamp '2024-01-01' + n * interval '1 hour' AS wall,
		(array['a', 'B', 'it''s \', NULL])[n % 4 + 1] AS s, n::text::char(3) AS padded, n % 2 = 0 AS even FROM generate_series(0, 40) n`))(t)
	s := dataframetest.Session(t, dataframe.Set("time_zone", "America/St_Johns"))
	exec(t, s, "CREATE TEMP VIEW t USING jdbc OPTIONS (url '"+source+"', dbtable 't', partitionColumn 'day')")
	must(0, must(s.Table("t").Tail(t.Context(), 100))(t).CreateTempView("fetched"))(t)
	for condition, isSent := range map[string]bool{
		"n = 5": true, "-1 < n AND 3 >= n": true, "n < 99999999999": true, "n IN (1, 2) OR s IS NULL": true, "m > 9.25": true,
		"day BETWEEN '2024-01-03' AND '2024-01-05'": true, "at < '2024-01-01 03:00'": true, "wall >= TIMESTAMP_NTZ '2024-01-02'": true,
		`s = 'it\'s \\'`: true, "s IN ('a', 'b')": true, "even IS NOT NULL AND length(s) = 1": true,
		"s < 'a'": false, "padded = '7  '": false, "loose = 0.333333333333333333": false, "n = 1 OR length(s) > 1": false,
	} {
		const query = "SELECT count(*) AS rows, sum(hash(at)) AS total FROM %s WHERE %s"
		remote, local := s.SQL(fmt.Sprintf(query, "t", condition)), s.SQL(fmt.Sprintf(query, "fetched", condition))
		plan := must(remote.Explain(t.Context()))(t)
		if got, want := csvOf(t, remote), csvOf(t, local); got != want || strings.Contains(plan, "] where ") != isSent {
			t.Errorf("%s gave %s, want %s, by the plan\n%s", condition, got, want, plan)
		}
	}
	wantCSV(t, s.SQL("SELECT count(*) AS n FROM t"), "n 41")
	wantCSV(t, s.SQL("SELECT a.n, b.n AS other FROM t a, t b WHERE a.n = 1 AND b.n = 2"), "n,other 1,2")
}

// BenchmarkWriteToPostgreSQL writes a million rows from Parquet, and has psql copy the same rows from CSV.
func BenchmarkWriteToPostgreSQL(b *testing.B) {
	db, source := postgrestest.Start(b)
	s, dir := dataframetest.Session(b), b.TempDir()
	csv, parquet := filepath.Join(dir, "rows.csv"), filepath.Join(dir, "rows.parquet")
	rows := s.Range(1_000_000).SelectExpr("id", "concat('customer ', hash(id) % 50000) AS name", "id / 7 AS score",
		"CAST(id % 9999 / 100 AS DECIMAL(10,2)) AS amount", "timestamp_seconds(1700000000 + id) AS at", "id % 3 = 0 AS paid")
	must(rows.Write().File(b.Context(), csv))(b)
	must(rows.Write().File(b.Context(), parquet))(b)
	must(rows.Limit(0).Write().Database(b.Context(), db, "t"))(b)
	timed := func(load func()) time.Duration {
		must(db.Exec("TRUNCATE t; CHECKPOINT"))(b)
		start := time.Now()
		load()
		elapsed, count := time.Since(start), 0
		if err := db.QueryRow("SELECT count(*) FROM t").Scan(&count); count != 1_000_000 {
			b.Fatalf("the table has %d rows, %v", count, err)
		}
		return elapsed
	}
	var shoal, psql time.Duration
	for b.Loop() {
		shoal += timed(func() {
			must(s.Read().Parquet(parquet).Write().Mode(dataframe.Append).Database(b.Context(), db, "t"))(b)
		})
		psql += timed(func() {
			must(osexec.Command("psql", "-X", source, "-c", `\copy t FROM '`+csv+`' CSV HEADER`).Output())(b)
		})
	}
	b.ReportMetric(shoal.Seconds()/float64(b.N), "shoal-s/op")
	b.ReportMetric(psql.Seconds()/float64(b.N), "psql-s/op")
	b.ReportMetric(shoal.Seconds()/psql.Seconds(), "shoal/psql")
}
