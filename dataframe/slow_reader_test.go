package dataframe_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestLongRowsDoNotPileUpBeforeASlowReader(t *testing.T) {
	const budget, rows = 64 << 20, 50
	s := engineSession(t, "memory=64MB")
	var madeBytes atomic.Int64
	counted := dataframe.Func1("counted", func(text string) string {
		madeBytes.Add(int64(len(text)))
		return text
	})
	must(0, s.Register(counted))(t)

	read := 0
	query := s.SQL("SELECT counted(concat(id, repeat('x', 3000000))) FROM range(50)")
	for _, err := range dataframe.Rows[string](t.Context(), query) {
		if err != nil {
			t.Fatal(err)
		}
		if read == 0 {
			// A longer pause could only let more rows pile up, so a slow machine cannot fail the test.
			time.Sleep(500 * time.Millisecond)
			if made := madeBytes.Load(); made > budget {
				t.Errorf("%d MB of rows were made before the second was read", made>>20)
			}
		}
		read++
	}
	if read != rows {
		t.Errorf("read %d rows, want %d", read, rows)
	}
}

func TestASlowUnitDoesNotKeepSmallOnesWaiting(t *testing.T) {
	const units = 200
	s := engineSession(t)
	lastReached := make(chan struct{})
	gated := dataframe.Func1("gated", func(id int64) int64 {
		switch id {
		case 0:
			select {
			case <-lastReached:
			case <-time.After(time.Minute):
				t.Error("the last unit did not start while the first was running")
			}
		case units - 1:
			close(lastReached)
		}
		return id
	})
	must(0, s.Register(gated))(t)

	next := int64(0)
	for id, err := range dataframe.Rows[int64](t.Context(), s.SQL(fmt.Sprintf("SELECT gated(id) FROM range(0, %d, 1, %[1]d)", units))) {
		if err != nil || id != next {
			t.Fatalf("row %d is %d, with the error %v", next, id, err)
		}
		next++
	}
	if next != units {
		t.Errorf("read %d rows, want %d", next, units)
	}
}
