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

	layout *Layout
	opened *block
	unread []byte        // spilled segments that are still to be decoded
	run    *vector.Batch // holds rows of the opened block, the first of which is its row base
	base   int
	at     int // the next row of run to yield, up to end
	end    int

	buffer       []uint64
	key          []byte
	decoded, out vector.Batch
}

// NewReader reads outputs, in their order.
func NewReader(outputs ...*Output) *Reader { return &Reader{outputs: outputs} }

// Start begins a slice.
func (r *Reader) Start(slice Slice) error {
	r.slice, r.output, r.block, r.unread, r.at, r.end = slice, 0, 0, nil, 0, 0
	return nil
}

// Next borrows the slice's next batch, or gives nil at its end.
func (r *Reader) Next() (*vector.Batch, error) {
	for r.at == r.end {
		switch {
		case len(r.unread) > 0:
			r.base += r.decoded.Len
			r.unread = r.decoded.Decode(r.layout.Schema, r.unread)
			r.trim(&r.decoded, 0, r.decoded.Len)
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
	from := r.at
	r.at = min(from+vector.BatchRows, r.end)
	return r.out.Slice(r.run, from, r.at), nil
}

// Close does nothing: the rows belong to the outputs.
func (r *Reader) Close() {}

func (r *Reader) open(o *Output, b *block) error {
	from, to := b.segments(r.slice)
	if from >= to {
		return nil
	}
	r.layout, r.opened = &o.Layout, b
	if b.rows != nil {
		r.base = 0
		r.trim(b.rows, int(b.starts[from]), int(b.starts[to]))
		return nil
	}
	r.buffer = memory.Resize(r.buffer, int(b.offsets[to]-b.offsets[from])/8)
	r.unread, r.base, r.decoded.Len = memory.Bytes(r.buffer), int(b.starts[from]), 0
	return o.file.ReadAt(r.unread, b.offsets[from])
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

// trim keeps, of some rows of run, those that are in the slice.
func (r *Reader) trim(run *vector.Batch, from, to int) {
	if r.slice.Low != nil {
		from = r.search(run, from, to, r.slice.Low)
	}
	if r.slice.High != nil {
		to = r.search(run, from, to, r.slice.High)
	}
	if n, s := to-from, r.slice; s.Pieces > 0 {
		piece := (s.Piece + r.opened.unit + r.opened.number) % s.Pieces // rotates who gets the odd rows
		from, to = from+n*piece/s.Pieces, from+n*(piece+1)/s.Pieces
	}
	r.run, r.at, r.end = run, from, to
}

// search finds the first row whose key is not below bound.
func (r *Reader) search(run *vector.Batch, from, to int, bound []byte) int {
	return from + sort.Search(to-from, func(i int) bool {
		r.key = r.layout.rowKey(r.key[:0], run, from+i, r.opened, r.base+from+i)
		return bytes.Compare(r.key, bound) >= 0
	})
}
