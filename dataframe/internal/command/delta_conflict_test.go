package command_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	fn "github.com/shoal-engine/shoal/dataframe/functions"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// Partition 0 has the ids 0 and 2 and partition 1 has 1 and 3, each in a file of its own.
var fourFiles = []string{
	"CREATE TABLE {t} PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(2)", "INSERT INTO {t} SELECT id, id % 2 FROM range(2, 4)",
}

const allIDs = "SELECT id FROM {t} ORDER BY id"

func TestConflicts(t *testing.T) {
	const upsert = "MERGE INTO {t} t USING range(8, 9) s ON t.id = s.id AND t.p = 0 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0)"
	for _, c := range []struct {
		statement string
		rivals    []string
		class     string
		ids       string
	}{
		{"INSERT INTO {t} VALUES (8, 0)", []string{"INSERT INTO {t} VALUES (9, 0)", "DELETE FROM {t} WHERE id < 3"}, "", "3 8 9"},
		{"INSERT INTO {t} VALUES (8, 0)", []string{"ALTER TABLE {t} ADD COLUMN n INT"}, "", "0 1 2 3 8"},
		{
			"INSERT INTO {t} VALUES (8, 0)", []string{"ALTER TABLE {t} ADD CONSTRAINT small CHECK (id < 5)"},
			"DELTA_VIOLATE_CONSTRAINT", "0 1 2 3",
		},
		{
			"INSERT INTO {t} SELECT max(id) + 1, 0 FROM {t}",
			[]string{"INSERT INTO {t} VALUES (4, 0)"}, "DELTA_CONCURRENT_APPEND", "0 1 2 3 4",
		},
		{"DELETE FROM {t} WHERE p = 0", []string{"INSERT INTO {t} VALUES (9, 1)", "DELETE FROM {t} WHERE id = 1"}, "", "3 9"},
		{"DELETE FROM {t} WHERE p = 0", []string{"INSERT INTO {t} VALUES (8, 0)"}, "", "1 3"},
		{"DELETE FROM {t} WHERE id < (SELECT max(id) FROM {t})", []string{"INSERT INTO {t} VALUES (8, 0)"}, "", "8"},
		{"DELETE FROM {t} WHERE id IN (SELECT id + 1 FROM range(9) LIMIT 9)", []string{"INSERT INTO {t} VALUES (8, 0)"}, "", "0"},
		{"DELETE FROM {t} WHERE id < 1", []string{"INSERT INTO {t} VALUES (8, 0)"}, "", "1 2 3 8"},
		{"UPDATE {t} SET id = 8 WHERE id = 0", []string{"DELETE FROM {t} WHERE id = 0"}, "DELTA_CONCURRENT_DELETE_READ", "1 2 3"},
		{"UPDATE {t} SET id = 8 WHERE id = 0", []string{"OPTIMIZE {t}"}, "", "1 2 3 8"},
		{
			"UPDATE {t} SET id = 8 WHERE id = 0", []string{"OPTIMIZE {t}", "DELETE FROM {t} WHERE p = 0"},
			"DELTA_CONCURRENT_DELETE_READ", "1 3",
		},
		{"UPDATE {t} SET id = 8 WHERE id = 0", []string{"ALTER TABLE {t} ADD COLUMN n INT"}, "DELTA_METADATA_CHANGED", "0 1 2 3"},
		{upsert, []string{"INSERT INTO {t} VALUES (9, 1)", "OPTIMIZE {t}"}, "", "0 1 2 3 8 9"},
		{upsert, []string{upsert}, "", "0 1 2 3 8"},
		{"INSERT OVERWRITE {t} VALUES (8, 0)", []string{"INSERT INTO {t} VALUES (9, 1)"}, "DELTA_CONCURRENT_APPEND", "0 1 2 3 9"},
		{"INSERT OVERWRITE {t} VALUES (8, 0)", []string{"OPTIMIZE {t}"}, "", "8"},
		{
			"INSERT INTO {t} REPLACE WHERE p = 0 VALUES (8, 0)",
			[]string{"OPTIMIZE {t}", "ALTER TABLE {t} ADD CONSTRAINT small CHECK (id < 5)"}, "DELTA_METADATA_CHANGED", "0 1 2 3",
		},
		{
			"INSERT INTO {t} REPLACE WHERE p = 0 VALUES (8, 0)", []string{
				"INSERT INTO {t} REPLACE WHERE p = 0 VALUES (4, 0)", "ALTER TABLE {t} ADD CONSTRAINT small CHECK (id < 5)",
			}, "DELTA_VIOLATE_CONSTRAINT", "1 3 4",
		},
		{"OPTIMIZE {t}", []string{"INSERT INTO {t} VALUES (8, 0)"}, "", "0 1 2 3 8"},
		{"OPTIMIZE {t}", []string{"DELETE FROM {t} WHERE id = 0"}, "", "1 2 3"},
		{"OPTIMIZE {t}", []string{"OPTIMIZE {t}"}, "", "0 1 2 3"},
		{
			"ALTER TABLE {t} ADD CONSTRAINT small CHECK (id < 5)",
			[]string{"INSERT INTO {t} VALUES (8, 0)"}, "DELTA_CONCURRENT_APPEND", "0 1 2 3 8",
		},
		{
			"ALTER TABLE {t} ALTER COLUMN p SET NOT NULL",
			[]string{"INSERT INTO {t} VALUES (8, NULL)"}, "DELTA_CONCURRENT_APPEND", "0 1 2 3 8",
		},
		{"ALTER TABLE {t} ALTER COLUMN p SET NOT NULL", []string{"OPTIMIZE {t}"}, "", "0 1 2 3"},
	} {
		t.Run(c.statement+" after "+c.rivals[0], func(t *testing.T) {
			l := newLake(t, fourFiles...)
			wantClass(t, l.losingTo(c.statement, c.rivals...), c.class)
			l.want(allIDs, c.ids)
			if s := l.snapshot(); len(l.dataFiles()) != len(s.Files)+len(s.Tombstones) {
				t.Errorf("a lost attempt left its files behind: %v", l.dataFiles())
			}
		})
	}
}

func TestRacingCreators(t *testing.T) {
	l := newLake(t)
	wantClass(t, l.losingTo("CREATE TABLE {t} AS SELECT 1 AS id", "CREATE TABLE {t} AS SELECT 2 AS id"), "TABLE_OR_VIEW_ALREADY_EXISTS")
	l.want(allIDs, "2")
}

func TestCompactionCannotStarveAStatement(t *testing.T) {
	for _, statement := range []string{"UPDATE {t} SET id = 1 WHERE id = 0", "OPTIMIZE {t} ZORDER BY (id)"} {
		l := newLake(t, "CREATE TABLE {t} AS SELECT 0L AS id", "SET delta.auto_compact_files=2")
		var attempts atomic.Int64
		var rivalIsDue atomic.Bool
		check(t, l.through(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
			if c.Op == "Create" && strings.HasSuffix(c.Path, ".snappy.parquet") && attempts.Add(1) < 10 {
				rivalIsDue.Store(true)
			}
			// The rival waits until the attempt turns to the log. While the attempt writes, its workers may hold every slot.
			if strings.Contains(c.Path, "_delta_log") && rivalIsDue.Swap(false) {
				return l.try("INSERT INTO {t} VALUES (5)") // which compacts, if it may
			}
			return nil
		}}, statement))
		l.want("SELECT count(*) FROM {t}", "3")
		if attempts.Load() != 2 {
			t.Errorf("%s took %d attempts", statement, attempts.Load())
		}
	}
}

func TestReplacementsThatShareAFile(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id % 24 AS day, 0 AS n FROM range(240)")
	together(t, 8, func(worker int) error {
		own := l
		if worker%2 == 0 {
			own = lakeAt(t, l.dir)
		}
		for day := worker; day < 24; day += 8 {
			rows := own.sql(fmt.Sprintf("SELECT %dL AS day, 1 AS n", day))
			if _, err := own.table.Write(t.Context(), rows.Write().ReplaceWhere(fn.Col("day").Eq(day))); err != nil {
				return err
			}
		}
		return nil
	})
	l.want("SELECT count(*), count(DISTINCT day), sum(n) FROM {t}", "24,24,24")
}

func TestRetriedUpdatesAreSerial(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT 0 AS n")
	together(t, 16, func(int) error {
		_, err := l.table.RetryConflicts().Exec(t.Context(), l.fill("UPDATE {t} SET n = n + 1"))
		return err
	})
	l.want("SELECT n FROM {t}", "16")
}

func TestAStatementSeesOneVersion(t *testing.T) {
	l := newLake(t, fourFiles...)
	other := newLake(t)
	var once sync.Once
	check(t, other.through(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if strings.HasPrefix(c.Path, l.dir) && strings.HasSuffix(c.Path, "1.json") {
			once.Do(func() { l.exec("INSERT INTO {t} VALUES (8, 0)") })
		}
		return nil
	}}, fmt.Sprintf("CREATE TABLE {t} AS SELECT count(a.id) = count(b.id) AS same FROM delta.`%s` a FULL JOIN "+
		"delta.`%[1]s/.` b ON a.id = b.id", l.dir)))
	other.want("SELECT * FROM {t}", "true")
}
