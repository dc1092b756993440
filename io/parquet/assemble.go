package parquet

import (
	"errors"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

var errLevels = errors.New("the parts of a nested column do not line up")

// assembly builds one node of a nested column from its leaves' levels, and keeps the buffers.
type assembly struct {
	out      vector.Vector
	taken    vector.Vector
	slots    []int32
	nulls    []bool
	spans    []vector.Span
	children []assembly
	parts    []*vector.Vector
}

// build makes the n rows of a node. They are the elements of the innermost list around it, which
// exist from one definition level and are told apart by one repetition level; both are 0 at the top.
func (a *assembly) build(b *bound, leaves []*columnReader, defined, repeats uint8, n int) (*vector.Vector, error) {
	if b.source == nil {
		a.taken.Reset(b.want, 0)
		a.taken.AppendNulls(n)
		return &a.taken, nil
	}
	shape := leaves[b.first]
	a.slots = a.slots[:0]
	for i, level := range shape.definitions {
		if level >= defined && (len(shape.repetitions) == 0 || shape.repetitions[i] <= repeats) {
			a.slots = append(a.slots, int32(i))
		}
	}
	if len(a.slots) != n {
		return nil, errLevels
	}
	if b.source.leaf != nil {
		return a.leafValues(shape.values), nil
	}
	a.nulls = memory.Resize(a.nulls, n)
	anyNull := false
	for i, slot := range a.slots {
		a.nulls[i] = shape.definitions[slot] < b.source.defined
		anyNull = anyNull || a.nulls[i]
	}
	a.out = vector.Vector{Type: b.want, Len: n, Class: vector.ClassOf(b.want)}
	if anyNull {
		a.out.Nulls = a.nulls
	}
	if b.want.Kind != types.KindStruct {
		defined, repeats = b.source.defined+1, b.source.repeats
		n = a.measureLists(shape, defined, repeats)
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
	return &a.out, nil
}

func (a *assembly) leafValues(entries *vector.Vector) *vector.Vector {
	if len(a.slots) == entries.Len {
		return entries.Flat(&a.taken)
	}
	if entries.Dict != nil {
		vector.Gather(a.slots, entries.Codes, a.slots)
		entries = entries.Dict
	}
	a.taken.Take(entries, a.slots)
	return &a.taken
}

// measureLists sets the spans of the lists that start at the slots, and counts their elements.
func (a *assembly) measureLists(shape *columnReader, defined, repeats uint8) int {
	a.spans = memory.Resize(a.spans, len(a.slots))
	total := 0
	for i, slot := range a.slots {
		end, start := len(shape.definitions), total
		if i+1 < len(a.slots) {
			end = int(a.slots[i+1])
		}
		for entry := int(slot); entry < end; entry++ {
			if shape.definitions[entry] >= defined && shape.repetitions[entry] <= repeats {
				total++
			}
		}
		a.spans[i] = vector.MakeSpan(start, total-start)
	}
	a.out.Spans = a.spans
	return total
}
