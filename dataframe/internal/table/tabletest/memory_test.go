package tabletest_test

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/internal/table/tabletest"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// This file and memory_files_test.go add a whole table format, and nothing else in Shoal knows of it.
// They are the example to follow for a new one.

func init() { table.Register("memory", memoryFormat{}) }

func TestAFormatInMemoryConforms(t *testing.T) { tabletest.Run(t, "memory") }

func TestAQueryListsOnlyTheFilesThatItsFilterNeeds(t *testing.T) {
	s := dataframetest.Session(t)
	const create = "CREATE TABLE t USING memory PARTITIONED BY (part) AS SELECT id, id % 10 AS part FROM range(100)"
	if _, err := s.Exec(t.Context(), create); err != nil {
		t.Fatal(err)
	}
	locatedFiles.Store(0)
	dataframetest.Equal(t, s.SQL("SELECT count(*) FROM (SELECT part + 0 AS p FROM t WHERE id >= 0) WHERE p < 2"), []int64{20})
	if located := locatedFiles.Load(); located != 2 {
		t.Errorf("the scan was given %d of 10 files, want 2", located)
	}
}

func TestStatementsThatAFormatLacksAreRefused(t *testing.T) {
	s := dataframetest.Session(t)
	if _, err := s.Exec(t.Context(), "CREATE TABLE t (id bigint) USING memory"); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{
		"OPTIMIZE t", "VACUUM t", "DESCRIBE HISTORY t", "ALTER TABLE t ADD COLUMN n int",
		"MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, 2 AS n) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *",
	} {
		if _, err := s.Exec(t.Context(), statement); !fault.HasClass(err, "UNSUPPORTED_FEATURE") {
			t.Errorf("%s: got %v", statement, err)
		}
	}
}

// version is a table at one moment. It is never changed.
type version struct {
	number     int64
	definition *table.Definition // nil before the table is made
	files      []*memoryFile
	apps       map[string]int64
}

// latest has the newest version of each table, by location.
var latest = struct {
	sync.Mutex
	versions map[string]version
}{versions: map[string]version{}}

var locatedFiles atomic.Int64

type memoryFormat struct{}

func (memoryFormat) Transactional() bool { return true }

func (memoryFormat) Open(st *session.Statement, entry *catalog.Entry) (table.Table, error) {
	location, err := store.Canonical(entry.Location)
	return memoryTable{st, location}, err
}

func (memoryFormat) Scan(st *session.Statement, read *logical.Read) (*logical.Node, error) {
	location, err := store.Canonical(read.Paths[0])
	snapshot := memoryTable{st, location}.pinned()
	if err != nil || snapshot.definition == nil {
		return nil, cmp.Or[error](err, fault.New("PATH_NOT_FOUND", "there is no table at %s", location))
	}
	var rows int64
	for _, file := range snapshot.files {
		rows += int64(len(file.rows))
	}
	return table.DeferredScan(st.Functions, snapshot, rows), nil
}

type memoryTable struct {
	st       *session.Statement
	location string
}

type pinnedVersions map[string]version

func (t memoryTable) pinned() memorySnapshot {
	pinned := session.Pinned[pinnedVersions](t.st)
	if *pinned == nil {
		latest.Lock()
		defer latest.Unlock()
		*pinned = maps.Clone(latest.versions)
	}
	return memorySnapshot{t.location, (*pinned)[t.location]}
}

func (t memoryTable) Definition() (*table.Definition, error) { return t.pinned().definition, nil }

func (t memoryTable) Create(s *sql.CreateTable, _ bool) (session.Result, error) {
	if s.Query == nil && s.Columns == nil { // The statement adopts the table that is there.
		return session.Result{}, nil
	}
	return t.transact("CREATE TABLE", func(tx *memoryTransaction) (err error) {
		rows := logical.NewValues(nil)
		if s.Query != nil {
			if rows, err = analyzer.Plan(t.st, s.Query); err != nil {
				return err
			}
		}
		tx.definition = &table.Definition{Columns: table.ColumnsOf(rows.Schema()), PartitionBy: s.PartitionBy}
		for _, declared := range s.Columns {
			field := types.Field{Name: declared.Name, Type: declared.Type}
			column := &table.Column{Field: field, Declared: declared.Field, Default: declared.DefaultText}
			tx.definition.Columns = append(tx.definition.Columns, column)
		}
		return dml.In(t.st, tx).Write(rows, table.Write{Mode: sql.Overwrite})
	})
}

func (t memoryTable) Write(w table.Write) (session.Result, error) {
	return t.transact("WRITE", func(tx *memoryTransaction) error {
		if tx.definition != nil && w.Mode == sql.Ignore {
			return nil
		} else if tx.definition != nil && w.Mode == sql.ErrorIfExists {
			return fault.New("PATH_ALREADY_EXISTS", "there is already a table at %s", t.location)
		}
		rows, err := w.Rows()
		if err != nil {
			return err
		}
		if tx.definition == nil {
			tx.definition = &table.Definition{Columns: table.ColumnsOf(rows.Schema()), PartitionBy: w.PartitionBy}
		}
		return dml.In(t.st, tx).Write(rows, w)
	})
}

func (t memoryTable) Transact(operation string, prepare func(table.Transaction) error) (session.Result, error) {
	return t.transact(operation, func(tx *memoryTransaction) error { return prepare(tx) })
}

func (t memoryTable) transact(operation string, prepare func(*memoryTransaction) error) (session.Result, error) {
	base := t.pinned()
	record := table.Record{Operation: operation, Parameters: map[string]string{}, Metrics: map[string]int64{}}
	tx := &memoryTransaction{memorySnapshot: base, st: t.st, record: record}
	skipped := session.Result{Commit: &session.Commit{Version: base.number, Skipped: true, Metrics: record.Metrics}}
	if app := t.st.Commit.App; app != nil {
		if stored, found := base.apps[app.AppID]; found && stored >= app.Version {
			return skipped, nil
		}
	}
	if err := prepare(tx); err != nil {
		return session.Result{}, err
	}
	if len(tx.added)+len(tx.removed) == 0 && tx.definition == base.definition {
		return skipped, nil
	}
	number, err := tx.commit(base.version)
	return session.Result{Commit: &session.Commit{Version: number, Metrics: record.Metrics}}, err
}

type memorySnapshot struct {
	location string
	version
}

func (s memorySnapshot) Definition() *table.Definition { return s.definition }

func (s memorySnapshot) Layout() table.Layout {
	layout := table.Layout{Table: table.ID{Format: "memory", Location: s.location}, FileFormat: "memory_rows"}
	for i, field := range s.definition.Columns.Schema() {
		column := plan.ScanColumn{Field: field, Index: i}
		if p := slices.Index(s.definition.PartitionBy, field.Name); p >= 0 {
			column.Origin, column.Index = plan.FromPartition, p
		}
		layout.Columns = append(layout.Columns, column)
	}
	return layout
}

func (s memorySnapshot) Files(filter *table.Filter) (files []table.File, err error) {
	for _, file := range s.files {
		if filter.MayMatch(file) {
			files = append(files, file)
		}
	}
	return files, nil
}

func (memorySnapshot) Locate(files []table.File) (located []plan.File, err error) {
	locatedFiles.Add(int64(len(files)))
	for _, listed := range files {
		file := listed.(*memoryFile)
		entry := store.Entry{Path: file.path, Size: int64(len(file.rows))}
		located = append(located, plan.File{Entry: entry, Partition: file.partition.Values, Rows: int64(len(file.rows))})
	}
	return located, nil
}

type memoryTransaction struct {
	memorySnapshot
	st             *session.Statement
	record         table.Record
	dependencies   []*table.Filter
	added, removed []*memoryFile
}

func (tx *memoryTransaction) Record() table.Record { return tx.record }

func (tx *memoryTransaction) Allows(table.Removal) error { return nil }

func (tx *memoryTransaction) DependOn(filter *table.Filter) {
	tx.dependencies = append(tx.dependencies, filter)
}

func (tx *memoryTransaction) RemoveFiles(files []table.File) {
	for _, file := range files {
		tx.removed = append(tx.removed, file.(*memoryFile))
	}
}

func (tx *memoryTransaction) Append(rows *logical.Node, _ format.Options) (appended table.Appended, err error) {
	files, err := writeMemoryFiles(tx.st, rows, tx.definition)
	for _, file := range files {
		appended.Files = append(appended.Files, file)
		appended.Rows += int64(len(file.rows))
	}
	tx.added = append(tx.added, files...)
	return appended, err
}

func (tx *memoryTransaction) ChangeRows(change table.RowChange) (int64, error) {
	tx.RemoveFiles(change.Touched())
	rows, copied, err := change.CopyOnWrite(tx)
	if err == nil && rows != nil {
		_, err = tx.Append(rows, nil)
	}
	return copied, err
}

// commit applies the transaction to the newest version, unless that differs from base in what it depends on.
func (tx *memoryTransaction) commit(base version) (int64, error) {
	latest.Lock()
	defer latest.Unlock()
	now := latest.versions[tx.location]
	changed := slices.Concat(without(now.files, base.files), without(base.files, now.files))
	if now.definition != base.definition || slices.ContainsFunc(changed, tx.dependsOn) {
		return 0, fault.New("CONCURRENT_CHANGE", "another writer has changed rows that this statement read")
	}
	next := version{now.number + 1, tx.definition, append(without(now.files, tx.removed), tx.added...), map[string]int64{}}
	maps.Copy(next.apps, now.apps)
	if app := tx.st.Commit.App; app != nil {
		next.apps[app.AppID] = app.Version
	}
	latest.versions[tx.location] = next
	return next.number, nil
}

func (tx *memoryTransaction) dependsOn(file *memoryFile) bool {
	matches := func(filter *table.Filter) bool { return filter.MayMatch(file) }
	return slices.Contains(tx.removed, file) || slices.ContainsFunc(tx.dependencies, matches)
}

func without(files, others []*memoryFile) []*memoryFile {
	return slices.DeleteFunc(slices.Clone(files), func(file *memoryFile) bool { return slices.Contains(others, file) })
}
