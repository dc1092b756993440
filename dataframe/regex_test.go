package dataframe_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestEndlessBacktrackingFails(t *testing.T) {
	t.Parallel()
	s := dataframetest.Session(t)
	const query = `SELECT concat(repeat('ab', 40 + id), '!c') RLIKE '^((a|b|ab)+)+\\1c' FROM range(1)`
	wantError(t, failure(t, s.SQL(query)), "INVALID_PARAMETER_VALUE", "backtracks too much")
}
