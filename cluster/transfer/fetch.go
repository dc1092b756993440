package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/shuffle"
)

// ticket asks one process for some slices of all the outputs that it has of a stage.
type ticket struct {
	Slices []shuffle.Slice
	// Runs are the outputs, in runs between which the reader reads from other processes.
	Runs        [][]Attempt
	Compression string
}

// label marks the rows of one slice in one run. The answer to a ticket has them in the order of their labels.
func (t *ticket) label(slice, run int) int { return slice*len(t.Runs) + run }

// fetch is the request to one holder, and the stream that answers it.
type fetch struct {
	holder  Holder
	ticket  ticket
	stream  flight.FlightService_DoGetClient
	frame   peer.Frame // the last that was received
	arrow   *flight.Reader
	ended   bool
	decoder *shuffle.Decoder

	// The columns of the last Arrow batch, which borrow the frame.
	labels  []int64
	parcels *array.LargeBinary
	taken   int // of its rows
}

// request sends the ticket.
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

// next borrows the stream's next rows, or gives nil if there are no more with that label.
func (f *fetch) next(label int) (*vector.Batch, error) {
	if f.taken == len(f.labels) && !f.ended {
		if err := f.receive(); err != nil {
			return nil, err
		}
	}
	if f.ended || f.labels[f.taken] != int64(label) {
		return nil, nil
	}
	parcel := f.parcels.Value(f.taken)
	f.taken++
	return f.decoder.Decode(parcel), nil
}

// receive moves to the next Arrow batch, or to the stream's end.
func (f *fetch) receive() (err error) {
	if f.arrow == nil {
		f.arrow, err = flight.NewRecordReader(f)
	}
	switch {
	case err == nil && f.arrow.Next():
		record := f.arrow.RecordBatch()
		f.labels = record.Column(0).(*array.Int64).Int64Values()
		f.parcels = record.Column(1).(*array.LargeBinary)
		f.taken = 0
		return nil
	case f.ended:
		return nil
	case err != nil:
		return err
	default:
		return cmp.Or(f.arrow.Err(), io.ErrUnexpectedEOF)
	}
}

// Recv notes the stream's true end, since Arrow's reader takes some failures for one.
func (f *fetch) Recv() (*flight.FlightData, error) {
	err := f.stream.RecvMsg(&f.frame)
	f.ended = errors.Is(err, io.EOF)
	if err != nil {
		return nil, err
	}
	return &f.frame.FlightData, nil
}
