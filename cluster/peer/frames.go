package peer

import (
	"math/bits"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// bodyField is the number of FlightData's field data_body.
const bodyField = 1000

// Frame is a FlightData message whose body lies in a pooled buffer. Send and receive one with a stream's SendMsg and
// RecvMsg. The bytes on the wire are those of any FlightData, but gRPC's own codec would copy the body twice more and
// allocate for it at both ends, which costs a shuffle about as much as TLS does.
type Frame struct {
	flight.FlightData
	Room   int // about how large the body will be, so that writing it need not move it
	buffer *[]byte
}

// Write appends to the body. Sending the frame hands the body over to gRPC.
func (f *Frame) Write(data []byte) (int, error) {
	if size := len(f.DataBody) + len(data); f.buffer == nil || size > cap(*f.buffer) {
		larger := buffers.Get(max(size, f.Room))
		body := append((*larger)[:0], f.DataBody...)
		f.Release()
		f.buffer, f.DataBody = larger, body
	}
	f.DataBody = append(f.DataBody, data...)
	return len(data), nil
}

// Release frees the body. Receiving into the frame again does so too.
func (f *Frame) Release() {
	if f.buffer != nil {
		buffers.Put(f.buffer)
	}
	f.buffer, f.DataBody = nil, nil
}

// codec is gRPC's codec for protobuf, which also knows frames.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(protocodec.Name)} }

// Marshal puts a frame's body first, so that the receiver finds it at once.
func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	f, ok := message.(*Frame)
	if !ok {
		return c.CodecV2.Marshal(message)
	}
	body, size := f.buffer, len(f.DataBody)
	f.buffer, f.DataBody = nil, nil
	rest, err := proto.Marshal(&f.FlightData)
	if err != nil || body == nil {
		return mem.BufferSlice{mem.SliceBuffer(rest)}, err
	}
	*body = (*body)[:size]
	prefix := protowire.AppendVarint(protowire.AppendTag(nil, bodyField, protowire.BytesType), uint64(size))
	return mem.BufferSlice{mem.SliceBuffer(prefix), mem.NewBuffer(body, buffers), mem.SliceBuffer(rest)}, nil
}

// Unmarshal copies a frame's body to the start of a buffer, so that it is aligned as Arrow's arrays must be.
func (c codec) Unmarshal(data mem.BufferSlice, message any) error {
	f, ok := message.(*Frame)
	if !ok {
		return c.CodecV2.Unmarshal(data, message)
	}
	f.Release()
	var head [16]byte
	prefix, size := bodyPrefix(head[:data.CopyTo(head[:])])
	if prefix == 0 || size > uint64(data.Len()-prefix) {
		return c.CodecV2.Unmarshal(data, &f.FlightData)
	}
	reader := data.Reader()
	defer reader.Close()
	f.buffer = buffers.Get(data.Len() - prefix)
	if _, err := reader.Discard(prefix); err != nil {
		return err
	}
	if _, err := reader.Read(*f.buffer); err != nil {
		return err
	}
	err := proto.Unmarshal((*f.buffer)[size:], &f.FlightData)
	f.DataBody = (*f.buffer)[:size:size]
	return err
}

// bodyPrefix gives the length of the tag and the size with which a message begins, or 0 if it does not begin with a body.
func bodyPrefix(head []byte) (length int, size uint64) {
	field, kind, tagLength := protowire.ConsumeTag(head)
	if field != bodyField || kind != protowire.BytesType {
		return 0, 0
	}
	size, sizeLength := protowire.ConsumeVarint(head[tagLength:])
	if sizeLength < 0 {
		return 0, 0
	}
	return tagLength + sizeLength, size
}

// bufferPool is a mem.BufferPool that, unlike gRPC's own, does not clear a buffer which is about to be overwritten.
// Pool i holds buffers of 1<<i bytes.
type bufferPool [bits.UintSize]sync.Pool

var buffers = new(bufferPool)

func (p *bufferPool) Get(length int) *[]byte {
	class := bits.Len(uint(max(length, 1) - 1))
	buffer, found := p[class].Get().(*[]byte)
	if !found {
		buffer = new(make([]byte, 1<<class))
	}
	*buffer = (*buffer)[:length]
	return buffer
}

func (p *bufferPool) Put(buffer *[]byte) {
	if size := uint(cap(*buffer)); size > 0 {
		p[bits.Len(size)-1].Put(buffer)
	}
}
