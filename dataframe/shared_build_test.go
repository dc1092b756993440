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
	for _, condition := range []string{
		"p.k = b.k AND p.id BETWEEN nullif(b.id, 120000) AND b.id + 7000",
		"p.k = b.k AND p.id >= b.id - 4000 AND (p.id < nullif(b.id, 140000) OR b.id % 9000 = 0 OR b.id = 140000)",
		"p.k = b.k AND string(p.id) > IF(b.k % 7 = 0, NULL, string(b.id)) AND string(p.id) <= string(b.id + 7000)",
		"p.k = b.k AND string(p.id DIV 50000) <= b.tag AND p.id < b.id",
		"array(p.id) >= b.list AND array(p.id) < array(b.id + 2)",
		"p.k = b.k AND p.id < IF(b.id < 0, b.id, NULL)",
	} {
		text := fmt.Sprintf(query, "id % 3000", "LEFT JOIN b ON "+condition)
		if got, want := fingerprint(t, many, text), fingerprint(t, one, text); got != want {
			t.Errorf("the fingerprint is %s with five slots and %s with one:\n%s", got, want, text)
		}
	}
}
