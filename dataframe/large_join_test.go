package dataframe_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestLargeJoinsShuffleUnlessTheirKeysAreSorted(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs millions of rows")
	}
	const scattered = "(SELECT id * 7919 % 4400021 AS id FROM range(4400000))"
	s := engineSession(t)
	shared := engineSession(t, "join.broadcast_limit=1GB")
	for query, wantShuffle := range map[string]bool{
		"SELECT a.id FROM range(-9, 9000000, 2) a LEFT JOIN " + scattered + " b ON a.id = b.id WHERE b.id IS NULL OR b.id % 99 = 0": true,
		"SELECT a.id FROM range(-9, 9000000, 2) a JOIN range(4400000) b ON a.id = b.id":                                             false,
		// The planner expects millions of rows here, and deals them out before it learns better.
		"SELECT a.id FROM range(9000000) a JOIN (SELECT int(id / 2) AS id FROM range(5000000) WHERE NOT contains(repeat('x', " +
			"int(id > 99)), 'x')) b ON a.id = b.id": false,
	} {
		got := fingerprint(t, s, query)
		shuffled := slices.ContainsFunc(s.LastReport().Decisions(), func(d dataframe.Decision) bool {
			return strings.Contains(d.Reason, "join shuffled")
		})
		if want := fingerprint(t, shared, query); got != want || shuffled != wantShuffle {
			t.Errorf("%s\ngave %s, want %s; shuffled: %t", query, got, want, shuffled)
		}
	}
}
