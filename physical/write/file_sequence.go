package write

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// fileSequence is the files of one table partition, which are filled one after another.
type fileSequence struct {
	output    *Output
	partition []vector.Value
	dir       string // empty, or ending in a slash
	unit      int

	queueing sync.Mutex
	queue    []*bufferedChunk
	queued   int64 // bytes

	packing sync.Mutex
	file    *file
}

type file struct {
	plan.WrittenFile
	writer    store.Writer
	packer    format.Packer
	streaming bool // it counts among the files that stay open
}

func (f *file) Write(data []byte) (int, error) {
	n, err := f.writer.Write(data)
	f.Size += int64(n)
	return n, err
}

func (s *fileSequence) enqueue(chunk *bufferedChunk) {
	s.queueing.Lock()
	defer s.queueing.Unlock()
	s.queue, s.queued = append(s.queue, chunk), s.queued+chunk.size
}

// peek gives the size of the next chunk and of all in the queue, or zeros.
func (s *fileSequence) peek() (next, all int64) {
	s.queueing.Lock()
	defer s.queueing.Unlock()
	if len(s.queue) == 0 {
		return 0, 0
	}
	return s.queue[0].size, s.queued
}

func (s *fileSequence) dequeue() *bufferedChunk {
	s.queueing.Lock()
	defer s.queueing.Unlock()
	if len(s.queue) == 0 {
		return nil
	}
	chunk := s.queue[0]
	s.queue[0], s.queue, s.queued = nil, s.queue[1:], s.queued-chunk.size
	return chunk
}

// pack moves queued chunks into files, as far as it may open them. The last call moves them all.
func (s *fileSequence) pack(last bool) error {
	s.packing.Lock()
	defer s.packing.Unlock()
	o := s.output
	for next, all := s.peek(); all > 0; next, all = s.peek() {
		// A file ends at whichever side of a chunk is nearer the target.
		if s.file != nil && s.file.packer.Size()+next/2 > o.target {
			s.closeFile()
		}
		if s.file == nil {
			streaming := !last && all < o.target
			if streaming && o.streams.Add(-1) < 0 {
				o.streams.Add(1)
				return nil
			}
			if err := s.openFile(streaming); err != nil {
				return err
			}
		}
		err := o.buffer.use(s.dequeue(), func(chunk *format.Chunk) error {
			s.file.Rows += chunk.Rows
			return o.fileError(s.file.Path, s.file.packer.Append(chunk))
		})
		if err != nil {
			return err
		}
	}
	if s.file != nil && (last || !s.file.streaming) {
		s.closeFile()
	}
	return o.err()
}

func packAll(all []*fileSequence) error {
	for _, s := range all {
		if err := s.pack(false); err != nil {
			return err
		}
	}
	return nil
}

// openFile names files so that they sort by the task's units, and then in the order of their rows.
func (s *fileSequence) openFile(streaming bool) (err error) {
	o, f := s.output, &file{streaming: streaming}
	if err := o.task.Context.Err(); err != nil {
		return err
	}
	f.Path = fmt.Sprintf("%s%s-%07d-%07d-%s%s", s.dir, o.op.Prefix, s.unit, o.numbered.Add(1)-1, o.task.Attempt, o.layout.Extension())
	if f.writer, err = o.task.Files.Store.Create(o.task.Context, store.Join(o.op.Dir, f.Path), store.Replace); err != nil {
		return o.fileError(f.Path, err)
	}
	f.Partition, f.packer, s.file = s.partition, o.layout.NewPacker(f), f
	return nil
}

// closeFile commits the file in the background, unless too many are waiting for the disk already.
func (s *fileSequence) closeFile() {
	o, f := s.output, s.file
	s.file = nil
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
		return o.fileError(f.Path, err)
	})
}

func (o *Output) fileError(path string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fault.New("TASK_WRITE_FAILED", "cannot write %s: %w", store.Join(o.op.Dir, path), err)
}
