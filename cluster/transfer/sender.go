package transfer

import (
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/shuffle"
)

// messageBytes is how much is gathered into one Arrow batch, however finely it was partitioned.
const messageBytes = 256 << 10

var compressions = map[string][]ipc.Option{"lz4": {ipc.WithLZ4()}, "zstd": {ipc.WithZstd()}}

// messageSchema describes the Arrow batches that answer a ticket. Each of their rows is one of package shuffle's parcels,
// with the label of the run that it belongs to. Rows in Arrow's own columns would take two to four times the bytes,
// and would have to be converted at both ends.
var messageSchema = arrow.NewSchema([]arrow.Field{
	{Name: "label", Type: arrow.PrimitiveTypes.Int64},
	{Name: "parcel", Type: arrow.BinaryTypes.LargeBinary},
}, nil)

// message collects the rows of one Arrow batch.
type message struct {
	labels  []int64
	offsets []int64 // of each parcel, and then their end
	parcels []byte
}

// messages keeps the senders' buffers from one request to the next.
var messages = sync.Pool{New: func() any { return &message{offsets: []int64{0}} }}

func (m *message) reset() {
	m.labels = m.labels[:0]
	m.offsets = m.offsets[:1]
	m.parcels = m.parcels[:0]
}

// record is valid while the message is unchanged.
func (m *message) record() arrow.RecordBatch {
	column := func(field int, buffers ...[]byte) arrow.Array {
		wrapped := []*arrowmemory.Buffer{nil} // No row is NULL.
		for _, buffer := range buffers {
			wrapped = append(wrapped, arrowmemory.NewBufferBytes(buffer))
		}
		return array.MakeFromData(array.NewData(messageSchema.Field(field).Type, len(m.labels), wrapped, nil, 0, 0))
	}
	columns := []arrow.Array{column(0, memory.Bytes(m.labels)), column(1, memory.Bytes(m.offsets), m.parcels)}
	return array.NewRecordBatch(messageSchema, columns, int64(len(m.labels)))
}

// sender writes an Arrow stream, or nothing at all if there are no rows.
type sender struct {
	frames  frameWriter
	writer  *ipc.Writer
	encoder shuffle.Encoder
	pending *message
}

func newSender(stream grpc.ServerStream, compression string, bytesSent *atomic.Int64) *sender {
	s := &sender{frames: frameWriter{stream: stream, bytesSent: bytesSent}, pending: messages.Get().(*message)}
	options := append([]ipc.Option{ipc.WithSchema(messageSchema)}, compressions[compression]...)
	s.writer = ipc.NewWriterWithPayloadWriter(&s.frames, options...)
	return s
}

// send passes on the rest of a reader's slice. Its last rows may wait for those of the next call, or for flush.
func (s *sender) send(reader *shuffle.Reader, label int) (err error) {
	m := s.pending
	for {
		before := len(m.parcels)
		if m.parcels, err = s.encoder.AppendNext(m.parcels, reader); err != nil || len(m.parcels) == before {
			return err
		}
		m.labels = append(m.labels, int64(label))
		m.offsets = append(m.offsets, int64(len(m.parcels)))
		if len(m.parcels) >= messageBytes {
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
}

func (s *sender) flush() error {
	m := s.pending
	if len(m.labels) == 0 {
		return nil
	}
	defer m.reset()
	const paddingRoom = 256
	s.frames.room = len(m.parcels) + 8*(len(m.labels)+len(m.offsets)) + paddingRoom
	return s.writer.Write(m.record())
}

// close frees the buffers. The end of the call is what ends the Arrow stream.
func (s *sender) close() {
	s.pending.reset()
	messages.Put(s.pending)
}

// frameWriter is an ipc.PayloadWriter that sends each of Arrow's messages as one of Flight's.
type frameWriter struct {
	stream    grpc.ServerStream
	room      int // about the size of the next batch
	bytesSent *atomic.Int64
}

func (w *frameWriter) WritePayload(payload ipc.Payload) error {
	header := payload.Meta()
	defer header.Release()
	frame := &peer.Frame{Room: w.room}
	defer frame.Release()
	frame.DataHeader = header.Bytes()
	if err := payload.SerializeBody(frame); err != nil {
		return err
	}
	w.bytesSent.Add(int64(len(frame.DataHeader) + len(frame.DataBody)))
	return w.stream.SendMsg(frame)
}

func (*frameWriter) Start() error { return nil }
func (*frameWriter) Close() error { return nil }
