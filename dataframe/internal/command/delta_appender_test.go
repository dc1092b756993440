package command_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

type event struct {
	ID   int64
	Name string
}

func (l lake) appender(options dataframe.AppenderOptions) *dataframe.Appender[event] {
	return must(dataframe.NewAppender[event](l.Context(), l.table, options))(l)
}

// over returns the lake in a new session whose local storage is files.
func (l lake) over(files store.Store) lake {
	before := store.Default
	defer func() { store.Default = before }()
	store.Default = files
	return lakeAt(l.T, l.dir)
}

const distinctIDs = "SELECT count(*), count(DISTINCT id) FROM {t}"

func TestAnAppenderTakesRowsFromManyGoroutines(t *testing.T) {
	l := newLake(t)
	a := l.appender(dataframe.AppenderOptions{MaxRows: 1000, MaxAge: time.Hour})
	together(t, 8, func(worker int) (err error) {
		for i := 0; i < 700 && err == nil; i++ {
			_, err = a.Add(t.Context(), event{int64(worker*700 + i), "x"})
		}
		return err
	})
	check(t, a.Close(t.Context()))
	l.want(distinctIDs, "5600,5600")
	l.want("SELECT count(*) FROM (DESCRIBE HISTORY {t}) WHERE operation = 'WRITE'", "6")
	_, err := a.Add(t.Context(), event{})
	wantClass(t, err, "INVALID_PARAMETER_VALUE")
}

func TestAnAppenderCommitsByAgeBySizeAndOnRequest(t *testing.T) {
	for _, options := range []dataframe.AppenderOptions{
		{MaxAge: time.Millisecond}, {MaxAge: time.Hour, MaxBytes: 1000}, {MaxAge: time.Hour},
	} {
		l := newLake(t)
		a := l.appender(options)
		receipt := must(a.Add(t.Context(), event{1, strings.Repeat("x", 1000)}))(t)
		if options == (dataframe.AppenderOptions{MaxAge: time.Hour}) {
			check(t, a.Flush(t.Context()))
		}
		check(t, receipt.Wait(t.Context()))
		l.want(allIDs, "1")
		check(t, a.Close(t.Context()))
	}
}

func TestCallersWaitWhileAnAppenderIsBehind(t *testing.T) {
	l, resume := newLake(t), make(chan struct{})
	a := l.over(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if isCommit(c) {
			<-resume
		}
		return nil
	}}).appender(dataframe.AppenderOptions{MaxRows: 1})
	must(a.Add(t.Context(), event{ID: 1}))(t)
	must(a.Add(t.Context(), event{ID: 2}))(t)
	impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := a.Add(impatient, event{ID: 3}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a third batch gave %v", err)
	}
	close(resume)
	check(t, a.Close(t.Context()))
	l.want(allIDs, "1 2")
}

// Storage fails at each call in turn, and then stays down for a while, so that a commit's outcome can be unknown.
func TestAnAppenderRepeatsNoRowWhenStorageFails(t *testing.T) {
	for _, appID := range []string{"", "orders"} {
		for first, hasFailed := int64(0), true; hasFailed; first++ {
			l := newLake(t, "CREATE TABLE {t} (id BIGINT, name STRING)")
			var calls, failures atomic.Int64
			var started atomic.Bool
			flaky := &storetest.Faulty{Store: store.Local, After: func(storetest.Call) error {
				if started.Load() && calls.Add(1) > first && failures.Add(1) <= 2 {
					return storetest.ErrInjected
				}
				return nil
			}}
			a := l.over(flaky).appender(dataframe.AppenderOptions{AppID: appID, MaxRows: 1})
			started.Store(true)
			for id := range int64(2) {
				if appID == "" {
					must(a.Add(t.Context(), event{ID: id}))(t)
				} else {
					must(a.AddAt(t.Context(), 10*id, event{ID: id}))(t)
				}
			}
			check(t, a.Close(t.Context()))
			l.want(allIDs, "0 1")
			hasFailed = failures.Load() > 0
		}
	}
}

func TestAnAppenderWithOffsetsIsExactlyOnceAcrossRestarts(t *testing.T) {
	l := newLake(t)
	options := dataframe.AppenderOptions{AppID: "orders", MaxAge: time.Hour}
	replay := func(a *dataframe.Appender[event], end int64) {
		for offset := range end {
			must(a.AddAt(t.Context(), offset, event{ID: offset}))(t)
		}
	}
	first := l.appender(options)
	replay(first, 3)
	check(t, first.Flush(t.Context()))
	must(first.AddAt(t.Context(), 3, event{ID: 3}))(t)
	_, err := first.AddAt(t.Context(), 2, event{ID: 2})
	wantClass(t, err, "INVALID_PARAMETER_VALUE")

	second := l.appender(options)
	if second.StartOffset() != 2 {
		t.Errorf("it starts after %d", second.StartOffset())
	}
	replay(second, 5)
	check(t, second.Close(t.Context()))
	wantClass(t, first.Close(t.Context()), "DELTA_CONCURRENT_TRANSACTION")
	l.want(allIDs, "0 1 2 3 4")
}

func TestAnAppenderThatFailsHandsItsRowsBack(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id BIGINT, name STRING)", "ALTER TABLE {t} ADD CONSTRAINT positive CHECK (id > 0)")
	down := &storetest.Faulty{Store: store.Local, Before: func(storetest.Call) error { return storetest.ErrInjected }}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		lake     lake
		retryFor time.Duration
		closing  context.Context
	}{{l, time.Hour, t.Context()}, {l.over(down), time.Millisecond, t.Context()}, {l.over(down), time.Hour, ended}} {
		a := c.lake.appender(dataframe.AppenderOptions{RetryFor: c.retryFor, MaxAge: time.Hour})
		receipt := must(a.Add(t.Context(), event{ID: 1}, event{ID: -1}))(t)
		closing := a.Close(c.closing)
		_, adding := a.Add(t.Context(), event{ID: 2})
		if closing == nil || adding == nil || receipt.Wait(t.Context()) == nil || a.Flush(t.Context()) == nil {
			t.Error("a call did not report the failure")
		}
		if got := fmt.Sprint(a.Unwritten()); got != "[{1 } {-1 }]" {
			t.Errorf("the unwritten rows are %s", got)
		}
	}
	l.want(allIDs, "")
}

func BenchmarkAppender(b *testing.B) {
	table := dataframetest.Session(b).Delta(b.TempDir())
	a := must(dataframe.NewAppender[event](b.Context(), table, dataframe.AppenderOptions{}))(b)
	var next atomic.Int64
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := a.Add(b.Context(), event{next.Add(1), "click"}); err != nil {
				b.Error(err)
			}
		}
	})
	check(b, a.Close(b.Context()))
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "rows/s")
}
