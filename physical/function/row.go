package function

import (
	"strings"
	"unsafe"

	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// step computes a function for one batch. A performance-critical step loops over whole slices. The others are written
// for one row, and wrapped by a helper such as [ints] or [texts].
//
// A function that returns a critical step is marked go:noinline. If it were inlined, the compiler would copy its
// closure, and would not inline the calls within that copy.
type step func(r *row)

// row is a cursor over the rows of a call. A step reads the current row's arguments through it, with methods such as
// int and text, and reports a failure with fail. Each worker has its own row, which also holds scratch space that is
// reused from batch to batch.
type row struct {
	*Call
	i       int
	err     error
	lenient bool

	env       *Env
	bound     []Arg
	zone, utc civil.Zone
	own       step
	buffer    []byte
	picks     []int32
	scratch   []*vector.Vector
	constants constantIndex
}

// perWorker builds a step for each worker, so that it can keep state between batches.
func perWorker(build func() step) step {
	return func(r *row) {
		if r.own == nil {
			r.own = build()
		}
		r.own(r)
	}
}

// next moves to the next row that is not NULL yet. After the last one, or an error, it starts over.
func (r *row) next() bool {
	for r.i++; r.i < r.Len && r.err == nil; r.i++ {
		if !r.Out.IsNull(r.i) {
			return true
		}
	}
	r.i = -1
	return false
}

func (r *row) has(k int) bool            { return k < len(r.Args) }
func (r *row) isNull(k int) bool         { return r.Args[k].IsNull(r.i) }
func (r *row) bool(k int) bool           { return r.Args[k].Bools[r.i] }
func (r *row) int(k int) int64           { return r.Args[k].Ints[r.i] }
func (r *row) float(k int) float64       { return r.Args[k].Floats[r.i] }
func (r *row) decimal(k int) decimal.Int { return r.Args[k].Decimal(r.i) }
func (r *row) scale(k int) int           { return int(r.Args[k].Type.Scale) }
func (r *row) bytes(k int) []byte        { return r.Args[k].Bytes(r.i) }
func (r *row) text(k int) string         { return r.Args[k].Text(r.i) }
func (r *row) span(k int) vector.Span    { return r.Args[k].Spans[r.i] }

func (r *row) isConstant(k int) bool { return k < len(r.Constant) && r.Constant[k] }

func (r *row) intOr(k int, otherwise int64) int64 {
	if r.has(k) {
		return r.int(k)
	}
	return otherwise
}

func (r *row) textOr(k int, otherwise string) string {
	if r.has(k) {
		return r.text(k)
	}
	return otherwise
}

// null makes the row's result NULL.
func (r *row) null() { r.Out.SetNull(r.i) }

// fail ends the batch with an error or, in a try_ function, makes the row NULL.
func (r *row) fail(class, format string, args ...any) {
	if r.lenient {
		r.null()
	} else {
		r.abort(fault.New(class, format, args...))
	}
}

// abort ends the batch, even in a try_ function, unless err is nil. It reports whether the batch has ended.
func (r *row) abort(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err != nil
}

// fitsLength refuses a string or an array that is too long, before it is built.
func (r *row) fitsLength(n int64) bool {
	return n <= vector.MaxSpan || !r.abort(vector.ErrTooLong)
}

//go:noinline
func each(f func(r *row)) step {
	return func(r *row) {
		for r.next() {
			f(r)
		}
	}
}

//go:noinline
func bools(f func(r *row) bool) step {
	return func(r *row) {
		for r.next() {
			r.Out.Bools[r.i] = f(r)
		}
	}
}

//go:noinline
func ints(f func(r *row) int64) step {
	return func(r *row) {
		for r.next() {
			r.Out.Ints[r.i] = f(r)
		}
	}
}

//go:noinline
func floats(f func(r *row) float64) step {
	return func(r *row) {
		for r.next() {
			r.Out.Floats[r.i] = f(r)
		}
	}
}

// decimals takes a function that says whether its value fits the result's type.
//
//go:noinline
func decimals(f func(r *row) (decimal.Int, bool)) step {
	return func(r *row) {
		for r.next() {
			if x, ok := f(r); ok {
				r.Out.SetDecimal(r.i, x)
			} else {
				r.fail("NUMERIC_VALUE_OUT_OF_RANGE",
					"a value does not fit %s; use a wider type, or a try_ function to get NULL", r.Out.Type)
			}
		}
	}
}

// texts takes a function that appends the row's string to dst.
//
//go:noinline
func texts(f func(dst []byte, r *row) []byte) step {
	return func(r *row) {
		for r.next() {
			start := len(r.Out.Data)
			r.Out.Data = f(r.Out.Data, r)
			r.Out.EndBytes(r.i, start)
		}
	}
}

// parts takes a function that returns a part of argument k's string, which is then shared and not copied.
//
//go:noinline
func parts(k int, f func(s string, r *row) string) step {
	return func(r *row) {
		in := r.Args[k]
		r.Out.SharePayload(in)
		for r.next() {
			r.Out.Spans[r.i] = spanOf(f(in.Text(r.i), r), in.Data)
		}
	}
}

// spanOf finds where part lies in data.
func spanOf(part string, data []byte) vector.Span {
	if part == "" {
		return 0
	}
	offset := uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(data)))
	return vector.MakeSpan(int(offset), len(part))
}

// lists takes a function that appends the row's elements to the result's children.
//
//go:noinline
func lists(f func(r *row)) step {
	return func(r *row) {
		for r.next() {
			start := r.Out.Children[0].Len
			f(r)
			r.Out.EndList(r.i, start)
		}
	}
}

// unchanged gives the first argument the result's type.
func unchanged(r *row) { assign(r.Out, r.Args[0]) }

// assign gives out the rows of in, and keeps out's type and buffers.
func assign(out, in *vector.Vector) {
	if in.Class == vector.Ints && out.Class == vector.Ints {
		copy(out.Ints, in.Ints)
		out.AddNulls(in.Nulls)
		return
	}
	t := out.Type
	out.Take(in, vector.AllRows(in.Len))
	out.Type = t
}

// always gives x in every row.
func always(x vector.Value) step { return each(func(r *row) { r.Out.Set(r.i, x) }) }

// allNull gives NULL in every row.
func allNull(r *row) {
	for i := range r.Out.MakeNulls() {
		r.Out.Nulls[i] = true
	}
}

// compiled is a step for a function whose argument k, such as a pattern, must be prepared before use.
// That is done once for each distinct text, and usually there is only one.
func compiled[T any](k int, otherwise string, compile func(string) (T, error), run func(get func(*row) (T, bool)) step) step {
	return perWorker(func() step {
		cache := memo[T]{compile: compile}
		return run(func(r *row) (T, bool) { return cache.get(r, k, otherwise) })
	})
}

type memo[T any] struct {
	compile func(string) (T, error)
	source  []byte
	last    T
	known   map[string]T
	settled bool // the argument is the same in every row
}

// get compiles argument k, or else ends the batch.
func (m *memo[T]) get(r *row, k int, otherwise string) (T, bool) {
	if m.settled {
		return m.last, true
	}
	source := r.textOr(k, otherwise)
	if source == string(m.source) && m.known != nil {
		return m.last, true
	}
	x, ok := m.known[source]
	if !ok {
		const mostKnown = 2048
		var err error
		source = strings.Clone(source)
		if x, err = m.compile(source); r.abort(err) {
			return x, false
		}
		if m.known == nil || len(m.known) >= mostKnown {
			m.known = map[string]T{}
		}
		m.known[source] = x
	}
	m.source, m.last, m.settled = append(m.source[:0], source...), x, !r.has(k) || r.bound[k].Const != nil
	return x, true
}
