//go:build interop

package command_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
)

// deltaRS is a Python process with the package deltalake.
type deltaRS struct {
	in     io.Writer
	out    *bufio.Scanner
	result string
}

type request struct {
	Op, Table, Text string
	Version         int64
	Rows            [][3]int64
}

func start(t *testing.T, environment []string, program string, args ...string) (*exec.Cmd, io.WriteCloser, *bufio.Scanner) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "AWS_EC2_METADATA_DISABLED=true"}, environment...)
	cmd.Stderr = os.Stderr
	in, out := must(cmd.StdinPipe())(t), must(cmd.StdoutPipe())(t)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return cmd, in, bufio.NewScanner(out)
}

func startDeltaRS(t *testing.T, environment ...string) *deltaRS {
	rs := &deltaRS{result: filepath.Join(t.TempDir(), "result.parquet")}
	_, rs.in, rs.out = start(t, environment, "python", "testdata/delta_rs.py", rs.result)
	return rs
}

func (rs *deltaRS) do(r request) error {
	if err := json.NewEncoder(rs.in).Encode(r); err != nil || !rs.out.Scan() || rs.out.Text() != "ok" {
		return errors.Join(err, fmt.Errorf("delta-rs, %s of version %d: %s", r.Op, r.Version, rs.out.Text()))
	}
	return nil
}

func (rs *deltaRS) agrees(l lake, version int64, where string) {
	l.Helper()
	check(l, rs.do(request{Op: "read", Table: l.dir, Version: version, Text: where}))
	own := l.sql(fmt.Sprint("SELECT * FROM {t} VERSION AS OF ", version, " ", where))
	dataframetest.EqualFrames(l, l.session.Read().Schema(must(own.Schema(l.Context()))(l)).Parquet(rs.result), own)
}

// Column mapping by id is left out: delta-rs 1.5 fails an assertion on such tables, on those of Spark too.
func TestDeltaRSReadsEveryKindOfTable(t *testing.T) {
	const rows = `SELECT id, CAST(id AS TINYINT) AS tiny, id % 2 = 0 AS flag, CAST(id / 3 AS FLOAT) AS f, IF(id = 4, double('nan'), id / 7) AS d,
		CAST(id * 1.25 AS DECIMAL(30, 4)) AS amount, element_at(array('a b', 'x/y%', 'é:+', NULL), CAST(id % 4 + 1 AS INT)) AS s, repeat('é', CAST(id * 9 AS INT)) AS text,
		CAST(string(id) AS BINARY) AS raw, date_add(DATE'1969-12-30', CAST(id % 3 AS INT)) AS day, timestamp_micros(id % 2 * 1700000000000123) AS ts,
		array(id, NULL) AS list, map('k', id) AS pairs, named_struct('a', id, 'b', named_struct('c', 'x')) AS nested `
	source := t.TempDir()
	put(t, source+"/a.csv", "id\n77\n")
	rs := startDeltaRS(t)
	create := func(clauses string) string { return "CREATE TABLE {t} " + clauses + " AS " + rows + "FROM range(8)" }
	for name, begin := range map[string][]string{
		"plain":       {create("")},
		"partitioned": {create("PARTITIONED BY (s, day, ts, flag)")},
		"clustered":   {create("CLUSTER BY (id, day)")},
		"by name": {
			create("PARTITIONED BY (day) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"),
			"ALTER TABLE {t} RENAME COLUMN tiny TO `very small`",
		},
		"widened": {create("TBLPROPERTIES ('delta.enableTypeWidening' = 'true')"), "ALTER TABLE {t} ALTER COLUMN tiny TYPE INT"},
		"constrained": {
			create(""), "ALTER TABLE {t} ADD CONSTRAINT positive CHECK (id >= 0)",
			"ALTER TABLE {t} ALTER COLUMN id SET NOT NULL", "ALTER TABLE {t} ALTER COLUMN d SET DEFAULT 1",
		},
		"newer log": {
			create("TBLPROPERTIES ('delta.checkpointPolicy' = 'v2', 'delta.enableInCommitTimestamps' = 'true', " +
				"'delta.checkpointInterval' = '3')"),
		},
		"converted": {"CREATE TABLE parquet.`{dir}` AS " + rows + "FROM range(8)", "CONVERT TO DELTA parquet.`{dir}`"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake(t, begin...)
			l.exec("INSERT INTO {t} "+rows+"FROM range(8, 12)", "DELETE FROM {t} WHERE id = 1",
				"UPDATE {t} SET text = 'new' WHERE id > 9", "OPTIMIZE {t}",
				"MERGE INTO {t} t USING range(11, 13) r ON t.id = r.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT "+
					"(id) VALUES (r.id)",
				"COPY INTO {t} FROM '"+source+"' FILEFORMAT = CSV", "ALTER TABLE {t} ADD COLUMNS (wall TIMESTAMP_NTZ, nested.z INT)",
				"UPDATE {t} SET wall = TIMESTAMP_NTZ'2024-01-01 10:00:00.000001' WHERE id < 3",
				"RESTORE {t} TO VERSION AS OF 4", "INSERT INTO {t} "+rows+"FROM range(20, 22)")
			last := l.snapshot()
			for version := range last.Version + 1 {
				rs.agrees(l, version, "")
			}
			for _, where := range []string{
				"WHERE id = 20", "WHERE ts > '2023-11-14T22:13:20.000100Z'",
				"WHERE amount >= 26.25", "WHERE text >= repeat('é', 189)", "WHERE s IS NULL",
			} {
				rs.agrees(l, last.Version, where)
			}
			check(t, last.Checkpoint(t.Context()))
			for _, commit := range must(filepath.Glob(l.dir + "/_delta_log/*.json"))(t) {
				check(t, os.Remove(commit))
			}
			rs.agrees(l, last.Version, "")
		})
	}
}

// model is a table of (id, p, n), by id.
type model map[int64][3]int64

func TestRandomHistoryWithDeltaRS(t *testing.T) {
	rs := startDeltaRS(t)
	for seed := range uint64(sized(2, 10)) {
		random, next := rand.New(rand.NewPCG(seed, 6)), int64(0)
		l := newLake(t, "SET delta.auto_compact_files=4",
			"CREATE TABLE {t} (id BIGINT, p BIGINT, n BIGINT) "+[]string{"PARTITIONED BY (p)", ""}[seed%2])
		present, versions := model{}, map[int64]model{0: {}}
		for step := range sized(40, 100) {
			r := request{
				Op: []string{
					"append", "append", "replace", "delete", "update", "merge", "optimize", "restore", "checkpoint",
				}[random.IntN(9)], Table: l.dir,
			}
			r.Version = slices.Sorted(maps.Keys(versions))[random.IntN(len(versions))]
			p, from := random.Int64N(3), random.Int64N(next+1)
			for i := range 1 + random.Int64N(5) {
				next++
				if r.Op == "merge" && i%2 == 0 && from+i < next-i {
					r.Rows = append(r.Rows, [3]int64{from + i, p, int64(step)})
				} else {
					r.Rows = append(r.Rows, [3]int64{next, p, int64(step)})
				}
			}
			hit := func(row [3]int64) bool { return row[0] >= from && row[0] < from+6 }
			r.Text = fmt.Sprintf("id >= %d AND id < %d", from, from+6)
			if r.Op == "replace" {
				r.Text = fmt.Sprint("p = ", p)
				hit = func(row [3]int64) bool { return row[1] == p }
			}
			if r.Op == "restore" && r.Version == l.snapshot().Version {
				continue // which delta-rs refuses
			}
			present = present.after(r, hit, versions)
			if step%2 == 0 {
				check(t, rs.do(r))
			} else {
				l.do(r)
			}
			version := l.snapshot().Version
			versions[version] = present
			var want []struct{ ID, P, N int64 }
			for _, row := range present {
				want = append(want, struct{ ID, P, N int64 }{row[0], row[1], row[2]})
			}
			dataframetest.Equal(t, lakeAt(t, l.dir).table.Frame(), want)
			rs.agrees(l, version, "")
			if t.Failed() {
				t.Fatalf("seed %d, step %d: %+v", seed, step, r)
			}
		}
	}
}

func (m model) after(r request, hit func([3]int64) bool, versions map[int64]model) model {
	if r.Op == "restore" {
		return versions[r.Version]
	}
	m = maps.Clone(m)
	for id, row := range m {
		row[2]++
		if hit(row) && r.Op == "update" {
			m[id] = row
		} else if hit(row) && (r.Op == "delete" || r.Op == "replace") {
			delete(m, id)
		}
	}
	if r.Op == "append" || r.Op == "replace" || r.Op == "merge" {
		for _, row := range r.Rows {
			m[row[0]] = row
		}
	}
	return m
}

func (l lake) do(r request) {
	var rows []string
	for _, row := range r.Rows {
		rows = append(rows, fmt.Sprintf("(%d, %d, %d)", row[0], row[1], row[2]))
	}
	values := "VALUES " + strings.Join(rows, ", ")
	if r.Op == "checkpoint" {
		check(l, l.snapshot().Checkpoint(l.Context()))
		return
	}
	l.exec(map[string]string{
		"append": "INSERT INTO {t} " + values, "replace": "INSERT INTO {t} REPLACE WHERE " + r.Text + " " + values,
		"delete": "DELETE FROM {t} WHERE " + r.Text, "update": "UPDATE {t} SET n = n + 1 WHERE " + r.Text,
		"merge": "MERGE INTO {t} t USING (" + values +
			") s(id, p, n) ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
		"optimize": "OPTIMIZE {t} ZORDER BY (id, n)", "restore": fmt.Sprint("RESTORE {t} TO VERSION AS OF ", r.Version),
	}[r.Op])
}

func TestChangesFinishBesideDeltaRS(t *testing.T) {
	rs := startDeltaRS(t)
	for _, level := range []string{"Serializable", "WriteSerializable"} {
		l := newLake(t)
		changeBesideIngest(l, level, func(i int64) error {
			time.Sleep(100 * time.Millisecond)
			for {
				// delta-rs gives up an append that loses to any removal of a file.
				err := rs.do(request{Op: "append", Table: l.dir, Rows: [][3]int64{{-i, i % 7, 0}}})
				if err == nil || !strings.Contains(err.Error(), "a concurrent transaction deleted data") {
					return err
				}
			}
		})
		rs.agrees(l, l.snapshot().Version, "WHERE p < 7")
	}
}

func TestDeltaRSReadsClonesAndComputedColumns(t *testing.T) {
	rs := startDeltaRS(t)
	source := newLake(t, `CREATE TABLE {t} (k BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at TIMESTAMP, s STRING,
		day DATE GENERATED ALWAYS AS (CAST(at AS DATE))) PARTITIONED BY (day, s) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')`,
		"INSERT INTO {t} (at, s) SELECT timestamp_seconds(id * 30000), 'a b%' FROM range(9)", "DELETE FROM {t} WHERE k = 2")
	rs.agrees(source, 2, "")
	for _, depth := range []string{"SHALLOW", "DEEP"} {
		l := newLake(t, "CREATE TABLE {t} "+depth+source.fill(" CLONE {t}"),
			"INSERT INTO {t} (at) VALUES (TIMESTAMP'2024-02-29')", "DELETE FROM {t} WHERE k = 3")
		rs.agrees(l, 0, "")
		rs.agrees(l, 2, "")
	}
}

func TestClonesAndExtendedChangesOnMinIO(t *testing.T) {
	s3test.MinIO(t).Use()
	source := lakeAt(t, s3test.Root+"/a source")
	source.exec("CREATE TABLE {t} PARTITIONED BY (p) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', "+
		"'delta.checkpointPolicy' = 'v2', "+
		"'delta.checkpointInterval' = '1') AS SELECT id, 'a:b+%' AS p FROM range(4)", "DELETE FROM {t} WHERE id = 1")
	for _, depth := range []string{"SHALLOW", "DEEP"} {
		for _, clone := range []lake{lakeAt(t, s3test.Root+"/"+depth), newLake(t)} {
			clone.exec("CREATE TABLE {t} "+depth+source.fill(" CLONE {t}"), "DELETE FROM {t} WHERE id = 2")
			lakeAt(t, clone.dir).want(allIDs, "0 3")
		}
	}
	l := lakeAt(t, s3test.Root+"/ingest")
	other := lakeAt(t, l.dir)
	changeBesideIngest(l, "Serializable", func(i int64) error {
		return other.try(fmt.Sprintf("INSERT INTO {t} VALUES (-%d, %[1]d %% 7, 0)", i))
	})
}

const childMark = "SHOAL_TEST_CHILD"

// TestMain lets the test binary be a process that runs a statement for each line of its input, and replies with a line.
func TestMain(m *testing.M) {
	if os.Getenv(childMark) == "" {
		os.Exit(m.Run())
	}
	s, failed := dataframe.Open(context.Background(), dataframe.Set("delta.retention_check", "false"))
	for in := bufio.NewScanner(os.Stdin); failed == nil && in.Scan(); {
		_, err := s.Exec(context.Background(), in.Text())
		fmt.Println(err)
	}
}

type child struct {
	*exec.Cmd
	in  io.Writer
	out *bufio.Scanner
}

func startShoal(t *testing.T, environment ...string) child {
	cmd, in, out := start(t, append(slices.Clip(environment), childMark+"=1"), must(os.Executable())(t))
	return child{cmd, in, out}
}

func (c child) run(statement string) error {
	if _, err := fmt.Fprintln(c.in, statement); err != nil || !c.out.Scan() || c.out.Text() != "<nil>" {
		return errors.Join(err, fmt.Errorf("%s: %s", statement, c.out.Text()))
	}
	return nil
}

func TestEightProcessesAppendWhileOptimizeRuns(t *testing.T) {
	appends := int64(sized(8, 50))
	run := func(l lake, environment ...string) {
		l.exec("CREATE TABLE {t} (id BIGINT, p BIGINT, n BIGINT)")
		var writers []func(id int64) error
		for range 2 {
			rs := startDeltaRS(l.T, environment...)
			writers = append(writers, func(id int64) error { return rs.do(request{Op: "append", Table: l.dir, Rows: [][3]int64{{id}}}) })
		}
		for range 6 {
			shoal := startShoal(l.T, environment...)
			writers = append(writers, func(id int64) error {
				return shoal.run(l.fill(fmt.Sprintf("INSERT INTO {t} VALUES (%d, 0, 0)", id)))
			})
		}
		var finished atomic.Int64
		together(l, len(writers)+1, func(w int) (err error) {
			for w == len(writers) && err == nil && finished.Load() < int64(w) {
				err = l.try("OPTIMIZE {t}")
				time.Sleep(20 * time.Millisecond)
			}
			defer finished.Add(1)
			for i := int64(0); w < len(writers) && i < appends && err == nil; i++ {
				err = writers[w](int64(w)*appends + i)
			}
			return err
		})
		l.want("SELECT count(*), count(DISTINCT id) FROM {t}", fmt.Sprintf("%d,%[1]d", 8*appends))
		version := l.snapshot().Version
		startDeltaRS(l.T, environment...).agrees(l, version, "")
		l.Logf("%d appends and %d compactions", 8*appends, version-8*appends)
	}
	t.Run("disk", func(t *testing.T) { run(newLake(t)) })
	t.Run("MinIO", func(t *testing.T) {
		server := s3test.MinIO(t)
		server.Use()
		run(lakeAt(t, s3test.Root+"/t"), server.Environment()...)
	})
}

func TestKilledAtAnyMoment(t *testing.T) {
	killAtAnyMoment(t, "")
	killAtAnyMoment(t, ", 'delta.checkpointPolicy' = 'v2', 'delta.enableInCommitTimestamps' = 'true'")
	killAtAnyMoment(t, ", "+vectors+", "+feed+", "+rowIDs)
}

func killAtAnyMoment(t *testing.T, moreProperties string) {
	const digest = "SELECT count(*), sum(n) FROM {t}"
	l := newLake(t, "CREATE TABLE {t} PARTITIONED BY (p) TBLPROPERTIES ('delta.checkpointInterval' = '2'"+
		moreProperties+") AS SELECT id, id % 3 AS p, 0L AS n FROM range(3000)")
	rows, sum, random := 3000, 0, rand.New(rand.NewPCG(9, 9))
	kinds := []struct {
		statement string
		rows, sum int
	}{
		{"INSERT INTO {t} SELECT -1, id % 3, 0 FROM range(30)", 30, 0},
		{"OPTIMIZE {t}", 0, 0},
		{"MERGE INTO {t} t USING range(100) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1", 0, 100},
		{"VACUUM {t} RETAIN 0 HOURS", 0, 0},
	}
	kills, committed := sized(24, 200), 0
	for kill := range kills {
		// A whole round tells how long the statement takes, and the next is cut short.
		shoal, took := startShoal(t), time.Duration(0)
		for i := range len(kinds) + kill%len(kinds) {
			began, kind := time.Now(), kinds[i%len(kinds)]
			check(t, shoal.run(l.fill(kind.statement)))
			rows, sum = rows+kind.rows, sum+kind.sum
			if i == kill%len(kinds) {
				took = time.Since(began)
			}
		}
		kind, before := kinds[kill%len(kinds)], l.snapshot().Version
		must(fmt.Fprintln(shoal.in, l.fill(kind.statement)))(t)
		time.Sleep(time.Duration(random.Int64N(int64(took))))
		check(t, shoal.Process.Kill())
		_ = shoal.Wait() // which reports the kill
		fresh := lakeAt(t, l.dir)
		if fresh.snapshot().Version > before {
			rows, sum, committed = rows+kind.rows, sum+kind.sum, committed+1
		}
		fresh.want(digest, fmt.Sprintf("%d,%d", rows, sum))
	}
	startDeltaRS(t).agrees(l, l.snapshot().Version, "")
	t.Logf("of %d killed statements, %d had committed", kills, committed)
}
