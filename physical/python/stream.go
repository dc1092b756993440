package python

import (
	"context"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Stream is one exchange with a borrowed worker. It belongs to one goroutine.
type Stream struct {
	call   *Call
	worker *worker // nil once it has been given back
	input  func() (*vector.Batch, error)
}

// Next yields the function's next batch, of any length, or nil at the end. It passes on input as the function asks for it.
func (s *Stream) Next() (*vector.Batch, error) {
	for s.worker != nil {
		var kind messageKind
		var payload []byte
		err := s.wait(func() (err error) {
			kind, payload, err = s.worker.receive()
			return err
		})
		switch {
		case err != nil:
			return nil, err
		case kind == rowsMessage:
			return decodeBatch(s.call.output, payload)
		case kind == moreMessage && s.input != nil:
			if err := s.sendInput(); err != nil {
				return nil, err
			}
		case kind == doneMessage:
			s.worker.busy = false
			s.Close()
		case kind == failedMessage:
			s.worker.busy = false
			return nil, fault.New("PYTHON_EXCEPTION", "the Python function %s failed:\n%s", s.call.function.Name, payload)
		default:
			return nil, fault.New("PYTHON_WORKER_CRASHED", "the Python worker sent an unexpected message, %q", kind)
		}
	}
	return nil, nil
}

// Close gives the worker back. A function that has not finished cannot be interrupted, so its worker is killed.
func (s *Stream) Close() {
	if s.worker != nil {
		s.call.function.Session.pool.giveBack(s.worker)
		s.worker = nil
	}
}

func (s *Stream) sendInput() error {
	batch, err := s.input()
	switch {
	case err != nil:
		return err
	case batch == nil:
		return s.send(header{Kind: endMessage}, nil)
	default:
		return s.sendBatch(header{Kind: rowsMessage}, batch)
	}
}

// sendBatch sends a message whose payload is a batch, or is empty if batch is nil.
func (s *Stream) sendBatch(h header, batch *vector.Batch) error {
	if batch == nil {
		return s.send(h, nil)
	}
	payload, err := encodeStream(s.call.input, batch)
	if err != nil {
		return err
	}
	return s.send(h, payload)
}

func (s *Stream) send(h header, payload []byte) error {
	return s.wait(func() error { return s.worker.send(h, payload) })
}

// wait runs a step that may block on the worker's pipes, and explains its failure.
func (s *Stream) wait(step func() error) (err error) {
	caller := s.call.caller
	if caller.Wait == nil {
		err = step()
	} else {
		caller.Wait(func() { err = step() })
	}
	switch {
	case caller.Context.Err() != nil:
		return context.Cause(caller.Context)
	case err != nil:
		return s.worker.crashed(s.call.function.Name)
	default:
		return nil
	}
}
