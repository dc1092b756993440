package cluster_test

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/cluster/executor"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
)

const secret = "a secret that serves only these tests"

// fleet is a cluster in the test's process, with real gossip and real calls.
type fleet struct {
	t         *testing.T
	executors []*executor.Executor
	memory    string // of those that are added from now on
}

func newFleet(t *testing.T, size int) *fleet {
	f := &fleet{t: t}
	for range size {
		f.add(store.Default)
	}
	return f
}

func (f *fleet) config(files store.Store) executor.Config {
	return executor.Config{
		Bind: "127.0.0.1:0", Join: f.addresses()[:min(len(f.executors), 1)], Store: files, Logger: slog.New(slog.DiscardHandler),
		Settings: settings.Values{"cluster.secret": secret, "slots.count": "1", "memory": cmp.Or(f.memory, "0")},
	}
}

func (f *fleet) add(files store.Store) *executor.Executor {
	e := must(executor.Start(f.t.Context(), f.config(files)))(f.t)
	f.t.Cleanup(e.Close)
	f.executors = append(f.executors, e)
	return e
}

func (f *fleet) addresses() (addresses []string) {
	for _, e := range f.executors {
		addresses = append(addresses, e.Member().Address)
	}
	return addresses
}

// session sends even small stages to the executors.
func (f *fleet) session(options ...dataframe.Option) *dataframe.Session {
	return dataframetest.Session(f.t, append([]dataframe.Option{
		dataframe.Set("cluster.secret", secret), dataframe.Set("cluster.driver_stage_size", "0"), dataframe.Cluster(f.addresses()[0]),
	}, options...)...)
}

// metric adds up one of the executors' metrics.
func (f *fleet) metric(name string) (total int) {
	for _, e := range f.executors {
		total += metricOf(f.t, e, name)
	}
	return total
}

func metricOf(t *testing.T, e *executor.Executor, name string) int {
	page := httptest.NewRecorder()
	e.Monitor().ServeHTTP(page, httptest.NewRequest("GET", "/metrics", nil))
	found := regexp.MustCompile(`(?m)^shoal_` + name + ` (\d+)$`).FindStringSubmatch(page.Body.String())
	if found == nil {
		t.Fatalf("no metric %s in:\n%s", name, page.Body)
	}
	return must(strconv.Atoi(found[1]))(t)
}

// fullest is the executor that holds the most output, other than the seed.
func (f *fleet) fullest() *executor.Executor {
	return slices.MaxFunc(f.executors[1:], func(a, b *executor.Executor) int {
		return metricOf(f.t, a, "shuffle_outputs") - metricOf(f.t, b, "shuffle_outputs")
	})
}

// atStage does something once, just before a stage begins.
func atStage(stage int, act func()) dataframe.Option {
	once := sync.OnceFunc(act)
	return dataframe.OnProgress(func(p dataframe.Progress) {
		if p.Stage == stage {
			once()
		}
	})
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: ", what)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error with %q", err, part)
		}
	}
}

func wantInReport(t *testing.T, s *dataframe.Session, part string) {
	t.Helper()
	if report := s.LastReport().String(); !strings.Contains(report, part) {
		t.Errorf("want %q in:\n%s", part, report)
	}
}

// rowsOf spells a query's rows, in their order.
func rowsOf(ctx context.Context, s *dataframe.Session, query string) (rows []string, err error) {
	return dataframe.Collect[string](ctx, s.SQL(fmt.Sprintf("SELECT cast(struct(*) AS string) FROM (%s)", query)))
}

// sameAsLocal checks a query's rows, and their order, against one process's.
func sameAsLocal(t *testing.T, s *dataframe.Session, query string) {
	t.Helper()
	want := must(rowsOf(t.Context(), dataframetest.Session(t), query))(t)
	if got := must(rowsOf(t.Context(), s, query))(t); !slices.Equal(got, want) {
		t.Errorf("%s\ngot  %d rows: %.300v\nwant %d rows: %.300v\n%s", query, len(got),
			strings.Join(got, " "), len(want), strings.Join(want, " "), s.LastReport())
	}
}

func executorsIn(report *dataframe.Report) map[string]bool {
	used := map[string]bool{}
	for _, stage := range report.Stages {
		for _, run := range stage.Timeline {
			used[run.Executor] = true
		}
	}
	return used
}
