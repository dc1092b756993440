package command_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

var benchRows = flag.Int("rows", 200_000, "the size of the table in BenchmarkDeletionVectors")

// BenchmarkDeletionVectors deletes a few rows from all over a table, and scans the table once 1% of its rows are deleted.
func BenchmarkDeletionVectors(b *testing.B) {
	for _, enabled := range []bool{false, true} {
		s := must(dataframe.Open(b.Context(), dataframe.Set("warehouse", b.TempDir())))(b)
		exec := func(b *testing.B, statement string, args ...any) {
			result := must(s.Exec(b.Context(), fmt.Sprintf(statement, args...)))(b)
			must(result.Count(b.Context()))(b)
		}
		exec(b, `CREATE TABLE t TBLPROPERTIES ('delta.enableDeletionVectors' = '%t') AS
			SELECT id, pmod(hash(id), 100) AS part, pmod(hash(id, 1), 50) AS qty, md5(string(id)) AS note FROM range(%d)`,
			enabled, *benchRows)
		b.Run(fmt.Sprint("delete/vectors=", enabled), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				exec(b, "DELETE FROM t WHERE id IN (%d, %d, %d)", i, *benchRows/2+i, *benchRows-1-i)
			}
		})
		exec(b, "DELETE FROM t WHERE part = 0")
		b.Run(fmt.Sprint("scan/vectors=", enabled), func(b *testing.B) {
			for b.Loop() {
				must(dataframe.Collect[string](b.Context(), s.SQL("SELECT max(note) || sum(qty) FROM t GROUP BY part")))(b)
			}
		})
		check(b, s.Close())
	}
}
