package delta

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

var changeTypeField = types.Field{Name: deltalog.ChangeTypeColumn, Type: types.String}

// checkFeedOptions refuses the options of a read that contradict each other.
func checkFeedOptions(options format.Options) error {
	given := func(candidates ...*format.Option) int {
		return len(slices.DeleteFunc(candidates, func(o *format.Option) bool { return !o.IsGiven(options) }))
	}
	starts := given(table.StartingVersionOption, table.StartingTimestampOption)
	ends := given(table.EndingVersionOption, table.EndingTimestampOption)
	switch readsFeed := table.ChangeFeedOption.Bool(options); {
	case !readsFeed && starts+ends > 0:
		return fault.New("INVALID_OPTIONS", "startingVersion, endingVersion and their timestamps need the option readChangeFeed")
	case !readsFeed:
		return nil
	case starts == 0:
		return fault.New("DELTA_NO_START_FOR_CDC_READ", "readChangeFeed needs startingVersion or startingTimestamp")
	case starts > 1 || ends > 1:
		return fault.New("DELTA_MULTIPLE_CDC_BOUNDARY", "give each end of the range as a version or as a timestamp, not both")
	case given(table.VersionOption, table.TimestampOption) > 0:
		return fault.New("INVALID_OPTIONS", "readChangeFeed takes a range of versions, and no versionAsOf or timestampAsOf")
	}
	return nil
}

// scanFeed returns a plan of the changes in the range that the options give, up to the version present.
// It has one scan for the change data files, and one for the data files of the commits that have none.
func (t *Table) scanFeed(present *deltalog.Snapshot, options format.Options) (*logical.Node, error) {
	start, err := t.feedStart(options)
	if err != nil {
		return nil, err
	}
	end, err := t.feedEnd(options)
	if err != nil {
		return nil, err
	}
	feed, err := present.Feed(t.st.Context, start, end)
	if err != nil {
		return nil, err
	}
	s := &snapshot{st: t.st, base: present, definition: feed.Definition}
	var scans []*logical.Node
	for _, hasStoredType := range []bool{true, false} {
		changes := slices.DeleteFunc(slices.Clone(feed.Changes), func(c deltalog.Change) bool { return hasStoredType != (c.Type == "") })
		scan, err := s.scanOfChanges(changes)
		if err != nil {
			return nil, err
		}
		if hasStoredType {
			scan.AddColumn(plan.ScanColumn{Field: changeTypeField, Index: noStatistics})
		} else {
			addChangeType(scan, changes)
		}
		scan.AddConstant(types.Field{Name: deltalog.CommitVersionColumn, Type: types.Long},
			func(file int) vector.Value { return vector.Value{Int: changes[file].Version} })
		scan.AddConstant(types.Field{Name: deltalog.CommitTimestampColumn, Type: types.Timestamp},
			func(file int) vector.Value { return vector.Value{Int: changes[file].Time.UnixMicro()} })
		scans = append(scans, scan.Node())
	}
	rows := unionOf(scans...)
	for i, column := range scans[0].Columns {
		rows.Columns[i].Char = column.Char
	}
	return rows, nil
}

// feedStart finds the first version of the range. For a timestamp, that is the first that was not committed before it.
func (t *Table) feedStart(options format.Options) (int64, error) {
	if table.StartingVersionOption.IsGiven(options) {
		return versionIn(options, table.StartingVersionOption)
	}
	at, err := t.timestampIn(options, table.StartingTimestampOption)
	if err != nil {
		return 0, err
	}
	before, err := t.log.VersionAt(t.st.Context, at.Add(-time.Microsecond), true)
	if fault.HasClass(err, "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION") {
		return 0, nil // If the log has lost that version, the read fails, and does not miss changes.
	}
	return before + 1, err
}

func (t *Table) feedEnd(options format.Options) (int64, error) {
	if table.EndingVersionOption.IsGiven(options) {
		return versionIn(options, table.EndingVersionOption)
	} else if !table.EndingTimestampOption.IsGiven(options) {
		return math.MaxInt64, nil
	}
	at, err := t.timestampIn(options, table.EndingTimestampOption)
	if err != nil {
		return 0, err
	}
	return t.log.VersionAt(t.st.Context, at, true)
}

func versionIn(options format.Options, option *format.Option) (int64, error) {
	version, err := strconv.ParseInt(option.Text(options), 10, 64)
	if err != nil {
		return 0, option.Invalid(option.Text(options), "a version's number")
	}
	return version, nil
}

func (t *Table) timestampIn(options format.Options, option *format.Option) (time.Time, error) {
	zone := t.st.Functions.Zone
	micros, ok := text.ParseTimestamp([]byte(option.Text(options)), zone)
	if !ok {
		return time.Time{}, option.Invalid(option.Text(options), "a timestamp")
	}
	return time.UnixMicro(micros).In(zone), nil
}

// scanOfChanges returns a scan with one file for each change, of which it reads only the changed rows.
func (s *snapshot) scanOfChanges(changes []deltalog.Change) (*table.Scan, error) {
	files := make([]*deltalog.File, len(changes))
	for i, change := range changes {
		file := *change.File
		if change.Rows != nil { // The rows take the place of the deletion vector, which then need not be read.
			file.DeletionVector = nil
		}
		files[i] = &file
	}
	located, err := s.Locate(s.wrap(files))
	if err != nil {
		return nil, err
	}
	err = store.Each(changes, func(i int, change deltalog.Change) error {
		if change.Rows == nil {
			return nil
		}
		rows, err := s.base.Table.CountRows(s.st.Context, change.File)
		if err != nil {
			return err
		}
		others := roaring64.New()
		others.AddRange(0, uint64(rows))
		others.AndNot(change.Rows)
		others.RunOptimize()
		located[i].Rows = int64(change.Rows.GetCardinality())
		located[i].Deleted, err = others.ToBytes()
		return err
	})
	scan := table.NewScan(s)
	scan.SetFiles(located)
	return scan, err
}

// addChangeType gives the scan of some changes a column with their types.
func addChangeType(scan *table.Scan, changes []deltalog.Change) {
	scan.AddConstant(changeTypeField, func(file int) vector.Value { return vector.Value{Text: string(changes[file].Type)} })
}

func unionOf(inputs ...*logical.Node) *logical.Node {
	return &logical.Node{Op: new(plan.Union), Inputs: inputs, Columns: logical.NewColumns(inputs[0].Schema())}
}
