// Package shuffle holds what a stage produced, in memory or on disk, reports its sizes, and serves slices of it.
//
// Output is kept in blocks of some thousands of rows. Within a block the rows are ordered by
// partition or by sort key, so that any slice is one run of each block.
package shuffle

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/spill"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Slice names a part of a stage's output. It is plain data.
type Slice struct {
	// From and To bound its partitions. If the rows were not partitioned, each unit of the stage counts as a partition.
	From, To int
	// Low and High bound the keys of sorted output instead. High is exclusive, and nil is no bound.
	Low, High []byte
	// If Pieces is not 0, the rows are cut into so many shares of about equal size, and the slice has only share number Piece.
	Piece, Pieces int
}

// Equal reports whether two slices name the same part.
func (s Slice) Equal(other Slice) bool {
	return s.From == other.From && s.To == other.To && s.Piece == other.Piece && s.Pieces == other.Pieces &&
		bytes.Equal(s.Low, other.Low) && bytes.Equal(s.High, other.High) && (s.High == nil) == (other.High == nil)
}

// Everything is the slice of all rows.
var Everything = Slice{To: 1<<31 - 1}

// Layout says how a stage's output is arranged.
type Layout struct {
	Schema     types.Schema
	Partitions int              // of partitioned output; 0 otherwise
	Order      []vector.SortKey // of sorted output
	BreakTies  bool             // rows with equal keys may fall in different slices, in their order of arrival
}

// Output is what one task wrote: a list of blocks, each in memory or, once the budget is used up, in one spill file.
//
// Each worker adds blocks through a Writer of its own, at the same time as the others. When all have flushed, Finish
// measures the output. From then on it does not change, and any number of Readers may read it until it is closed.
type Output struct {
	Layout
	spillDir string
	spilled  atomic.Int64

	mutex    sync.Mutex
	blocks   []*block
	reserved *memory.Reservation
	file     *spill.File
}

// block holds rows in segments. It has one segment for each partition, or segments of a fixed length if the rows are sorted.
type block struct {
	unit, number int      // its place in the order of the stage's rows
	first        int      // the partition of its first segment
	starts       []int32  // each segment's first row, and then the number of rows
	keys         [][]byte // if the rows are sorted, the key of each segment's first row
	bytes        int64    // that the rows take as vectors
	columns      []packedColumn

	// A spilled block has these in place of its columns.
	outline outline
	offsets []int64 // of each segment in the file, and then their end
}

// NewOutput makes an empty output that spills to spillDir when budget is used up.
func NewOutput(layout Layout, budget memory.Budget, spillDir string) *Output {
	return &Output{Layout: layout, spillDir: spillDir, reserved: budget.Reserve()}
}

// admit reserves memory for a block, or else gives the file in which it must go.
func (o *Output) admit(b *block, bytes int64) (file *spill.File, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.blocks = append(o.blocks, b)
	if o.reserved.TryResize(o.reserved.Bytes() + bytes) {
		return nil, nil
	}
	if o.file == nil {
		o.file, err = spill.Create(o.spillDir)
	}
	return o.file, err
}

// Stats describes a stage's output, or a part of it. It is plain data.
type Stats struct {
	Rows, Bytes, Spilled int64
	Partitions           []Size   // of output that is not sorted
	Samples              []Sample // of sorted output, in no order
}

// Size is a number of rows, and about their bytes in memory.
type Size struct{ Rows, Bytes int64 }

// Sample is the key of a row that stands for the Bytes that follow it in its block.
type Sample struct {
	Key   []byte
	Bytes int64
}

// Finish ends the writing, and measures the output.
func (o *Output) Finish() Stats {
	slices.SortFunc(o.blocks, func(a, b *block) int { return cmp.Or(a.unit-b.unit, a.number-b.number) })
	stats := Stats{Spilled: o.spilled.Load()}
	for _, b := range o.blocks {
		rows := int64(b.starts[len(b.starts)-1])
		stats.Rows, stats.Bytes = stats.Rows+rows, stats.Bytes+b.bytes
		if b.keys == nil {
			stats.cover(b.first + len(b.starts) - 1)
		}
		for s := range len(b.starts) - 1 {
			n := int64(b.starts[s+1] - b.starts[s])
			size := Size{n, (b.bytes*n + rows - 1) / rows}
			if b.keys != nil {
				stats.Samples = append(stats.Samples, Sample{b.keys[s], size.Bytes})
			} else {
				stats.Partitions[b.first+s].add(size)
			}
		}
	}
	return stats
}

func (s *Size) add(other Size) { s.Rows, s.Bytes = s.Rows+other.Rows, s.Bytes+other.Bytes }

func (s *Stats) cover(partitions int) {
	s.Partitions = memory.ExtendZero(s.Partitions, max(len(s.Partitions), partitions))
}

// Add takes in the stats of another task of the same stage.
func (s *Stats) Add(other Stats) {
	s.Rows = s.Rows + other.Rows
	s.Bytes = s.Bytes + other.Bytes
	s.Spilled = s.Spilled + other.Spilled
	s.Samples = append(s.Samples, other.Samples...)
	s.cover(len(other.Partitions))
	for p, size := range other.Partitions {
		s.Partitions[p].add(size)
	}
}

// Close frees the output's memory and its spill file.
func (o *Output) Close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.reserved.Release()
	if o.file != nil {
		o.file.Close()
	}
	o.blocks, o.file = nil, nil
}
