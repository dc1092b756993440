package cluster_test

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
)

// manyUnits are enough that every executor gets some.
const manyUnits = "range(0, 600000, 1, 60)"

func TestLostOutputIsComputedAgainFromItsInputs(t *testing.T) {
	f := newFleet(t, 3)
	s := f.session(atStage(2, func() { f.fullest().Close() }))
	sameAsLocal(t, s, "SELECT k % 70000 AS j, sum(n) FROM (SELECT id % 200000 AS k, count(*) AS n FROM "+
		manyUnits+" GROUP BY k) GROUP BY j ORDER BY j")
	wantInReport(t, s, "computed lost output of stage 0 again")
	wantInReport(t, s, "computed lost output of stage 1 again")
	if s.LastReport().Restarts > 0 {
		t.Error("the whole query ran again")
	}
}

func TestOutputThatMayDifferIsNeverMixed(t *testing.T) {
	for name, rows := range map[string]string{
		"round robin": "SELECT /*+ REPARTITION(9) */ id FROM " + manyUnits,
		"random keys": "SELECT /*+ REPARTITION(9, k) */ id, uuid() AS k FROM " + manyUnits,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, 3)
			s := f.session(atStage(1, func() { f.fullest().Close() }))
			sameAsLocal(t, s, "SELECT count(*), sum(id) FROM ("+rows+")")
			wantInReport(t, s, "Restarts after the loss of an executor: 1")
		})
	}
}

func TestALossWhileReadingTheResult(t *testing.T) {
	read := func(t *testing.T, query string) (rows, sum int64, failure error) {
		f := newFleet(t, 3)
		for id, err := range dataframe.Rows[int64](t.Context(), f.session().SQL(query)) {
			if err != nil {
				return rows, sum, err
			}
			rows, sum = rows+1, sum+id
			if rows == 1 {
				f.fullest().Close()
			}
		}
		return rows, sum, nil
	}
	if rows, sum, err := read(t, "SELECT /*+ REPARTITION(90, id) */ id FROM "+manyUnits); rows != 600000 ||
		sum != 600000*599999/2 || err != nil {
		t.Errorf("of repeatable output: %d rows, whose sum is %d: %v", rows, sum, err)
	}
	_, _, err := read(t, "SELECT /*+ REPARTITION(90) */ id FROM "+manyUnits)
	wantError(t, err, "SHUFFLE_OUTPUT_LOST")
}

func TestAnErrorInTheQueryIsNotRetried(t *testing.T) {
	f := newFleet(t, 1)
	_, err := f.session().SQL("SELECT 1 DIV (id - 5) FROM range(10)").Run(t.Context())
	wantError(t, err, "[DIVIDE_BY_ZERO]")
	if failed := f.metric("tasks_failed_total"); failed != 1 {
		t.Errorf("%d tasks failed", failed)
	}
}

func TestCancellingStopsTheExecutors(t *testing.T) {
	f := newFleet(t, 2)
	ctx, cancel := context.WithCancel(t.Context())
	s := f.session(dataframe.OnProgress(func(p dataframe.Progress) {
		if p.Stage == 1 && p.TasksDone > 0 {
			cancel()
		}
	}))
	_, err := s.SQL("SELECT count(*) FROM range(0, 100000000000, 1, 1000000) a JOIN range(9) b ON a.id % 10 = b.id").Run(ctx)
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	eventually(t, "the work stops", func() bool { return f.metric("tasks_running")+f.metric("shuffle_outputs") == 0 })
}

func TestWithNoExecutorLeft(t *testing.T) {
	f := newFleet(t, 1)
	_, err := f.session(dataframe.Set("cluster.wait", "300ms"),
		atStage(0, f.executors[0].Close)).SQL("SELECT * FROM range(10)").Run(t.Context())
	wantError(t, err, "NO_EXECUTORS", "300ms", "cluster.wait")
}

// gated is a store whose new files wait to be let through.
type gated struct {
	store.Store
	reached atomic.Bool
	open    chan struct{}
}

func newGated() *gated { return &gated{Store: store.Default, open: make(chan struct{})} }

func (g *gated) Create(ctx context.Context, path string, mode store.CreateMode) (store.Writer, error) {
	g.reached.Store(true)
	select {
	case <-g.open:
		return g.Store.Create(ctx, path, mode)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// writeNumbers starts a write of a file for each unit. The function that it returns checks the result.
func writeNumbers(t *testing.T, s *dataframe.Session) (check func() *dataframe.Report) {
	dir, ended := filepath.Join(t.TempDir(), "out"), make(chan error)
	go func() {
		_, err := s.SQL("SELECT id FROM range(10000)").Repartition(12).Write().Parquet(t.Context(), dir)
		ended <- err
	}()
	return func() *dataframe.Report {
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		dataframetest.Equal(t, dataframetest.Session(t).SQL("SELECT sum(id) FROM parquet.`"+dir+"`"), []int64{10000 * 9999 / 2})
		if sizes := sizesBelow(t, dir); len(sizes) != 1 || len(sizes[dir]) != 12 {
			t.Errorf("the files are %v", sizes)
		}
		return s.LastReport()
	}
}

func TestAStragglerGetsASecondAttemptOnANewExecutor(t *testing.T) {
	t.Parallel()
	f, stuck := newFleet(t, 0), newGated()
	f.add(stuck)
	s := f.session()
	check := writeNumbers(t, s)
	eventually(t, "a task is stuck", stuck.reached.Load)
	late := f.add(store.Default)
	if !executorsIn(check())[late.Member().Address] {
		t.Error("the executor that joined took no part")
	}
	wantInReport(t, s, "a second attempt")
}

func TestALeavingExecutorFinishesItsTasks(t *testing.T) {
	t.Parallel()
	f, slow := newFleet(t, 0), newGated()
	leaving := f.add(slow)
	check := writeNumbers(t, f.session())
	eventually(t, "a task is running", slow.reached.Load)
	f.add(store.Default)
	var draining sync.WaitGroup
	draining.Go(leaving.Drain)
	eventually(t, "it says that it is leaving", func() bool {
		page := httptest.NewRecorder()
		leaving.Monitor().ServeHTTP(page, httptest.NewRequest("GET", "/healthz", nil))
		return page.Code == http.StatusServiceUnavailable
	})
	close(slow.open)
	if report := check(); report.Restarts > 0 || metricOf(t, leaving, "tasks_finished_total") < 2 {
		t.Error(report)
	}
	draining.Wait()
}

func TestExecutorsFreeWhatAGoneDriverHeld(t *testing.T) {
	f, stuck := newFleet(t, 0), newGated()
	f.add(stuck)
	s, ended := f.session(), make(chan error)
	go func() {
		_, err := s.SQL("SELECT id FROM range(10000)").Repartition(3).Write().
			Parquet(context.Background(), filepath.Join(t.TempDir(), "out"))
		ended <- err
	}()
	eventually(t, "a task is stuck, with its input held", func() bool { return stuck.reached.Load() && f.metric("shuffle_outputs") > 0 })
	s.Close()
	wantError(t, <-ended, "SESSION_CLOSED")
	eventually(t, "all is freed", func() bool { return f.metric("shuffle_outputs")+f.metric("tasks_running")+f.metric("queries") == 0 })
}

// ownDisk is the store of a machine that has none of the driver's files.
type ownDisk struct{ store.Store }

func (ownDisk) Stat(context.Context, string) (store.Entry, error) {
	return store.Entry{}, fs.ErrNotExist
}

func TestAPathThatIsNotSharedIsNamedBeforeAnyWork(t *testing.T) {
	f, dir := newFleet(t, 1), t.TempDir()
	stranger := f.add(ownDisk{store.Default})
	in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	must(dataframetest.Session(t).SQL("SELECT 1 AS a").Write().Parquet(t.Context(), in))(t)
	s := f.session()
	_, err := s.Read().Parquet(in).Run(t.Context())
	wantError(t, err, "PATH_NOT_SHARED", in, stranger.Member().Address)
	_, err = s.SQL("SELECT id % 9, count(*) FROM range(1000) GROUP BY 1").Write().Parquet(t.Context(), out)
	wantError(t, err, "PATH_NOT_SHARED", out, stranger.Member().Address)
	if tasks := f.metric("tasks_finished_total") + f.metric("tasks_failed_total"); tasks > 0 || len(sizesBelow(t, dir)) != 1 {
		t.Errorf("%d tasks ran, and left %v", tasks, sizesBelow(t, dir))
	}
}
