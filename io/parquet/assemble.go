package parquet

import (
	"errors"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

var errLevels = errors.New("the parts of a nested column do not line up")

// assembly builds one node of a nested column from its leaves: the record assembly of the Dremel paper.
//
// A leaf's definition levels say at which depth each entry is NULL, and its repetition levels say where lists
// begin. All leaves below a node agree on the node's shape, so the first one serves. The buffers are reused.
type assembly struct {
	out           vector.Vector
	taken         vector.Vector
	expanded      vector.Vector
	slots, counts []int32
	nulls, starts []bool
	spans         []vector.Span
	children      []assembly
	parts         []*vector.Vector
	unshredder    *unshredder
}

// build makes the n rows of a node. They are the elements of the innermost list around it, which
// exist from one definition level and are told apart by one repetition level; both are 0 at the top.
func (a *assembly) build(b *boundColumn, leaves []*columnReader, defined, repeats uint8, n int) (*vector.Vector, error) {
	if b.source == nil {
		a.taken.Reset(b.want, 0)
		a.taken.AppendNulls(n)
		return &a.taken, nil
	}
	shape := leaves[b.first]
	slots := a.findSlots(shape, defined, repeats)
	if len(slots) != n {
		return nil, errLevels
	}
	if b.source.leaf != nil {
		return a.leafValues(shape.values, slots), nil
	}
	a.nulls = memory.Resize(a.nulls, n)
	nulls := a.nulls[:len(slots)]
	levels := shape.definitions
	least := b.source.defined
	for i, slot := range slots {
		nulls[i] = levels[slot] < least
	}
	a.out = (vector.Vector{Type: b.want, Len: n, Class: vector.ClassOf(b.want), Nulls: nulls})
	if !a.out.HasNull() {
		a.out.Nulls = nil
	}
	if !b.source.isStruct() {
		defined, repeats = b.source.defined+1, b.source.repeats
		n = a.measureLists(shape, slots, defined, repeats)
	}
	for len(a.children) < len(b.children) {
		a.children = append(a.children, assembly{})
	}
	a.parts = memory.Resize(a.parts, len(b.children))
	for i, child := range b.children {
		var err error
		if a.parts[i], err = a.children[i].build(child, leaves, defined, repeats, n); err != nil {
			return nil, err
		}
	}
	a.out.Children = a.parts
	if b.shredded == nil {
		return &a.out, nil
	}
	if a.unshredder == nil {
		a.unshredder = new(unshredder)
	}
	return a.unshredder.rebuild(b, &a.out)
}

// findSlots lists the entries at which the node's rows start.
func (a *assembly) findSlots(shape *columnReader, defined, repeats uint8) []int32 {
	if len(shape.repetitions) == 0 {
		return vector.AllRows(len(shape.definitions))
	}
	a.slots = vector.Where(a.slots, a.markStarts(shape, defined, repeats), true)
	return a.slots
}

// markStarts flags the entries that are defined so far, and do not repeat further. It compares eight levels at once.
func (a *assembly) markStarts(shape *columnReader, defined, repeats uint8) []bool {
	const top = 0x80 * everyByte // levels are far below it
	a.starts = memory.Resize(a.starts, len(shape.definitions))
	starts := memory.View[uint64](memory.Bytes(a.starts))
	definitions, repetitions := memory.View[uint64](shape.definitions)[:len(starts)], memory.View[uint64](shape.repetitions)[:len(starts)]
	least, most := uint64(defined)*everyByte, uint64(repeats)*everyByte|top
	for i := range starts {
		starts[i] = ((definitions[i] | top) - least) & (most - repetitions[i]) & top >> 7
	}
	for i := 8 * len(starts); i < len(a.starts); i++ {
		a.starts[i] = shape.definitions[i] >= defined && shape.repetitions[i] <= repeats
	}
	return a.starts
}

func (a *assembly) leafValues(entries *vector.Vector, slots []int32) *vector.Vector {
	if len(slots) < entries.Len {
		a.taken.Take(entries, slots)
		entries = &a.taken
	}
	if entries.Dict == nil {
		return entries
	}
	a.expanded.Expand(entries)
	return &a.expanded
}

// measureLists sets the spans of the lists that start at the slots, and counts their elements.
func (a *assembly) measureLists(shape *columnReader, slots []int32, defined, repeats uint8) int {
	a.spans = memory.Resize(a.spans, len(slots))
	a.counts = memory.Resize(a.counts, len(shape.definitions))
	before, total := a.counts, 0
	for i, starts := range a.markStarts(shape, defined, repeats)[:len(before)] {
		before[i] = int32(total)
		total += vector.Bit(starts)
	}
	for i, end := len(slots)-1, total; i >= 0; i-- {
		start := int(before[slots[i]])
		a.spans[i], end = vector.MakeSpan(start, end-start), start
	}
	a.out.Spans = a.spans
	return total
}
