package write

import (
	"context"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/operator"
)

// chunkReader is a [format.Layout] that can take a chunk as it is from an existing file.
type chunkReader interface {
	ReadChunk(ctx context.Context, in format.Input, from format.Split, chunk *format.Chunk) error
}

// NewCopyingSink makes a worker's sink for a Write that has Copies.
func (o *Output) NewCopyingSink(w *operator.Worker) operator.Sink {
	return copyingSink{o.NewSink(w), o, w}
}

// copyingSink copies the chunks that its input names, and leaves ordinary rows to the sink that it wraps.
// The two come from different inputs of a union, so no batch has both.
type copyingSink struct {
	operator.Sink
	output *Output
	worker *operator.Worker
}

func (s copyingSink) Add(batch *vector.Batch) error {
	indexes := batch.Columns[len(batch.Columns)-1]
	copies := 0
	for row := range batch.Len {
		flat, at := indexes.Entry(row)
		copies += vector.Bit(!flat.IsNull(at))
	}
	if copies == 0 {
		return s.Sink.Add(batch)
	}
	o := s.output
	reader, canCopy := o.layout.(chunkReader)
	if !canCopy || copies < batch.Len || o.op.Ordered || o.op.FilePerUnit {
		return fault.Unsupported("copying encoded rows in this write")
	}
	for row := range batch.Len {
		copied, chunk := o.op.Copies[indexes.Value(row).Int], spareChunks.Get().(*format.Chunk)
		if err := reader.ReadChunk(s.worker.Context, o.task.Files, copied.From, chunk); err != nil {
			return err
		}
		s.worker.Metrics.BytesIn.Add(copied.From.Bytes)
		if err := o.AddChunk(copied.Partition, chunk); err != nil {
			return err
		}
	}
	return nil
}
