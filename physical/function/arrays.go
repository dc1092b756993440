package function

import (
	"math"
	"slices"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Nested)
	scalar("array", "[cols...]", "makes an array", seesNulls(safe(func(b *binding) (types.Type, step) {
		return types.Array(b.common(0, 1)), interleave
	})))
	scalar("size cardinality", "col", "counts the elements of an array or the entries of a map", safe(func(b *binding) (types.Type, step) {
		if b.kind(0) != types.KindMap {
			b.array(0)
		}
		return types.Int, listSize
	}))
	scalar("array_size", "array", "counts an array's elements", safe(func(b *binding) (types.Type, step) {
		b.array(0)
		return types.Int, listSize
	}))
	scalar("array_contains", "array, 'value'",
		"tells whether an array holds a value; it is NULL if a NULL element might be the one", func(b *binding) (types.Type, step) {
			b.notVoid()
			b.searchedArray(mixesText)
			return types.Boolean, func(r *row) {
				for anyNull := r.Args[0].Children[0].HasNull(); r.next(); {
					r.Out.Bools[r.i] = r.find() >= 0
					if anyNull && !r.Out.Bools[r.i] && r.holdsNull(0) {
						r.null()
					}
				}
			}
		})
	scalar("array_position", "array, 'value'", "is where a value first occurs, counting from 1, or 0", func(b *binding) (types.Type, step) {
		b.searchedArray(needsWidening)
		return types.Long, ints(func(r *row) int64 { return int64(max(r.find()-r.span(0).Offset()+1, 0)) })
	})
	scalar("array_remove", "array, 'value'", "drops the elements that equal a value", func(b *binding) (types.Type, step) {
		return b.searchedArray(needsWidening), rearrange(func(r *row, items *vector.Vector, rows []int32) []int32 {
			return slices.DeleteFunc(rows, func(j int32) bool { return vector.Compare(items, int(j), r.Args[1], r.i) == 0 })
		})
	})
	scalar("array_compact", "array", "drops the NULL elements", safe(func(b *binding) (types.Type, step) {
		return b.array(0), rearrange(func(_ *row, items *vector.Vector, rows []int32) []int32 {
			return slices.DeleteFunc(rows, func(j int32) bool { return items.IsNull(int(j)) })
		})
	}))
	scalar("array_min", "array", "is the smallest element that is not NULL", extremeElement(-1))
	scalar("array_max", "array", "is the largest element that is not NULL", extremeElement(1))
	scalar("sort_array", "array, [ascending]", "sorts an array, with NULLs as the smallest", sortArray)
	scalar("reverse", "col", "reverses a string or an array", reverse)
	scalar("slice", "array, start, length", "takes elements from start, which counts from 1, or from the end if negative", slice)
	scalar("array_append", "array, 'value'", "adds an element at the end", insert(1, func(r *row) int { return r.span(0).Len() }))
	scalar("array_prepend", "array, 'value'", "adds an element at the start", insert(1, func(*row) int { return 0 }))
	scalar("array_insert", "array, pos, 'value'",
		"inserts an element at pos, which counts from 1, or from the end if negative; gaps are NULL", insert(2, func(r *row) int {
			if r.int(1) == 0 {
				r.zeroIndex()
			} else if r.int(1) < 0 {
				return r.span(0).Len() + int(r.int(1)) + 1
			}
			return int(r.int(1)) - 1
		}))
	scalar("array_repeat", "col, count", "makes an array of so many copies", arrayRepeat, sizedBy(1))
	scalar("flatten", "arrays", "joins an array of arrays into one", flatten)
	scalar("array_join", "array, 'separator', ['nullText']",
		"joins the elements as text, and skips NULLs unless nullText is given", arrayJoin)
	scalar("arrays_zip", "[arrays...]", "pairs up the arrays' elements in structs, with NULL where one is shorter",
		func(b *binding) (types.Type, step) {
			fields := make([]types.Field, len(b.args))
			for i := range fields {
				fields[i].Name = strconv.Itoa(i)
			}
			return zipArrays(b, fields, 1)
		})
	scalar("named_arrays_zip", "['namesAndArrays'...]", "", func(b *binding) (types.Type, step) { return zipArrays(b, b.namedFields(), 2) })
}

func listSize(r *row) {
	for i, s := range r.Args[0].Spans {
		r.Out.Ints[i] = int64(s.Len())
	}
}

// interleave makes each row a list of the arguments, which go to the result's children in turn.
func interleave(r *row) {
	children := r.Out.Children
	n := len(r.Args) / len(children)
	r.picks = r.picks[:0]
	for i := range r.Len {
		r.Out.Spans[i] = vector.MakeSpan(i*n, n)
		for j := range n {
			r.picks = append(r.picks, int32(j*r.Len+i))
		}
	}
	for len(r.scratch) < len(children) {
		r.scratch = append(r.scratch, new(vector.Vector))
	}
	for c, child := range children {
		r.scratch[c].Reset(child.Type, 0)
		for k := c; k < len(r.Args); k += len(children) {
			r.scratch[c].Append(r.Args[k])
		}
		child.Take(r.scratch[c], r.picks)
	}
}

// withElement brings an array and the value in argument k to one element type.
func (b *binding) withElement(k int, apart func(x, y types.Type) bool) types.Type {
	b.apart = apart
	return b.cast(0, types.Array(b.cast(k, b.widen(b.array(0).Element(), b.types[k]))))
}

func (b *binding) searchedArray(apart func(x, y types.Type) bool) types.Type {
	b.safe = true
	return b.orderable(b.withElement(1, apart))
}

func (r *row) holdsNull(k int) bool {
	nulls := r.Args[k].Children[0].Nulls
	return len(nulls) > 0 && slices.Contains(nulls[r.span(k).Offset():r.span(k).End()], true)
}

// rearrange takes a function that reorders or drops, in place, the rows of a list's elements.
//
//go:noinline
func rearrange(f func(r *row, items *vector.Vector, rows []int32) []int32) step {
	return func(r *row) {
		in := r.Args[0]
		r.picks = r.picks[:0]
		for r.next() {
			start := len(r.picks)
			r.picks = appendRange(r.picks, r.span(0))
			kept := len(f(r, in.Children[0], r.picks[start:]))
			r.picks, r.Out.Spans[r.i] = r.picks[:start+kept], vector.MakeSpan(start, kept)
		}
		r.takeElements()
	}
}

// takeElements gives the result the first argument's elements that picks lists.
func (r *row) takeElements() {
	for c, child := range r.Out.Children {
		child.Take(r.Args[0].Children[c], r.picks)
	}
}

//go:noinline
func extremeElement(sign int) rule {
	return safe(func(b *binding) (types.Type, step) {
		general := element(func(r *row) int {
			items, s, best := r.Args[0].Children[0], r.span(0), -1
			for j := s.Offset(); j < s.End(); j++ {
				if !items.IsNull(j) && (best < 0 || vector.Compare(items, j, items, best) == sign) {
					best = j
				}
			}
			return best
		})
		return b.orderable(b.array(0).Element()), func(r *row) {
			items := r.Args[0].Children[0]
			if items.Class != vector.Ints || items.HasNull() {
				general(r)
				return
			}
			flip := int64(sign >> 1) // turns the smallest into the largest
			for i, s := range r.Args[0].Spans {
				best := int64(math.MinInt64)
				for _, x := range items.Ints[s.Offset():s.End()] {
					best = max(best, x^flip)
				}
				r.Out.Ints[i] = best ^ flip
				if s.Len() == 0 {
					r.Out.SetNull(i)
				}
			}
		}
	})
}

// order compares two rows of one vector, as a term of an ORDER BY does.
func order(v *vector.Vector, i, j int32, descending, nullsLast bool) int {
	result := vector.Compare(v, int(i), v, int(j))
	if v.IsNull(int(i)) || v.IsNull(int(j)) {
		descending = nullsLast
	}
	return result * (1 - 2*vector.Bit(descending))
}

func sortArray(b *binding) (types.Type, step) {
	b.safe = true
	b.exactly(1, types.Boolean)
	descending := b.has(1) && !b.flag(1)
	return b.orderable(b.array(0)), sortElements(descending, descending)
}

func sortElements(descending, nullsLast bool) step {
	general := rearrange(func(_ *row, items *vector.Vector, rows []int32) []int32 {
		slices.SortStableFunc(rows, func(i, j int32) int { return order(items, i, j, descending, nullsLast) })
		return rows
	})
	return func(r *row) {
		items, out := r.Args[0].Children[0], r.Out.Children[0]
		// Where equal values cannot be told apart, they are sorted themselves.
		if items.HasNull() ||
			items.Class != vector.Ints && (items.Class != vector.Floats || slices.ContainsFunc(items.Floats, isNaNOrMinusZero)) {
			general(r)
			return
		}
		r.flatten(0, r.Out.Spans)
		r.takeElements()
		if out.Class == vector.Ints {
			sortSpans(out.Ints, r.Out.Spans, descending)
		} else {
			sortSpans(out.Floats, r.Out.Spans, descending)
		}
	}
}

func isNaNOrMinusZero(x float64) bool { return isNaN(x) || x == 0 && math.Signbit(x) }

func sortSpans[T int64 | float64](values []T, spans []vector.Span, descending bool) {
	for _, s := range spans {
		slices.Sort(values[s.Offset():s.End()])
		if descending {
			slices.Reverse(values[s.Offset():s.End()])
		}
	}
}

func reverse(b *binding) (types.Type, step) {
	b.safe = true
	if b.kind(0) == types.KindArray {
		return b.types[0], rearrange(func(_ *row, _ *vector.Vector, rows []int32) []int32 {
			slices.Reverse(rows)
			return rows
		})
	}
	return b.as(0, types.String), texts(func(dst []byte, r *row) []byte { return appendReversed(dst, r.bytes(0)) })
}

func slice(b *binding) (types.Type, step) {
	b.from(1, types.Int)
	return b.array(0), func(r *row) {
		r.Out.SharePayload(r.Args[0])
		for r.next() {
			s, start, length := r.span(0), int(r.int(1))-1, int(r.int(2))
			if start == -1 || length < 0 {
				r.fail("INVALID_PARAMETER_VALUE",
					"slice needs a start that is not 0 and a length that is not negative, but was given %d and %d", start+1, length)
				return
			}
			if start < 0 {
				start += s.Len() + 1
			}
			if start >= 0 && start < s.Len() {
				r.Out.Spans[r.i] = vector.MakeSpan(s.Offset()+start, min(length, s.Len()-start))
			}
		}
	}
}

// insert puts argument k before the element that at returns, which may lie outside the array.
func insert(k int, at func(r *row) int) rule {
	return seesNulls(func(b *binding) (types.Type, step) {
		t := b.withElement(k, needsWidening)
		if k > 1 {
			b.as(1, types.Int)
		}
		return t, lists(func(r *row) {
			if r.isNull(0) || r.isNull(k-1) {
				r.null()
				return
			}
			out, items, s, pos := r.Out.Children[0], r.Args[0].Children[0], r.span(0), at(r)
			if r.err != nil || !r.fitsLength(int64(max(pos, -pos))) {
				return
			}
			split := s.Offset() + max(0, min(pos, s.Len()))
			out.AppendRange(items, s.Offset(), split)
			appendNulls(out, pos-s.Len())
			out.AppendRow(r.Args[k], r.i)
			appendNulls(out, -pos)
			out.AppendRange(items, split, s.End())
		})
	})
}

func appendNulls(v *vector.Vector, n int) {
	if n > 0 {
		v.AppendNulls(n)
	}
}

func arrayRepeat(b *binding) (types.Type, step) {
	b.seesNulls = true
	b.as(1, types.Int)
	return types.Array(b.types[0]), func(r *row) {
		r.Out.AddNulls(r.Args[1].Nulls)
		r.picks = r.picks[:0]
		for r.next() && r.fitsLength(r.int(1)) {
			r.Out.Spans[r.i] = vector.MakeSpan(len(r.picks), int(max(r.int(1), 0)))
			for range r.int(1) {
				r.picks = append(r.picks, int32(r.i))
			}
		}
		r.Out.Children[0].Take(r.Args[0], r.picks)
	}
}

func flatten(b *binding) (types.Type, step) {
	t := b.array(0).Element()
	if t.Kind != types.KindArray {
		b.mismatch(0, "an array of arrays")
	}
	return t, func(r *row) {
		inner := r.Args[0].Children[0]
		r.picks = r.picks[:0]
		for r.next() {
			if r.holdsNull(0) {
				r.null()
				continue
			}
			start := len(r.picks)
			for _, s := range inner.Spans[r.span(0).Offset():r.span(0).End()] {
				r.picks = appendRange(r.picks, s)
				if !r.fitsLength(int64(len(r.picks) - start)) {
					return
				}
			}
			r.Out.Spans[r.i] = vector.MakeSpan(start, len(r.picks)-start)
		}
		r.Out.Children[0].Take(inner.Children[0], r.picks)
	}
}

func arrayJoin(b *binding) (types.Type, step) {
	b.safe = true
	b.from(1, types.String)
	if b.array(0).Element().IsNested() {
		b.mismatch(0, "an array of strings")
	}
	return types.String, texts(func(dst []byte, r *row) []byte {
		items, separator := r.Args[0].Children[0], ""
		for j := r.span(0).Offset(); j < r.span(0).End(); j++ {
			if !items.IsNull(j) {
				dst, separator = text.Append(append(dst, separator...), items, j, r.env.Zone), r.text(1)
			} else if r.has(2) {
				dst, separator = append(append(dst, separator...), r.text(2)...), r.text(1)
			}
		}
		return dst
	})
}

func zipArrays(b *binding, fields []types.Field, stride int) (types.Type, step) {
	b.safe = true
	for i := range fields {
		fields[i].Type = b.array((i+1)*stride - 1).Element()
	}
	return types.Array(types.Struct(fields...)), func(r *row) {
		pairs := r.Out.Children[0]
		pairs.Len = r.zip(pairs.Children, stride-1, stride)
	}
}

// zip appends to each of out the elements of one array argument, padded with NULLs to the row's
// longest. It sets the result's spans, and returns how many rows that made.
func (r *row) zip(out []*vector.Vector, first, stride int) (n int) {
	for r.next() {
		longest := 0
		for c := range out {
			longest = max(longest, r.span(first+c*stride).Len())
		}
		for c, column := range out {
			s := r.span(first + c*stride)
			column.AppendRange(r.Args[first+c*stride].Children[0], s.Offset(), s.End())
			appendNulls(column, longest-s.Len())
		}
		r.Out.Spans[r.i], n = vector.MakeSpan(n, longest), n+longest
	}
	return n
}
