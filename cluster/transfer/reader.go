package transfer

import (
	"cmp"
	"context"
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// runsAhead is how many runs are requested before they are read.
const runsAhead = 6

// reader yields slices of a stage's output. For all the slices that it is told to expect, it makes one request to
// each process that holds some of them. So the rows of a slice travel while the one before is being worked on.
//
// It reads a slice in runs: a run is some consecutive task outputs of one holder. If the order of the rows does not
// count, each holder has one run. If it does, the runs alternate between holders, in the order of the stage's units.
type reader struct {
	stages *Stages
	ctx    context.Context
	source *Source

	requestCtx  context.Context
	endRequests context.CancelFunc
	slices      []shuffle.Slice // that the requests cover
	runs        []run           // of each of those slices
	fetches     map[int]*fetch  // by holder
	slice, run  int             // the numbers of those that are being read

	local   shuffle.Reader
	release func() // set while a run of this process is being read
}

type run struct {
	*fetch
	number int // among the fetch's own
}

func (r *reader) Start(slice shuffle.Slice, following ...shuffle.Slice) error {
	// The streams are at the next slice only if this one has been read to its end.
	if r.run == len(r.runs) && r.slice+1 < len(r.slices) && r.slices[r.slice+1].Equal(slice) {
		r.slice++
	} else {
		r.Close()
		r.planRuns(append([]shuffle.Slice{slice}, following...))
	}
	r.run = 0
	return r.requestAhead()
}

// planRuns prepares the tickets for some slices, and lists the runs in which to read each slice.
func (r *reader) planRuns(wanted []shuffle.Slice) {
	r.requestCtx, r.endRequests = context.WithCancel(r.ctx)
	r.slices, r.slice = wanted, 0
	r.runs = nil
	r.fetches = map[int]*fetch{}
	ordered := r.source.By == plan.Gather || r.source.By == plan.ByRange
	for _, part := range r.source.partsOf(wanted) {
		f := r.fetchFrom(part.Holder)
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
}

func (r *reader) fetchFrom(number int) *fetch {
	if r.fetches[number] == nil {
		holder := r.source.Holders[number]
		compression := r.stages.compressionFrom(holder, r.source.Compression)
		r.fetches[number] = &fetch{holder: holder, ticket: ticket{Slices: r.slices, Compression: compression}}
	}
	return r.fetches[number]
}

// partsOf leaves out the parts that cannot hold rows of some slices.
func (s *Source) partsOf(wanted []shuffle.Slice) []Part {
	if s.By != plan.Gather {
		return s.Parts
	}
	first, end := wanted[0].From, wanted[0].To
	for _, slice := range wanted {
		first = min(first, slice.From)
		end = max(end, slice.To)
	}
	from, _ := slices.BinarySearchFunc(s.Parts, first, func(p Part, unit int) int { return cmp.Compare(p.To-1, unit) })
	to, _ := slices.BinarySearchFunc(s.Parts, end, func(p Part, unit int) int { return cmp.Compare(p.From, unit) })
	return s.Parts[from:max(from, to)]
}

func (r *reader) isOwn(t run) bool { return t.holder.Name == r.stages.Self.Name }

// requestAhead sends the tickets of the next few runs, unless they have been sent.
func (r *reader) requestAhead() error {
	for _, t := range r.runs[r.run:min(len(r.runs), r.run+runsAhead)] {
		if t.stream != nil || r.isOwn(t) {
			continue
		}
		t.decoder = shuffle.NewDecoder(r.source.Schema)
		if err := t.request(r.requestCtx, r.stages.Dialer); err != nil {
			return cmp.Or(r.ctx.Err(), t.holder.failed(err))
		}
	}
	return nil
}

func (r *reader) Next() (*vector.Batch, error) {
	for r.run < len(r.runs) {
		t, next := r.runs[r.run], r.nextReceived
		if r.isOwn(t) {
			next = r.nextOwn
		}
		if batch, err := next(t); batch != nil || err != nil {
			return batch, err
		}
		r.endRun()
		r.run++
		if err := r.requestAhead(); err != nil {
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
		r.release = outputs.release
		r.local.Reset(outputs.all())
		if err := r.local.Start(r.slices[r.slice]); err != nil {
			return nil, err
		}
	}
	return r.local.Next()
}

func (r *reader) nextReceived(t run) (*vector.Batch, error) {
	batch, err := t.next(t.ticket.label(r.slice, t.number))
	if err != nil {
		return nil, cmp.Or(r.ctx.Err(), t.holder.failed(err))
	}
	return batch, nil
}

func (r *reader) endRun() {
	if r.release != nil {
		r.release()
		r.release = nil
	}
}

func (r *reader) Close() {
	r.endRun()
	if r.endRequests != nil {
		r.endRequests()
	}
	for _, f := range r.fetches {
		f.frame.Release()
	}
}
