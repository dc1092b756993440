package write

import (
	"context"
	"errors"
	"sync"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// file is one file that is being written. Any worker may add chunks to its backlog, and one at a time stores them.
type file struct {
	sequence  *fileSequence
	location  string
	streaming bool // it counts among the files that stay open

	mutex   sync.Mutex
	backlog []*bufferedChunk
	waiting int64 // the bytes of the backlog
	packed  int64 // the packer's size without those
	ended   bool  // it gets no more chunks
	closing bool

	storing sync.Mutex // guards all below
	plan.WrittenFile
	writer store.Writer // nil until the first chunk is stored
	packer format.Packer
}

func (f *file) Write(data []byte) (int, error) {
	n, err := f.writer.Write(data)
	f.Size += int64(n)
	return n, err
}

func (f *file) add(chunk *bufferedChunk) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.backlog, f.waiting = append(f.backlog, chunk), f.waiting+chunk.size
}

func (f *file) end() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.ended = true
}

// expectedSize is about the size that the file will have once its backlog is stored.
func (f *file) expectedSize() int64 {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.packed + f.waiting
}

// next returns the first chunk of the backlog. If there is none, it reports whether the file should be closed now.
func (f *file) next() (chunk *bufferedChunk, shouldClose bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.backlog) > 0 {
		return f.backlog[0], false
	}
	return nil, f.ended && !f.closing
}

func (f *file) hasWork() bool {
	chunk, shouldClose := f.next()
	return chunk != nil || shouldClose
}

// store empties the backlog, and closes the file if it has ended. If another worker is doing so, that one takes over the
// new work, and this one goes back to encoding. It waits only when memory is short, so that backlogs need not spill.
func (f *file) store() (err error) {
	// Work that is added just before the lock is released would be lost, so the holder looks again afterwards.
	for err == nil && f.hasWork() {
		if f.sequence.output.buffer.isShort() {
			f.storing.Lock()
		} else if !f.storing.TryLock() {
			return nil
		}
		err = f.storeBacklog()
	}
	return err
}

// storeBacklog is called with the lock for storing, which it releases.
func (f *file) storeBacklog() (err error) {
	o := f.sequence.output
	defer f.storing.Unlock()
	defer o.recordFailure(&err)
	defer fault.Recover(&err)
	for o.err() == nil {
		chunk, shouldClose := f.next()
		if shouldClose {
			f.close()
		}
		if chunk == nil {
			return nil
		}
		if err := f.storeChunk(chunk); err != nil {
			return err
		}
	}
	return o.err()
}

func (f *file) storeChunk(held *bufferedChunk) error {
	o := f.sequence.output
	if f.writer == nil {
		if err := o.task.Context.Err(); err != nil {
			return err
		}
		writer, err := o.task.Files.Store.Create(o.task.Context, f.location, store.Replace)
		if err != nil {
			return f.failure(err)
		}
		f.writer = writer
	}
	err := o.buffer.use(held, func(chunk *format.Chunk) error {
		f.Rows += chunk.Rows
		return f.failure(f.packer.Append(chunk))
	})
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.backlog[0], f.backlog = nil, f.backlog[1:]
	f.packed, f.waiting = f.packer.Size(), f.waiting-held.size
	return err
}

// close commits the file in the background, unless too many are waiting for the disk already.
func (f *file) close() {
	f.mutex.Lock()
	f.closing = true
	f.mutex.Unlock()
	f.sequence.forget(f)
	o := f.sequence.output
	if f.streaming {
		o.streams.Add(1)
	}
	o.closing.Go(func() (err error) {
		defer o.recordFailure(&err)
		defer fault.Recover(&err)
		defer f.writer.Abort()
		if f.Columns, err = f.packer.Close(); err == nil {
			err = f.writer.Commit()
		}
		// It is listed even if the commit failed, which may yet have left it for Abort to delete.
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.written = append(o.written, f.WrittenFile)
		return f.failure(err)
	})
}

func (f *file) failure(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fault.New("TASK_WRITE_FAILED", "cannot write %s: %w", f.location, err)
}
