package command_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

var lineitemFile = flag.String("lineitem", "", "TPC-H's lineitem as Parquet, for BenchmarkSmallDeletes; by default a small likeness")

const lineitemLikeness = `(SELECT id DIV 4 AS l_orderkey, pmod(hash(id), 1000) AS l_partkey, pmod(hash(id, 1), 50) AS l_quantity,
	id AS l_extendedprice, string(id % 3) AS l_returnflag, md5(string(id)) AS l_comment FROM range(200000))`

// lineitemTable is a Delta table called t that holds lineitem.
type lineitemTable struct {
	session  *dataframe.Session
	lastKey  int64
	deletion int64 // counts the calls of deleteOrders, so that each finds rows
}

func newLineitemTable(b *testing.B, vectors bool) *lineitemTable {
	source := lineitemLikeness
	if *lineitemFile != "" {
		source = "parquet.`" + *lineitemFile + "`"
	}
	t := &lineitemTable{session: must(dataframe.Open(b.Context(), dataframe.Set("warehouse", b.TempDir())))(b)}
	b.Cleanup(func() { check(b, t.session.Close()) })
	t.exec(b, fmt.Sprintf("CREATE TABLE t TBLPROPERTIES ('delta.enableDeletionVectors' = '%t') AS SELECT * FROM %s", vectors, source))
	t.lastKey = must(dataframe.Collect[int64](b.Context(), t.session.SQL("SELECT max(l_orderkey) FROM t")))(b)[0]
	return t
}

func (t *lineitemTable) exec(b *testing.B, statement string) {
	must(t.session.Exec(b.Context(), statement))(b)
}

// deleteOrders deletes five orders, about 20 rows, from all over the table.
func (t *lineitemTable) deleteOrders(b *testing.B) {
	var keys [5]int64
	for i := range keys {
		// TPC-H uses only the first few of every 32 keys.
		keys[i] = (t.lastKey/5*int64(i)/32+t.deletion)*32 + 1
	}
	t.deletion++
	t.exec(b, fmt.Sprintf("DELETE FROM t WHERE l_orderkey IN (%d, %d, %d, %d, %d)", keys[0], keys[1], keys[2], keys[3], keys[4]))
}

// BenchmarkSmallDeletes compares the three ways to remove a few rows: deletion vectors, copying the row groups that
// keep all their rows, and encoding every touched file again, which is what PURGE does.
func BenchmarkSmallDeletes(b *testing.B) {
	plain, withVectors := newLineitemTable(b, false), newLineitemTable(b, true)
	b.Run("vectors", func(b *testing.B) {
		for b.Loop() {
			withVectors.deleteOrders(b)
		}
	})
	b.Run("copy", func(b *testing.B) {
		for b.Loop() {
			plain.deleteOrders(b)
		}
	})
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			withVectors.deleteOrders(b)
			b.StartTimer()
			withVectors.exec(b, "REORG TABLE t APPLY (PURGE)")
		}
	})
}

// BenchmarkScanWithVectors scans a table before and after deletion vectors have removed 1% of its rows.
func BenchmarkScanWithVectors(b *testing.B) {
	t := newLineitemTable(b, true)
	t.exec(b, "DELETE FROM t WHERE l_partkey % 100 = 7")
	queries := []struct{ name, text string }{
		{"sum", "SELECT string(sum(l_extendedprice * l_quantity)) FROM t VERSION AS OF %d"},
		{"groups", "SELECT sum(l_extendedprice) || avg(l_quantity) FROM t VERSION AS OF %d GROUP BY l_returnflag"},
		{"text", "SELECT string(count(*)) FROM t VERSION AS OF %d WHERE l_comment LIKE '%%ab%%'"},
	}
	for _, query := range queries {
		for version, state := range []string{"clean", "deleted"} {
			b.Run(query.name+"/"+state, func(b *testing.B) {
				for b.Loop() {
					must(dataframe.Collect[string](b.Context(), t.session.SQL(fmt.Sprintf(query.text, version))))(b)
				}
			})
		}
	}
}
