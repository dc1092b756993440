//go:build unix

package python

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestTheOldestOfTooManyIdleWorkersStops(t *testing.T) {
	// An idle worker only waits for the end of its input, so a shell can stand in for Python.
	interpreter := filepath.Join(t.TempDir(), "python")
	if err := os.WriteFile(interpreter, []byte("#!/bin/sh\nread request\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	pool, err := NewPool(interpreter)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	var workers []*worker
	for session := range mostIdle() + 1 {
		w, err := pool.borrow(t.Context(), strconv.Itoa(session), 0)
		if err != nil {
			t.Fatal(err)
		}
		pool.giveBack(w)
		workers = append(workers, w)
	}
	if len(pool.idle) != mostIdle() || pool.idle[0] != workers[1] {
		t.Fatalf("%d workers are idle, want the newest %d", len(pool.idle), mostIdle())
	}
	<-workers[0].exited
}
