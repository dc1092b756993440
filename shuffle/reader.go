package shuffle

import (
	"bytes"
	"sort"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Reader yields slices of some outputs of one stage, for one worker. It visits each block in turn, finds the segments
// that belong to the slice, reads those from disk if the block was spilled, and unpacks them a batch at a time.
type Reader struct {
	outputs       []*Output
	slice         Slice
	output, block int // the next to be opened

	layout        *Layout
	opened        *block
	segment, last int // of a spilled block: those that are still in unread
	unread        []byte
	run           []packedColumn // holds rows of the opened block, the first of which is its row base
	base          int
	at, end       int // the rows of run that are still to come

	buffer   []uint64
	key      []byte
	outlined []packedColumn // the opened block's columns without rows, if it was spilled
	restored []packedColumn
	unpacked []unpacked
	rows     vector.Batch
}

// NewReader reads outputs, in their order.
func NewReader(outputs ...*Output) *Reader { return &Reader{outputs: outputs} }

// Reset makes r read other outputs from its next Start on. It keeps its buffers.
func (r *Reader) Reset(outputs []*Output) { r.outputs = outputs }

// Start begins a slice.
func (r *Reader) Start(slice Slice) error {
	r.slice = slice
	r.output = 0
	r.block = 0
	r.segment = 0
	r.last = 0
	r.at = 0
	r.end = 0
	return nil
}

// Next borrows the slice's next batch, or gives nil at its end.
func (r *Reader) Next() (*vector.Batch, error) {
	from, to, err := r.advance()
	if from == to {
		return nil, err
	}
	r.rows.Len = to - from
	for c := range r.run {
		r.unpackColumn(c, from, to)
	}
	return &r.rows, nil
}

// advance moves past the slice's next batch, and says which rows of r.run those are. There are none at the slice's end.
func (r *Reader) advance() (from, to int, err error) {
	for {
		switch {
		case r.at < r.end:
			from = r.at
			r.at = min(from+vector.BatchRows, r.end)
			return from, r.at, nil
		case r.segment < r.last:
			r.restoreSegment()
		case r.output == len(r.outputs):
			return 0, 0, nil
		case r.block == len(r.outputs[r.output].blocks):
			r.output, r.block = r.output+1, 0
		default:
			r.block++
			if err := r.open(r.outputs[r.output], r.outputs[r.output].blocks[r.block-1]); err != nil {
				return 0, 0, err
			}
		}
	}
}

// Close does nothing: the rows belong to the outputs.
func (r *Reader) Close() {}

func (r *Reader) open(o *Output, b *block) error {
	from, to := b.segments(r.slice)
	if from >= to {
		return nil
	}
	r.layout, r.opened = &o.Layout, b
	if b.offsets == nil {
		r.enter(b.columns, 0, int(b.starts[from]), int(b.starts[to]))
		vector.Keep(touch(r.run, r.at))
		return nil
	}
	// A spilled segment can only be read whole, so one piece takes all its rows. Otherwise each would read the whole slice.
	if s := r.slice; s.Pieces > 0 && vector.Mix(uint64(b.unit)<<32|uint64(b.number))%uint64(s.Pieces) != uint64(s.Piece) {
		return nil
	}
	if b.starts[from] == b.starts[to] {
		return nil
	}
	outline := b.outline
	r.outlined = outline.cutColumns(r.outlined[:0])
	r.buffer = memory.Resize(r.buffer, int(b.offsets[to]-b.offsets[from])/8)
	r.unread, r.segment, r.last = memory.Bytes(r.buffer), from, to
	return o.file.ReadAt(r.unread, b.offsets[from])
}

// touch loads the place of one row in some columns' arrays. A slice has only a short run of each, so these cache misses
// are much of its cost, and in one loop they overlap.
func touch(columns []packedColumn, row int) (sum uint64) {
	for c := range columns {
		column := &columns[c]
		for _, array := range column.arrays() {
			if at := row * array.width; at < len(array.data) {
				sum += uint64(array.data[at])
			}
		}
		if mark := row/markRows - 1; mark >= 0 && mark < len(column.marks) {
			sum += uint64(column.marks[mark])
		}
	}
	return sum
}

func (r *Reader) restoreSegment() {
	from := int(r.opened.starts[r.segment])
	to := int(r.opened.starts[r.segment+1])
	r.segment++
	if from == to {
		return
	}
	r.restored = r.restored[:0]
	for _, column := range r.outlined {
		r.restored = append(r.restored, column.restore(to-from, &r.unread))
	}
	r.enter(r.restored, from, 0, to-from)
}

// enter starts on some rows of run, less any that are outside the slice. Those lie in the first and the last segment.
func (r *Reader) enter(run []packedColumn, base, from, to int) {
	n, s := to-from, r.slice
	if s.Pieces > 0 && r.opened.offsets == nil {
		piece := (s.Piece + r.opened.unit + r.opened.number + base) % s.Pieces // Rotating spreads the rounding over the pieces.
		from, to = from+n*piece/s.Pieces, from+n*(piece+1)/s.Pieces
	}
	r.run, r.base = run, base
	r.unpacked = memory.ExtendZero(r.unpacked, len(run))
	r.rows.Columns = memory.Resize(r.rows.Columns, len(run))
	r.at, r.end = from, to
	if r.slice.Low != nil {
		r.at = r.search(from, min(from+segmentRows, to), r.slice.Low)
	}
	if r.slice.High != nil {
		r.end = r.search(max(to-segmentRows, r.at), to, r.slice.High)
	}
}

// segments is the run of segments that may hold rows of a slice.
func (b *block) segments(s Slice) (from, to int) {
	n := len(b.starts) - 1
	if b.keys == nil {
		return max(s.From-b.first, 0), min(s.To-b.first, n)
	}
	from = sort.Search(n, func(i int) bool { return bytes.Compare(b.keys[i], s.Low) >= 0 })
	to = n
	if s.High != nil {
		to = sort.Search(n, func(i int) bool { return bytes.Compare(b.keys[i], s.High) >= 0 })
	}
	// The segment before begins below the slice, but its later rows, if it has any, may lie within it.
	if from > 0 && b.starts[from]-b.starts[from-1] > 1 {
		from--
	}
	return from, to
}

func (r *Reader) unpackColumn(c, from, to int) {
	r.rows.Columns[c] = r.run[c].unpack(r.layout.Schema[c].Type, from, to, &r.unpacked[c])
}

// search finds, among some rows of the run, the first whose key is not below bound.
func (r *Reader) search(from, to int, bound []byte) int {
	for _, key := range r.layout.Order {
		r.unpackColumn(key.Column, from, to)
	}
	return from + sort.Search(to-from, func(row int) bool {
		r.key = r.layout.rowKey(r.key[:0], &r.rows, row, r.opened, r.base+from+row)
		return bytes.Compare(r.key, bound) >= 0
	})
}
