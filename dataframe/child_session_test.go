package dataframe_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func classOfError(err error) string {
	if known, ok := errors.AsType[*dataframe.Error](err); ok {
		return known.Class
	}
	return ""
}

func TestANewSessionStartsAsACopyAndThenGoesItsOwnWay(t *testing.T) {
	parent, err := dataframe.Open(t.Context(), dataframe.Set("time_zone", "Asia/Seoul"))
	if err != nil {
		t.Fatal(err)
	}
	expect := func(s *dataframe.Session, text, class string) {
		t.Helper()
		if _, err := s.Exec(t.Context(), text); classOfError(err) != class {
			t.Errorf("%s: got %v, want class %q", text, err, class)
		}
	}
	expect(parent, "CREATE TEMP VIEW inherited AS SELECT 1", "")
	first, second := parent.NewSession(), parent.NewSession()
	expect(first, "CREATE TEMP VIEW own AS SELECT * FROM inherited", "")
	expect(first, "SET time_zone = UTC", "")
	expect(first, "SET memory = 1GB", "CANNOT_MODIFY_CONFIG")
	expect(parent, "SELECT * FROM own", "TABLE_OR_VIEW_NOT_FOUND")
	expect(second, "SELECT * FROM own", "TABLE_OR_VIEW_NOT_FOUND")
	if zone, _ := second.Setting("time_zone"); zone != "Asia/Seoul" {
		t.Errorf("the second session's zone is %s", zone)
	}

	grandchild := first.NewSession()
	first.Close()
	expect(first, "SELECT 1", "SESSION_CLOSED")
	expect(grandchild, "SELECT * FROM own", "")
	parent.Close()
	expect(grandchild, "SELECT 1", "SESSION_CLOSED")
}

func TestOneSessionCannotTakeEveryPlaceForQueries(t *testing.T) {
	parent, err := dataframe.Open(t.Context(), dataframe.Set("slots.max_queries", "2"), dataframe.Set("slots.count", "3"))
	if err != nil {
		t.Fatal(err)
	}
	defer parent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	var queries sync.WaitGroup
	defer queries.Wait()
	defer cancel()

	greedy := parent.NewSession()
	started := make(chan struct{}, 8)
	block := dataframe.Func1("block", func(id int64) int64 {
		started <- struct{}{}
		<-ctx.Done()
		return id
	})
	if err := greedy.Register(block); err != nil {
		t.Fatal(err)
	}
	for range cap(started) {
		queries.Go(func() { _, _ = greedy.SQL("SELECT sum(block(id)) FROM range(1)").Run(ctx) })
	}
	<-started
	if _, err := parent.NewSession().SQL("SELECT sum(id) FROM range(10)").Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if len(started) > 0 {
		t.Error("one session had both places")
	}
}

func BenchmarkNewSession(b *testing.B) {
	parent := must(dataframe.Open(b.Context()))(b)
	defer parent.Close()
	for b.Loop() {
		parent.NewSession().Close()
	}
}
