// Package scan reads files: it skips what cannot match, and decodes only rows that pass the filters.
package scan

import (
	"context"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Scan is a scan with the keys that reached it at run time.
//
// The scheduler calls [Scan.Plan] once, to prune files and row groups and to list the splits that remain. Each worker
// then calls [Scan.NewOperator]. A Scan is a read-only value, so workers share it.
type Scan struct {
	*plan.Scan
	Functions *function.Env
	Input     format.Input
	Keys      []*keys.Set  // for each of KeyFilters
	Schema    types.Schema // of the output, whose structs may name their fields otherwise than the files do
	Slots     int          // that will read it, or 0 if its splits must not depend on that

	// mustRead, if set, picks the row groups to read by their statistics. The rest are only counted.
	mustRead func(stats func(column int) format.Stats) bool
}

// Summary says what a scan will read, and what it has skipped.
type Summary struct {
	Label            string `json:"label"`
	Files            int64  `json:"files"`
	FilesSkipped     int64  `json:"filesSkipped"`
	RowGroups        int64  `json:"rowGroups"`
	RowGroupsSkipped int64  `json:"rowGroupsSkipped"`
	Bytes            int64  `json:"bytes"` // of the columns that it needs
	BytesSkipped     int64  `json:"bytesSkipped"`
}

// countOnly is the Start of a split whose End rows need no reading. Columns from the data are NULL in them.
const countOnly = -1

// Plan returns the scan with the splits that may hold wanted rows.
func (s Scan) Plan(ctx context.Context) (*plan.Scan, Summary, error) {
	planned, summary := *s.Scan, Summary{Label: s.Label}
	source, err := format.Lookup(s.Format)
	if err != nil {
		return nil, summary, err
	}
	s.Input.Options, s.Scan = s.Options, &planned
	wanted, err := s.filterFiles()
	if err != nil {
		return nil, summary, err
	}
	splits := make([][]format.Split, len(s.Files))
	skipped := make([]format.Skipped, len(s.Files))
	needsRows := slices.ContainsFunc(s.Columns, func(c plan.ScanColumn) bool { return !isFileConstant(c) })
	var toOpen []int32
	for _, f := range wanted {
		switch file := &s.Files[f]; {
		case s.mustRead == nil && !s.mayMatch(func(c int) format.Stats { return s.fileStats(file, c) }):
		case !needsRows && file.Rows > 0:
			splits[f] = []format.Split{{Start: countOnly, End: file.Rows}}
		default:
			toOpen = append(toOpen, f)
		}
	}
	err = store.Each(toOpen, func(_ int, f int32) (err error) {
		request := s.request(&s.Files[f])
		request.Files, request.Slots = len(toOpen), s.Slots
		splits[f], skipped[f], err = source.Split(ctx, s.Input, s.Files[f].Entry, request)
		return err
	})
	taper(splits, s.Slots)
	planned.Files = withVersions(s.Files, splits)
	for f, file := range s.Files {
		if len(splits[f]) > 0 {
			summary.Files++
		} else {
			summary.FilesSkipped++
			if skipped[f].Splits == 0 {
				summary.BytesSkipped += file.Size
			}
		}
		if s.mustRead != nil && skipped[f].Rows > 0 {
			splits[f] = append(splits[f], format.Split{Start: countOnly, End: skipped[f].Rows})
		}
		summary.RowGroupsSkipped += skipped[f].Splits
		summary.BytesSkipped += skipped[f].Bytes
		for _, split := range splits[f] {
			planned.Splits = append(planned.Splits, plan.ScanSplit{File: f, Start: split.Start, End: split.End, Bytes: split.Bytes})
			summary.RowGroups += split.RowGroups
			summary.Bytes += split.Bytes
		}
	}
	return &planned, summary, err
}

// withVersions pins each file to the version that its splits were cut from, for the executors that will read them.
// A listing has given most files their version already, but a table's log does not.
func withVersions(files []plan.File, splits [][]format.Split) []plan.File {
	pinned := slices.Clone(files)
	for f := range pinned {
		if pinned[f].Version == "" && len(splits[f]) > 0 {
			pinned[f].Version = splits[f][0].File.Version
		}
	}
	return pinned
}

func isFileConstant(c plan.ScanColumn) bool {
	return c.Origin != plan.FromData && c.Origin != plan.FromRowIndex
}

// constant is the value of a column that is the same throughout file f.
func (s Scan) constant(c plan.ScanColumn, f int) vector.Value {
	file := &s.Files[f]
	switch c.Origin {
	case plan.FromPartition:
		return file.Partition[c.Index]
	case plan.FromPath:
		return vector.Value{Text: file.Path}
	case plan.FromSize:
		return vector.Value{Int: file.Size}
	case plan.FromModified:
		return vector.Value{Int: file.Modified.UnixMicro()}
	default:
		return vector.Value{Int: int64(f)}
	}
}

// filterFiles evaluates the filters that need no row of a file, such as those on partition columns. It removes them
// from the scan, and lists the files that pass.
func (s Scan) filterFiles() ([]int32, error) {
	wanted := slices.Clone(vector.AllRows(len(s.Files)))
	var rest []*plan.Expr
	for _, filter := range s.Filters {
		compact, used := filter.Compact()
		if expr.IsVolatile(s.Functions, filter) || slices.ContainsFunc(used, func(c int) bool { return !isFileConstant(s.Columns[c]) }) {
			rest = append(rest, filter)
			continue
		}
		files := &vector.Batch{Len: len(wanted)}
		for _, c := range used {
			column := vector.New(s.Columns[c].Field.Type, len(wanted))
			for i, f := range wanted {
				column.Set(i, s.constant(s.Columns[c], int(f)))
			}
			files.Columns = append(files.Columns, column)
		}
		program, err := expr.Compile(s.Functions, nil, compact)
		if err != nil {
			return nil, err
		}
		passing, err := program.Select(files, nil)
		if err != nil {
			// Another filter may drop all the rows of the file on which this one fails, so the rows must decide.
			rest = append(rest, filter)
			continue
		}
		vector.Gather(wanted, wanted, passing)
		wanted = wanted[:len(passing)]
	}
	s.Filters = rest
	return wanted, nil
}

// fileStats is what is known of a column without opening the file, which may be nil.
func (s Scan) fileStats(file *plan.File, column int) format.Stats {
	switch c := s.Columns[column]; {
	case file == nil:
	case c.Origin == plan.FromPartition:
		x := file.Partition[c.Index]
		return format.Stats{HasMin: !x.Null, HasMax: !x.Null, Min: x, Max: x, NoNulls: !x.Null, AllNull: x.Null}
	case c.Origin == plan.FromData && file.Stats != nil:
		return file.Stats.Column(c.Index)
	}
	return format.Stats{}
}

func (s Scan) mayMatch(stats func(column int) format.Stats) bool {
	if s.mustRead != nil {
		return s.mustRead(stats)
	}
	for i, set := range s.Keys {
		if !set.MayMatch(stats(s.KeyFilters[i].Column)) {
			return false
		}
	}
	return expr.MayMatch(s.Filters, stats)
}

// dataPositions gives each column's position among those that come from the files.
func (s Scan) dataPositions() []int {
	positions, n := make([]int, len(s.Columns)), 0
	for i, c := range s.Columns {
		positions[i] = n
		n += vector.Bit(c.Origin == plan.FromData)
	}
	return positions
}

// request is what the format is asked for, of one file or, given nil, of any.
func (s Scan) request(file *plan.File) format.Request {
	request := format.Request{Declared: s.Declared}
	for _, c := range s.Columns {
		if c.Origin == plan.FromData {
			request.Columns = append(request.Columns, c.Field)
		}
	}
	if len(s.Filters)+len(s.Keys) == 0 && s.mustRead == nil {
		return request
	}
	positions := s.dataPositions()
	request.MayMatch = func(stats func(int) format.Stats) bool {
		return s.mayMatch(func(c int) format.Stats {
			if s.Columns[c].Origin == plan.FromData {
				return stats(positions[c])
			}
			return s.fileStats(file, c)
		})
	}
	return request
}
