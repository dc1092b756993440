package write

import (
	"fmt"
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// fileSequence is the files of one table partition.
//
// Chunks are assigned to its files in their order, which is quick and happens under the sequence's lock. Storing them
// is slow, and happens under the lock of their file. When chunks come faster than one file can take them, the next file
// is therefore begun while the last is still being stored, by another worker.
type fileSequence struct {
	output    *Output
	partition []vector.Value
	dir       string // empty, or ending in a slash
	unit      int

	mutex   sync.Mutex
	queue   []*bufferedChunk // that no file has yet
	queued  int64            // bytes
	filling *file            // the file that takes the next chunk, if one has been begun
	open    []*file          // those that are not closing yet
}

func (s *fileSequence) enqueue(chunk *bufferedChunk) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.queue, s.queued = append(s.queue, chunk), s.queued+chunk.size
}

// addChunk takes ownership of a chunk, and packs what it can.
func (s *fileSequence) addChunk(chunk *format.Chunk) error {
	held, err := s.output.buffer.hold(chunk)
	if err != nil {
		return err
	}
	s.enqueue(held)
	return s.pack(false)
}

// pack moves queued chunks into files, as far as it may open them. The last call moves them all.
func (s *fileSequence) pack(last bool) error {
	for _, f := range s.assign(last) {
		if err := f.store(); err != nil {
			return err
		}
	}
	return s.output.err()
}

func packAll(all []*fileSequence) error {
	for _, s := range all {
		if err := s.pack(false); err != nil {
			return err
		}
	}
	return nil
}

// assign gives queued chunks to files. It returns the files that have gained chunks or have become full.
func (s *fileSequence) assign(last bool) (changed []*file) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	o := s.output
	for len(s.queue) > 0 {
		next := s.queue[0]
		if s.filling != nil && isFull(s.filling.expectedSize(), next.size, o.target) {
			changed = append(changed, s.endFile())
		}
		if s.filling == nil {
			streaming := !last && s.queued < o.target
			if streaming && o.streams.Add(-1) < 0 {
				o.streams.Add(1)
				break
			}
			s.beginFile(streaming)
		}
		s.queue[0], s.queue, s.queued = nil, s.queue[1:], s.queued-next.size
		s.filling.add(next)
	}
	switch {
	case s.filling == nil:
		return changed
	case last || !s.filling.streaming:
		return append(changed, s.endFile())
	default:
		return append(changed, s.filling)
	}
}

// isFull reports whether a file should end before a chunk. It ends at whichever side of the chunk is nearer the target.
func isFull(size, next, target int64) bool { return size+next/2 > target }

// beginFile names files so that they sort by the task's units, and then in the order of their rows.
func (s *fileSequence) beginFile(streaming bool) {
	o, f := s.output, &file{sequence: s, streaming: streaming}
	f.Path = fmt.Sprintf("%s%s-%07d-%07d-%s%s", s.dir, o.op.Prefix, s.unit, o.numbered.Add(1)-1, o.task.Attempt, o.layout.Extension())
	f.Partition, f.location = s.partition, store.Join(o.op.Dir, f.Path)
	f.packer = o.layout.NewPacker(f)
	f.packed = f.packer.Size()
	s.filling, s.open = f, append(s.open, f)
}

func (s *fileSequence) endFile() *file {
	f := s.filling
	s.filling = nil
	f.end()
	return f
}

// forget is called when a file begins to close.
func (s *fileSequence) forget(f *file) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.open = slices.DeleteFunc(s.open, func(other *file) bool { return other == f })
}
