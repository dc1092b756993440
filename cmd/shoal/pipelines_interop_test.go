//go:build interop

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// ask runs SQL in this process, and gives the last result's rows as CSV.
func ask(t *testing.T, format string, args ...any) string {
	t.Helper()
	got := shoal(t.Context(), "", "sql", "--format", "csv", "-e", fmt.Sprintf(format, args...))
	if got.status != 0 {
		t.Fatalf("%+v", got)
	}
	_, rows, _ := strings.Cut(got.stdout, "\n")
	return strings.TrimSpace(rows)
}

func runKilledAfter(t *testing.T, delay time.Duration, binary string, args ...string) {
	process := exec.CommandContext(t.Context(), binary, args...)
	if err := process.Start(); err != nil {
		t.Error(err)
		return
	}
	defer time.AfterFunc(delay, func() { _ = process.Process.Kill() }).Stop() // it may have ended
	if err := process.Wait(); err != nil && process.ProcessState.Exited() {
		t.Errorf("%v failed: %v", args, err)
	}
}

func TestAYearsBackfillSurvivesKills(t *testing.T) {
	binary, dir := buildBinary(t), t.TempDir()
	ask(t, "CREATE TABLE parquet.`%s/orders` PARTITIONED BY (day) AS SELECT id, "+
		"DATE '2023-01-01' + int(id %% 365) AS day FROM range(365000)", dir)
	daily := "SELECT day, id %% 3 AS shop, sum(id) AS total, %d AS run FROM parquet.`" + dir + "/orders` WHERE %s GROUP BY ALL"
	for _, layout := range []string{"partitioned", "packed"} {
		t.Run(layout, func(t *testing.T) {
			path := filepath.Join(dir, layout)
			table := "delta.`" + path + "`"
			command := func(run int) []string {
				file := filepath.Join(dir, "daily.sql")
				if err := os.WriteFile(file, fmt.Appendf(nil, daily, run, "day >= :start AND day < :end"), 0o600); err != nil {
					t.Fatal(err)
				}
				return []string{
					"backfill", "-f", file, "--table", path, "--column", "day",
					"--from", "2023-01-01", "--to", "2023-12-31", "--parallel", "8",
				}
			}
			finish := func(run int) time.Duration {
				start := time.Now()
				if got := shoal(t.Context(), "", command(run)...); got.status != 0 {
					t.Fatalf("%+v", got)
				}
				took, year := time.Since(start), fmt.Sprintf(daily, run, "true")
				if differing := ask(t, "SELECT count(*) FROM ((TABLE %s EXCEPT ALL %s) UNION ALL (%[2]s EXCEPT ALL TABLE %[1]s))",
					table, year); differing != "0" {
					t.Fatalf("%s rows differ from one query over the year", differing)
				}
				return took
			}
			if layout == "packed" {
				ask(t, "CREATE TABLE %s AS %s; OPTIMIZE %[1]s", table, fmt.Sprintf(daily, 0, "true"))
			}
			took := finish(1)
			t.Logf("365 intervals took %s, and then %s", took, finish(1))
			if layout == "packed" {
				ask(t, "OPTIMIZE %s", table)
			}
			random := rand.New(rand.NewPCG(3, 4))
			for range 20 {
				runKilledAfter(t, time.Duration(random.Int64N(int64(took/8))), binary, command(2)...)
				if whole := ask(t, "SELECT count(*) FROM (SELECT day FROM %s GROUP BY day HAVING count(*) = 3 AND min(run) = max(run))", table); whole != "365" {
					t.Fatalf("after a kill, only %s days hold their old rows or their new", whole)
				}
			}
			finish(2)
			if files := ask(t, "SELECT count(DISTINCT _metadata.file_path) FROM %s", table); layout == "partitioned" && files != "365" {
				t.Errorf("365 days are in %s files", files)
			}
		})
	}
}

func TestTwoLoadersThatAreKilledLoadEachFileOnce(t *testing.T) {
	const files = 10_000
	binary := buildBinary(t)
	source := t.TempDir()
	path := filepath.Join(t.TempDir(), "events")
	arrive := func(from, to int) {
		for i := from; i < to; i++ {
			if err := os.WriteFile(filepath.Join(source, fmt.Sprint(i, ".csv")),
				fmt.Appendf(nil, "id,kind\n%d,a\n%d,b\n", 2*i, 2*i+1), 0o600); err != nil {
				t.Error(err)
			}
		}
	}
	load := []string{"load", source, path, "--settle", "100ms", "--poll", "50ms", "--format", "csv"}
	var all sync.WaitGroup
	all.Go(func() {
		for from := 0; from < files; from += 100 {
			arrive(from, from+100)
			time.Sleep(80 * time.Millisecond)
		}
	})
	for loader := range uint64(2) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(loader, 5))
			for range 15 {
				runKilledAfter(t, time.Duration(random.Int64N(int64(time.Second))),
					binary, append(load[:len(load):len(load)], "--watch")...)
			}
		})
	}
	all.Wait()
	if got := shoal(t.Context(), "", load...); got.status != 0 {
		t.Fatalf("%+v", got)
	}
	arrive(files, files+10)
	time.Sleep(200 * time.Millisecond)
	start := time.Now()
	if got := shoal(t.Context(), "", load...); !strings.HasSuffix(got.stdout, "\n10,20,0,0,0,0\n") {
		t.Fatalf("ten more files gave %+v", got)
	}
	t.Logf("ten more files took %s", time.Since(start))
	want := fmt.Sprintf("%d,%[1]d,true", 2*(files+10))
	if got := ask(t, "SELECT count(*), count(DISTINCT id), count(DISTINCT _metadata.file_path) < 50 FROM delta.`%s`", path); got != want {
		t.Errorf("the rows, the distinct ones, and whether the files are few: %s, want %s", got, want)
	}
}
