package dataframe_test

import (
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
