package command_test

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// TestEveryStorageFailure fails each storage call of each kind of commit in turn, in three ways. The table
// must then be the old version or the new one, the new one if the statement said so, and take the statement again.
func TestEveryStorageFailure(t *testing.T) {
	source := t.TempDir()
	put(t, source+"/a.csv", "id,p\n8,0\n")
	template := newLake(t, []string{
		"CREATE TABLE {t} (id BIGINT, p BIGINT) PARTITIONED BY (p) TBLPROPERTIES ('delta.checkpointInterval' = '2', 'delta.logRetentionDuration' = 'interval 0 hours')",
		"INSERT INTO {t} VALUES (0, 0), (1, 1), (6, 1)", "INSERT INTO {t} VALUES (2, 0)", "DELETE FROM {t} WHERE id = 6",
	}...)
	faults := map[string]func(store.Store, int) *storetest.Faulty{"fail": storetest.FailAt, "crash": storetest.CrashAt, "lose": storetest.LoseReplyAt}
	const before = "0 1 2"
	for statement, after := range map[string]string{
		"INSERT INTO {t} VALUES (8, 0)":                      "0 1 2 8",
		"INSERT INTO {t} REPLACE WHERE id > 1 VALUES (8, 0)": "0 1 8",
		"CREATE OR REPLACE TABLE {t} AS SELECT 8L AS id":     "8",
		"DELETE FROM {t} WHERE id = 0":                       "1 2",
		"UPDATE {t} SET id = 8 WHERE id = 0":                 "1 2 8",
		"MERGE INTO {t} t USING range(2, 4) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)": "0 1 3",
		"COPY INTO {t} FROM '" + source + "' FILEFORMAT = CSV":                                                                       "0 1 2 8",
		"RESTORE {t} TO VERSION AS OF 2":               "0 1 2 6",
		"ALTER TABLE {t} ALTER COLUMN id SET NOT NULL": before,
		"OPTIMIZE {t}":              before,
		"VACUUM {t} RETAIN 0 HOURS": before,
	} {
		t.Run(statement[:strings.IndexByte(statement, ' ')], func(t *testing.T) {
			t.Parallel()
			attempt := func(files store.Store) (lake, error) {
				l := newLake(t)
				check(t, os.CopyFS(l.dir, os.DirFS(template.dir)))
				return l, l.through(files, statement, "delta.retention_check", "false", "delta.auto_compact_files", "3")
			}
			var mutex sync.Mutex
			var chosen []int // the quick run takes the calls that publish something, and a few of the others
			_, err := attempt(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
				if *full || c.Op == "Commit" || c.Number%32 == len(statement)%32 {
					mutex.Lock()
					defer mutex.Unlock()
					chosen = append(chosen, c.Number)
				}
				return nil
			}})
			check(t, err)
			for name, inject := range faults {
				for _, n := range chosen {
					l, err := attempt(inject(store.Local, n))
					got := l.rows(allIDs)
					if got != after && (err == nil || got != before) {
						t.Fatalf("%s at call %d: the statement gave %v, and the table has %s", name, n, err, got)
					}
					if got != after || strings.HasPrefix(statement, "COPY") {
						l.exec(statement)
						l.want(allIDs, after)
					}
				}
			}
		})
	}
}

func TestACrashedFirstWriteCanBeRepeated(t *testing.T) {
	const create = "CREATE TABLE IF NOT EXISTS {t} PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(3)"
	for n := 0; ; n++ {
		l := newLake(t)
		err := l.through(storetest.CrashAt(store.Local, n), create)
		l.exec(create)
		if l.want(allIDs, "0 1 2"); err == nil {
			return
		}
	}
}

func TestAFailedCompactionSparesTheAppend(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT 0L AS id")
	check(t, os.WriteFile(l.dataFiles()[0], []byte("damaged"), 0o600))
	l.exec("SET delta.auto_compact_files=2", "INSERT INTO {t} VALUES (1)")
	l.want("SELECT id FROM {t} WHERE id = 1", "1")
}
