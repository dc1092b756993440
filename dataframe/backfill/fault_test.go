package backfill_test

import (
	"os"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/backfill"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// callStep is the distance between the calls that fail. The tag interop makes it 1.
var callStep = 23

// TestEveryStorageFailure fails the storage calls of a run in turn. Each day must then have its old rows
// or its new ones, and the same command must finish the job, changing no row twice.
func TestEveryStorageFailure(t *testing.T) {
	template := t.TempDir()
	f := newFixture(t, dataframe.Set("warehouse", template))
	f.exec("CREATE TABLE totals AS SELECT DISTINCT day, 1L AS total FROM sales WHERE day < '2024-01-03'")
	usual := store.Default
	through := func(files store.Store, warehouse string) fixture {
		store.Default = files
		defer func() { store.Default = usual }()
		return fixture{t, dataframetest.Session(t, dataframe.Set("warehouse", warehouse))}
	}
	faults := map[string]func(store.Store, int) *storetest.Faulty{
		"fail": storetest.FailAt, "crash": storetest.CrashAt, "lose": storetest.LoseReplyAt,
	}
	for _, text := range []string{daily, "UPDATE totals SET total = total * 11 * day(day) WHERE day = :start"} {
		job, options := backfill.Job{Table: "totals", Column: "day", SQL: text}, f.options("--from 2024-01-01 --to 2024-01-02 --sequential")
		for name, inject := range faults {
			for n, reached := 0, true; reached; n += callStep {
				warehouse, faulty := t.TempDir(), inject(usual, n)
				f.check(os.CopyFS(warehouse, os.DirFS(template)))
				_, err := backfill.Run(t.Context(), through(faulty, warehouse).s, job, options)
				reached = faulty.Calls() > n
				if err != nil && !strings.Contains(err.Error(), storetest.ErrInjected.Error()) {
					t.Errorf("%s at call %d: %v", name, n, err)
				}
				healed := through(usual, warehouse)
				healed.want("SELECT count(*), count_if(total IN (1, 11 * day(day))) FROM totals", "2:2")
				// A crash may hide that the last commit got through, and a finished UPDATE would be applied again.
				if left, _ := healed.s.Table("totals").Filter("total = 1").Count(t.Context()); err != nil && (left > 0 || name != "crash") {
					_, err = backfill.Run(t.Context(), healed.s, job, options)
					healed.check(err)
				}
				healed.want("SELECT total FROM totals ORDER BY day", "11 22")
				if t.Failed() {
					t.Fatalf("%s at call %d of %s", name, n, text)
				}
			}
		}
	}
}
