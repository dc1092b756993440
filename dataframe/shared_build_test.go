package dataframe_test

import (
	"fmt"
	"testing"
)

// With several slots, a large build side is fetched, indexed and grouped by a team.
func TestJoinTablesThatManySlotsBuild(t *testing.T) {
	const query = `WITH b AS (SELECT id, %[1]s AS k, string(id %% 5) AS tag, array(id) AS list FROM range(0, 150000, 1, 7)),
		p AS (SELECT id, %[1]s AS k FROM range(100000, 190000))
		SELECT /*+ BROADCAST(b) */ * FROM p %[2]s`
	one, many := engineSession(t, "slots.count=1"), engineSession(t, "slots.count=5")
	for _, key := range []string{"id", "xxhash64(id DIV 2)", "nullif(string(id DIV 3), '40000')", "struct(id DIV 2, 'x')"} {
		for _, join := range []string{"FULL JOIN b USING (k)", "SEMI JOIN b ON p.k <=> b.k"} {
			text := fmt.Sprintf(query, key, join)
			if got, want := fingerprint(t, many, text), fingerprint(t, one, text); got != want {
				t.Errorf("the fingerprint is %s with five slots and %s with one:\n%s", got, want, text)
			}
		}
	}
}

func TestRangeIndexesThatManySlotsBuild(t *testing.T) {
	const query = `WITH b AS (SELECT id, id %% 3000 AS k, string(id %% 5) AS tag, array(id) AS list FROM range(0, 150000, 1, 7)),
		p AS (SELECT id, id %% 3000 AS k FROM range(100000, 190000, 7))
		SELECT /*+ BROADCAST(b) */ * FROM p LEFT JOIN b ON p.k = b.k AND %s`
	s := engineSession(t, "slots.count=5")
	for _, condition := range []string{
		"p.id BETWEEN nullif(b.id, 120000) AND b.id + 7000",
		"p.id >= b.id - 4000 AND (p.id < nullif(b.id, 140000) OR b.id % 9000 = 0 OR b.id = 140000)",
		"string(p.id) > IF(b.k % 7 = 0, NULL, string(b.id)) AND string(p.id) <= string(b.id + 7000)",
		"string(p.id DIV 50000) <= b.tag AND p.id < b.id",
		"array(p.id) >= b.list AND array(p.id) < array(b.id + 7000)",
		"p.id < IF(b.id < 0, b.id, NULL)",
	} {
		// No index can serve a condition that is hidden in a function.
		indexed, plain := fmt.Sprintf(query, condition), fmt.Sprintf(query, "array_contains(array("+condition+"), true)")
		if got, want := fingerprint(t, s, indexed), fingerprint(t, s, plain); got != want {
			t.Errorf("the fingerprint is %s with an index and %s without one:\n%s", got, want, indexed)
		}
	}
}

func TestARangeIndexOfStringsTakesMemoryInProportion(t *testing.T) {
	const query = `WITH b AS (SELECT lpad(id, 64, '0') AS low, lpad(nullif(id + 1, %[1]d), 64, '0') AS high FROM range(%[1]d)),
		p AS (SELECT lpad(id * 20, 64, '0') AS s FROM range(5000))
		SELECT /*+ BROADCAST(b) */ count(low) AS n FROM p LEFT JOIN b ON s >= low AND (s < high OR high IS NULL)`
	s := engineSession(t)
	allocated := func(rows int) uint64 {
		return allocatedBy(func() { wantCSV(t, s.SQL(fmt.Sprintf(query, rows)), "n 5000") }) >> 20
	}
	if small, large := allocated(100_000), allocated(800_000); large > 12*small {
		t.Errorf("eight times the rows allocated %d MB, against %d MB", large, small)
	}
}
