package write

import (
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/io/format"
)

const (
	// encodersPerWorker bounds the open chunks. The rows of any more table partitions stay staged, and are sorted out when
	// there are enough to be worth an encoder.
	encodersPerWorker = 256
	// The chunk to evict is the largest of so many table partitions, because all workers wait for the search.
	evictionSample = 32
)

// openChunk is the rows of one table partition that an encoder has taken, and has not yet made into a chunk.
type openChunk struct {
	files   *fileSequence
	encoder format.Encoder
	rows    int
	held    int64 // the encoder's memory when it was last given back
}

// chunkPool lends open chunks to workers, and keeps their memory within the budget. It is safe for concurrent use.
//
// The workers of an unsorted write share one pool, and so take turns to fill the same chunks. If each had its own chunk
// of every table partition, then more workers would take more memory, and leave smaller row groups.
type chunkPool struct {
	layout   format.Layout
	workers  int
	mostOpen int
	mostHeld int64

	mutex  sync.Mutex
	idle   map[*fileSequence][]*openChunk // it has no empty lists
	open   int                            // idle or borrowed
	held   int64                          // by all open chunks
	memory *memory.Reservation
}

// newChunkPool makes a pool for so many workers.
func (o *Output) newChunkPool(workers int) *chunkPool {
	// A table may be so wide that the buffers of encoders without rows would fill the memory.
	const emptyBytesPerColumn = 8 << 10
	share := int64(o.task.Share())
	fitting := max(share/4, 2*workingBytes) / emptyBytesPerColumn / int64(len(o.data)+1)
	return &chunkPool{
		layout:   o.layout,
		workers:  workers,
		mostOpen: workers * int(min(max(fitting, 1), encodersPerWorker)),
		mostHeld: int64(workers) * share / 2, // The rest is for staged rows and finished chunks.
		idle:     map[*fileSequence][]*openChunk{},
		memory:   o.task.Memory.Reserve(),
	}
}

// borrow gives the fullest idle chunk of a table partition, or else a new one. It gives nil if too many are open.
func (p *chunkPool) borrow(files *fileSequence) *openChunk {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if idle := p.idle[files]; len(idle) > 0 {
		fullest := slices.MaxFunc(idle, func(a, b *openChunk) int { return a.rows - b.rows })
		p.removeIdleLocked(fullest)
		return fullest
	}
	if p.open == p.mostOpen {
		return nil
	}
	p.open++
	return &openChunk{files: files, encoder: p.layout.NewEncoder()}
}

// giveBack ends a loan. If the open chunks then take too much memory, it evicts large ones, which the caller must finish.
func (p *chunkPool) giveBack(chunk *openChunk) (evicted []*openChunk) {
	held := chunk.encoder.Held()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle[chunk.files] = append(p.idle[chunk.files], chunk)
	p.held += held - chunk.held
	chunk.held = held
	for !p.reserveLocked() {
		large := p.largeIdleLocked()
		p.removeIdleLocked(large)
		p.open--
		p.held -= large.held
		evicted = append(evicted, large)
	}
	return evicted
}

func (p *chunkPool) removeIdleLocked(chunk *openChunk) {
	p.idle[chunk.files] = slices.DeleteFunc(p.idle[chunk.files], func(other *openChunk) bool { return other == chunk })
	if len(p.idle[chunk.files]) == 0 {
		delete(p.idle, chunk.files)
	}
}

// reserveLocked reserves the chunks' memory, or reports that an idle one must go.
// Each worker may have one chunk, or a few small ones, whatever the budget says.
func (p *chunkPool) reserveLocked() bool {
	if len(p.idle) == 0 || p.open <= p.workers || p.held <= int64(p.workers)*workingBytes {
		p.memory.Resize(p.held)
		return true
	}
	return p.held <= p.mostHeld && p.memory.TryResize(p.held)
}

// largeIdleLocked gives the largest of a sample of the idle chunks, which the map's order makes random.
func (p *chunkPool) largeIdleLocked() (largest *openChunk) {
	sampled := 0
	for _, chunks := range p.idle {
		for _, chunk := range chunks {
			if largest == nil || chunk.held > largest.held {
				largest = chunk
			}
		}
		sampled++
		if sampled == evictionSample {
			break
		}
	}
	return largest
}

// drain empties the pool, from which nothing may be borrowed at the time, and gives the chunks that it had.
func (p *chunkPool) drain() (all []*openChunk) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, chunks := range p.idle {
		all = append(all, chunks...)
	}
	clear(p.idle)
	p.open, p.held = 0, 0
	p.memory.Release()
	return all
}

// finishChunk passes an open chunk's rows, which come from a unit, on to their files. The chunk may then take more rows.
func (o *Output) finishChunk(open *openChunk, unit int) error {
	if open.rows == 0 {
		return nil
	}
	chunk := spareChunks.Get().(*format.Chunk)
	if err := open.encoder.Finish(chunk); err != nil {
		return err
	}
	open.rows = 0
	if chunk.Size() == 0 {
		return nil
	}
	held, err := o.buffer.hold(chunk)
	if err != nil {
		return err
	}
	if o.sequencer != nil {
		return packAll(o.sequencer.add(unit, delivery{open.files, held}))
	}
	open.files.enqueue(held)
	return open.files.pack(false)
}
