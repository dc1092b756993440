package transfer

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// turnsAhead is how many turns are asked for before they are read.
const turnsAhead = 6

// reader yields a slice with one request to each holder. Where the order of the rows counts, it
// takes turns among them, in the order of the units.
type reader struct {
	stages *Stages
	ctx    context.Context
	source *Source

	sliceCtx context.Context
	endSlice context.CancelFunc
	turns    []turn // that are still to come

	local    *shuffle.Reader
	giveBack func() // set during a turn of this process
	received *vector.Batch
	cursor   operator.Cursor
	out      vector.Batch
}

type turn struct {
	*feed
	number int // among the feed's own
}

// feed is one holder's share of a slice.
type feed struct {
	holder Holder
	ticket ticket
	stream flight.FlightService_DoGetClient
	arrow  *flight.Reader
	ahead  bool // arrow is at a batch that has not been taken
	ended  bool
}

func (r *reader) Start(slice shuffle.Slice) error {
	r.Close()
	r.sliceCtx, r.endSlice = context.WithCancel(r.ctx)
	r.turns, r.cursor = nil, operator.Over(0)
	ordered := r.source.By == plan.Gather || r.source.By == plan.ByRange
	feeds := map[int]*feed{}
	for _, part := range r.source.partsOf(slice) {
		f := feeds[part.Holder]
		if f == nil {
			holder := r.source.Holders[part.Holder]
			f = &feed{holder: holder, ticket: ticket{Slice: slice, Compression: r.stages.compressionFrom(holder, r.source.Compression)}}
			feeds[part.Holder] = f
		}
		if len(f.ticket.Turns) == 0 || ordered && r.turns[len(r.turns)-1].feed != f {
			r.turns, f.ticket.Turns = append(r.turns, turn{f, len(f.ticket.Turns)}), append(f.ticket.Turns, nil)
		}
		last := &f.ticket.Turns[len(f.ticket.Turns)-1]
		*last = append(*last, part.Attempt)
	}
	// Starting here gives the others time to answer, and keeps all readers from calling on the same holder.
	if own := slices.IndexFunc(r.turns, r.isOwn); own > 0 && !ordered {
		r.turns = slices.Concat(r.turns[own:], r.turns[:own])
	}
	return r.askAhead()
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

func (r *reader) isOwn(t turn) bool { return t.holder.Name == r.stages.Self.Name }

func (r *reader) askAhead() error {
	for _, t := range r.turns[:min(len(r.turns), turnsAhead)] {
		if t.stream == nil && !r.isOwn(t) {
			if err := t.ask(r.sliceCtx, r.stages.Dialer); err != nil {
				return cmp.Or(r.ctx.Err(), t.holder.failed(err))
			}
		}
	}
	return nil
}

func (f *feed) ask(ctx context.Context, dialer *peer.Dialer) error {
	if f.holder.Alive != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		stop := context.AfterFunc(f.holder.Alive, cancel)
		context.AfterFunc(ctx, func() { stop() })
	}
	request, err := peer.Encode(f.ticket)
	if err != nil {
		return err
	}
	client, err := dialer.Client(f.holder.Address)
	if err == nil {
		f.stream, err = client.DoGet(ctx, &flight.Ticket{Ticket: request})
	}
	return err
}

func (r *reader) Next() (*vector.Batch, error) {
	for len(r.turns) > 0 {
		next := r.nextReceived
		if r.isOwn(r.turns[0]) {
			next = r.nextOwn
		}
		if batch, err := next(r.turns[0]); batch != nil || err != nil {
			return batch, err
		}
		r.endTurn()
		r.turns = r.turns[1:]
		if err := r.askAhead(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (r *reader) nextOwn(t turn) (*vector.Batch, error) {
	if r.giveBack == nil {
		outputs, giveBack, err := r.stages.Store.borrow(t.ticket.Turns[t.number])
		if err != nil {
			return nil, t.holder.failed(err)
		}
		r.local, r.giveBack = shuffle.NewReader(outputs...), giveBack
		if err := r.local.Start(t.ticket.Slice); err != nil {
			return nil, err
		}
	}
	return r.local.Next()
}

func (r *reader) nextReceived(t turn) (*vector.Batch, error) {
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
		if r.received, err = arrowconv.FromRecord(onTheWire(r.source.Schema), t.arrow.RecordBatch()); err != nil {
			return nil, err
		}
		relabel(r.received.Columns, r.source.Schema)
		t.ahead, r.cursor = false, operator.Over(r.received.Len)
	}
}

// peek moves to a batch that has not been taken, or to the end.
func (f *feed) peek() (err error) {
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
	if f.ahead = f.arrow.Next(); f.ahead || f.ended {
		return nil
	}
	return cmp.Or(f.arrow.Err(), io.ErrUnexpectedEOF)
}

// Recv notes the stream's true end, since Arrow's reader takes some failures for one.
func (f *feed) Recv() (*flight.FlightData, error) {
	data, err := f.stream.Recv()
	f.ended = errors.Is(err, io.EOF)
	return data, err
}

func (r *reader) endTurn() {
	if r.giveBack != nil {
		r.giveBack()
		r.giveBack = nil
	}
}

func (r *reader) Close() {
	if r.endTurn(); r.endSlice != nil {
		r.endSlice()
	}
}
