package shuffle

import (
	"encoding/binary"
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	smallestBlock = 1 << 20
	largestBlock  = 8 << 20  // so that ordering a block stays within the shared cache
	segmentBytes  = 10 << 10 // of a partition in a block, which is enough to be read from memory at full speed
	segmentRows   = 256      // of a sorted block
	// longestKey cuts the keys of segments, which never spill. The bounds of slices are such keys too,
	// and against one of those a row compares just as its first longestKey bytes do.
	longestKey = 1 << 10
)

// Partitioner decides where rows go. With neither function, they stay in their order.
type Partitioner struct {
	// Partition appends the partition of each row of a batch.
	Partition func(partitions []int32, batch *vector.Batch) []int32
	// Order lists a block's rows in the order of the layout's keys.
	Order func(block *vector.Batch) []int32
}

// Writer is one worker's sink into an Output. It collects rows until they fill a block, orders them by partition
// or by sort key, and packs them. The block stays in memory if the budget allows, and is spilled otherwise.
type Writer struct {
	output      *Output
	partitioner Partitioner
	blockBytes  int64
	pending     *vector.Collector
	partitions  []int32 // of the pending rows
	unit        int     // being written
	firstUnit   int     // of the pending rows
	blocks      int
	order       []int32
	packer      packer
	key         []byte
	encoded     []byte
	reserved    *memory.Reservation
}

// NewWriter makes a Writer whose own buffer is a small part of share.
func (o *Output) NewWriter(partitioner Partitioner, share memory.Budget) *Writer {
	return &Writer{
		output: o, partitioner: partitioner, pending: vector.NewCollector(o.Schema), reserved: share.Reserve(),
		blockBytes: min(max(int64(share)/16, smallestBlock), largestBlock),
	}
}

func (w *Writer) keepsOrder() bool {
	return w.partitioner.Partition == nil && w.partitioner.Order == nil
}

// Start begins a unit.
func (w *Writer) Start(unit int) error {
	w.unit = unit
	return nil
}

// Add copies a batch.
func (w *Writer) Add(batch *vector.Batch) error {
	if w.pending.Len == 0 {
		w.firstUnit = w.unit
	}
	if w.partitioner.Partition != nil {
		w.partitions = w.partitioner.Partition(w.partitions, batch)
	}
	w.pending.Append(batch)
	if w.pending.Size()+int64(w.pending.Len) < w.blockSize() {
		return nil
	}
	return w.Flush()
}

// blockSize grows with the output, so that a modest shuffle never pays for large buffers. A small block is quicker to
// partition, since it stays in a core's own cache. So it grows to the full size only once segments are read from disk.
func (w *Writer) blockSize() int64 {
	if w.partitioner.Order != nil {
		return w.blockBytes
	}
	size := min(w.blockBytes, smallestBlock/2<<min(w.blocks/8, 4))
	if w.output.spilled.Load() > 0 {
		return size
	}
	return min(size, max(2*smallestBlock, segmentBytes*int64(w.output.Partitions)))
}

// End ends a unit. A block does not span units where their order counts.
func (w *Writer) End() error {
	if w.keepsOrder() {
		return w.Flush()
	}
	return nil
}

// Flush makes a block of the pending rows.
func (w *Writer) Flush() error {
	if w.pending.Len == 0 {
		return nil
	}
	b := &block{unit: w.firstUnit, number: w.blocks, bytes: w.pending.FlatSize() + int64(w.pending.Len)}
	w.blocks++
	w.reserved.Resize(max(w.reserved.Bytes(), 2*w.pending.Size()))
	w.packer.rows, w.packer.bytes = w.arrange(b), 0
	b.columns = make([]packedColumn, len(w.pending.Columns))
	for c, column := range w.pending.Columns {
		b.columns[c] = w.packer.column(column)
	}
	file, err := w.output.admit(b, w.packer.bytes+1)
	if file != nil {
		w.encoded, err = b.spill(file, w.encoded[:0])
		w.output.spilled.Add(int64(len(w.encoded)))
	}
	w.pending.Reset()
	w.partitions = w.partitions[:0]
	return err
}

// arrange cuts the block into segments, and lists the pending rows in its order.
func (w *Writer) arrange(b *block) []int32 {
	n := w.pending.Len
	switch {
	case w.keepsOrder():
		b.first, b.starts = w.firstUnit, []int32{0, int32(n)}
		return vector.AllRows(n)
	case w.partitioner.Order != nil:
		order := w.partitioner.Order(&w.pending.Batch)
		step := min(segmentRows, n/64+1)
		for at := 0; at < n; at += step {
			b.starts = append(b.starts, int32(at))
			w.key = w.output.rowKey(w.key[:0], &w.pending.Batch, int(order[at]), b, at)
			b.keys = append(b.keys, slices.Clone(w.key[:min(len(w.key), longestKey)]))
		}
		b.starts = append(b.starts, int32(n))
		return order
	}
	starts := make([]int32, w.output.Partitions+2)
	for _, p := range w.partitions {
		starts[p+2]++
	}
	for p := 2; p < len(starts); p++ {
		starts[p] += starts[p-1]
	}
	w.order = memory.Resize(w.order, n)
	for row, p := range w.partitions {
		w.order[starts[p+1]] = int32(row)
		starts[p+1]++
	}
	b.starts = starts[:len(starts)-1]
	return w.order
}

// rowKey appends the key of a row of batch, which is row number position of block b.
func (l *Layout) rowKey(key []byte, batch *vector.Batch, row int, b *block, position int) []byte {
	key = vector.AppendSortKey(key, batch, row, l.Order)
	if l.BreakTies {
		for _, n := range [...]int{b.unit, b.number, position} {
			key = binary.BigEndian.AppendUint32(key, uint32(n))
		}
	}
	return key
}

// Close frees the writer's buffer.
func (w *Writer) Close() { w.reserved.Release() }
