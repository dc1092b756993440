package dataframe_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestEndlessBacktrackingFails(t *testing.T) {
	t.Parallel()
	s := dataframetest.Session(t)
	const query = `SELECT concat(repeat('ab', 40 + id), '!c') RLIKE '^((a|b|ab)+)+\\1c' FROM range(1)`
	wantError(t, failure(t, s.SQL(query)), "INVALID_PARAMETER_VALUE", "backtracks too much")
}

// Each row stays within the limit, and one batch of them takes longer than a test may.
func TestBacktrackingStopsWhenCanceled(t *testing.T) {
	s := dataframetest.Session(t)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	const query = `SELECT count_if(concat(repeat('a', 22), id) RLIKE '^(?=a)(a+)+$') FROM range(100000)`
	if _, err := dataframe.Collect[int64](ctx, s.SQL(query)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
