package delta

import (
	"slices"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Scan implements [table.Format]. The log has already listed every file, so the scan gets them all,
// and the engine skips files by their statistics.
func (deltaFormat) Scan(st *session.Statement, read *logical.Read) (*logical.Node, error) {
	if len(read.Paths) != 1 || read.Schema != nil {
		return nil, fault.New("INVALID_OPTIONS", "a Delta table is read from one path, with the columns that its log gives")
	}
	t, err := open(st, &catalog.Entry{Format: Name, Location: read.Paths[0]})
	if err != nil {
		return nil, err
	}
	if err := checkFeedOptions(read.Options); err != nil {
		return nil, err
	}
	version, err := t.versionToRead(read.Options)
	if err != nil {
		return nil, err
	} else if table.ChangeFeedOption.Bool(read.Options) {
		return t.scanFeed(version, read.Options)
	}
	s := &snapshot{st: st, base: version, definition: &version.Definition}
	scan, err := s.scanOf(version.Files)
	if err != nil {
		return nil, err
	}
	s.estimate(scan.Op)
	return scan.Node(), nil
}

func (t *Table) versionToRead(options format.Options) (*deltalog.Snapshot, error) {
	if version, timestamp := table.VersionOption.Text(options), table.TimestampOption.Text(options); version+timestamp != "" {
		return t.asOf(version, timestamp, false)
	}
	version, err := t.pinned()
	if err == nil && !version.Exists() {
		return t.versionInPath()
	}
	return version, err
}

// versionInPath reads a path such as orders@v12, at which there is no table, as a version of the table orders.
func (t *Table) versionInPath() (*deltalog.Snapshot, error) {
	dir := t.log.Dir()
	at := strings.LastIndexByte(dir, '@')
	version, timestamp := sql.VersionSuffix(dir[at+1:])
	if at <= 0 || version+timestamp == "" {
		return nil, noTable(dir)
	}
	named, err := open(t.st, &catalog.Entry{Format: Name, Location: dir[:at]})
	if err != nil {
		return nil, err
	}
	return named.asOf(version, timestamp, false)
}

// snapshot implements [table.Snapshot]: it has the files of one version of the log, and reads them
// under a definition that may be newer than that version.
type snapshot struct {
	st         *session.Statement
	base       *deltalog.Snapshot
	definition *deltalog.Definition
	parser     *partitionParser // for definition; made on first use
}

func (s *snapshot) dir() string { return s.base.Table.Dir() }

func (s *snapshot) partitions() *partitionParser {
	if s.parser == nil || s.parser.definition != s.definition {
		s.parser = newPartitionParser(s.definition, s.st.Files.Zone)
	}
	return s.parser
}

func (s *snapshot) Definition() *table.Definition { return definitionOf(s.definition) }

func (s *snapshot) Layout() table.Layout {
	d, partitions := s.definition, s.definition.Partitions()
	layout := table.Layout{Table: table.ID{Format: Name, Location: s.dir()}, FileFormat: dataFormat, RowTracking: rowTrackingOf(d)}
	for i, field := range d.Columns.Stored(d.MatchesByID()) {
		column := plan.ScanColumn{Field: field, Index: i}
		if p := slices.Index(partitions, d.Columns[i]); p >= 0 {
			column.Origin, column.Index = plan.FromPartition, p
		}
		layout.Columns = append(layout.Columns, column)
	}
	return layout
}

func (s *snapshot) Files(filter *table.Filter) ([]table.File, error) {
	return slices.DeleteFunc(s.wrap(s.base.Files), func(file table.File) bool { return !filter.MayMatch(file) }), nil
}

// Locate reads the files' deletion vectors, in parallel.
func (s *snapshot) Locate(files []table.File) ([]plan.File, error) {
	located := make([]plan.File, len(files))
	_, _, tracksRows := s.definition.RowTrackingColumns()
	for i, file := range files {
		partition, err := file.Partition()
		if err != nil {
			return nil, err
		}
		add := file.(*dataFile).File
		rows, _ := add.Rows()
		modified := time.UnixMilli(add.ModificationTime)
		located[i] = plan.File{
			Entry:     store.Entry{Path: s.base.Table.Locate(add.Path), Size: add.Size, Modified: modified},
			Partition: partition.Values,
			Stats:     file,
			Rows:      rows,
		}
		if tracksRows {
			located[i].Partition = withRowNumbers(partition.Values, add)
		}
	}
	return located, s.base.Table.EachDeletionVector(s.st.Context, unwrap(files), func(i int, deleted *roaring64.Bitmap) (err error) {
		located[i].Deleted, err = deleted.ToBytes()
		return err
	})
}

func (s *snapshot) scanOf(files []*deltalog.File) (*table.Scan, error) {
	return table.ScanOf(s, s.wrap(files))
}

// dataFile implements [table.File] for an add action of the log.
type dataFile struct {
	*deltalog.File
	parser *partitionParser
}

func (f *dataFile) Partition() (table.Partition, error) { return f.parser.parse(f.File) }

// wrap turns the log's files into the contract's, and unwrap turns them back.
func (s *snapshot) wrap(adds []*deltalog.File) []table.File {
	parser := s.partitions()
	wrapped := make([]dataFile, len(adds))
	files := make([]table.File, len(adds))
	for i, add := range adds {
		wrapped[i] = dataFile{add, parser}
		files[i] = &wrapped[i]
	}
	return files
}

func unwrap(files []table.File) []*deltalog.File {
	adds := make([]*deltalog.File, len(files))
	for i, file := range files {
		adds[i] = file.(*dataFile).File
	}
	return adds
}

// estimate describes a scan's columns for the optimizer. If the files are few it reads their footers,
// which also tell of distinct values. Otherwise it takes the log's bounds for a sample of the files.
func (s *snapshot) estimate(scan *logical.Files) {
	const fewFiles, fewRows, sampledBounds = 16, 10_000, 1024
	files, d := scan.Files, s.definition
	var described format.Description
	if len(files) <= fewFiles && scan.Rows > fewRows {
		entries := make([]store.Entry, len(files))
		for i, file := range files {
			entries[i] = file.Entry
		}
		// A file that cannot be read should fail only a query that needs it.
		described, _ = parquet.Format{}.Describe(s.st.Context, s.st.Files, entries, d.Columns.Stored(d.MatchesByID()))
	}
	step := 1 + len(files)*len(scan.Sources)/sampledBounds
	for i := range scan.Sources {
		source := &scan.Sources[i]
		switch {
		case source.Origin == plan.FromPartition:
			source.Stats = s.partitions().estimate(source.Index)
		case i < len(described.Columns):
			source.Stats = described.Columns[i]
		default:
			for f := len(files) - 1; f >= 0; f -= step {
				widenBounds(&source.Stats, source.Field.Type, files[f].Stats.Column(i))
			}
		}
	}
}

// widenBounds extends s to cover the bounds of other, where that has any.
func widenBounds(s *format.Stats, t types.Type, other format.Stats) {
	if other.HasMin && (!s.HasMin || vector.CompareValues(t, other.Min, s.Min) < 0) {
		s.HasMin, s.Min = true, other.Min
	}
	if other.HasMax && (!s.HasMax || vector.CompareValues(t, other.Max, s.Max) > 0) {
		s.HasMax, s.Max = true, other.Max
	}
}
