//go:build interop

package sparkconnect_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/randomquery"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first set of random tables")
	seeds     = flag.Uint64("seeds", 1, "how many sets of random tables to query")
)

// sparkRefuses are the classes with which Spark turns down a correlation that Shoal accepts.
var sparkRefuses = []string{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "UNRESOLVED_COLUMN", "UNSUPPORTED_FEATURE"}

// testRandomQueries holds the local engine against Spark twice: on the plan as it is rendered, and,
// so that Shoal's analyzer has no part in the answer, on the query's own text as a lasting view.
func testRandomQueries(t *testing.T, address string) {
	tally := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		generator, local, remote := randomquery.New(seed), dataframetest.Session(t), open(t, address, dataframe.Set("shuffle.partitions", "1"), dataframe.Set("adaptive.enabled", "false"))
		for _, name := range randomquery.Tables {
			rows := generator.Table()
			exec(t, local, "CREATE TEMP VIEW "+name+" AS "+rows)
			exec(t, remote, "CREATE TEMP VIEW "+name+" AS "+rows, "CREATE OR REPLACE VIEW "+name+" AS "+rows)
		}
		for i := range 40 {
			query := generator.Query()
			want, err := sortedRows(t, local.SQL(query))
			if err != nil {
				t.Fatal(query, err)
			}
			compare := func(form string, frame *dataframe.Frame, departs bool) {
				switch got, err := sortedRows(t, frame); {
				case slices.Contains(sparkRefuses, classOf(err)):
					tally[form+" refused"]++
				case err == nil && got == want:
					tally[form+" agreed"]++
				case err == nil && departs:
					tally[form+" departed"]++
					t.Logf("seed %d, query %d, %s, departs: %s\nlocal %s\nSpark %s", seed, i, form, query, want, got)
				default:
					t.Errorf("seed %d, query %d, %s: %s\nlocal %s\nSpark %s %.400v", seed, i, form, query, want, got, err)
				}
			}
			compare("rendered", remote.SQL(query), false)
			frame, err := remote.Exec(t.Context(), "CREATE OR REPLACE VIEW verbatim AS "+query)
			if err == nil {
				frame = remote.Table("verbatim")
			}
			compare("verbatim", frame, strings.Contains(query, "ROLLUP") || strings.Contains(query, "IN (SELECT")) // see docs/spark.md
		}
	}
	if t.Log(tally); tally["rendered agreed"] < tally["rendered refused"] {
		t.Error("Spark refuses most queries")
	}
}

func sortedRows(t *testing.T, frame *dataframe.Frame) (string, error) {
	table, err := frame.CollectTable(t.Context())
	var rows []string
	for _, row := range table.Rows {
		rows = append(rows, fmt.Sprint(row))
	}
	slices.Sort(rows)
	return fmt.Sprint(table.Schema, rows), err
}
