package transfer

import (
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
)

// messageBytes is how much is gathered into one Arrow batch, however finely it was partitioned.
const messageBytes = 256 << 10

var compressions = map[string][]ipc.Option{"lz4": {ipc.WithLZ4()}, "zstd": {ipc.WithZstd()}}

// sender writes an Arrow stream, or nothing at all if there are no rows.
type sender struct {
	frames  frameWriter
	options []ipc.Option

	output    *storedOutput // that lent pending
	pending   *vector.Collector
	own, wire types.Schema

	// The first rows decide which columns travel as dictionaries.
	schema *arrow.Schema
	writer *ipc.Writer
}

func (s *sender) add(from *storedOutput, batch *vector.Batch) error {
	if s.pending == nil {
		s.output, s.pending = from, from.collectors.get(from.Schema)
		s.own, s.wire = from.Schema, onTheWire(from.Schema)
	}
	s.pending.Append(batch)
	if s.pending.Size()+int64(s.pending.Len) < messageBytes {
		return nil
	}
	return s.flush()
}

func (s *sender) flush() error {
	if s.pending == nil || s.pending.Len == 0 {
		return nil
	}
	rows := &s.pending.Batch
	defer s.pending.Reset()
	if s.writer == nil {
		s.schema = arrowconv.SchemaLike(s.wire, rows)
		s.writer = ipc.NewWriterWithPayloadWriter(&s.frames, append([]ipc.Option{ipc.WithSchema(s.schema)}, s.options...)...)
	}
	relabel(rows.Columns, s.wire)
	record, err := arrowconv.Lend(s.schema, rows)
	relabel(rows.Columns, s.own)
	if err != nil {
		return err
	}
	s.frames.room = int(rows.Size())
	return s.writer.Write(record)
}

func (s *sender) close() {
	if s.writer != nil {
		s.writer.Close()
	}
	if s.pending != nil {
		s.pending.Reset()
		s.output.collectors.Put(s.pending)
	}
}

// collectorPool keeps the senders' buffers from one request for an output to the next.
type collectorPool struct{ sync.Pool }

func (p *collectorPool) get(schema types.Schema) *vector.Collector {
	if collector, found := p.Get().(*vector.Collector); found {
		return collector
	}
	return vector.NewCollector(schema)
}

// frameWriter is an ipc.PayloadWriter that sends each of Arrow's messages as one of Flight's.
type frameWriter struct {
	stream    grpc.ServerStream
	label     []byte // goes along with each message
	room      int    // about the size of the next batch
	bytesSent *atomic.Int64
}

func (w *frameWriter) WritePayload(payload ipc.Payload) error {
	header := payload.Meta()
	defer header.Release()
	frame := &peer.Frame{Room: w.room}
	defer frame.Release()
	frame.DataHeader, frame.AppMetadata = header.Bytes(), w.label
	if err := payload.SerializeBody(frame); err != nil {
		return err
	}
	w.bytesSent.Add(int64(len(frame.DataHeader) + len(frame.DataBody)))
	return w.stream.SendMsg(frame)
}

func (*frameWriter) Start() error { return nil }
func (*frameWriter) Close() error { return nil }
