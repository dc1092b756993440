package command_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// losingRounds runs a statement, and lets one list of rivals commit before each of its first tries.
func (l lake) losingRounds(statement string, rounds ...[]string) error {
	return l.through(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if isCommit(c) && len(rounds) > 0 {
			l.exec(rounds[0]...)
			rounds = rounds[1:]
		}
		return nil
	}}, statement, "delta.auto_compact", "false")
}

// changesUnderIngest are for a table with the columns id, k and v.
var changesUnderIngest = []string{
	"DELETE FROM {t} WHERE k % 3 = 1",
	"DELETE FROM {t} WHERE k IN (SELECT id * 2 FROM range(9))",
	"UPDATE {t} SET v = v + k + 1 WHERE k > 3",
	"MERGE INTO {t} t USING range(4, 14) s ON t.k = s.id WHEN MATCHED THEN UPDATE SET v = v + 1 " +
		"WHEN NOT MATCHED THEN INSERT (id, k, v) VALUES (-s.id, s.id, 7)",
	"MERGE INTO {t} t USING range(16) s ON t.k = s.id WHEN NOT MATCHED AND s.id <> 9 THEN INSERT (id, k, v) VALUES (-s.id, s.id, 7)",
	"MERGE INTO {t} t USING (SELECT id % 12 AS k, sum(id) AS v, 'x' AS unused FROM range(2, 40) GROUP BY 1) s ON t.k = s.k AND s.v > 50 " +
		"WHEN MATCHED AND t.id % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = s.v " +
		"WHEN NOT MATCHED THEN INSERT (id, k, v) VALUES (-s.k, s.k, s.v) WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = v - 1",
	"MERGE INTO {t} t USING range(6, 16) s ON t.k = s.id WHEN MATCHED THEN UPDATE SET v = 1 " + // It begins with inserts alone.
		"WHEN NOT MATCHED THEN INSERT (id, k, v) VALUES (-s.id, s.id, 7)",
}

// ingestTables are clauses of CREATE TABLE.
var ingestTables = []string{
	"", "PARTITIONED BY (k)", "TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')",
	"TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true', 'delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true')",
}

// Whatever commits while a change runs, the table must end as if the change had started after all that.
func TestAChangeThatLosesToAppendsEndsAsIfItCameLast(t *testing.T) {
	for seed := range sized(len(changesUnderIngest)*len(ingestTables), 600) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		statement := changesUnderIngest[seed%len(changesUnderIngest)]
		create := "CREATE TABLE {t} " + ingestTables[seed/len(changesUnderIngest)%len(ingestTables)] +
			" AS SELECT id, id % 6 AS k, 0L AS v FROM range(12)"
		racing, serial := newLake(t, create), newLake(t, create)
		rounds := make([][]string, 1+random.IntN(lossesWithoutPause))
		compacting := random.IntN(2 * len(rounds))
		for round := range rounds {
			for i := range 1 + random.IntN(3) {
				rival := fmt.Sprintf("INSERT INTO {t} VALUES (%d, %d, 0), (%[1]d + 1, %[3]d, 0)",
					100*(round+1)+2*i, random.IntN(16), random.IntN(16))
				rounds[round] = append(rounds[round], rival)
			}
			if round == compacting {
				rounds[round] = append(rounds[round], "OPTIMIZE {t}")
			}
		}
		check(t, racing.losingRounds(statement, rounds...))
		// The change may have committed before the last rounds, which then never ran.
		appended := strings.Count(racing.rows("DESCRIBE HISTORY {t}"), ",WRITE,")
		for _, round := range rounds {
			for _, rival := range round {
				if strings.HasPrefix(rival, "INSERT") && appended > 0 {
					serial.exec(rival)
					appended--
				}
			}
		}
		serial.exec(statement)
		const all = "SELECT id, k, v FROM {t} ORDER BY id, k"
		if got, want := racing.rows(all), serial.rows(all); got != want {
			t.Errorf("seed %d: %s\nlost to %q\n got %s\nwant %s", seed, statement, rounds, got, want)
		}
		const feed = "SELECT id, k, v, _change_type FROM table_changes('delta.`{dir}`', 1) ORDER BY ALL"
		if strings.Contains(create, "ChangeDataFeed") && racing.rows(feed) != serial.rows(feed) {
			t.Errorf("seed %d: the feed is\n%s, want\n%s", seed, racing.rows(feed), serial.rows(feed))
		}
		got, want := must(racing.table.History(t.Context(), 1))(t)[0], must(serial.table.History(t.Context(), 1))(t)[0]
		for _, metric := range []string{"numDeletedRows", "numUpdatedRows", "numTargetRowsInserted", "numTargetRowsUpdated"} {
			if got.Metrics[metric] != want.Metrics[metric] {
				t.Errorf("seed %d: %s is %s, want %s", seed, metric, got.Metrics[metric], want.Metrics[metric])
			}
		}
	}
}

// After more losses than this, a change asks appends to pause.
const lossesWithoutPause = 3

func TestAnExtendedChangeReadsOnlyTheNewFiles(t *testing.T) {
	for _, statement := range changesUnderIngest[:4] {
		l := newLake(t, "CREATE TABLE {t} AS SELECT id, id % 6 AS k, 0L AS v FROM range(12)")
		old := l.dataFiles()[0]
		var hasLost atomic.Bool
		check(t, l.through(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
			if isCommit(c) && !hasLost.Swap(true) {
				l.exec("INSERT INTO {t} VALUES (100, 4, 0)")
			} else if hasLost.Load() && c.Path == old {
				t.Errorf("%s went back to its first file: %v", statement, c)
			}
			return nil
		}}, statement))
		l.want("SELECT count(*) FROM {t} WHERE id = 100 AND v = 0", "0")
	}
}

func TestAnExtendedMergeKeepsItsPromises(t *testing.T) {
	const create = "CREATE TABLE {t} AS SELECT id, 'old' AS v FROM range(2)"
	t.Run("the source is computed once", func(t *testing.T) {
		l := newLake(t, create)
		check(t, l.losingTo("MERGE INTO {t} t USING (SELECT id, uuid() AS v FROM range(2)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *",
			"INSERT INTO {t} VALUES (1, 'new')"))
		l.want("SELECT count(*), count(DISTINCT v), min(length(v)) FROM {t}", "3,2,36")
	})
	t.Run("random values do not repeat", func(t *testing.T) {
		l := newLake(t, create)
		check(t, l.losingTo("UPDATE {t} SET v = uuid()", "INSERT INTO {t} VALUES (0, 'new'), (1, 'new')"))
		l.want("SELECT count(DISTINCT v), min(length(v)) FROM {t}", "4,36")
	})
	t.Run("two matches of a new row fail", func(t *testing.T) {
		l := newLake(t, create)
		wantClass(t, l.losingTo("MERGE INTO {t} t USING (VALUES (0), (5), (5)) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 'x'",
			"INSERT INTO {t} VALUES (5, 'new')"), "DELTA_MULTIPLE_SOURCE_ROW")
		l.want("SELECT v FROM {t} ORDER BY id", "old old new")
		if len(l.dataFiles()) != 2 {
			t.Errorf("it left files behind: %v", l.dataFiles())
		}
	})
	t.Run("expectations see all the rows", func(t *testing.T) {
		l := newLake(t, create)
		merge := func(most int) error {
			few := must(sql.ParseExpr(fmt.Sprint("count(t.id) <= ", most)))(t)
			l.options.Commit.Expectations = []session.Expectation{{Name: "few", Condition: few}}
			return l.losingTo("MERGE INTO {t} t USING range(1, 2) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 'x'",
				"INSERT INTO {t} VALUES (1, 'new')")
		}
		wantClass(t, merge(1), "EXPECTATION_FAILED")
		check(t, merge(3))
		l.want("SELECT v FROM {t} ORDER BY id", "old x x x")
	})
}

func TestAWriteDependsOnlyOnTheRowsThatItReadFromItsOwnTable(t *testing.T) {
	const replace, conflict = "INSERT INTO {t} REPLACE WHERE p = 0 ", "DELTA_CONCURRENT_APPEND"
	for _, c := range []struct{ statement, class, ids string }{
		{replace + "SELECT id + 4, p FROM {t} WHERE p = 0", "", "1 3 4 6 9"},
		{replace + "SELECT max(x.id), 0 FROM {t} x WHERE x.id < 5 AND _metadata.file_size > 0", "", "1 3 3 9"},
		{replace + "SELECT id + 4, 0 FROM {t} WHERE p = 1", conflict, "0 1 2 3 9"},
		{replace + "SELECT id, p FROM {t} WHERE p = 0 AND id + 3 < (SELECT max(id) FROM {t})", conflict, "0 1 2 3 9"},
		{replace + "SELECT m, p FROM (SELECT p, (SELECT max(id) FROM {t}) AS m FROM {t}) WHERE p = 0", conflict, "0 1 2 3 9"},
		{replace + "SELECT id, p FROM (SELECT id, 1 - p AS p FROM {t}) WHERE p = 0", conflict, "0 1 2 3 9"},
		{replace + "WITH x AS (SELECT * FROM {t}) SELECT * FROM x WHERE p = 0 UNION SELECT id, 0 FROM x", conflict, "0 1 2 3 9"},
	} {
		l := newLake(t, fourFiles...)
		wantClass(t, l.losingTo(c.statement, "INSERT INTO {t} VALUES (9, 1)"), c.class)
		l.want(allIDs, c.ids)
	}
}

func TestAChangeThatCannotBeExtendedRunsAgainTwice(t *testing.T) {
	const statement = "DELETE FROM {t} WHERE id < (SELECT max(id) FROM {t})"
	// An append that has read the table does not pause for the change.
	rival := []string{"INSERT INTO {t} SELECT max(id) + 1, 0 FROM {t}"}
	l := newLake(t, fourFiles...)
	wantClass(t, l.losingRounds(statement, rival, rival, rival), "DELTA_CONCURRENT_APPEND")
	l.want(allIDs, "0 1 2 3 4 5 6")
	check(t, l.losingRounds(statement, rival, rival))
	l.want(allIDs, "8")
}

const writeSerializable = "ALTER TABLE {t} SET TBLPROPERTIES ('delta.isolationLevel' = 'WriteSerializable')"

func TestWriteSerializable(t *testing.T) {
	const blind = "INSERT INTO {t} VALUES (8, 0)"
	for _, c := range []struct {
		statement  string
		rivals     []string
		class, ids string
	}{
		{"DELETE FROM {t} WHERE p = 0", []string{blind}, "", "1 3 8"},
		{"INSERT OVERWRITE {t} VALUES (7, 0)", []string{blind}, "", "7 8"},
		{"DELETE FROM {t} WHERE id < (SELECT max(id) FROM {t})", []string{blind}, "", "3 8"},
		{"DELETE FROM {t} WHERE p = 0", []string{"INSERT INTO {t} SELECT max(id) + 5, 0 FROM {t}"}, "", "1 3"},
		{"DELETE FROM {t} WHERE p = 0", []string{"DELETE FROM {t} WHERE id = 0"}, "DELTA_CONCURRENT_DELETE_READ", "1 2 3"},
		{"ALTER TABLE {t} ADD CONSTRAINT small CHECK (id < 5)", []string{blind}, "DELTA_CONCURRENT_APPEND", "0 1 2 3 8"},
	} {
		l := newLake(t, fourFiles[0], fourFiles[1], writeSerializable)
		wantClass(t, l.losingTo(c.statement, c.rivals...), c.class)
		l.want(allIDs, c.ids)
	}

	// A backfill commits under such an id.
	l := newLake(t, fourFiles[0], writeSerializable)
	l.options.Commit.App = &session.AppVersion{AppID: "shoal.backfill.v1/p/0/1", Version: 1}
	wantClass(t, l.losingTo("INSERT INTO {t} REPLACE WHERE p = 0 VALUES (7, 0)", blind), "DELTA_CONCURRENT_APPEND")
}

func TestAWriteFromACachedFrameOfItsTargetIsNotBlind(t *testing.T) {
	l := newLake(t, fourFiles...)
	filled := l.table.Frame().Cache()
	must(filled.Count(t.Context()))(t)
	for _, c := range []struct {
		rows    *dataframe.Frame
		isBlind bool
	}{
		{filled, false}, {filled.Limit(1).Cache(), false}, {l.table.Frame().Cache(), false}, {l.sql("SELECT 1L AS id").Cache(), true},
	} {
		must(l.table.Append(t.Context(), c.rows))(t)
		info := must(l.table.History(t.Context(), 1))(t)[0].Info
		if !strings.Contains(info, fmt.Sprint(`"isBlindAppend":`, c.isBlind)) {
			t.Errorf("want isBlindAppend %t in %s", c.isBlind, info)
		}
	}
}

// changeBesideIngest runs DELETEs and MERGEs while ingest appends one row after another, and then checks the table.
// For each i from 1, ingest must append (-i, i % 7, 0).
func changeBesideIngest(l lake, level string, ingest func(i int64) error) {
	l.exec(fmt.Sprintf("CREATE TABLE {t} TBLPROPERTIES ('delta.isolationLevel' = '%s') AS SELECT id, id %% 1000 AS p, "+
		"0L AS n FROM range(%d)",
		level, sized(20_000, 4_000_000)))
	ctx, stop := context.WithCancel(l.Context())
	defer stop()
	var writer errgroup.Group
	var appended int64
	writer.Go(func() error {
		for ctx.Err() == nil {
			if err := ingest(appended + 1); err != nil {
				return err
			}
			appended++
		}
		return nil
	})
	changes := sized(3, 10)
	for i := range changes {
		// No statistics rule out the appended rows. The DELETE matches none of them, and the MERGE all.
		for _, statement := range []string{
			fmt.Sprint("DELETE FROM {t} WHERE p % 1000 = ", 70+i),
			"MERGE INTO {t} t USING range(7) s ON t.p = s.id WHEN MATCHED THEN UPDATE SET n = n + 1",
		} {
			if err := l.try(statement); err != nil {
				l.Errorf("%s: %v", statement, err)
			}
		}
	}
	stop()
	check(l, writer.Wait())
	l.want("SELECT count(*), count(DISTINCT id) FROM {t} WHERE id < 0", fmt.Sprint(appended, ",", appended))
	l.want(fmt.Sprintf("SELECT count(*) FROM {t} WHERE p >= 70 AND p < 70 + %d OR id >= 0 AND p < 7 AND n <> %[1]d", changes), "0")
	if level != "Serializable" {
		return
	}
	// Each appended row must have been counted by exactly the MERGEs that committed after it.
	var want []string
	merges := 0
	for _, commit := range must(l.table.History(l.Context(), -1))(l) {
		switch commit.Operation {
		case "MERGE":
			merges++
		case "WRITE":
			want = append(want, fmt.Sprint(merges))
		}
	}
	l.want("SELECT n FROM {t} WHERE id < 0 ORDER BY id", strings.Join(want, " "))
}

func TestChangesFinishBesideAnAppenderThatCompacts(t *testing.T) {
	for _, level := range []string{"Serializable", "WriteSerializable"} {
		l := newLake(t)
		other := lakeAt(t, l.dir)
		other.exec("SET delta.auto_compact_files=4")
		changeBesideIngest(l, level, func(i int64) error {
			time.Sleep(time.Duration(sized(2, 100)) * time.Millisecond)
			return other.try(fmt.Sprintf("INSERT INTO {t} VALUES (-%d, %[1]d %% 7, 0)", i))
		})
	}
}
