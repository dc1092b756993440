package shuffle

import (
	"bytes"
	"sort"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Reader yields slices of some outputs of one stage, for one worker.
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

	buffer    []uint64
	key       []byte
	restored  []packedColumn
	unpacked  []unpacked
	rows, out vector.Batch
}

// NewReader reads outputs, in their order.
func NewReader(outputs ...*Output) *Reader { return &Reader{outputs: outputs} }

// Start begins a slice.
func (r *Reader) Start(slice Slice) error {
	r.slice, r.output, r.block, r.segment, r.last, r.at, r.end = slice, 0, 0, 0, 0, 0, 0
	return nil
}

// Next borrows the slice's next batch, or gives nil at its end.
func (r *Reader) Next() (*vector.Batch, error) {
	for {
		switch {
		case r.at < r.end:
			if batch := r.unpack(); batch.Len > 0 {
				return batch, nil
			}
		case r.segment < r.last:
			r.restoreSegment()
		case r.output == len(r.outputs):
			return nil, nil
		case r.block == len(r.outputs[r.output].blocks):
			r.output, r.block = r.output+1, 0
		default:
			r.block++
			if err := r.open(r.outputs[r.output], r.outputs[r.output].blocks[r.block-1]); err != nil {
				return nil, err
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
		return nil
	}
	r.buffer = memory.Resize(r.buffer, int(b.offsets[to]-b.offsets[from])/8)
	r.unread, r.segment, r.last = memory.Bytes(r.buffer), from, to
	return o.file.ReadAt(r.unread, b.offsets[from])
}

func (r *Reader) restoreSegment() {
	from, to := int(r.opened.starts[r.segment]), int(r.opened.starts[r.segment+1])
	if r.segment++; from == to {
		return
	}
	r.restored = r.restored[:0]
	for c, column := range r.opened.columns {
		r.restored = append(r.restored, column.restore(r.layout.Schema[c].Type, to-from, &r.unread))
	}
	r.enter(r.restored, from, 0, to-from)
}

// enter starts on some rows of run, or on the slice's piece of them.
func (r *Reader) enter(run []packedColumn, base, from, to int) {
	if n, s := to-from, r.slice; s.Pieces > 0 {
		piece := (s.Piece + r.opened.unit + r.opened.number + base) % s.Pieces // rotates who gets the odd rows
		from, to = from+n*piece/s.Pieces, from+n*(piece+1)/s.Pieces
	}
	r.run, r.base, r.at, r.end = run, base, from, to
}

// segments is the run of segments that may hold rows of a slice.
func (b *block) segments(s Slice) (from, to int) {
	n := len(b.starts) - 1
	if b.keys == nil {
		return max(s.From-b.first, 0), min(s.To-b.first, n)
	}
	from, to = sort.Search(n, func(i int) bool { return bytes.Compare(b.keys[i], s.Low) >= 0 }), n
	if s.High != nil {
		to = sort.Search(n, func(i int) bool { return bytes.Compare(b.keys[i], s.High) >= 0 })
	}
	return max(from-1, 0), to
}

// unpack gives the next rows of the run, less any whose keys are outside the slice.
func (r *Reader) unpack() *vector.Batch {
	first := r.at
	r.at = min(first+vector.BatchRows, r.end)
	r.unpacked = memory.ExtendZero(r.unpacked, len(r.run))
	r.rows.Len, r.rows.Columns = r.at-first, r.rows.Columns[:0]
	for c := range r.run {
		r.rows.Columns = append(r.rows.Columns, r.run[c].unpack(r.layout.Schema[c].Type, first, r.at, &r.unpacked[c]))
	}
	if r.slice.Low == nil && r.slice.High == nil {
		return &r.rows
	}
	from, to := r.search(r.base+first, r.slice.Low), r.rows.Len
	if r.slice.High != nil {
		to = r.search(r.base+first, r.slice.High)
	}
	return r.out.Slice(&r.rows, from, to)
}

// search finds the first unpacked row whose key is not below bound. They start at position in their block.
func (r *Reader) search(position int, bound []byte) int {
	reaches := func(row int) bool {
		r.key = r.layout.rowKey(r.key[:0], &r.rows, row, r.opened, position+row)
		return bytes.Compare(r.key, bound) >= 0
	}
	switch {
	case reaches(0):
		return 0
	case !reaches(r.rows.Len - 1):
		return r.rows.Len
	default:
		return sort.Search(r.rows.Len, reaches)
	}
}
