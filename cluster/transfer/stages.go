package transfer

import (
	"context"
	"fmt"
	"net"
	"sync"

	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Source says where a finished stage's output is.
type Source struct {
	Schema      types.Schema
	By          plan.Distribution
	Holders     []Holder
	Parts       []Part // in the order of their units
	Compression string // the cluster.compression setting
}

// Holder is a process that has some of a stage's output.
type Holder struct {
	Name, Address string
	// Alive, on the driver, ends when the holder is given up, and with it any wait for its rows.
	Alive context.Context `msgpack:"-"`
}

// Part is the output of the task that ran the units From up to To.
type Part struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // there may be very many
	Holder   int
	Attempt  Attempt
	From, To int
	Rows     int64
}

// FetchError says that a holder did not serve its output.
type FetchError struct{ Holder, Address, Reason string }

func (e *FetchError) Error() string {
	return fmt.Sprintf("cannot fetch from %s: %s", e.Address, e.Reason)
}

// Unwrap lets a query begin again if the driver has not recovered from the loss in a cheaper way.
func (*FetchError) Unwrap() error { return cluster.ErrOutputLost }

func (h Holder) failed(err error) error {
	return &FetchError{h.Name, h.Address, status.Convert(err).Message()}
}

// Stages lets one process read the finished stages of one job. It is a physical.Stages.
type Stages struct {
	Self   Holder // whose outputs are in Store, and are read in place
	Store  *Store
	Dialer *peer.Dialer

	sources sync.Map
}

// Locate says where a stage is, for the readers that start from now on.
func (s *Stages) Locate(stage int, source *Source) { s.sources.Store(stage, source) }

func (s *Stages) source(stage int) *Source {
	source, _ := s.sources.Load(stage)
	return source.(*Source)
}

// Describe implements physical.Stages.
func (s *Stages) Describe(stage int) (types.Schema, []physical.Run) {
	source := s.source(stage)
	// Only gathered rows have partitions that follow their tasks. Others are seldom broadcast, and make one run.
	runs := []physical.Run{{}}
	for _, part := range source.Parts {
		if source.By == plan.Gather {
			runs = append(runs, physical.Run{From: part.From})
		}
		runs[len(runs)-1].Rows += part.Rows
	}
	return source.Schema, runs
}

// NewReader implements physical.Stages.
func (s *Stages) NewReader(ctx context.Context, stage int) physical.SliceReader {
	return s.Read(ctx, s.source(stage))
}

// Read reads slices of any source.
func (s *Stages) Read(ctx context.Context, source *Source) physical.SliceReader {
	return &reader{stages: s, ctx: ctx, source: source}
}

// compressionFrom chooses the codec of one holder's rows. Under auto, rows that cross no network are not compressed.
func (s *Stages) compressionFrom(holder Holder, setting string) string {
	if setting != "auto" {
		return setting
	}
	ours, _, _ := net.SplitHostPort(s.Self.Address) // both were made from a host and a port
	theirs, _, _ := net.SplitHostPort(holder.Address)
	if ours == theirs {
		return "none"
	}
	return "lz4"
}
