package function

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Lambdas)
	scalar("transform", "array, lambda", "applies a function of an element, and perhaps its index, to each element",
		func(b *binding) (types.Type, step) {
			b.array(0)
			return types.Array(b.types[1]), replaceChild(0)
		}, lambdaOf(1, elementAndIndex, oneElement))
	scalar("filter", "array, lambda", "keeps the elements for which a function of the element, and perhaps its index, is true",
		func(b *binding) (types.Type, step) {
			return b.array(0), keepWhere(b)
		}, lambdaOf(1, elementAndIndex, oneElement))
	scalar("exists", "array, lambda", "tells whether a function is true for some element", quantifier(true), lambdaOf(1, oneElement))
	scalar("forall", "array, lambda", "tells whether a function is true for every element", quantifier(false), lambdaOf(1, oneElement))
	scalar("zip_with", "left, right, lambda", "combines the elements of two arrays in pairs, with NULL where one is shorter", zipWith,
		lambdaOf(2, func(b *binding) []types.Type { return []types.Type{b.array(0).Element(), b.array(1).Element()} }))
	scalar("aggregate reduce", "array, start, merge, [finish]",
		"folds an array: merge takes the result so far and an element, and finish converts the last result", reduce,
		lambdaOf(2, func(b *binding) []types.Type {
			if b.has(2) {
				return []types.Type{b.types[1]}
			}
			return []types.Type{b.types[1], b.array(0).Element()}
		}))
	scalar("array_sort", "array, [comparator]",
		"sorts an array with NULLs last, or by a function of two elements that is negative, zero or positive", arraySort,
		lambdaOf(1, func(b *binding) []types.Type { return slices.Repeat(oneElement(b), 2) }))
	scalar("map_filter", "map, lambda", "keeps the entries for which a function of key and value is true",
		func(b *binding) (types.Type, step) {
			return b.mapping(0), keepWhere(b)
		}, lambdaOf(1, keyAndValue))
	scalar("transform_keys", "map, lambda", "replaces each key with a function of key and value", func(b *binding) (types.Type, step) {
		return b.newMap(b.types[1], b.mapping(0).Value()), checkingKeys(replaceChild(0))
	}, lambdaOf(1, keyAndValue))
	scalar("transform_values", "map, lambda", "replaces each value with a function of key and value", func(b *binding) (types.Type, step) {
		return types.Map(b.mapping(0).Key(), b.types[1]), replaceChild(1)
	}, lambdaOf(1, keyAndValue))
	scalar("map_zip_with", "left, right, lambda", "merges two maps by a function of a key and its two values", mapZipWith,
		lambdaOf(2, func(b *binding) []types.Type {
			return []types.Type{b.sharedKey(), b.types[0].Value(), b.types[1].Value()}
		}))
}

func oneElement(b *binding) []types.Type      { return []types.Type{b.array(0).Element()} }
func elementAndIndex(b *binding) []types.Type { return append(oneElement(b), types.Int) }
func keyAndValue(b *binding) []types.Type     { return types.Schema(b.mapping(0).Fields).Types() }

// lambdaOf declares that the arguments from first on are lambdas, and gives the forms of their parameters.
func lambdaOf(first int, forms ...func(b *binding) []types.Type) func(*Function) {
	return func(f *Function) {
		f.Lambda = func(before []Arg, written int) ([]types.Type, error) {
			b := newBinding(f, nil, before)
			b.err = nil
			if len(before) < first {
				return nil, fault.New("DATATYPE_MISMATCH", "%s does not take a lambda as argument %d", f.Name, len(before)+1)
			}
			for _, form := range forms {
				if params := form(b); len(params) == written {
					return params, b.err
				}
			}
			b.refuse("INVALID_LAMBDA_FUNCTION_CALL", "needs a lambda of %d parameters, but was given one of %d", len(forms[0](b)), written)
			return nil, b.err
		}
	}
}

// lambdaInput is the parameters of a lambda, with a row for each element of the batch's lists.
type lambdaInput struct {
	columns [3]vector.Vector
	outer   []int32
	merges  []merge

	keptBefore []int32 // for each element, how many before it a filter has kept
}

// withLambda gives each worker its own lambdaInput.
func withLambda(f func(r *row, in *lambdaInput)) step {
	return perWorker(func() step {
		in := new(lambdaInput)
		return func(r *row) { f(r, in) }
	})
}

// owners finds each element's row, given spans that lie one after another.
func (in *lambdaInput) owners(spans []vector.Span) {
	total := 0
	for _, s := range spans {
		total += s.Len()
	}
	// A loop for each row would mispredict its end. So each row marks its start, and the marks are carried forward.
	outer, at := memory.ExtendZero(in.outer[:0], total+1), 0
	for i, s := range spans {
		outer[at] = int32(i)
		at += s.Len()
	}
	var owner int32
	for j, mark := range outer {
		owner = max(owner, mark)
		outer[j] = owner
	}
	in.outer = outer[:total]
}

// apply evaluates the lambda in argument k on the first n columns. It returns nil if the batch has ended.
func (in *lambdaInput) apply(r *row, k, n int) *vector.Vector {
	if r.Lambdas[k] == nil {
		r.abort(fault.New("DATATYPE_MISMATCH", "argument %d must be a lambda, such as x -> x + 1", k+1))
		return nil
	}
	params := []*vector.Vector{&in.columns[0], &in.columns[1], &in.columns[2]}
	result, err := r.Lambdas[k](params[:n], in.outer)
	if r.abort(err) {
		return nil
	}
	return result
}

// overElements applies the lambda to each element and its index, or each key and value, and sets spans to each row's results.
func (in *lambdaInput) overElements(r *row, spans []vector.Span) *vector.Vector {
	r.flatten(0, spans)
	in.owners(spans)
	for c, child := range r.Args[0].Children {
		in.columns[c].TakeChild(child, r.picks)
	}
	if r.Args[0].Type.Kind == types.KindArray {
		in.columns[1].Reset(types.Int, len(in.outer))
		for j, i := range in.outer {
			in.columns[1].Ints[j] = int64(j - spans[i].Offset())
		}
	}
	return in.apply(r, 1, 2)
}

func replaceChild(c int) step {
	return withLambda(func(r *row, in *lambdaInput) {
		if results := in.overElements(r, r.Out.Spans); results != nil {
			for other, child := range r.Out.Children {
				child.Alias(&in.columns[other])
			}
			r.Out.Children[c].Alias(results)
		}
	})
}

func keepWhere(b *binding) step {
	b.exactly(1, types.Boolean)
	return withLambda(func(r *row, in *lambdaInput) {
		keep := in.overElements(r, r.Out.Spans)
		if keep == nil {
			return
		}
		in.keptBefore = memory.Resize(in.keptBefore, len(r.picks)+1)
		keptBefore, n := in.keptBefore, 0
		for j, pick := range r.picks {
			keptBefore[j], r.picks[n] = int32(n), pick
			n += vector.Bit(keep.Bools[j]) & vector.Bit(!keep.IsNull(j))
		}
		keptBefore[len(r.picks)] = int32(n)
		for i, s := range r.Out.Spans {
			start := keptBefore[s.Offset()]
			r.Out.Spans[i] = vector.MakeSpan(int(start), int(keptBefore[s.End()]-start))
		}
		r.picks = r.picks[:n]
		r.takeElements()
	})
}

// quantifier gives decisive if the lambda does for some element, and else NULL if it is NULL for one.
//
//go:noinline
func quantifier(decisive bool) rule {
	return func(b *binding) (types.Type, step) {
		b.array(0)
		b.exactly(1, types.Boolean)
		return types.Boolean, withLambda(func(r *row, in *lambdaInput) {
			// Like Spark, stop at the deciding element: the lambda might fail on a later one.
			in.outer = in.outer[:0]
			for r.next() {
				r.Out.Bools[r.i], in.outer = !decisive, append(in.outer, int32(r.i))
			}
			for position := 0; in.advance(r, 0, position); position++ {
				results := in.apply(r, 1, 1)
				if results == nil {
					return
				}
				open := in.outer[:0]
				for j, i := range in.outer {
					if results.IsNull(j) {
						r.Out.SetNull(int(i))
					} else if results.Bools[j] == decisive {
						r.Out.Set(int(i), vector.Bool(decisive))
						continue
					}
					open = append(open, i)
				}
				in.outer = open
			}
		})
	}
}

// advance keeps the rows whose array has an element at position, puts those elements in column c, and reports whether there are any.
func (in *lambdaInput) advance(r *row, c, position int) bool {
	spans := r.Args[0].Spans
	outer, picks, n := in.outer, memory.Resize(r.picks, len(in.outer)), 0
	for _, i := range outer {
		outer[n], picks[n] = i, int32(spans[i].Offset()+position)
		n += vector.Bit(spans[i].Len() > position)
	}
	in.outer, r.picks = outer[:n], picks[:n]
	in.columns[c].TakeChild(r.Args[0].Children[0], r.picks)
	return len(in.outer) > 0
}

func zipWith(b *binding) (types.Type, step) {
	left, right := b.array(0).Element(), b.array(1).Element()
	return types.Array(b.types[2]), withLambda(func(r *row, in *lambdaInput) {
		in.columns[0].Reset(left, 0)
		in.columns[1].Reset(right, 0)
		r.zip([]*vector.Vector{&in.columns[0], &in.columns[1]}, 0, 1)
		in.owners(r.Out.Spans)
		if results := in.apply(r, 2, 2); results != nil {
			r.Out.Children[0].Alias(results)
		}
	})
}

// sharedKey casts two maps to have one type of key.
func (b *binding) sharedKey() types.Type {
	key := b.widen(b.mapping(0).Key(), b.mapping(1).Key())
	b.cast(0, types.Map(key, b.types[0].Value()))
	b.cast(1, types.Map(key, b.types[1].Value()))
	return key
}

func mapZipWith(b *binding) (types.Type, step) {
	key := b.sharedKey()
	return types.Map(key, b.types[2]), withLambda(func(r *row, in *lambdaInput) {
		keys := &in.columns[0]
		keys.Reset(key, 0)
		in.columns[1].Reset(b.types[0].Value(), 0)
		in.columns[2].Reset(b.types[1].Value(), 0)
		var all, side valueSet
		for r.next() {
			all.fill(r, 0, 1)
			r.Out.Spans[r.i] = vector.MakeSpan(keys.Len, len(all.members))
			for _, m := range all.members {
				keys.AppendRow(m.vector, m.row)
			}
			for k := range 2 {
				side.fill(r, k)
				for _, m := range all.members {
					if n := side.find(m.vector, m.row); n >= 0 {
						in.columns[k+1].AppendRow(r.Args[k].Children[1], side.members[n].row)
					} else {
						in.columns[k+1].AppendNulls(1)
					}
				}
			}
		}
		in.owners(r.Out.Spans)
		if results := in.apply(r, 2, 3); results != nil {
			r.Out.Children[0].Alias(keys)
			r.Out.Children[1].Alias(results)
		}
	})
}

func sameShape(a, b types.Type) bool { return a.Equal(b) || a.IsNested() && partsPass(a, b, sameShape) }

// reduce merges the first elements of all rows at once, then the second, and so on.
func reduce(b *binding) (types.Type, step) {
	b.seesNulls = true
	b.array(0)
	state := b.types[1]
	if !sameShape(state, b.types[2]) && b.kind(2) != types.KindNull {
		b.refuse("DATATYPE_MISMATCH", "starts with a value of type %s, but its lambda gives %s; cast one of them", state, b.types[2])
	}
	b.cast(2, state)
	result := b.types[b.last()]
	return result, perWorker(func() step {
		var in lambdaInput
		var rows, at []int32
		running, finals := newGroupValues(state), newGroupValues(result)
		return func(r *row) {
			states := &running
			states.resize(0)
			states.resize(r.Len)
			keep := func(v *vector.Vector) {
				for j, i := range in.outer {
					states.offer(i, j)
				}
				states.commit(v)
			}
			load := func() {
				at = append(at[:0], in.outer...)
				vector.Gather(at, states.at, in.outer)
				in.columns[0].Take(states.store, at)
			}
			r.Out.AddNulls(r.Args[0].Nulls)
			for rows = rows[:0]; r.next(); {
				rows = append(rows, int32(r.i))
				states.offer(int32(r.i), r.i)
			}
			states.commit(r.Args[1])
			in.outer = append(in.outer[:0], rows...)
			for position := 0; in.advance(r, 1, position); position++ {
				load()
				merged := in.apply(r, 2, 2)
				if merged == nil {
					return
				}
				keep(merged)
			}
			in.outer = append(in.outer[:0], rows...)
			if r.has(3) {
				load()
				finished := in.apply(r, 3, 1)
				if finished == nil {
					return
				}
				states = &finals
				states.resize(0)
				states.resize(r.Len)
				keep(finished)
			}
			states.read(0, r.Len, r.Out)
		}
	})
}

func arraySort(b *binding) (types.Type, step) {
	t := b.array(0)
	if !b.has(1) {
		return b.orderable(t), sortElements(false, true)
	}
	b.exactly(1, types.Int)
	return b.types[0], withLambda(func(r *row, in *lambdaInput) {
		r.flatten(0, r.Out.Spans)
		spare := make([]int32, len(r.picks))
		for width := 1; in.mergeRuns(r, spare, width); width *= 2 {
			r.picks, spare = spare, r.picks
		}
		r.takeElements()
	})
}

// merge has two runs of one row's picks to go: from left up to middle, and from right up to end.
type merge struct{ row, left, middle, right, end int }

// mergeRuns is one pass of a merge sort of every row's picks into merged. All merges take their steps
// together, so that the comparator sees batches. It reports whether there was anything to merge.
func (in *lambdaInput) mergeRuns(r *row, merged []int32, width int) bool {
	open := in.merges[:0]
	copy(merged, r.picks)
	for i, s := range r.Out.Spans {
		for at := s.Offset(); at+width < s.End(); at += 2 * width {
			open = append(open, merge{i, at, at + width, at + width, min(at+2*width, s.End())})
		}
	}
	in.merges = open
	needed := len(open) > 0
	lefts, rights := make([]int32, len(open)), make([]int32, len(open))
	for len(open) > 0 {
		lefts, rights, in.outer = lefts[:0], rights[:0], in.outer[:0]
		for _, m := range open {
			lefts = append(lefts, r.picks[m.left])
			rights = append(rights, r.picks[m.right])
			in.outer = append(in.outer, int32(m.row))
		}
		in.columns[0].Take(r.Args[0].Children[0], rights)
		in.columns[1].Take(r.Args[0].Children[0], lefts)
		orders := in.apply(r, 1, 2)
		if orders == nil {
			return false
		}
		if slices.Contains(orders.Nulls, true) {
			r.abort(fault.New("COMPARATOR_RETURNS_NULL",
				"the comparator of array_sort gave NULL; it must give a negative, zero or positive int"))
			return false
		}
		still := open[:0]
		for j, m := range open {
			right := vector.Bit(orders.Ints[j] < 0)
			merged[m.left+m.right-m.middle] = [...]int32{lefts[j], rights[j]}[right]
			m.left, m.right = m.left+1-right, m.right+right
			if m.left < m.middle && m.right < m.end {
				still = append(still, m)
			} else {
				copy(merged[m.left+m.right-m.middle:], r.picks[m.left:m.middle]) // what is left of the right run is in place already
			}
		}
		open = still
	}
	return needed
}
