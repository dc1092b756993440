// Package parquet reads and writes Parquet with its own page loop.
//
// The reader keeps dictionary codes, leaves strings and plain numbers in their page, and touches
// only the pages that hold wanted rows. The writer encodes row groups apart from any file, so that
// workers run in parallel and files are packed by their real sizes.
package parquet

import (
	"context"
	"runtime"
	"sort"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Format is the format "parquet".
type Format struct{}

func init() { format.Register("parquet", Format{}) }

// Capabilities implements format.Capable.
func (Format) Capabilities() format.Capabilities {
	return format.Capabilities{Columnar: true, Statistics: true, RowPositions: true, Typed: true}
}

const (
	remoteRequests = 64
	smallestSplit  = 64 << 10  // rows; smaller row groups are read together
	remoteSplit    = 8 << 20   // bytes that are fetched at once, so that the wait for a reply is shared
	largestSplit   = 256 << 10 // rows; a row group of twice as many is cut

	// A scan with no more splits than this for each slot would leave cores idle, so its row groups are cut finer.
	splitsPerSlot = 2
	// The splits of a small scan may be smaller than a page, since their readers share pages. See [pageCache].
	fineSplit     = 16 << 10 // rows
	fewGroups     = 4        // row groups; a scan of no more is cut into the finest splits
	cachedPerSlot = 16 << 20 // bytes of a file, decompressed
	leastCached   = 64 << 20
	mostCached    = 4 // files
)

// Describe merges the files' schemas by name, and estimates their columns from the footers.
func (Format) Describe(ctx context.Context, in format.Input, files []store.Entry, declared types.Schema) (format.Description, error) {
	description := format.Description{Schema: declared, Options: in.Options}
	footers, err := loadFooters(ctx, in, files)
	if err != nil {
		return description, err
	}
	if declared == nil {
		if description.Schema, err = mergedSchema(footers); err != nil {
			return description, err
		}
	}
	for _, f := range footers {
		description.Rows += f.rows()
	}
	description.Columns = estimateColumns(footers, description.Schema, description.Rows)
	return description, nil
}

func loadFooters(ctx context.Context, in format.Input, files []store.Entry) ([]*footer, error) {
	workers := runtime.GOMAXPROCS(0)
	if len(files) > 0 && isRemote(files[0].Path) {
		workers = remoteRequests
	}
	footers := make([]*footer, len(files))
	var next atomic.Int64
	var group errgroup.Group
	for range min(workers, len(files)) {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			defer next.Store(int64(len(files))) // a failure stops the others
			for i := next.Add(1) - 1; i < int64(len(files)) && err == nil; i = next.Add(1) - 1 {
				if err = ctx.Err(); err == nil {
					footers[i], err = loadFooter(ctx, in, files[i])
				}
			}
			return err
		})
	}
	return footers, group.Wait()
}

func mergedSchema(footers []*footer) (types.Schema, error) {
	if len(footers) == 0 {
		return nil, fault.New("UNABLE_TO_INFER_SCHEMA", "there is no Parquet file to take a schema from; declare one")
	}
	merged := footers[0].schema.root.field.Type
	for i, f := range footers[1:] {
		if f.schema == footers[i].schema {
			continue
		}
		var err error
		if merged, err = mergeTypes("", merged, f.schema.root.field.Type); err != nil {
			return nil, fileError(f.file.Path, "", err)
		}
	}
	return inferred(merged).Fields, nil
}

// Split gives ranges of a file's rows: one for each row group that may match, unless it is tiny or huge.
func (Format) Split(
	ctx context.Context, in format.Input, file store.Entry, request format.Request,
) ([]format.Split, format.Skipped, error) {
	var skipped format.Skipped
	f, err := loadFooter(ctx, in, file)
	if err != nil {
		return nil, skipped, err
	}
	file.Version = f.file.Version
	if format.RescuedColumn.IsGiven(in.Options) {
		request = newRescue(f.schema, request, in.Options).request
	}
	b, err := bind(f.schema, request.Columns)
	if err != nil {
		return nil, skipped, fileError(file.Path, "", err)
	}
	matching := f.matchingGroups(lazyFile{ctx: ctx, files: in.Store, entry: file}, b, request)
	var splits []format.Split
	var expanded int64
	for i := range f.groups {
		group, start := &f.groups[i], f.firsts[i]
		if group.Rows == 0 {
			continue
		}
		var size, bytes int64
		for _, l := range b.leaves {
			chunk := &group.Columns[l.leaf.index].Meta
			size, bytes = size+chunk.CompressedSize, bytes+chunk.Bytes
		}
		if !matching[i] {
			skipped.Splits++
			skipped.Bytes += size
			skipped.Rows += group.Rows
			continue
		}
		expanded += bytes
		last := len(splits) - 1
		if last >= 0 && splits[last].End == start && readTogether(file, f.firsts[i+1]-splits[last].Start, splits[last].Bytes+size) {
			splits[last].End += group.Rows
			splits[last].Bytes += size
			splits[last].RowGroups++
			continue
		}
		// Starting inside a row group means walking its page headers, which is cheap only on
		// local disk, and only where they count rows.
		isCheapToEnter := !isRemote(file.Path) && !b.repeated
		pieces := int64(1)
		if isCheapToEnter {
			pieces = min(max(1, group.Rows/largestSplit), 1024)
		}
		whole := format.Split{File: file, Start: start, End: start + group.Rows, Bytes: size, RowGroups: 1}
		whole.Divisible = isCheapToEnter && group.Rows >= largestSplit
		splits = whole.AppendPieces(splits, pieces)
	}
	if request.Files == 0 || len(splits) == 0 || isRemote(file.Path) || b.repeated {
		return splits, skipped, nil
	}
	return cutForSlots(splits, request, expanded), skipped, nil
}

// cutForSlots cuts a file's splits, whose pages take so many bytes when decompressed, until the scan has work for all slots.
func cutForSlots(splits []format.Split, request format.Request, expanded int64) (fine []format.Split) {
	wanted, planned := int64(splitsPerSlot*max(request.Slots, 2)), int64(len(splits)*request.Files)
	if planned > wanted {
		return splits
	}
	for _, split := range splits {
		rows := split.End - split.Start
		pieces := min(rows/smallestSplit, 2*wanted/planned)
		if expanded <= max(leastCached, cachedPerSlot*int64(request.Slots)) && request.Files <= mostCached {
			pieces = rows / fineSplit
			if planned > fewGroups {
				// Workers that share a row group wait for its pages, so all the groups had better start at once.
				pieces = min(pieces, int64(request.Slots)/planned)
			}
		}
		split.Divisible = split.Divisible && pieces <= 1
		fine = split.AppendPieces(fine, max(1, pieces))
	}
	return fine
}

func readTogether(file store.Entry, rows, bytes int64) bool {
	return rows <= smallestSplit || isRemote(file.Path) && bytes <= remoteSplit && rows <= 2*largestSplit
}

// groupAt finds the row group that holds a row.
func (f *footer) groupAt(row int64) int {
	return sort.Search(len(f.groups), func(i int) bool { return f.firsts[i+1] > row })
}

// NewReader makes a reader whose buffers go back to a pool when it is closed.
func (Format) NewReader(ctx context.Context, in format.Input, request format.Request) (format.Reader, error) {
	r := newReader(ctx, in, request)
	if format.RescuedColumn.IsGiven(in.Options) {
		return &rescuingReader{reader: r, ctx: ctx, given: request}, nil
	}
	return r, nil
}

func newReader(ctx context.Context, in format.Input, request format.Request) *reader {
	return &reader{in: in, request: request, file: lazyFile{ctx: ctx, files: in.Store}}
}
