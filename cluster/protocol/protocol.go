// Package protocol is what a driver and an executor say to each other.
//
// A job has one stream to each executor, which carries Orders one way and Replies the other.
// When it ends, for whatever reason, the executor stops the job's tasks and frees their output.
package protocol

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/python"
)

// Heartbeat is the longest that an executor stays silent.
const Heartbeat = 250 * time.Millisecond

// Order is a driver's message. Its fields take effect in their order.
type Order struct {
	Hello   *Hello             `msgpack:",omitempty"` // in the first order only
	Checks  []PathCheck        `msgpack:",omitempty"`
	Drop    []transfer.Attempt `msgpack:",omitempty"` // to stop, or to free the output of
	Release []int              `msgpack:",omitempty"` // stages whose plans and broadcasts are no longer needed
	Stage   []byte             `msgpack:",omitempty"` // a Stage, encoded once for all executors
	Task    *Task              `msgpack:",omitempty"`
	End     *querylog.Ending   `msgpack:",omitempty"` // in the last order only; the executor then ends the stream
}

// Hello begins a job.
type Hello struct {
	Executor string
	Driver   string // the name by which drivers share an executor's slots
	Query    Query
}

// PathCheck asks whether the executor sees the files of a query as the driver does.
type PathCheck struct {
	ID    int // from 1, in the order of the job's queries
	Paths []Path
}

// Stage is what the tasks of a stage share. It describes their query too, since a lost stage of an earlier
// query may have to run again during a later one.
type Stage struct {
	ID         int
	Root       *plan.Node // whose scans lack their files and splits
	Scans      []ScanSize
	StopAfter  int64
	UnitsAhead int
	Inputs     map[int]*transfer.Source

	Settings        settings.Values
	Now, Seed       int64
	Functions       []string                    // the session's Go functions
	PythonFunctions map[string]*python.Function // those that its expressions call
}

// Task is a run of units of a stage that has been sent.
type Task struct {
	Stage    int
	Attempt  transfer.Attempt
	From, To int
	Scans    []ScanPart
}

// Reply is an executor's message. The first says that it is ready, and an empty one that it is alive.
type Reply struct {
	Refusal *Failure `msgpack:",omitempty"` // the executor cannot serve this job, and ends the stream
	Checked int      `msgpack:",omitempty"` // the ID of a PathCheck that has passed, or that caused the Refusal
	Leaving bool     `msgpack:",omitempty"` // it wants no more tasks
	Cancel  string   `msgpack:",omitempty"` // someone has asked it to cancel the statement, for this reason
	Result  *Result  `msgpack:",omitempty"`
}

// Result ends a task.
type Result struct {
	Attempt transfer.Attempt
	Outcome cluster.Outcome
	// Skipped is the number of empty partitions that were cut from the front of the outcome's.
	Skipped int
	Failure *Failure
}

// Failure is an error as plain data.
type Failure struct {
	Class, Site, Message string
	Fetch                *transfer.FetchError // if it was another process that failed
	Transient            bool                 // it came from the network, and another attempt may do better
}

// FailureOf describes an error.
func FailureOf(err error) *Failure {
	known := fault.From(err, "TASK_FAILED")
	f := &Failure{Class: known.Class, Site: known.Site, Message: known.Message}
	f.Fetch, _ = errors.AsType[*transfer.FetchError](err)
	_, f.Transient = errors.AsType[*net.OpError](err)
	f.Transient = f.Transient || errors.Is(err, context.DeadlineExceeded)
	return f
}

// Err is the error again, without its cause.
func (f *Failure) Err() error { return &fault.Error{Class: f.Class, Site: f.Site, Message: f.Message} }

// Stream is one end of a job's stream. Sending and receiving each take one goroutine at a time.
type Stream[Out, In any] struct {
	Flight interface {
		Send(*flight.FlightData) error
		Recv() (*flight.FlightData, error)
	}
}

// Send writes a message.
func (s Stream[Out, In]) Send(message Out) error {
	data, err := peer.Encode(message)
	if err != nil {
		return err
	}
	return s.Flight.Send(&flight.FlightData{AppMetadata: data})
}

// Receive waits for a message.
func (s Stream[Out, In]) Receive() (message In, err error) {
	data, err := s.Flight.Recv()
	if err != nil {
		return message, err
	}
	return peer.Decode[In](data.AppMetadata)
}
