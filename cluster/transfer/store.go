// Package transfer moves stages' output between processes over Arrow Flight. The rows travel as package shuffle's
// parcels, inside Arrow batches.
package transfer

import (
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/shuffle"
)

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

// borrowed are outputs that cannot be freed until they are released.
type borrowed []*storedOutput

func (s *Store) borrow(attempts []Attempt) (borrowed, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	outputs := make(borrowed, len(attempts))
	for i, attempt := range attempts {
		outputs[i] = s.outputs[attempt]
		if outputs[i] == nil {
			return nil, status.Error(codes.NotFound, "it no longer holds the output")
		}
	}
	for _, output := range outputs {
		output.users.Add(1)
	}
	return outputs, nil
}

func (b borrowed) all() []*shuffle.Output {
	outputs := make([]*shuffle.Output, len(b))
	for i, output := range b {
		outputs[i] = output.Output
	}
	return outputs
}

func (b borrowed) release() {
	for _, output := range b {
		output.release()
	}
}

// DoGet serves a ticket. It goes no faster than its reader.
func (s *Store) DoGet(request *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	s.Requests.Add(1)
	t, err := peer.Decode[ticket](request.Ticket)
	if err != nil {
		return err
	}
	runs := make([][]*shuffle.Output, len(t.Runs))
	for run, attempts := range t.Runs {
		outputs, err := s.borrow(attempts)
		if err != nil {
			return err
		}
		defer outputs.release()
		runs[run] = outputs.all()
	}
	out := newSender(stream, t.Compression, &s.BytesSent)
	defer out.close()
	var reader shuffle.Reader
	for number, slice := range t.Slices {
		for run, outputs := range runs {
			reader.Reset(outputs)
			if err := reader.Start(slice); err != nil {
				return err
			}
			if err := out.send(&reader, t.label(number, run)); err != nil {
				return err
			}
		}
	}
	return out.flush()
}
