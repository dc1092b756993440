package dataframe_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
)

// engineSession opens a session with settings given as key=value.
func engineSession(t testing.TB, settings ...string) *dataframe.Session {
	t.Helper()
	return engineSessionWith(t, nil, settings)
}

func engineSessionWith(t testing.TB, options []dataframe.Option, settings []string) *dataframe.Session {
	t.Helper()
	options = append(options, dataframe.Set("slots.count", "4"))
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		options = append(options, dataframe.Set(key, value))
	}
	s := must(dataframe.Open(t.Context(), options...))(t)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// fingerprint sums a query's rows up, whatever their order.
func fingerprint(t testing.TB, s *dataframe.Session, query string) string {
	t.Helper()
	return csvOf(t, s.SQL("SELECT count(*) AS n, sum(hash(*)) AS h FROM ("+query+")"))
}

const skewedJoin = `SELECT f.id, d.id AS k FROM (SELECT id, IF(id %% 10 > 0, 7, id %% 5000) AS k FROM range(%d)) f JOIN range(5000) d ON f.k = d.id`

type ruleCase struct {
	query, reason string
	settings      []string
}

// ruleCases has, for each rule, a query over about so many rows in which it fires.
func ruleCases(t testing.TB, rows int) map[string]ruleCase {
	facts := filepath.Join(t.TempDir(), "facts")
	exec(t, engineSession(t, "write.target_file_size=1MB"),
		fmt.Sprintf("CREATE TABLE parquet.`%s` USING parquet AS SELECT id, md5(string(id)) AS text FROM range(%d)", facts, rows))
	table := "parquet.`" + facts + "`"
	totals := fmt.Sprintf("(SELECT id %% 999 AS k, sum(id) AS total FROM range(%d) GROUP BY 1)", rows)
	return map[string]ruleCase{
		"coalesce": {"SELECT id % 257 AS k, count(*) FROM range(1000) GROUP BY 1", "200 partitions coalesced to 1", nil},
		"split": {
			fmt.Sprintf("SELECT id, row_number() OVER (PARTITION BY id %% 99991 ORDER BY id) FROM range(%d)", rows),
			"2 partitions split into", []string{"shuffle.partitions=2", "adaptive.partition_size=256KB"},
		},
		"largest_first": {
			fmt.Sprintf("SELECT IF(id %% 2 = 0, 7, id %% 999), median(id) FROM range(%d) GROUP BY 1", 4*rows), "largest partitions are put first", nil,
		},
		"broadcast": {
			fmt.Sprintf("SELECT a.id FROM range(%d) a JOIN (SELECT id FROM range(%d) WHERE hash(id) %% 9999 = 0) b ON a.id = b.id", 2*rows, rows),
			"join broadcast", []string{"join.broadcast_limit=64KB"},
		},
		"build_side": {
			fmt.Sprintf("SELECT a.id, n FROM range(5000) a JOIN (SELECT explode(sequence(id, id + %d)) AS n FROM range(2)) ON a.id = n", rows/2),
			"builds on this side", nil,
		},
		"skew_join": {fmt.Sprintf(skewedJoin, rows), "skewed join", []string{"join.broadcast_limit=0"}},
		"drop_empty": {
			fmt.Sprintf("SELECT a.id FROM range(%d) a JOIN (SELECT id FROM range(9) WHERE hash(id) = 5) b ON a.id = b.id", 4*rows),
			"dropped with its other side", nil,
		},
		"join_keys":      {"SELECT text FROM parquet.`" + facts + "` JOIN range(70, 90) USING (id)", "20 join keys pushed", nil},
		"bypass_partial": {fmt.Sprintf("SELECT id * 7919 %% 10000019, count(*) FROM range(%d) GROUP BY 1", 3*rows), "bypassed", nil},
		"extremes":       {"SELECT min(id), count(*), max(id), max(text) FROM " + table, "the extremes of", nil},
		"top_n": {
			"SELECT id, text, -id FROM " + table + " ORDER BY id DESC LIMIT 3", "a sample's top 3", []string{"rules.thresholds=low"},
		},
		"distinct_limit": {
			"SELECT 1 FROM (SELECT DISTINCT id % 9 FROM " + table + " LIMIT 3)", "distinct rows found", []string{"rules.thresholds=low"},
		},
		"long_window":        {fmt.Sprintf("SELECT sum(id) OVER (ORDER BY -id) FROM range(%d)", 2*rows), "summaries", nil},
		"search_percentiles": {fmt.Sprintf("SELECT median(sqrt(id)), count(*) FROM range(%d)", 2*rows), "narrowed down", nil},
		"share_scans": {
			"SELECT a.text FROM " + table + " a JOIN " + table + " k ON a.id = k.id WHERE k.text = md5('77') AND " +
				"length(a.text) >= (SELECT avg(length(text)) FROM " + table + " WHERE id = k.id)",
			"read once for 2 scans", nil,
		},
		"reuse": {"SELECT a.k, b.total FROM " + totals + " a JOIN " + totals + " b ON a.total = b.total + 300", "computed once", nil},
	}
}

func TestEachAdaptiveRuleFiresAndKeepsTheAnswer(t *testing.T) {
	for rule, c := range ruleCases(t, 300_000) {
		t.Run(rule, func(t *testing.T) {
			fired := func(s *dataframe.Session) bool {
				return slices.ContainsFunc(s.LastReport().Decisions(), func(d dataframe.Decision) bool {
					return d.Rule == "adaptive."+rule && strings.Contains(d.Reason, c.reason)
				})
			}
			on := engineSession(t, c.settings...)
			off := engineSession(t, append(c.settings, "adaptive."+rule+"=false")...)
			if got, want := fingerprint(t, on, c.query), fingerprint(t, off, c.query); got != want {
				t.Errorf("got %s with the rule, and %s without", got, want)
			}
			if !fired(on) || fired(off) {
				t.Errorf("want %q only with the rule on:\n%s\nand off:\n%s", c.reason, on.LastReport(), off.LastReport())
			}
		})
	}
}

func TestEachStaticRuleChangesThePlanAndKeepsTheAnswer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t")
	must(engineSession(t).SQL("SELECT id, id % 7 AS k, nullif(string(id), '5') AS s FROM range(999)").Write().Parquet(t.Context(), path))(t)
	table := "parquet.`" + path + "`"
	for rule, c := range map[string]ruleCase{
		"physical.count_only": {query: "SELECT k, count(s), count(id), max(id) FROM " + table + " GROUP BY k", reason: "counting s"},
		"physical.rank_limit": {
			query:  "SELECT * FROM (SELECT id, rank() OVER (PARTITION BY k ORDER BY s) AS r FROM " + table + ") WHERE r <= 3",
			reason: "GroupTopK 3",
		},
	} {
		on, off := engineSession(t), engineSession(t, rule+"=false")
		if got, want := fingerprint(t, on, c.query), fingerprint(t, off, c.query); got != want {
			t.Errorf("got %s with %s, and %s without", got, rule, want)
		}
		if !strings.Contains(on.LastReport().String(), c.reason) || strings.Contains(off.LastReport().String(), c.reason) {
			t.Errorf("want %q only with %s on:\n%s\nand off:\n%s", c.reason, rule, on.LastReport(), off.LastReport())
		}
	}
}

func TestEveryRuleIsTimedUnlessItIsOff(t *testing.T) {
	const query = "EXPLAIN ANALYZE SELECT a.id % 7, count(*) FROM range(99) a JOIN range(99) b ON a.id = b.id GROUP BY 1"
	explain := func(settings ...string) string {
		s := engineSession(t, append(settings, "join.broadcast_limit=0")...)
		return csvOf(t, must(s.Statement(t.Context(), query))(t))
	}
	allOn := explain()
	for _, rule := range settings.RuleNames() {
		if off := explain(rule + "=false"); !strings.Contains(allOn, rule+" ") || strings.Contains(off, rule+" ") {
			t.Errorf("want a time for %s only while it is on:\n%s\nand off:\n%s", rule, allOn, off)
		}
	}
}

// BenchmarkAdaptiveRules shows what each rule gains.
func BenchmarkAdaptiveRules(b *testing.B) {
	for rule, c := range ruleCases(b, 5_000_000) {
		for _, enabled := range []string{"true", "false"} {
			b.Run(rule+"="+enabled, func(b *testing.B) {
				s := engineSession(b, append(c.settings, "slots.count=0", "adaptive."+rule+"="+enabled)...)
				for b.Loop() {
					fingerprint(b, s, c.query)
				}
			})
		}
	}
}

func TestScansShareNoReadOfMostOfATable(t *testing.T) {
	s, dir := engineSession(t), t.TempDir()
	table := func(name, query string) string {
		must(s.SQL(query).Write().Parquet(t.Context(), dir+"/"+name))(t)
		return "parquet.`" + dir + "/" + name + "`"
	}
	facts := table("facts", "SELECT id % 5000 AS even, IF(id % 50 = 0, id % 5000, 7) AS skewed, string(id) AS text FROM range(300000)")
	keys := table("keys", "SELECT id FROM range(5000)")
	for column, want := range map[string]bool{"even": true, "skewed": false} {
		joined := fmt.Sprintf(" FROM %s f JOIN %s k ON f.%s = k.id WHERE k.id * 2 = 14", facts, keys, column)
		report := must(s.SQL("SELECT min(text)" + joined + " UNION ALL SELECT max(text)" + joined).Run(t.Context()))(t)
		if got := strings.Contains(report.String(), "read once"); got != want {
			t.Errorf("by %s, want a shared read: %v\n%s", column, want, report)
		}
	}
}

func TestSkewedJoinSpreadsOverTasks(t *testing.T) {
	s := engineSession(t, "slots.count=16", "join.broadcast_limit=0")
	report := must(s.SQL(fmt.Sprintf(skewedJoin, 1_000_000)).Run(t.Context()))(t)
	join := report.Stages[len(report.Stages)-1]
	largest := slices.MaxFunc(join.Timeline, func(a, b dataframe.TaskRun) int { return int(a.Rows - b.Rows) }).Rows
	if mean := join.RowsIn / int64(join.Tasks); report.Rows != 1_000_000 || join.Tasks < 16 || largest > 2*mean {
		t.Errorf("%d rows from %d tasks, the largest of %d rows against a mean of %d", report.Rows, join.Tasks, largest, mean)
	}
}

func TestSpillingKeepsTheAnswersAndLeavesNothing(t *testing.T) {
	const rows = "(SELECT id, IF(id % 10 > 1, 7, id % 30011) AS k, string(id * 7919 % 50021) AS s, array(id, NULL) AS a FROM range(200000))"
	dir := t.TempDir()
	roomy := engineSession(t)
	tight := engineSession(t, "memory=1MB", "spill.dir="+dir)
	before := memory.Used()
	for _, query := range []string{
		"SELECT s, count(*), max(a) FROM " + rows + " GROUP BY s",
		"SELECT DISTINCT k, s FROM " + rows,
		"SELECT * FROM " + rows + " ORDER BY k DESC, s, id LIMIT 150000 OFFSET 7",
		"SELECT * FROM (SELECT id AS n, string(id) AS t FROM range(60000)) FULL JOIN " + rows + " ON n = k",
		"SELECT n FROM (SELECT id AS n FROM range(300000)) ANTI JOIN " + rows + " ON n = k AND s < '3'",
		"SELECT a, rank() OVER w, sum(id) OVER w, lag(s, 2) OVER w FROM " + rows + " WINDOW w AS (PARTITION BY k ORDER BY s, id)",
		"SELECT /*+ REPARTITION(5) */ * FROM " + rows,
	} {
		got, want := fingerprint(t, tight, query), fingerprint(t, roomy, query)
		spilled := slices.ContainsFunc(tight.LastReport().Stages, func(s dataframe.StageReport) bool { return s.SpillBytes > 0 })
		if got != want || !spilled {
			t.Errorf("%s\ngot %s, want %s; spilled: %t", query, got, want, spilled)
		}
	}
	if left := must(os.ReadDir(dir))(t); len(left) > 0 || memory.Used() > before {
		t.Errorf("%d spill files and %d reserved bytes are left", len(left), memory.Used()-before)
	}
	missing := engineSession(t, "memory=1MB", "spill.dir="+filepath.Join(dir, "missing"))
	wantError(t, failure(t, missing.SQL("SELECT * FROM "+rows+" ORDER BY s")), "SPILL_FAILED", "spill.dir")
}

const endlessSum = "SELECT sum(hash(id)) FROM range(1000000000000000)"

func TestCancellingStopsAllWork(t *testing.T) {
	s := engineSession(t)
	before := runtime.NumGoroutine()
	for _, query := range []string{
		endlessSum,
		"SELECT * FROM range(1000000000000000) ORDER BY hash(id)",
		"SELECT count(*) FROM range(300000) a JOIN range(300000) b ON hash(a.id) + b.id < 0",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := s.SQL(query).Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ended with %v", query, err)
		}
		cancel()
	}
	for id, err := range dataframe.Rows[int64](t.Context(), s.Range(1e15)) {
		if must(id, err)(t) > 0 {
			break
		}
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left over", runtime.NumGoroutine()-before)
		}
	}
}

// occupy keeps all of a session's slots busy until the test ends.
func occupy(t testing.TB, settings ...string) {
	running, done := make(chan struct{}), make(chan error)
	announce := sync.OnceFunc(func() { close(running) })
	s := engineSessionWith(t, []dataframe.Option{dataframe.OnProgress(func(dataframe.Progress) { announce() })}, settings)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, err := s.SQL(endlessSum).Run(ctx)
		done <- err
	}()
	t.Cleanup(func() {
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("the long query ended with %v", err)
		}
	})
	<-running
}

func TestAShortQueryIsNotStuckBehindALongOne(t *testing.T) {
	occupy(t, "slots.count=2")
	wantCSV(t, engineSession(t, "slots.count=2").SQL("SELECT count(DISTINCT id % 10) AS n FROM range(500000)"), "n 10")
}

// BenchmarkShortQuery times a query alone, and while another fills every slot.
func BenchmarkShortQuery(b *testing.B) {
	for _, company := range []string{"alone", "crowded"} {
		b.Run(company, func(b *testing.B) {
			if company == "crowded" {
				occupy(b, "slots.count=0")
			}
			s := engineSession(b, "slots.count=0")
			for b.Loop() {
				fingerprint(b, s, "SELECT id % 1000, sum(hash(id)) FROM range(15000000) GROUP BY 1")
			}
		})
	}
}

func TestQueriesPastTheLimitQueue(t *testing.T) {
	s := engineSession(t, "slots.max_queries=1")
	for id, err := range dataframe.Rows[int64](t.Context(), s.Range(2)) {
		must(id, err)(t)
		wantCSV(t, s.SQL("SELECT 1 AS nested"), "nested 1")
	}
	occupy(t, "slots.max_queries=1")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := s.Range(1).Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second query ended with %v, want it to wait", err)
	}
}

func TestAReservationHasItsOwnSlots(t *testing.T) {
	for reservation, want := range map[string]int{"etl": 3, "": 1} {
		s := engineSession(t, "slots.reservations=etl=3", "slots.reservation="+reservation)
		for _, run := range must(s.Range(3e6).Run(t.Context()))(t).Stages[0].Timeline {
			if run.Worker >= want {
				t.Fatalf("the reservation %q used worker %d of %d", reservation, run.Worker, want)
			}
		}
	}
	wantError(t, failure(t, engineSession(t, "slots.reservation=none").Range(1)), "INVALID_CONF_VALUE", "none")
}

func TestLimitStopsTheScanEarly(t *testing.T) {
	report := must(engineSession(t).SQL("SELECT * FROM range(1000000000000000) WHERE id % 3 = 1 LIMIT 5").Run(t.Context()))(t)
	if read := report.Stages[0].RowsIn; report.Rows != 5 || read > 100_000 {
		t.Errorf("read %d rows for a result of %d", read, report.Rows)
	}
}

func TestAWindowPartitionLargerThanMemory(t *testing.T) {
	const rows = "(SELECT id, IF(id % 10 > 1, id % 2, id % 997) AS k, id * 7919 % 5003 AS o, nullif(id % 11, 3) AS x, " +
		"string(id) AS s FROM range(120000))"
	roomy, tight := engineSession(t), engineSession(t, "memory=4MB")
	for _, calls := range []string{
		"row_number() OVER w, ntile(7) OVER w, lag(s, 3, 'none') OVER w, lead(x) OVER w",
		"rank() OVER ties, dense_rank() OVER ties, percent_rank() OVER ties, cume_dist() OVER ties, sum(x) OVER ties",
		"min(s) OVER (w ROWS BETWEEN 40 PRECEDING AND 2 FOLLOWING), first_value(x, true) OVER w, last_value(s) OVER w",
		"count(x) OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), nth_value(x, 2) OVER (w ROWS 4 PRECEDING)",
		"avg(x) OVER (PARTITION BY k), max(s) OVER ()",
		"sum(id) OVER (ORDER BY id DESC)",
	} {
		query := "SELECT id, " + calls + " FROM " + rows +
			" WINDOW w AS (PARTITION BY k ORDER BY o, id), ties AS (PARTITION BY k ORDER BY o DESC)"
		got, want := fingerprint(t, tight, query), fingerprint(t, roomy, query)
		if report := tight.LastReport().String(); got != want || !strings.Contains(report, "computed in ranges") {
			t.Errorf("%s\ngot %s, want %s\n%s", calls, got, want, report)
		}
	}
}

// Each query has a shortcut that the one beside it, which means the same, is denied.
func TestShortcutsKeepTheAnswer(t *testing.T) {
	s := engineSession(t, "write.target_file_size=1MB")
	path := filepath.Join(t.TempDir(), "t")
	exec(t, s, "CREATE TABLE parquet.`"+path+"` USING parquet AS SELECT id, id % 7 AS k, nullif(id * 7919 % 5003, 17) AS x, "+
		"double(id * 31 % 9973) / 8 AS f, md5(string(id)) AS s FROM range(120000)",
		"CREATE TEMP VIEW t AS SELECT * FROM parquet.`"+path+"`",
		"CREATE TEMP VIEW few AS SELECT * FROM t WHERE id % 200 = 17")
	for _, pair := range [][2]string{
		{"SELECT * FROM t ORDER BY x %s, id LIMIT 5", "DESC|+ 0 DESC"},
		{"SELECT * FROM t ORDER BY x %s, id LIMIT 5", "|+ 0"},
		{"SELECT * FROM t WHERE k = 3 OR f > 9 ORDER BY %s LIMIT 2", "s|upper(s)"},
		{"SELECT * FROM t WHERE f > 9 ORDER BY k %s DESC, x, id LIMIT 4", "|+ 0"},
		{"SELECT s, f, k, id, x FROM t ORDER BY k %s, -id LIMIT 4", "|+ 0"},
		{"SELECT k, x, r FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY x DESC) AS r FROM t) WHERE r %s <= 9", "|+ 0"},
		{"SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY x ORDER BY f, id) AS r FROM t) WHERE r %s < 4", "|+ 0"},
		{"SELECT a.id, b.id AS b FROM few a LEFT JOIN few b ON (a.x BETWEEN b.x - 9 AND b.x + b.k) %s", "|IS TRUE"},
		{"SELECT a.id, b.id AS b FROM few a FULL JOIN few b ON a.k = b.k AND (a.f > b.f AND a.f - 20 <= b.f) %s", "|IS TRUE"},
		{"SELECT id FROM few a ANTI JOIN few b ON (b.x > a.x + 4900) %s", "|IS TRUE"},
		{
			"SELECT b.s, b.k, upper(b.s), count(*), sum(a.f) FROM t a JOIN (SELECT id, k, " +
				"s FROM t WHERE id < 5003) b ON a.x = b.id GROUP BY 3, b.s, b.k %s", "|, b.id + 0",
		},
	} {
		short, long, _ := strings.Cut(pair[1], "|")
		if got, want := fingerprint(t, s, fmt.Sprintf(pair[0], short)), fingerprint(t, s, fmt.Sprintf(pair[0], long)); got != want {
			t.Errorf("%s\ngot %s, want %s", pair[0], got, want)
		}
	}
}
