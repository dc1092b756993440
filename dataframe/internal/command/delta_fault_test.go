package command_test

import (
	"os"
	"testing"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestACrashedFirstWriteCanBeRepeated(t *testing.T) {
	const create = "CREATE TABLE IF NOT EXISTS {t} PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(3)"
	for n := 0; ; n++ {
		l := newLake(t)
		err := l.through(storetest.CrashAt(store.Local, n), create)
		l.exec(create)
		l.want(allIDs, "0 1 2")
		if err == nil {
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
