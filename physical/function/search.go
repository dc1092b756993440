package function

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
)

// fewestHashed is the length of a constant array or map from which a hash table beats a search through it.
const fewestHashed = 8

// fewestSharing is the number of rows that repay a hash table which serves only their batch.
const fewestSharing = 128

// constantIndex is a hash table of the elements of a constant array, or the keys of a constant map.
// It also serves a value that is constant only within a batch, as that of a scalar subquery is.
type constantIndex struct {
	finder *keys.Finder
	firsts []int32 // for each id of the table, the first element that has it
	ids    []int32 // for each row of the batch in hand; empty until they have been looked up

	checked, serves bool // whether the batch in hand has been checked yet, and whether the index serves it
}

func (x *constantIndex) startBatch() { x.ids, x.checked = x.ids[:0], false }

// searchesConstant reports whether all the rows of the batch search the same array or map.
func (r *row) searchesConstant() bool {
	x := &r.constants
	if x.checked {
		return x.serves
	}
	x.checked, x.serves = true, r.isConstant(0)
	if !x.serves && r.Len >= fewestSharing {
		// Copies of one value share their elements, so their spans are equal.
		spans := r.Args[0].Spans[:r.Len]
		x.serves = !slices.ContainsFunc(spans, func(s vector.Span) bool { return s != spans[0] })
		x.finder = nil // The batch before may have had another value.
	}
	return x.serves
}

// find is the row of the first argument's first child that equals the second argument, or -1.
func (r *row) find() int {
	items, wanted, s := r.Args[0].Children[0], r.Args[1], r.span(0)
	if s.Len() >= fewestHashed && r.searchesConstant() {
		return r.findInConstant()
	}
	switch max(items.Class, wanted.Class) {
	case vector.Ints:
		for j, x := s.Offset(), r.int(1); j < s.End(); j++ {
			if items.Ints[j] == x && !items.IsNull(j) {
				return j
			}
		}
		return -1
	case vector.Strings:
		for j, x := s.Offset(), r.text(1); j < s.End(); j++ {
			if items.Spans[j].Len() == len(x) && items.Text(j) == x && !items.IsNull(j) {
				return j
			}
		}
		return -1
	}
	for j := s.Offset(); j < s.End(); j++ {
		if vector.Compare(items, j, wanted, r.i) == 0 {
			return j
		}
	}
	return -1
}

func (r *row) findInConstant() int {
	x := &r.constants
	if x.finder == nil {
		var items vector.Vector
		items.Slice(r.Args[0].Children[0], r.span(0).Offset(), r.span(0).End())
		table := keys.NewTable([]types.Type{items.Type})
		ids := table.Build([]*vector.Vector{&items}, items.Len, nil)
		x.finder, x.firsts = table.NewFinder(), make([]int32, table.Len())
		for i, id := range slices.Backward(ids) {
			x.firsts[id] = int32(i)
		}
	}
	if len(x.ids) == 0 {
		x.ids = x.finder.Find(r.Args[1:2], r.Len, x.ids)
	}
	if id := x.ids[r.i]; id >= 0 {
		return r.span(0).Offset() + int(x.firsts[id])
	}
	return -1
}
