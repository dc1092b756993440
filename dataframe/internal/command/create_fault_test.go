package command_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// TestACrashNeverBlocksATableName crashes at each storage call of making and dropping a table, and then makes it again.
func TestACrashNeverBlocksATableName(t *testing.T) {
	for _, format := range []string{"parquet", "delta"} {
		create := "CREATE TABLE t USING " + format + " AS SELECT id FROM range(3)"
		for _, statement := range []string{create, "DROP TABLE t"} {
			for call, crashed := 1, true; crashed; call++ {
				l, warehouse := newLake(t), t.TempDir()
				if statement != create {
					check(t, l.through(store.Local, create, "warehouse", warehouse))
				}
				files := storetest.CrashAt(store.Local, call)
				_ = l.through(files, statement, "warehouse", warehouse)
				crashed = files.Calls() >= call

				s := must(dataframe.Open(t.Context(), dataframe.Set("warehouse", warehouse)))(t)
				for _, next := range []string{strings.Replace(create, "TABLE", "TABLE IF NOT EXISTS", 1), "INSERT INTO t VALUES (3)"} {
					if _, err := s.Exec(t.Context(), next); err != nil {
						t.Fatalf("after a crash at call %d of %s: %v", call, statement, err)
					}
				}
				if n, err := s.Table("t").Count(t.Context()); n != 4 || err != nil {
					t.Fatalf("after a crash at call %d of %s, the table has %d rows: %v", call, statement, n, err)
				}
				for _, next := range []string{strings.Replace(create, "CREATE", "CREATE OR REPLACE", 1), "DROP TABLE t", create} {
					must(s.Exec(t.Context(), next))(t)
				}
				check(t, s.Close())
			}
		}
	}
}
