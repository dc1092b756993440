package transfer

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// runsAhead is how many runs are requested before they are read.
const runsAhead = 6

// reader yields a slice of a stage's output, with one request to each process that holds some of it.
//
// It reads the slice in runs: a run is some consecutive task outputs of one holder. If the order of the rows does not
// count, each holder has one run. If it does, the runs alternate between holders, in the order of the stage's units.
type reader struct {
	stages *Stages
	ctx    context.Context
	source *Source

	sliceCtx context.Context
	endSlice context.CancelFunc
	runs     []run          // that are still to come
	fetches  map[int]*fetch // by holder

	local    *shuffle.Reader
	release  func() // set while a run of this process is being read
	viewer   arrowconv.Viewer
	received *vector.Batch // borrows the frame of the present run's fetch
	cursor   operator.Cursor
	out      vector.Batch
}

type run struct {
	*fetch
	number int // among the fetch's own
}

// fetch is the request to one holder, and the stream that answers it.
type fetch struct {
	holder Holder
	ticket ticket
	stream flight.FlightService_DoGetClient
	frame  peer.Frame // the last that was received
	arrow  *flight.Reader
	ahead  bool // arrow is at a batch that has not been taken
	ended  bool
}

func (r *reader) Start(slice shuffle.Slice) error {
	r.Close()
	r.sliceCtx, r.endSlice = context.WithCancel(r.ctx)
	r.runs, r.cursor = nil, operator.Over(0)
	ordered := r.source.By == plan.Gather || r.source.By == plan.ByRange
	r.fetches = map[int]*fetch{}
	for _, part := range r.source.partsOf(slice) {
		f := r.fetches[part.Holder]
		if f == nil {
			holder := r.source.Holders[part.Holder]
			compression := r.stages.compressionFrom(holder, r.source.Compression)
			f = &fetch{holder: holder, ticket: ticket{Slice: slice, Compression: compression}}
			r.fetches[part.Holder] = f
		}
		if len(f.ticket.Runs) == 0 || ordered && r.runs[len(r.runs)-1].fetch != f {
			r.runs = append(r.runs, run{f, len(f.ticket.Runs)})
			f.ticket.Runs = append(f.ticket.Runs, nil)
		}
		last := &f.ticket.Runs[len(f.ticket.Runs)-1]
		*last = append(*last, part.Attempt)
	}
	// Starting with its own rows gives the other holders time to answer, and keeps all readers from calling on the same holder.
	if own := slices.IndexFunc(r.runs, r.isOwn); own > 0 && !ordered {
		r.runs = slices.Concat(r.runs[own:], r.runs[:own])
	}
	return r.prefetch()
}

// partsOf leaves out the parts that cannot hold rows of a slice.
func (s *Source) partsOf(slice shuffle.Slice) []Part {
	if s.By != plan.Gather {
		return s.Parts
	}
	from, _ := slices.BinarySearchFunc(s.Parts, slice.From, func(p Part, unit int) int { return cmp.Compare(p.To-1, unit) })
	to, _ := slices.BinarySearchFunc(s.Parts, slice.To, func(p Part, unit int) int { return cmp.Compare(p.From, unit) })
	return s.Parts[from:max(from, to)]
}

func (r *reader) isOwn(t run) bool { return t.holder.Name == r.stages.Self.Name }

func (r *reader) prefetch() error {
	for _, t := range r.runs[:min(len(r.runs), runsAhead)] {
		if t.stream == nil && !r.isOwn(t) {
			if err := t.request(r.sliceCtx, r.stages.Dialer); err != nil {
				return cmp.Or(r.ctx.Err(), t.holder.failed(err))
			}
		}
	}
	return nil
}

func (f *fetch) request(ctx context.Context, dialer *peer.Dialer) error {
	if f.holder.Alive != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		stop := context.AfterFunc(f.holder.Alive, cancel)
		context.AfterFunc(ctx, func() { stop() })
	}
	encoded, err := peer.Encode(f.ticket)
	if err != nil {
		return err
	}
	client, err := dialer.Client(f.holder.Address)
	if err == nil {
		f.stream, err = client.DoGet(ctx, &flight.Ticket{Ticket: encoded})
	}
	return err
}

func (r *reader) Next() (*vector.Batch, error) {
	for len(r.runs) > 0 {
		next := r.nextReceived
		if r.isOwn(r.runs[0]) {
			next = r.nextOwn
		}
		if batch, err := next(r.runs[0]); batch != nil || err != nil {
			return batch, err
		}
		r.endRun()
		r.runs = r.runs[1:]
		if err := r.prefetch(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (r *reader) nextOwn(t run) (*vector.Batch, error) {
	if r.release == nil {
		outputs, err := r.stages.Store.borrow(t.ticket.Runs[t.number])
		if err != nil {
			return nil, t.holder.failed(err)
		}
		r.local, r.release = outputs.newReader(), outputs.release
		if err := r.local.Start(t.ticket.Slice); err != nil {
			return nil, err
		}
	}
	return r.local.Next()
}

func (r *reader) nextReceived(t run) (*vector.Batch, error) {
	for {
		if from, to := r.cursor.Next(); from < to {
			return r.out.Slice(r.received, from, to), nil
		}
		if err := t.peek(); err != nil {
			return nil, cmp.Or(r.ctx.Err(), t.holder.failed(err))
		}
		if t.ended {
			return nil, nil
		}
		if label, _ := binary.Uvarint(t.arrow.LatestAppMetadata()); int(label) != t.number {
			return nil, nil
		}
		var err error
		if r.received, err = r.viewer.View(onTheWire(r.source.Schema), t.arrow.RecordBatch()); err != nil {
			return nil, err
		}
		relabel(r.received.Columns, r.source.Schema)
		t.ahead, r.cursor = false, operator.Over(r.received.Len)
	}
}

// peek moves to a batch that has not been taken, or to the end.
func (f *fetch) peek() (err error) {
	if f.ahead || f.ended {
		return nil
	}
	if f.arrow == nil {
		if f.arrow, err = flight.NewRecordReader(f); err != nil {
			if f.ended {
				return nil
			}
			return err
		}
	}
	f.ahead = f.arrow.Next()
	if f.ahead || f.ended {
		return nil
	}
	return cmp.Or(f.arrow.Err(), io.ErrUnexpectedEOF)
}

// Recv notes the stream's true end, since Arrow's reader takes some failures for one.
func (f *fetch) Recv() (*flight.FlightData, error) {
	err := f.stream.RecvMsg(&f.frame)
	f.ended = errors.Is(err, io.EOF)
	if err != nil {
		return nil, err
	}
	// Arrow's reader keeps a dictionary for later batches, and the frame's buffer is about to be used again.
	header := ipc.NewMessage(arrowmemory.NewBufferBytes(f.frame.DataHeader), arrowmemory.NewBufferBytes(nil))
	if header.Type() == ipc.MessageDictionaryBatch {
		f.frame.DataBody = slices.Clone(f.frame.DataBody)
	}
	return &f.frame.FlightData, nil
}

func (r *reader) endRun() {
	if r.release != nil {
		r.release()
		r.release = nil
	}
}

func (r *reader) Close() {
	r.endRun()
	if r.endSlice != nil {
		r.endSlice()
	}
	for _, f := range r.fetches {
		f.frame.Release()
	}
}
