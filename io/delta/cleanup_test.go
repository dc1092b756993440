package delta_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// eagerlyCleaned is a table whose every other commit deletes all earlier versions.
func eagerlyCleaned(t *testing.T) *delta.Table {
	return create(t, definition(t, "id int", delta.CheckpointInterval, "2", delta.LogRetention, "interval 0 seconds"))
}

func commitEmpty(t *testing.T, table *delta.Table, times int) {
	for range times {
		must(table.Commit(t.Context(), &delta.Transaction{Base: must(table.Latest(t.Context()))(t)}))(t)
	}
}

func isConflict(err error) bool {
	_, is := errors.AsType[*delta.Conflict](err)
	return is
}

// Before each storage call of a writer in turn, another commits four times and cleans the log.
// The writer must be told the truth: success if its file is in the table, and a conflict if not.
func TestACommitThatMeetsACleanUpKnowsItsOutcome(t *testing.T) {
	outcomes := map[bool]int{}
	for turn, met := 0, true; met; turn++ {
		table := eagerlyCleaned(t)
		commitEmpty(t, table, 3)
		files := &storetest.Faulty{Store: store.Local, Before: func(call storetest.Call) error {
			if call.Number == turn {
				commitEmpty(t, table, 4)
			}
			return nil
		}}
		slow := must(delta.Open(files, table.Dir()))(t)
		_, err := slow.Commit(t.Context(), &delta.Transaction{Base: must(slow.Latest(t.Context()))(t), Add: []*delta.File{{Path: "a"}}})
		committed := paths(must(open(t, table.Dir()).Latest(t.Context()))(t)) == "a"
		if committed && err != nil || !committed && !isConflict(err) {
			t.Errorf("with a clean-up before call %d, committed is %t and the error is %v", turn, committed, err)
		}
		outcomes[committed]++
		met = files.Calls() > turn
	}
	if len(outcomes) != 2 {
		t.Errorf("the outcomes were %v", outcomes)
	}
}

func TestAStrayCommitWithoutFilesDoesNotClaimSuccess(t *testing.T) {
	table := eagerlyCleaned(t)
	slow := must(delta.Open(&storetest.Faulty{Store: store.Local, Before: func(call storetest.Call) error {
		if call.Op == "Create" {
			commitEmpty(t, table, 4)
		}
		return nil
	}}, table.Dir()))(t)
	_, err := slow.Commit(t.Context(), &delta.Transaction{Base: must(slow.Latest(t.Context()))(t)})
	wantError(t, err, delta.LogRetention)
}

// Clean-up deletes in parallel, as delta-rs's does, so a version may outlast the one after it.
func TestAGapInTheLogIsNotTakenForItsEnd(t *testing.T) {
	table := create(t, definition(t, "id int", delta.CheckpointInterval, "4"))
	commitEmpty(t, table, 1)
	idle := open(t, table.Dir())
	stale := must(idle.Latest(t.Context()))(t)
	commitEmpty(t, table, 3)
	check(t, os.Remove(logPath(table, 2, "json")))
	if _, err := idle.Commit(t.Context(), &delta.Transaction{Base: stale, Add: []*delta.File{{Path: "lost"}}}); !isConflict(err) {
		t.Errorf("got %v, want a conflict", err)
	}
	if got := must(idle.Latest(t.Context()))(t).Version; got != 4 {
		t.Errorf("the latest version is %d, want 4", got)
	}
}

func TestTheLogIsCleanedInParallel(t *testing.T) {
	const versions = 100
	table := create(t, definition(t, "id int", delta.LogRetention, "interval 0 seconds"))
	for version := 1; version < versions; version++ {
		writeCommit(t, table, version, fmt.Sprintf(`{"add":{"path":"%d"}}`, version))
	}
	// The deletes of commits wait until store.Parallel of them are under way.
	var deletes atomic.Int64
	together := make(chan struct{})
	release := sync.OnceFunc(func() { close(together) })
	timeout := time.AfterFunc(time.Minute, release)
	commitEmpty(t, must(delta.Open(&storetest.Faulty{Store: store.Local, Before: func(call storetest.Call) error {
		if call.Op == "Delete" && !strings.HasSuffix(call.Path, logPath(table, 0, "json")) {
			if deletes.Add(1) == store.Parallel {
				release()
			}
			<-together
		}
		return nil
	}}, table.Dir()))(t), 1)
	if !timeout.Stop() {
		t.Error("the deletes did not overlap")
	}
	if history := must(table.History(t.Context(), -1))(t); len(history) != 1 {
		t.Errorf("%d versions are left", len(history))
	}
}
