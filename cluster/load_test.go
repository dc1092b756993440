package cluster_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/io/store"
)

// soakQueries is 10,000 under the tag interop.
var soakQueries = 100

// workload is queries of every kind, over a Delta table and a folder that they share. Each checks its own answer.
type workload struct {
	s   *dataframe.Session
	dir string
}

func newWorkload(t *testing.T, s *dataframe.Session) workload {
	w := workload{s, filepath.ToSlash(t.TempDir())}
	rows := s.SQL("SELECT id, id % 4 AS p, string(id) AS s FROM range(2000)")
	must(rows.Write().PartitionBy("p").Format("delta").Save(t.Context(), w.dir+"/delta"))(t)
	must(rows.Repartition(3).Write().Format("csv").Save(t.Context(), w.dir+"/csv"))(t)
	return w
}

func (w workload) want(ctx context.Context, query, want string) error {
	rows, err := rowsOf(ctx, w.s, strings.ReplaceAll(query, "{dir}", w.dir))
	got := strings.Join(rows, " ")
	if err != nil {
		got = err.Error()
	}
	if got != want && (err == nil || !strings.Contains(got, want)) {
		return fmt.Errorf("%s\ngave %s, want %s", query, got, want)
	}
	return nil
}

// run runs the nth query.
func (w workload) run(ctx context.Context, n int) error {
	switch n % 10 {
	case 0:
		return w.want(ctx, fmt.Sprintf("SELECT count(DISTINCT s), sum(p) + %d FROM delta.`{dir}/delta`", n),
			fmt.Sprintf("{2000, %d}", 3000+n))
	case 1:
		return w.want(ctx, "SELECT count(*) FROM csv.`{dir}/csv` a JOIN delta.`{dir}/delta` b USING (id) WHERE b.p = 1", "{500}")
	case 2:
		return w.want(ctx, "SELECT id, rank() OVER (PARTITION BY p ORDER BY id) FROM csv.`{dir}/csv` ORDER BY id DESC LIMIT 1",
			"{1999, 500}")
	case 3: // spills, on a small budget
		return w.want(ctx, "SELECT count(*) FROM (SELECT DISTINCT repeat(string(id), 60) FROM range(1000, 9000, 1, 4))", "{8000}")
	case 4: // fails in its second stage
		return w.want(ctx, "SELECT k, 1 / (count(*) - 10) FROM (SELECT id % 500 AS k FROM range(0, 5000, 1, 4)) GROUP BY k",
			"DIVIDE_BY_ZERO")
	case 5: // is cancelled, at any point
		ctx, cancel := context.WithTimeout(ctx, time.Duration(n/10%20)*time.Millisecond)
		defer cancel()
		return w.want(ctx, "SELECT id % 1000, count(*) FROM range(0, 1000000000000, 1, 100000) GROUP BY 1", "deadline exceeded")
	case 6: // is left after its first row
		for _, err := range dataframe.Rows[int64](ctx, w.s.SQL("SELECT id FROM range(0, 1000000000, 1, 100000)")) {
			return err
		}
		return fmt.Errorf("query %d gave no row", n)
	case 7: // has executors fetch from the driver
		_, err := dataframe.FromSlice(w.s, make([]int64, 40_000)).Repartition(3).Distinct().Run(ctx)
		return err
	case 8:
		dir := fmt.Sprint(w.dir, "/out", n)
		if _, err := w.s.SQL("SELECT id, id % 2 AS p FROM range(0, 5000, 1, 4)").Write().PartitionBy("p").Parquet(ctx, dir); err != nil {
			return err
		}
		return os.RemoveAll(dir)
	default:
		return w.want(ctx, fmt.Sprintf("SELECT count_if(s RLIKE '^1.$|x%d') FROM delta.`{dir}/delta`", n), "{10}")
	}
}

func TestMixedQueriesFrom32Goroutines(t *testing.T) {
	f := &fleet{t: t, memory: "1MB"}
	f.add(store.Default)
	f.add(store.Default)
	for name, s := range map[string]*dataframe.Session{
		"in process": dataframetest.Session(t, dataframe.Set("memory", "1MB")), "on executors": f.session(),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkload(t, s)
			must(s.Exec(t.Context(), "CREATE TABLE log (n INT)"))(t)
			var group errgroup.Group
			for n := range 32 {
				group.Go(func() error {
					for _, statement := range []string{
						"CREATE TEMP VIEW v%[1]d AS SELECT %[1]d", "SET shuffle.partitions = 1%d", "INSERT INTO log SELECT * FROM v%d",
					} {
						if _, err := s.Exec(t.Context(), fmt.Sprintf(statement, n)); err != nil {
							return err
						}
					}
					return w.run(t.Context(), n)
				})
			}
			must(0, group.Wait())(t)
			dataframetest.Equal(t, s.SQL("SELECT count(*) || ' ' || sum(n) FROM log"), []string{"32 496"})
		})
	}
}

// usage is what the process holds while no query runs.
type usage struct {
	heap, budget      int64
	goroutines, files int
}

func (u usage) isCloseTo(earlier usage) bool {
	return u.heap <= earlier.heap+2<<20 && u.budget <= earlier.budget &&
		u.goroutines <= earlier.goroutines+10 && u.files <= earlier.files+5
}

func (f *fleet) usage() usage {
	eventually(f.t, "the executors let go of everything", func() bool {
		return f.metric("queries")+f.metric("tasks_running")+f.metric("shuffle_outputs") == 0
	})
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	files, _ := os.ReadDir("/dev/fd") // Windows has none to count
	return usage{int64(stats.HeapAlloc), memory.Used(), runtime.NumGoroutine(), len(files)}
}

func TestADriverFindsAnExecutorAsSoonAsItHasStarted(t *testing.T) {
	f := newFleet(t, 1)
	for range 8 {
		f.add(store.Default)
		if got := metricOf(t, f.executors[0], "members"); got != len(f.executors) {
			t.Fatalf("the seed lists %d of %d executors", got, len(f.executors))
		}
	}
}

func TestExecutorsStayFlatThroughManyQueries(t *testing.T) {
	const warmUp, checks = 50, 5
	f := &fleet{t: t, memory: "1MB"}
	f.add(store.Default)
	f.add(store.Default)
	w, n := newWorkload(t, f.session()), 0
	run := func(queries int) {
		for end := n + queries; n < end; n++ {
			must(0, w.run(t.Context(), n))(t)
		}
	}
	run(warmUp)
	first := f.usage()
	t.Logf("after %d queries: %+v", n, first)
	for range checks {
		run(soakQueries / checks)
		// Gossip and cancelled calls hold goroutines and connections for a moment, whereas a leak stays.
		eventually(t, fmt.Sprintf("the process shrinks back to %+v", first), func() bool {
			now := f.usage()
			t.Logf("after %d queries: %+v", n, now)
			return now.isCloseTo(first)
		})
	}
	if f.metric("spilled_bytes_total") == 0 || f.metric("tasks_failed_total") < n/10 {
		t.Error("too few queries spilled or failed on the executors")
	}
	t.Logf("%d tasks finished and %d failed; %d bytes spilled", f.metric("tasks_finished_total"),
		f.metric("tasks_failed_total"), f.metric("spilled_bytes_total"))
}
