package command_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

const (
	vectors = "'delta.enableDeletionVectors' = 'true'"
	feed    = "'delta.enableChangeDataFeed' = 'true'"
	rowIDs  = "'delta.enableRowTracking' = 'true'"
	byName  = "'delta.columnMapping.mode' = 'name'"
	byID    = "'delta.columnMapping.mode' = 'id'"
)

func withProperties(properties ...string) string {
	return "TBLPROPERTIES (" + strings.Join(properties, ", ") + ")"
}

// trackedRow is a row of a table (id, p, n). RowID is -1 until the test has seen which one the table gave it.
type trackedRow struct{ ID, P, N, RowID, Version int64 }

type feedRow struct {
	ID, P, N int64
	Type     string
}

// rowHistory runs random statements on a table and on a model of it.
type rowHistory struct {
	lake
	random     *rand.Rand
	properties []string

	rows     map[int64]trackedRow
	versions map[int64]map[int64]trackedRow // those that can still be restored
	version  int64                          // that the running statement would commit as
	lastID   int64
	usedIDs  map[int64]bool
	changes  []feedRow // that the running statement must report

	replayed map[feedRow]int // the sum of the feed so far
}

// newRowHistory takes the table's features from the bits of the seed, so that 16 seeds have every combination.
func newRowHistory(l lake, seed uint64, mappings ...string) *rowHistory {
	h := &rowHistory{
		lake: l, random: rand.New(rand.NewPCG(seed, 18)), properties: []string{"'delta.checkpointInterval' = '4'"},
		rows: map[int64]trackedRow{}, versions: map[int64]map[int64]trackedRow{0: {}},
		usedIDs: map[int64]bool{}, replayed: map[feedRow]int{},
	}
	for bit, property := range []string{vectors, feed, rowIDs} {
		if seed>>bit&1 == 1 {
			h.properties = append(h.properties, property)
		}
	}
	if at := h.random.IntN(2 + len(mappings)); at < len(mappings) {
		h.properties = append(h.properties, mappings[at])
	}
	layout := []string{"", "PARTITIONED BY (p) "}[seed>>3&1]
	l.exec("SET delta.retention_check = false", "SET delta.auto_compact_files = 4",
		"CREATE TABLE {t} (id BIGINT, p BIGINT, n BIGINT) "+layout+withProperties(h.properties...))
	return h
}

func (h *rowHistory) has(property string) bool { return slices.Contains(h.properties, property) }

func (h *rowHistory) report(row trackedRow, changeType string) {
	h.changes = append(h.changes, feedRow{row.ID, row.P, row.N, changeType})
}

// insert adds a row to the model, and returns it as SQL.
func (h *rowHistory) insert(n int64) string {
	h.lastID++
	row := trackedRow{h.lastID, h.random.Int64N(3), n, -1, h.version}
	h.rows[row.ID] = row
	h.report(row, "insert")
	return fmt.Sprintf("(%dL, %dL, %dL)", row.ID, row.P, row.N)
}

func (h *rowHistory) insertSome(n int64) string {
	values := make([]string, 1+h.random.IntN(9))
	for i := range values {
		values[i] = h.insert(n)
	}
	return "VALUES " + strings.Join(values, ", ")
}

func (h *rowHistory) deleteWhere(matches func(trackedRow) bool) {
	for id, row := range h.rows {
		if matches(row) {
			delete(h.rows, id)
			h.report(row, "delete")
		}
	}
}

func (h *rowHistory) updateWhere(matches func(trackedRow) bool) {
	for id, row := range h.rows {
		if matches(row) {
			h.report(row, "update_preimage")
			row.P, row.N, row.Version = (row.P+row.ID)%3, row.N+1, h.version
			h.rows[id] = row
			h.report(row, "update_postimage")
		}
	}
}

// nextStatement picks a statement, and applies it to the model.
func (h *rowHistory) nextStatement() string {
	const set = " SET p = (t.p + t.id) % 3, n = t.n + 1 "
	from, k := h.random.Int64N(h.lastID+1), h.random.Int64N(3)
	inRange := func(row trackedRow) bool { return row.ID >= from && row.ID < from+5 }
	where := fmt.Sprintf("WHERE id >= %d AND id < %d", from, from+5)
	switch h.random.IntN(16) {
	case 0, 1:
		h.deleteWhere(inRange)
		return "DELETE FROM {t} " + where
	case 2:
		h.deleteWhere(func(row trackedRow) bool { return row.P == k })
		return fmt.Sprint("DELETE FROM {t} WHERE p = ", k)
	case 3, 4:
		h.updateWhere(inRange)
		return "UPDATE {t} t" + set + where
	case 5, 6:
		h.deleteWhere(func(row trackedRow) bool { return inRange(row) && row.ID%3 == 0 })
		h.updateWhere(inRange)
		source := fmt.Sprintf("SELECT id, -1L AS p, 0L AS n FROM range(%d, %d) UNION ALL ", from, min(from+5, h.lastID+1))
		return "MERGE INTO {t} t USING (" + source + h.insertSome(k) + ") s ON t.id = s.id WHEN MATCHED AND t.id % 3 = 0 THEN DELETE " +
			"WHEN MATCHED THEN UPDATE" + set + "WHEN NOT MATCHED AND s.p >= 0 THEN INSERT *"
	case 7:
		h.deleteWhere(func(row trackedRow) bool { return row.N == k })
		return fmt.Sprintf("INSERT INTO {t} REPLACE WHERE n = %d %s", k, h.insertSome(k))
	case 8:
		return []string{"OPTIMIZE {t}", "OPTIMIZE {t} ZORDER BY (n)", "OPTIMIZE {t} ZORDER BY (n, id)"}[k]
	case 9:
		return "REORG TABLE {t} APPLY (PURGE)"
	case 10:
		versions := slices.Sorted(maps.Keys(h.versions))
		version := versions[h.random.IntN(len(versions))]
		h.rows = maps.Clone(h.versions[version])
		return fmt.Sprint("RESTORE {t} TO VERSION AS OF ", version)
	case 11:
		if k == 0 {
			h.deleteWhere(func(trackedRow) bool { return true })
			return "INSERT OVERWRITE {t} " + h.insertSome(k)
		}
		clear(h.versions)
		return "VACUUM {t} RETAIN 0 HOURS"
	}
	return "INSERT INTO {t} " + h.insertSome(k)
}

// step runs one statement, and checks the table as a new session reads it. It returns the first version that it may have made.
func (h *rowHistory) step() int64 {
	h.version, h.changes = h.snapshot().Version+1, nil
	statement := h.nextStatement()
	h.Log(h.version, statement)
	h.exec(statement)
	reader, last := lakeAt(h.T, h.dir), h.snapshot().Version
	h.checkRows(reader)
	if h.has(feed) && last >= h.version {
		h.checkFeed(reader, !strings.HasPrefix(statement, "RESTORE"))
	}
	if h.Failed() {
		h.Fatal("the table has", h.properties)
	}
	h.versions[last] = maps.Clone(h.rows)
	return h.version
}

func (h *rowHistory) checkRows(reader lake) {
	tracking := "-1L AS rowid, -1L AS version"
	if h.has(rowIDs) {
		tracking = "_metadata.row_id AS rowid, _metadata.row_commit_version AS version"
	}
	got := must(dataframe.Collect[trackedRow](h.Context(), reader.sql("SELECT *, "+tracking+" FROM {t} ORDER BY id")))(h)
	for _, row := range got {
		want, found := h.rows[row.ID]
		if !h.has(rowIDs) {
			want.Version = -1
		} else if found && want.RowID < 0 {
			if h.usedIDs[row.RowID] {
				h.Errorf("the new row %v has an id that was used before", row)
			}
			want.RowID, h.usedIDs[row.RowID] = row.RowID, true
			h.rows[row.ID] = want
		}
		if row != want {
			h.Errorf("got %+v, want %+v", row, want)
		}
	}
	reader.want("SELECT count(*) FROM {t}", fmt.Sprint(len(h.rows)))
	if len(got) != len(h.rows) {
		h.Errorf("got %d rows, want %d", len(got), len(h.rows))
	}
}

// checkFeed replays the newest changes. A RESTORE may also report rows that it removes with one file and adds with another.
func (h *rowHistory) checkFeed(reader lake, exact bool) {
	changes := reader.table.Changes(h.version, -1).SelectExpr("id", "p", "n", "_change_type AS type")
	if exact {
		dataframetest.Equal(h, changes, h.changes)
	}
	for _, change := range must(dataframe.Collect[feedRow](h.Context(), changes))(h) {
		sign := map[string]int{"insert": 1, "update_postimage": 1, "delete": -1, "update_preimage": -1}[change.Type]
		h.replayed[feedRow{change.ID, change.P, change.N, ""}] += sign
	}
	maps.DeleteFunc(h.replayed, func(_ feedRow, count int) bool { return count == 0 })
	want := map[feedRow]int{}
	for _, row := range h.rows {
		want[feedRow{row.ID, row.P, row.N, ""}] = 1
	}
	if !maps.Equal(h.replayed, want) {
		h.Errorf("the feed adds up to %v, want %v", h.replayed, want)
	}
}

func TestRandomChangesToRows(t *testing.T) {
	for seed := range uint64(sized(16, 96)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newRowHistory(newLake(t), seed, byName, byID)
			for range sized(30, 80) {
				h.step()
			}
		})
	}
}
