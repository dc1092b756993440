package dataframe_test

import (
	"fmt"
	"path/filepath"
	"testing"
)

// Read from Parquet, or from a join's table, a struct's fields are dictionaries; made on the spot, they are not.
func TestFieldsGiveTheSameAnswersHoweverTheyAreHeld(t *testing.T) {
	s := engineSession(t)
	const made = `(SELECT id, named_struct('a', id % 7, 'b', nullif('k' || id % 5, 'k3'), 'c', named_struct('d', string(id % 3))) AS st,
		IF(id % 9 = 0, NULL, named_struct('e', id % 4)) AS holed, array(named_struct('f', id % 2)) AS list FROM range(20000))`
	stored := fmt.Sprintf("parquet.`%s`", filepath.Join(t.TempDir(), "t"))
	exec(t, s, "CREATE TABLE "+stored+" USING parquet AS "+made)
	const query = `SELECT id, st.a + length(st.b), CASE WHEN st.a > 2 THEN 10 DIV (st.a - 2) END, upper(st.c.d) || st.c.d, coalesce(holed.e, -1) * 2,
		transform(list, x -> x.f + st.a), transform(list, x -> x.f * 2), st.b IN ('k1', 'k2') OR st.b IS NULL FROM `
	for _, filter := range []string{"", " WHERE st.a < 5", " WHERE id % 11 = 0"} {
		want := fingerprint(t, s, query+made+filter)
		for _, source := range []string{stored, "range(20000) JOIN (SELECT /*+ BROADCAST */ * FROM " + stored + ") USING (id)"} {
			if got := fingerprint(t, s, query+source+filter); got != want {
				t.Errorf("from %s%s: got %s, want %s", source, filter, got, want)
			}
		}
	}
}
