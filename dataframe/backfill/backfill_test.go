package backfill_test

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/backfill"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// fixture has the table sales: on each of the first ten days of 2024, the amounts day and 10 * day.
type fixture struct {
	*testing.T
	s *dataframe.Session
}

const daily = "SELECT day, sum(amount) AS total FROM sales WHERE day >= :start AND day < :end GROUP BY day"

func newFixture(t *testing.T, options ...dataframe.Option) fixture {
	f := fixture{t, dataframetest.Session(t, options...)}
	f.exec("CREATE TABLE sales AS SELECT DATE '2023-12-31' + int(id) AS day, explode(array(id, 10 * id)) AS amount FROM range(1, 11)")
	return f
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) exec(statement string) {
	f.Helper()
	_, err := f.s.Exec(f.Context(), statement)
	f.check(err)
}

func (f fixture) want(query, want string) {
	f.Helper()
	got, err := dataframe.Collect[string](f.Context(), f.s.SQL("SELECT concat_ws(':', *) FROM ("+query+")"))
	f.check(err)
	if strings.Join(got, " ") != want {
		f.Errorf("%s\ngot  %s\nwant %s", query, strings.Join(got, " "), want)
	}
}

func (f fixture) options(args string) backfill.Options {
	f.Helper()
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags := backfill.NewFlags(set)
	f.check(set.Parse(strings.Fields(args)))
	options, err := flags.Options(f.s)
	f.check(err)
	return options
}

// run expects a status for each interval, by its first letter, and some text among the notes and the error.
func (f fixture) run(job backfill.Job, args, statuses, says string) {
	f.Helper()
	if job.Table == "" {
		job.Table, job.Column = "totals", "day"
	}
	report, err := backfill.Run(f.Context(), f.s, job, f.options(args))
	got, said := "", fmt.Sprint(err)
	if report != nil {
		said += fmt.Sprint(report.Notes)
		for _, o := range report.Outcomes {
			got += strings.Replace(string(o.Status), "would", "p", 1)[:1]
		}
	}
	if failed := got == "" || strings.ContainsAny(got, "fn"); got != statuses || !strings.Contains(said, says) || failed != (err != nil) {
		f.Fatalf("got %q, want %q; want %q in: %s", got, statuses, says, said)
	}
}

const fiveDays = "--from 2024-01-01 --to 2024-01-05"

func TestEachIntervalReplacesItsOwnRows(t *testing.T) {
	f, job := newFixture(t), backfill.Job{SQL: daily}
	f.run(job, fiveDays+" --dry-run", "ppppp", "")
	if _, err := f.s.Table("totals").Count(t.Context()); err == nil {
		t.Fatal("a dry run made the table")
	}
	f.run(job, fiveDays, "wwwww", "")
	f.run(job, fiveDays, "wwwww", "")
	f.want("SELECT total FROM totals ORDER BY day", "11 22 33 44 55")
	f.want("SELECT count(DISTINCT _metadata.file_path), bool_and(_metadata.file_path LIKE '%day=2024-01-0%') FROM totals", "5:true")

	f.exec("DELETE FROM sales WHERE amount IN (2, 20, 30, 5)")
	f.run(job, "--from 2024-01-02 --to 2024-01-03", "ww", "")
	f.want("SELECT total FROM totals ORDER BY day", "11 3 44 55")
	f.run(job, "--from 2024-01-04 --to 2024-01-07 --missing-only", "hhww", "")
	f.want("SELECT total FROM totals ORDER BY day", "11 3 44 55 66 77")

	stray := backfill.Job{SQL: "SELECT DATE '2024-01-01' AS day, 0L AS total"}
	f.run(stray, "--from 2024-01-01 --to 2024-01-03 --sequential", "wfn", "DELTA_REPLACE_WHERE_MISMATCH")
	f.want("SELECT total FROM totals ORDER BY day", "0 3 44 55 66 77")

	f.exec("DELETE FROM sales")
	f.run(job, fiveDays, "", "--allow-empty")
	f.run(job, fiveDays+" --allow-empty", "wwwww", "")
	f.want("SELECT total FROM totals ORDER BY day", "66 77")
}

func TestOnlyTheSameUnfinishedRunResumes(t *testing.T) {
	f := newFixture(t)
	f.run(backfill.Job{SQL: daily}, "--from 2024-01-09", "w", "")
	f.exec("ALTER TABLE totals ADD CONSTRAINT unlucky CHECK (total != 33)")
	job := backfill.Job{SQL: "CREATE OR REPLACE TEMP VIEW unused AS SELECT 1; " + daily}
	f.run(job, fiveDays+" --retries 1", "wwfww", "unlucky")
	f.run(job, fiveDays, "ddfdd", "Resuming: 4 of 5")
	f.run(job, fiveDays+" --restart", "wwfww", "")
	f.run(job, "--from 2024-01-01 --to 2024-01-04", "wwfw", "")
	f.run(job, fiveDays, "wwfww", "")
	f.exec("INSERT INTO sales VALUES (DATE '2024-01-01', 100)")
	f.run(job, fiveDays, "wwfww", "")
	f.exec("RESTORE totals TO VERSION AS OF 1")
	f.run(job, fiveDays, "wwfww", "")
	job.SQL = daily
	f.run(job, fiveDays, "wwfww", "")

	inGo := backfill.Job{Rows: func(s *dataframe.Session, in backfill.Interval) *dataframe.Frame {
		return s.Table("sales").Filter(in.Contains("day")).GroupBy("day").Agg(dataframe.Expr("sum(amount) AS total"))
	}}
	for _, step := range [][2]string{{"", "wwfww"}, {"", "wwfww"}, {"1", "wwfww"}, {"2", "wwfww"}, {"2", "ddfdd"}} {
		inGo.Revision = step[0]
		f.run(inGo, fiveDays, step[1], "")
	}
	f.exec("ALTER TABLE totals DROP CONSTRAINT unlucky")
	f.run(inGo, fiveDays, "ddwdd", "Resuming")
	f.run(inGo, fiveDays, "wwwww", "")
	f.want("SELECT total FROM totals ORDER BY day", "111 22 33 44 55 99")
}

func TestCancellingLeavesARunThatResumes(t *testing.T) {
	f := newFixture(t)
	job := backfill.Job{Table: filepath.Join(t.TempDir(), "totals"), Column: "day", SQL: daily}
	ctx, cancel := context.WithCancel(t.Context())
	options := f.options(fiveDays + " --sequential")
	options.OnOutcome = func(backfill.Outcome, int, int) { cancel() }
	if _, err := backfill.Run(ctx, f.s, job, options); err == nil || !strings.Contains(err.Error(), "4 of 5") {
		t.Fatalf("the run ended with %v", err)
	}
	f.run(job, fiveDays, "dwwww", "Resuming")
}

func TestIntervalsThatShareAFileRunInParallel(t *testing.T) {
	f := newFixture(t)
	f.exec("CREATE TABLE totals AS SELECT DISTINCT day, 0L AS total FROM sales")
	f.run(backfill.Job{SQL: daily}, "--from 2024-01-02 --to 2024-01-09 --parallel 8", "wwwwwwww", "")
	f.want("SELECT total FROM totals ORDER BY day", "0 22 33 44 55 66 77 88 99 0")
}

func TestACumulativeMetricIsRightAfterARepair(t *testing.T) {
	f := newFixture(t)
	f.exec("CREATE TABLE totals (day DATE, total BIGINT) PARTITIONED BY (day)")
	job := backfill.Job{
		SQL: "SELECT :start AS day, sum(amount) + coalesce((SELECT max(total) FROM totals WHERE day = :start - 1), " +
			"0) AS total FROM sales WHERE day = :start",
	}
	f.run(job, fiveDays+" --parallel 8", "wwwww", "run in order")
	f.exec("INSERT INTO sales VALUES (DATE '2024-01-03', 1000)")
	f.run(job, "--from 2024-01-03", "w", "from 2024-01-04 to 2024-01-05 are now stale")
	f.run(job, "--from 2024-01-04 --to 2024-01-05", "ww", "")
	f.want("SELECT total FROM totals ORDER BY day", "11 33 1066 1110 1165")
}

func TestTheClockIsRefusedButForAuditing(t *testing.T) {
	f := newFixture(t)
	for _, query := range []string{
		"SELECT current_date() AS day",
		"SELECT day FROM sales WHERE day = :start AND day < DATE 'today'",
		"SELECT :start AS day, unix_timestamp() AS t",
		"SELECT :start AS day, current_timestamp() - INTERVAL 1 DAY AS t",
		"SELECT day FROM (SELECT day, now() AS t FROM sales) WHERE day = :start AND day < t",
		"SELECT day FROM sales WHERE day IN (SELECT max(day) FROM sales WHERE day < localtimestamp())",
	} {
		f.run(backfill.Job{SQL: query}, fiveDays, "", ":start")
	}
	f.run(backfill.Job{SQL: "SELECT * FROM (SELECT :start AS day, current_timestamp() AS loaded_at)"}, fiveDays, "wwwww", "")
}

func TestAColumnIsFilledInBatches(t *testing.T) {
	f := newFixture(t)
	f.exec("ALTER TABLE sales ADD COLUMNS (cents BIGINT, filled_at TIMESTAMP)")
	fill := func(set string) backfill.Job {
		return backfill.Job{Table: "sales", Column: "day", SQL: "UPDATE sales SET " + set + " WHERE day >= :start AND day < :end"}
	}
	f.run(fill("cents = day(current_date())"), "--from 2024-01-01", "", ":start")
	f.run(fill("cents = amount * 100, filled_at = current_timestamp()"), fiveDays+" --dry-run", "ppppp", "")
	f.want("SELECT count(cents) FROM sales", "0")
	f.run(fill("cents = amount * 100, filled_at = current_timestamp()"), fiveDays, "wwwww", "")
	if _, err := f.s.Exec(t.Context(), "ALTER TABLE sales ALTER COLUMN cents SET NOT NULL"); err == nil {
		t.Error("SET NOT NULL passed with days left to fill")
	}
	merge := "MERGE INTO sales t USING (SELECT :start AS day) s ON t.day = s.day WHEN MATCHED THEN UPDATE SET cents = amount * 100"
	f.run(backfill.Job{Table: "sales", Column: "day", SQL: merge}, "--from 2024-01-06 --to 2024-01-12", "wwwwwww", "")
	f.exec("ALTER TABLE sales ALTER COLUMN cents SET NOT NULL")
	f.want("SELECT sum(cents), count(filled_at) FROM sales", "60500:10")
}

func TestIntervalsFollowTheSessionsCalendar(t *testing.T) {
	for _, c := range []struct{ zone, args, hours string }{
		{"Europe/Lisbon", "--from 2024-03-30 --to 2024-04-01", "[24 23 24]"},
		{"America/Sao_Paulo", "--from 2018-11-03 --to 2018-11-05", "[24 23 24]"}, // midnight was skipped
		{"America/Havana", "--from 2023-11-04 --to 2023-11-06", "[24 25 24]"},    // and repeated
		{"Europe/Lisbon", "--start 2024-10-27T00:00:00 --end 2024-10-27T02:00:00 --every hour", "[1 1 1]"},
		{"UTC", "--from 2024-01-01 --to 2024-02-10 --every month", "[744 696]"},
		{"UTC", "--start 2024-01-01T06:00:00Z --end 2024-01-02T18:00:00Z", "[24 12]"},
	} {
		f := fixture{t, dataframetest.Session(t, dataframe.Set("time_zone", c.zone))}
		f.exec("CREATE TEMP VIEW ticks AS SELECT timestamp_seconds(1530000000 + id * 3600) AS ts FROM range(60000)")
		report, err := backfill.Run(t.Context(), f.s,
			backfill.Job{Table: "t", Column: "ts", SQL: "SELECT ts FROM ticks WHERE ts >= :start AND ts < :end"}, f.options(c.args))
		f.check(err)
		var hours, rows []int64
		for _, o := range report.Outcomes {
			hours = append(hours, int64(o.End.Sub(o.Start)/time.Hour))
			rows = append(rows, o.Rows)
		}
		if fmt.Sprint(hours) != c.hours || fmt.Sprint(rows) != c.hours {
			t.Errorf("%s %s: intervals of %v hours with %v rows, want %s", c.zone, c.args, hours, rows, c.hours)
		}
	}
}

func TestAnUpdateKeepsToItsIntervalAndItsTable(t *testing.T) {
	f := newFixture(t)
	f.exec("CREATE TABLE other AS SELECT day, amount, timestamp(day) AS at FROM sales")
	job := func(text string) backfill.Job { return backfill.Job{Table: "sales", Column: "day", SQL: text} }
	const double = " SET amount = 2 * amount"
	f.run(job("UPDATE sales"+double), fiveDays, "", "neither :start nor :end")
	f.run(job("UPDATE sales"+double+" WHERE day BETWEEN :start AND :end"), fiveDays, "fffff", "2 rows outside its interval")
	f.run(job("UPDATE other"+double+" WHERE day = :start"), fiveDays, "", "the job's table is")
	f.run(job("MERGE INTO other t USING (SELECT :start AS day) s ON t.day = s.day WHEN MATCHED THEN DELETE"),
		fiveDays, "", "the job's table is")
	f.run(job("CREATE TEMPORARY VIEW v AS SELECT :start AS day; SELECT * FROM v"), fiveDays, "", "WITH")
	f.want("SELECT (SELECT sum(amount) FROM sales), sum(amount) FROM other", "605:605")

	hourly := backfill.Job{Table: "other", Column: "at", SQL: "UPDATE other o" + double + " WHERE o.at >= :start AND o.at < :end"}
	report, err := backfill.Run(t.Context(), f.s, hourly, f.options("--start 2024-01-01T23:00:00 --end 2024-01-02T01:00:00 --every hour"))
	f.check(err)
	if report.Outcomes[0].Rows != 0 || report.Outcomes[1].Rows != 2 {
		t.Errorf("got %+v, want 0 and 2 changed rows", report.Outcomes)
	}
	f.want("SELECT sum(amount) FROM other", "627")
}

func TestAMergeKeepsToItsInterval(t *testing.T) {
	f := newFixture(t)
	job := func(text string) backfill.Job { return backfill.Job{Table: "sales", Column: "day", SQL: text} }
	const merge = "MERGE INTO sales t USING (SELECT :start AS day) s ON "
	for statement, says := range map[string]string{
		merge + "t.day = s.day + 1 WHEN MATCHED THEN UPDATE SET day = s.day": "change 2 rows outside",
		merge + "t.day = s.day + 1 WHEN MATCHED THEN DELETE":                 "change 2 rows outside",
		merge + "t.day = s.day WHEN NOT MATCHED BY SOURCE THEN DELETE":       "change 18 rows outside",
		merge + "t.day = s.day WHEN MATCHED THEN UPDATE SET day = :end":      "put a row outside",
		merge + "false WHEN NOT MATCHED THEN INSERT VALUES (:end, 1)":        "put a row outside",
		merge + "false WHEN NOT MATCHED THEN INSERT VALUES (NULL, 1)":        "put a row outside",
		"UPDATE sales SET day = day + 1 WHERE day = :start":                  "put a row outside",
	} {
		f.run(job(statement), "--from 2024-01-01 --to 2024-01-02", "ff", says)
	}
	f.want("SELECT count(*), sum(amount) FROM sales", "20:605")
	f.run(job(merge+"false WHEN NOT MATCHED THEN INSERT VALUES (s.day, 1) WHEN NOT MATCHED BY SOURCE AND t.day = :start THEN DELETE"), fiveDays, "wwwww", "")
	f.want("SELECT count(*), sum(amount) FROM sales", "15:445")
}

func TestTablesInSchemas(t *testing.T) {
	f := newFixture(t)
	f.exec("CREATE SCHEMA gold")
	f.exec("CREATE SCHEMA silver")
	f.exec("ALTER TABLE sales RENAME TO silver.sales")
	job := backfill.Job{Table: "spark_catalog.gold.totals", Column: "day", SQL: "USE silver; " + daily}
	f.run(job, "--from 2024-01-01 --to 2024-01-02", "ww", "")
	job.Table, job.SQL = "gold.totals", "UPDATE gold.totals SET total = -total WHERE day >= :start AND day < :end"
	f.run(job, "--from 2024-01-02 --to 2024-01-02", "w", "")
	f.want("SELECT total FROM gold.totals ORDER BY day", "11 -22")
}

func TestACancelledIntervalIsNotRetried(t *testing.T) {
	var once sync.Once
	f := newFixture(t, dataframe.OnStatement(func(s dataframe.StatementState) {
		if strings.HasPrefix(s.Label, "backfill of 2024-01-03") && len(s.Queries) > 0 {
			once.Do(func() { s.Cancel("an operator has seen enough") })
		}
	}))
	f.run(backfill.Job{SQL: daily}, fiveDays+" --retries 2", "wwfww", "an operator has seen enough")
	f.want("SELECT total FROM totals ORDER BY day", "11 22 44 55")
}
