package write

import (
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/spill"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/operator"
)

// workingBytes is what a worker may hold whatever the budget says: a chunk being encoded, or one on its way to a file.
const workingBytes = 16 << 20

var spareChunks = sync.Pool{New: func() any { return new(format.Chunk) }}

// chunkBuffer keeps chunks until their file takes them: in memory while the budget allows, and then on disk.
type chunkBuffer struct {
	task *operator.Task

	mutex  sync.Mutex
	memory *memory.Reservation
	disk   *spill.File
}

type bufferedChunk struct {
	chunk *format.Chunk // nil if it is on disk
	size  int64

	rows, offset int64
	dataBytes    int
}

// hold takes ownership of a chunk.
func (h *chunkBuffer) hold(chunk *format.Chunk) (*bufferedChunk, error) {
	held := &bufferedChunk{size: chunk.Size(), rows: chunk.Rows, dataBytes: len(chunk.Data)}
	disk, err := h.place(held.size)
	switch {
	case err != nil:
		return nil, err
	case disk != nil:
		chunk.Data = append(chunk.Data, chunk.Meta...)
		held.offset, err = disk.Append(chunk.Data)
		h.task.Metrics.SpillBytes.Add(held.size)
	case cap(chunk.Data) > 2*len(chunk.Data): // a small chunk must not pin a large buffer
		held.chunk = &format.Chunk{Rows: chunk.Rows, Data: slices.Clone(chunk.Data), Meta: slices.Clone(chunk.Meta)}
	default:
		held.chunk = chunk
		return held, nil
	}
	spareChunks.Put(chunk)
	return held, err
}

// place reserves memory, or else returns the file to spill to.
func (h *chunkBuffer) place(size int64) (disk *spill.File, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	total := h.memory.Bytes() + size
	if total <= workingBytes*int64(max(1, h.task.Workers)) {
		h.memory.Resize(total)
		return nil, nil
	}
	if total <= int64(h.task.Memory/4) && h.memory.TryResize(total) {
		return nil, nil
	}
	if h.disk == nil {
		h.disk, err = spill.Create(settings.SpillDir.Get(h.task.Settings))
	}
	return h.disk, err
}

// isShort reports whether the chunks take so much memory that more of them would soon go to disk.
func (h *chunkBuffer) isShort() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.memory.Bytes() > max(workingBytes*int64(max(1, h.task.Workers)), int64(h.task.Memory/4))/2
}

// use passes a chunk to borrow, and then frees it.
func (h *chunkBuffer) use(held *bufferedChunk, borrow func(*format.Chunk) error) error {
	if held.chunk != nil {
		err := borrow(held.chunk)
		spareChunks.Put(held.chunk)
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.memory.Resize(h.memory.Bytes() - held.size)
		return err
	}
	room := spareChunks.Get().(*format.Chunk)
	defer spareChunks.Put(room)
	room.Data = memory.Resize(room.Data, int(held.size))
	if err := h.disk.ReadAt(room.Data, held.offset); err != nil {
		return err
	}
	return borrow(&format.Chunk{Rows: held.rows, Data: room.Data[:held.dataBytes], Meta: room.Data[held.dataBytes:]})
}

func (h *chunkBuffer) close() {
	h.memory.Release()
	if h.disk != nil {
		h.disk.Close()
		h.disk = nil
	}
}
