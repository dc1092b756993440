// Package delta is the table format of Delta Lake. It puts package io/delta, which reads and writes
// the log, behind the contract of package table, and adds the statements that need the engine:
// OPTIMIZE, COPY INTO, ALTER TABLE and CONVERT.
package delta

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
)

// Name is the format's name.
const Name = "delta"

func init() { table.Register(Name, deltaFormat{}) }

type deltaFormat struct{}

func (deltaFormat) Transactional() bool { return true }

func (deltaFormat) Open(st *session.Statement, entry *catalog.Entry) (table.Table, error) {
	return open(st, entry)
}

// IsOwnProperty implements [table.PropertyKeeper]. Those that cannot be set are constraints, counters and other engines' features.
func (deltaFormat) IsOwnProperty(key, value string) bool {
	return strings.HasPrefix(key, keyPrefix) || new(deltalog.Definition).Edit().SetProperty(key, value) != nil
}

// IsLeftover implements [table.LeftoverFinder].
func (deltaFormat) IsLeftover(below string, _ store.Entry) bool { return isLeftover(below) }

// isLeftover reports whether a path in a folder that has no log is from a first write that never committed.
func isLeftover(below string) bool {
	name := store.Base(below)
	isTemporary := strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".tmp")
	isInNestedLog := strings.Contains(strings.TrimPrefix(below, "_delta_log/"), "_delta_log/")
	isVector := strings.HasPrefix(name, "deletion_vector_") && strings.HasSuffix(name, ".bin")
	return !isInNestedLog && (isTemporary || isVector || strings.HasPrefix(name, dataFilePrefix))
}

// Table is a Delta table as one statement sees it. The statement pins one version of the log when it
// first looks, and each change is a [transaction] on that version. The log, and not the catalog,
// holds the table's definition.
type Table struct {
	st    *session.Statement
	entry *catalog.Entry
	log   *sharedLog
}

// Delta offers every optional part of the contract.
var _ interface {
	table.Transactional
	table.Alterer
	table.Optimizer
	table.Vacuumer
	table.Versioned
	table.Detailer
	table.Cloner
	table.Loader
	table.Converter
} = (*Table)(nil)

// sharedLog is what all the statements of a session share of one table.
type sharedLog struct {
	*deltalog.Table
	// turns lets statements that keep losing to each other run alone. Each holds one turn, or allTurns.
	turns *semaphore.Weighted
}

const allTurns = 1 << 30

// openLogs keeps the logs that a session has used, so that each statement reads only the newest commits.
type openLogs struct {
	sync.Mutex
	byDir map[string]*sharedLog
}

func open(st *session.Statement, entry *catalog.Entry) (*Table, error) {
	const mostLogs = 64
	log, err := deltalog.Open(st.Files.Store, entry.Location)
	if err != nil {
		return nil, err
	}
	logs := session.Cache[openLogs](st.Session)
	logs.Lock()
	defer logs.Unlock()
	if logs.byDir[log.Dir()] == nil {
		if logs.byDir == nil || len(logs.byDir) == mostLogs {
			logs.byDir = map[string]*sharedLog{}
		}
		logs.byDir[log.Dir()] = &sharedLog{log, semaphore.NewWeighted(allTurns)}
	}
	return &Table{st, entry, logs.byDir[log.Dir()]}, nil
}

// Log returns the table's log, for the parts of the public API that are particular to Delta.
func (t *Table) Log() *deltalog.Table { return t.log.Table }

// Definition implements [table.Table].
func (t *Table) Definition() (*table.Definition, error) {
	version, err := t.pinned()
	if err != nil || !version.Exists() {
		return nil, err
	}
	return definitionOf(&version.Definition), nil
}

// pinnedVersions has a statement's one version of each table, by the table's folder.
type pinnedVersions struct{ byDir map[string]*deltalog.Snapshot }

// pinned returns the version that the statement sees as the table's present. It is empty if there is no table.
func (t *Table) pinned() (*deltalog.Snapshot, error) {
	versions := session.Pinned[pinnedVersions](t.st)
	if version := versions.byDir[t.log.Dir()]; version != nil {
		return version, nil
	}
	version, err := t.log.Latest(t.st.Context)
	if errors.Is(err, deltalog.ErrNoTable) {
		version = t.log.Empty()
	} else if err != nil {
		return nil, err
	}
	if versions.byDir == nil {
		versions.byDir = map[string]*deltalog.Snapshot{}
	}
	versions.byDir[t.log.Dir()] = version
	return version, nil
}

// asOf travels to a version or else to a timestamp, both as users write them. With orLatest, a
// timestamp after the last commit gives the newest version, and not an error.
func (t *Table) asOf(version, timestamp string, orLatest bool) (*deltalog.Snapshot, error) {
	ctx, zone := t.st.Context, t.st.Functions.Zone
	number, err := strconv.ParseInt(version, 10, 64)
	micros, isTimestamp := text.ParseTimestamp([]byte(timestamp), zone)
	switch {
	case version != "" && timestamp != "":
		return nil, fault.New("INVALID_TIME_TRAVEL_SPEC", "give a version or a timestamp, not both")
	case isTimestamp:
		if number, err = t.log.VersionAt(ctx, time.UnixMicro(micros).In(zone), orLatest); err != nil {
			return nil, err
		}
	case err != nil:
		return nil, fault.New("INVALID_TIME_TRAVEL_SPEC", "%q is not a version's number or a timestamp", version+timestamp)
	}
	past, err := t.log.At(ctx, number)
	if err != nil {
		return nil, err
	}
	present, err := t.pinned()
	if err != nil { // The present version may need a feature that the earlier one does not.
		present = t.log.Empty()
	}
	return past, past.CheckFiles(ctx, present)
}

func noTable(dir string) error {
	return fault.New("DELTA_TABLE_NOT_FOUND",
		"%w at %s; CREATE TABLE makes one, and CONVERT TO DELTA adopts Parquet files", deltalog.ErrNoTable, dir)
}
