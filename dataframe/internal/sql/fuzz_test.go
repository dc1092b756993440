package sql_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// FuzzParse wants a statement, a type or a proper error from any text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"WITH a AS (SELECT /*+ REPARTITION(2) */ x.y[1], -1.5e3BD, r'a\\' FROM t TABLESAMPLE (1 PERCENT)) SELECT sum(x) OVER " +
			"(ORDER BY 1 ROWS 2 PRECEDING) FROM a; SET a=b",
		"MERGE INTO delta.`p` t USING s ON t.a <=> s.a WHEN MATCHED AND x THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN DELETE",
		"CREATE TABLE t (a DECIMAL(3,1) NOT NULL, b MAP<STRING, ARRAY<INT>>) USING csv OPTIONS (sep ';') PARTITIONED BY (a)",
		"SELECT CASE WHEN a BETWEEN 1 AND 2 THEN INTERVAL '1-2' YEAR TO MONTH END, transform(a, " +
			"x -> X'0f') FROM VALUES (1) PIVOT (sum(a) FOR b IN (1))",
		"struct<a: array<decimal(10,2)>, `b c`: interval day to second>",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, text := range sql.Split(script) {
			if statement, err := sql.Parse(text, nil); err == nil && statement == nil ||
				err != nil && strings.HasPrefix(err.Error(), "[INTERNAL_ERROR") {
				t.Fatalf("%q gave %v, %v", text, statement, err)
			}
		}
		if parsed, err := types.Parse(script); err == nil && parsed.String() == "" {
			t.Fatalf("%q gave a type without a name", script)
		}
	})
}
