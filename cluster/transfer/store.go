// Package transfer moves stages' output between processes, as Arrow batches over Arrow Flight.
package transfer

import (
	"encoding/binary"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/shuffle"
)

// messageBytes is how much is gathered into one Arrow batch, however finely it was partitioned.
const messageBytes = 512 << 10

// Attempt names one run of a task, and what it made. No two in a cluster are equal.
type Attempt uint64

// String is the attempt's part of its files' names.
func (a Attempt) String() string { return strconv.FormatUint(uint64(a), 36) }

// Store is a process's shuffle store. It holds the output of the tasks that ran there, for all jobs, and serves slices
// of it over Arrow Flight. It is safe for concurrent use, and an output that is dropped lives until its readers have ended.
type Store struct {
	flight.BaseFlightServer
	Requests, BytesSent atomic.Int64

	mutex   sync.Mutex
	outputs map[Attempt]*storedOutput
}

// storedOutput is closed when the shuffle store and the last reader have released it.
type storedOutput struct {
	*shuffle.Output
	users atomic.Int32
}

func (s *storedOutput) release() {
	if s.users.Add(-1) == 0 {
		s.Close()
	}
}

// NewStore makes an empty Store.
func NewStore() *Store { return &Store{outputs: map[Attempt]*storedOutput{}} }

// Put takes an output over.
func (s *Store) Put(attempt Attempt, output *shuffle.Output) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.outputs[attempt] = &storedOutput{Output: output}
	s.outputs[attempt].users.Add(1)
}

// Drop frees an output, if it is here.
func (s *Store) Drop(attempt Attempt) {
	s.mutex.Lock()
	output := s.outputs[attempt]
	delete(s.outputs, attempt)
	s.mutex.Unlock()
	if output != nil {
		output.release()
	}
}

// Len is the number of outputs.
func (s *Store) Len() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.outputs)
}

// borrow keeps outputs from being freed until release is called.
func (s *Store) borrow(attempts []Attempt) (outputs []*shuffle.Output, release func(), err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	borrowed := make([]*storedOutput, len(attempts))
	for i, attempt := range attempts {
		borrowed[i] = s.outputs[attempt]
		if borrowed[i] == nil {
			return nil, nil, status.Error(codes.NotFound, "it no longer holds the output")
		}
	}
	for _, output := range borrowed {
		output.users.Add(1)
		outputs = append(outputs, output.Output)
	}
	return outputs, func() {
		for _, output := range borrowed {
			output.release()
		}
	}, nil
}

// ticket asks one process for a slice of all the outputs that it has of a stage.
type ticket struct {
	Slice shuffle.Slice
	// Runs are the outputs, in runs between which the reader reads from other processes.
	// Each batch is labelled with the number of its run.
	Runs        [][]Attempt
	Compression string
}

var compressions = map[string][]ipc.Option{"lz4": {ipc.WithLZ4()}, "zstd": {ipc.WithZstd()}}

// DoGet serves a ticket. It goes no faster than its reader.
func (s *Store) DoGet(request *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	s.Requests.Add(1)
	t, err := peer.Decode[ticket](request.Ticket)
	if err != nil {
		return err
	}
	out := &sender{stream: countingStream{stream, &s.BytesSent}, options: compressions[t.Compression]}
	defer out.close()
	for run, attempts := range t.Runs {
		out.label = binary.AppendUvarint(nil, uint64(run))
		if err := s.send(out, attempts, t.Slice); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) send(out *sender, attempts []Attempt, slice shuffle.Slice) error {
	outputs, release, err := s.borrow(attempts)
	if err != nil {
		return err
	}
	defer release()
	reader := shuffle.NewReader(outputs...)
	if err := reader.Start(slice); err != nil {
		return err
	}
	for {
		batch, err := reader.Next()
		if err != nil {
			return err
		}
		if batch == nil {
			return out.flush()
		}
		if err := out.add(outputs[0].Schema, batch); err != nil {
			return err
		}
	}
}

type countingStream struct {
	flight.DataStreamWriter
	bytes *atomic.Int64
}

func (c countingStream) Send(data *flight.FlightData) error {
	c.bytes.Add(int64(len(data.DataHeader) + len(data.DataBody)))
	return c.DataStreamWriter.Send(data)
}

// sender writes an Arrow stream, or nothing at all if there are no rows.
type sender struct {
	stream    flight.DataStreamWriter
	options   []ipc.Option
	label     []byte
	own, wire types.Schema
	schema    *arrow.Schema
	writer    *flight.Writer
	pending   *vector.Batch
}

func (s *sender) add(schema types.Schema, batch *vector.Batch) error {
	if s.writer == nil {
		s.own, s.wire = schema, onTheWire(schema)
		s.schema, s.pending = arrowconv.Schema(s.wire), vector.NewBatch(schema)
		s.writer = flight.NewRecordWriter(s.stream, append([]ipc.Option{ipc.WithSchema(s.schema)}, s.options...)...)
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
	relabel(s.pending.Columns, s.wire)
	record, err := arrowconv.Record(s.schema, s.pending)
	relabel(s.pending.Columns, s.own)
	s.pending.Reset()
	if err != nil {
		return err
	}
	return s.writer.WriteWithAppMetadata(record, s.label)
}

func (s *sender) close() {
	if s.writer != nil {
		s.writer.Close()
	}
}
