package catalog

import (
	"errors"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/delta"
)

// Delta is the name of the format.
const Delta = "delta"

func init() { RegisterFormat(Delta, openDelta) }

// CommitOptions are what a program asks of a statement's commit to a Delta table.
type CommitOptions struct {
	App *delta.AppVersion // the statement does nothing if the application has come this far
	// After, if set, is the version that App must still be at; a negative one stands for none.
	After        *int64
	Expectations []Expectation
	UserMetadata string
	Retry        bool // run again after any conflict
}

// Committed is the outcome of a change to a Delta table.
type Committed struct {
	Version int64 // that the change left the table at
	Skipped bool  // nothing was committed
	Metrics map[string]int64
}

// Expectation is an aggregate that the written rows must make true.
type Expectation struct {
	Name      string
	Condition *logical.Term
}

// DeltaLog is a session's handle on a table.
type DeltaLog struct {
	*delta.Table
	// Turns lets statements that keep losing to each other run alone: each holds one turn, or AllTurns.
	Turns *semaphore.Weighted
}

// AllTurns is the size of DeltaLog.Turns.
const AllTurns = 1 << 30

// deltaLogs keeps the tables that a session has used, so that each statement reads only the newest commits.
type deltaLogs struct {
	sync.Mutex
	byDir map[string]*DeltaLog
}

// DeltaLog names the table at a path, which need not exist.
func (s *Session) DeltaLog(path string) (*DeltaLog, error) {
	const mostTables = 64
	table, err := delta.Open(s.Store, path)
	if err != nil {
		return nil, err
	}
	logs := &s.deltaLogs
	logs.Lock()
	defer logs.Unlock()
	if logs.byDir[table.Dir()] == nil {
		if logs.byDir == nil || len(logs.byDir) == mostTables {
			logs.byDir = map[string]*DeltaLog{}
		}
		logs.byDir[table.Dir()] = &DeltaLog{table, semaphore.NewWeighted(AllTurns)}
	}
	return logs.byDir[table.Dir()], nil
}

// Snapshot is the statement's one view of a table's present. It is empty if there is no table.
func (st *Statement) Snapshot(table *delta.Table) (*delta.Snapshot, error) {
	if pinned := st.snapshots[table.Dir()]; pinned != nil {
		return pinned, nil
	}
	s, err := table.Latest(st.Context)
	if errors.Is(err, delta.ErrNoTable) {
		s, err = table.Empty(), nil
	}
	if st.snapshots == nil {
		st.snapshots = map[string]*delta.Snapshot{}
	}
	st.snapshots[table.Dir()] = s
	return s, err
}

// Unpin lets the statement see all tables afresh, for another attempt.
func (st *Statement) Unpin() {
	clear(st.snapshots)
	clear(st.opened)
}

// SnapshotAsOf travels to a version or else a timestamp, as users write them.
func (st *Statement) SnapshotAsOf(table *delta.Table, version, timestamp string, orLatest bool) (s *delta.Snapshot, err error) {
	number, err := strconv.ParseInt(version, 10, 64)
	switch micros, isTime := text.ParseTimestamp([]byte(timestamp), st.Functions.Zone); {
	case version != "" && timestamp != "":
		return nil, fault.New("INVALID_TIME_TRAVEL_SPEC", "give a version or a timestamp, not both")
	case isTime:
		if number, err = table.VersionAt(st.Context, time.UnixMicro(micros).In(st.Functions.Zone), orLatest); err != nil {
			return nil, err
		}
	case err != nil:
		return nil, fault.New("INVALID_TIME_TRAVEL_SPEC", "%q is not a version's number or a timestamp", version+timestamp)
	}
	if s, err = table.At(st.Context, number); err != nil {
		return nil, err
	}
	present, err := st.Snapshot(table)
	if err != nil { // a later version may need a feature that this one does not
		present = table.Empty()
	}
	return s, s.CheckFiles(st.Context, present)
}

// NoDeltaTable is the error for a folder that has none.
func NoDeltaTable(dir string) error {
	return fault.New("DELTA_TABLE_NOT_FOUND", "%w at %s; CREATE TABLE makes one, and CONVERT TO DELTA adopts Parquet files", delta.ErrNoTable, dir)
}

func openDelta(st *Statement, read *logical.Read) (*logical.Node, error) {
	if len(read.Paths) != 1 || read.Schema != nil {
		return nil, fault.New("INVALID_OPTIONS", "a Delta table is read from one path, with the columns that its log gives")
	}
	for _, option := range []string{"readchangefeed", "readchangedata", "startingversion", "startingtimestamp"} {
		if value := read.Options[option]; value != "" && value != "false" {
			return nil, fault.Unsupported("reading the change data feed")
		}
	}
	log, err := st.Session.DeltaLog(read.Paths[0])
	if err != nil {
		return nil, err
	}
	var s *delta.Snapshot
	if version, timestamp := read.Options["versionasof"], read.Options["timestampasof"]; version+timestamp != "" {
		s, err = st.SnapshotAsOf(log.Table, version, timestamp, false)
	} else if s, err = st.Snapshot(log.Table); err == nil && !s.Exists() {
		err = NoDeltaTable(log.Dir())
	}
	if err != nil {
		return nil, err
	}
	scan := deltafiles.NewScan(st.Files, log.Table, &s.Definition)
	if err := scan.Fill(st.Context, s.Files); err != nil {
		return nil, err
	}
	scan.Estimate(st.Context)
	return scan.Node(), nil
}
