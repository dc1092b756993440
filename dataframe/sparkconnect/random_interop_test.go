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
	"github.com/shoal-engine/shoal/dataframe/sparkconnect"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first set of random tables")
	seeds     = flag.Uint64("seeds", 1, "how many sets of random tables to query")
)

// sparkRefuses are the classes with which Spark turns down a correlation that Shoal accepts, or with which its optimizer gives up.
var sparkRefuses = []string{
	"PLAN_VALIDATION_FAILED_RULE_IN_BATCH", "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "UNRESOLVED_COLUMN", "UNSUPPORTED_FEATURE",
}

// testRandomQueries holds the local engine against Spark twice: on the plan as it is rendered, and,
// so that Shoal's analyzer has no part in the answer, on the query's own text.
func testRandomQueries(t *testing.T, address string) {
	tally, verbatim := map[string]int{}, sparkconnect.Verbatim(t, address)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		generator := randomquery.New(seed)
		local := dataframetest.Session(t)
		remote := open(t, address, dataframe.Set("shuffle.partitions", "1"), dataframe.Set("adaptive.enabled", "false"))
		for _, name := range randomquery.Tables {
			rows := generator.Table()
			t.Logf("seed %d, table %s: %s", seed, name, rows)
			exec(t, local, "CREATE TEMP VIEW "+name+" AS "+rows)
			exec(t, remote, "CREATE TEMP VIEW "+name+" AS "+rows)
			if _, err := verbatim("CREATE OR REPLACE TEMP VIEW " + name + " AS " + rows); err != nil {
				t.Fatal(err)
			}
		}
		for i := range 40 {
			query := generator.Query()
			table, err := local.SQL(query).CollectTable(t.Context())
			if err != nil {
				t.Fatal(query, err)
			}
			want := sortedRows(table)
			compare := func(form string, table dataframe.Table, err error, departs bool) {
				switch got := sortedRows(table); {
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
			table, err = remote.SQL(query).CollectTable(t.Context())
			compare("rendered", table, err, false)
			table, err = verbatim(query)
			compare("verbatim", table, err, strings.Contains(query, "ROLLUP") || strings.Contains(query, "IN (SELECT")) // see docs/spark.md
		}
		t.Log("after seed", seed, tally)
	}
	if tally["rendered agreed"] < tally["rendered refused"] {
		t.Error("Spark refuses most queries")
	}
}

func sortedRows(table dataframe.Table) string {
	var rows []string
	for _, row := range table.Rows {
		rows = append(rows, fmt.Sprint(row))
	}
	slices.Sort(rows)
	return fmt.Sprint(table.Schema, rows)
}
