package dataframe_test

import (
	"fmt"
	"strings"
	"testing"
)

// spell joins what a format makes of 0, 1, ... n-1.
func spell(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

func TestConstantsAreLookedUpAsIfTheyWereSearched(t *testing.T) {
	const rows = "(SELECT id, nullif(id % 50, 7) AS x, 'k' || nullif(id % 50, 7) AS s FROM range(9000))"
	repeated := "array(" + spell(30, "%d %% 20", ", ") + ")"
	// In each, VARIES(c) is the constant c, or else an expression that only seems to depend on the row.
	for _, e := range []string{
		"VARIES(map(" + spell(30, "%d, 'v%[1]d'", ", ") + "))[x]",
		"element_at(VARIES(map(" + spell(30, "'k%d', array(%[1]d)", ", ") + ")), s)",
		"map_contains_key(VARIES(map(" + spell(30, "%d.0, NULL", ", ") + ")), x)",
		"array_position(VARIES(" + repeated + "), int(x))",
		"array_contains(VARIES(" + repeated + "), x)",
		"array_contains(VARIES(array(NULL, " + spell(30, "'k%d'", ", ") + ")), s)",
		"array_contains(VARIES(sequence(20L, 3000L)), x)",
		"array_contains(VARIES(transform(sequence(0L, 20L), v -> struct(v))), named_struct('v', x))",
		"arrays_overlap(VARIES(" + repeated + "), array(int(x), 99))",
		"array_except(array(int(x), 1), VARIES(sequence(3, 40)))",
		"CASE x " + spell(30, "WHEN VARIES(%d %% 20) THEN 'v%[1]d'", " ") + " WHEN NULL THEN 'never' END",
		"CASE WHEN id = 3 THEN -1 " + spell(30, "WHEN x + 1 IN (VARIES(%d), 25) THEN 100 DIV (x - %[1]d + 2)", " ") + " ELSE id END",
		"CASE " + spell(9, "WHEN s = VARIES('k%d') THEN id", " ") + " " + spell(20, "WHEN x = VARIES(%d) THEN x", " ") + " END",
		spell(30, "x %% 40 = VARIES(%d)", " OR ") + " OR id = 45",
		spell(30, "s <> VARIES('k%d')", " AND ") + " AND x <> NULL",
		"IF(id < 0, size(sequence(1, 1000, 1 DIV 0)), VARIES(1))",
	} {
		constant := "SELECT id, " + strings.ReplaceAll(e, "VARIES(", "(") + " FROM " + rows
		varying := "SELECT id, " + strings.ReplaceAll(e, "VARIES(", "IF(id < 0, NULL, ") + " FROM " + rows
		want := fingerprint(t, engineSession(t), "SELECT to_json(struct(*)) FROM ("+varying+") t(id, v)")
		for _, setting := range []string{"optimizer.enabled=true", "optimizer.enabled=false"} {
			if got := fingerprint(t, engineSession(t, setting), "SELECT to_json(struct(*)) FROM ("+constant+") t(id, v)"); got != want {
				t.Errorf("with %s, %s\ngave %s, want %s", setting, constant, got, want)
			}
		}
	}
}

// Building or searching the constant for each row would take minutes.
func TestLargeConstantsAreMadeOnce(t *testing.T) {
	query := `SELECT count_if(array_contains(sequence(1L, 300000L), id * 2)) AS found,
		sum(map_from_arrays(sequence(0L, 299999L), sequence(1, 300000))[id]) AS total FROM range(300000)`
	wantCSV(t, engineSession(t).SQL(query), "found,total 150000,45000150000")
}

// The first of these would compare a hundred billion elements if each row searched the array.
func TestLookupsInAValueThatManyRowsShare(t *testing.T) {
	s := engineSession(t)
	wantCSV(t, s.SQL(`SELECT count_if(array_contains((SELECT collect_list(string(id)) FROM range(100000, 200000)), string(id))) AS n
		FROM range(1000000)`), "n 100000")
	// The map changes from batch to batch, and within some batches.
	wantCSV(t, s.SQL(`SELECT sum(m[x % 50]) AS n, count(m[x % 50]) AS found
		FROM (SELECT map_from_arrays(sequence(id * 10, id * 10 + 9), array_repeat(id, 10)) AS m FROM range(5))
		LATERAL VIEW explode(sequence(0L, 9999L)) AS x`), "n,found 20000,10000")
}
