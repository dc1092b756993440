package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	shapesBudgetMB = 128
	shapesPatience = time.Minute
)

// hardShape is a table of the columns id and k, and perhaps more. The operators work on k.
type hardShape struct {
	name    string
	columns string // after id
	rows    int    // at the smaller of two sizes
}

var hardShapes = []hardShape{
	{"mostly-null", "IF(id % 10 = 0, id, NULL) AS k", 1_000_000},
	{"heavy-key", "IF(id % 10 = 0, id, 7) AS k", 1_000_000},
	{"all-distinct", "id * 7919 % 100000007 AS k", 1_000_000},
	{"all-equal", "id DIV 1000000000 AS k", 1_000_000},
	{"sorted", "id AS k", 1_000_000},
	{"reversed", "-id AS k", 1_000_000},
	{"very-wide", "id * 7919 % 100000007 AS k, " + each(2000, "id * %[2]d AS c%[1]d", ", "), 4000},
	{"long-values", "concat(id * 7919 % 100003, repeat('x', 500000)) AS k", 100},
	{"nested", "named_struct('tags', array(string(id % 1000), 'x'), 'n', id * 7919 % 100000007) AS k", 300_000},
}

// hardOperators read the shape as the view t. None yields more than a few rows for each that it reads.
// A statement before the last only prepares for it.
var hardOperators = []struct{ name, script string }{
	{"project", "SELECT *, hash(k), string(k) || 'x' FROM t WHERE id % 3 > 0"},
	{"aggregate", "SELECT k, count(*), max(id) FROM t GROUP BY k"},
	{"distinct", "SELECT DISTINCT * FROM t"},
	{"count-distinct", "SELECT count(DISTINCT k), mode(k) FROM t"},
	{"median", "SELECT k, median(id) FROM t GROUP BY k"},
	{"percentile-approx", "SELECT k, percentile_approx(id, 0.5) FROM t GROUP BY k"},
	{"collect", "SELECT id DIV 8, collect_list(k) FROM t GROUP BY 1"},
	{"dedupe", "SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY id DESC) = 1"},
	{"sort", "SELECT * FROM t ORDER BY k"},
	{"top-n", "SELECT * FROM t ORDER BY k DESC, id LIMIT 20"},
	{"top-ranks", "SELECT * FROM t QUALIFY rank() OVER (PARTITION BY id % 4 ORDER BY k) <= 3"},
	{"rank", "SELECT *, rank() OVER (ORDER BY k) FROM t"},
	{"running-total", "SELECT *, sum(id) OVER (PARTITION BY k ORDER BY id) FROM t"},
	{"range-frame", "SELECT *, max(id) OVER (PARTITION BY k ORDER BY id RANGE BETWEEN 9000 PRECEDING AND 9 FOLLOWING) FROM t"},
	{"lag-ignoring-nulls", "SELECT *, lag(k) IGNORE NULLS OVER (ORDER BY id) FROM t"},
	{"inner-join", "SELECT * FROM t JOIN (SELECT DISTINCT k FROM t) USING (k)"},
	{"full-join", "SELECT * FROM t FULL JOIN (SELECT DISTINCT k FROM t WHERE id % 3 = 0) USING (k)"},
	{"semi-join", "SELECT * FROM t a SEMI JOIN t b USING (k)"},
	{"anti-join", "SELECT * FROM t a ANTI JOIN t b ON a.k = b.k AND a.id < b.id"},
	{"not-in", "SELECT * FROM t WHERE k NOT IN (SELECT k FROM t WHERE id % 2 = 0 AND k IS NOT NULL)"},
	{"range-join", "SELECT a.*, b.k FROM t a JOIN t b ON a.id BETWEEN b.id * 2 AND b.id * 2 + 1"},
	{"intersect", "SELECT k FROM t INTERSECT SELECT k FROM t WHERE id % 2 = 0"},
	{"explode", "SELECT /*+ REPARTITION(8) */ *, explode(array(1, 2, 3)) FROM t"},
	{"write", "CREATE TABLE w USING parquet AS SELECT * FROM t"},
	{"partitioned-write", "CREATE TABLE w USING parquet PARTITIONED BY (p) AS SELECT *, id % 100 AS p FROM t"},
	{"partitioned-runs", "CREATE TABLE w USING parquet PARTITIONED BY (p) AS SELECT *, id DIV 300 % 200 AS p FROM t"},
	{"scan", "CREATE TABLE w USING parquet AS SELECT * FROM t; SELECT max(hash(*)) FROM w"},
}

// shapeRun is what one process took.
type shapeRun struct {
	cpu     time.Duration
	peakMB  int64
	spilled bool
}

var spills = regexp.MustCompile(`spilled [1-9]`)

func runOnShape(b *testing.B, shape hardShape, rows int, script string) (run shapeRun) {
	program, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	view := fmt.Sprintf("CREATE TEMP VIEW t AS SELECT id, %s FROM range(%d);", shape.columns, rows)
	dir := b.TempDir()
	for statement := range strings.SplitSeq(script, ";") {
		ctx, cancel := context.WithTimeout(b.Context(), shapesPatience)
		command := exec.CommandContext(ctx, program, "sql", "--memory", fmt.Sprint(shapesBudgetMB, "MB"), "--format", "csv", "-f", "-")
		command.Dir, command.Env = dir, append(os.Environ(), asProgram+"=1")
		command.Stdin = strings.NewReader(view + "EXPLAIN ANALYZE " + statement)
		report, err := command.CombinedOutput()
		cancel()
		if err != nil {
			b.Fatalf("with %d rows: %v: %.300s", rows, err, report)
		}
		state := command.ProcessState
		run = shapeRun{state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss >> 10, spills.Match(report)}
	}
	return run
}

// BenchmarkHardShapes takes every operator through awkward data, at two sizes that are ten times apart, under a small budget.
// growth is how many times as much CPU each row takes at the larger size, which should be at most 1.5 unless only
// that size spills. A peak above 1.25 times the budget plus 100 MB fails.
//
//	go test ./cmd/shoal -run - -bench HardShapes/sort/ -benchtime 1x
func BenchmarkHardShapes(b *testing.B) {
	for _, operator := range hardOperators {
		for _, shape := range hardShapes {
			b.Run(operator.name+"/"+shape.name, func(b *testing.B) {
				var small, large shapeRun
				for b.Loop() {
					small = runOnShape(b, shape, shape.rows, operator.script)
					large = runOnShape(b, shape, 10*shape.rows, operator.script)
				}
				growth, peakMB := "growth", max(small.peakMB, large.peakMB)
				if small.spilled != large.spilled {
					growth = "growth-into-spilling"
				}
				b.ReportMetric(large.cpu.Seconds(), "cpu-s")
				b.ReportMetric(large.cpu.Seconds()/small.cpu.Seconds()/10, growth)
				b.ReportMetric(float64(peakMB), "peak-MB")
				if peakMB > shapesBudgetMB*5/4+100 {
					b.Errorf("the peak is %d MB, in %.1f s of CPU", peakMB, large.cpu.Seconds())
				}
			})
		}
	}
}
