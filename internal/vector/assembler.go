package vector

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/parallel"
)

// Assembler makes one batch of parts that several goroutines collect at the same time.
//
// The number of rows in each part is known beforehand. So each part collects its numbers and spans straight into their
// place in the whole, and only the bytes of strings, nested values and codes are copied a second time.
type Assembler struct {
	Parts  []*Collector
	counts []int
	// room is each column of the finished batch. The parts write straight into their ranges of it, so most columns
	// need no copy at the end. It is uncleared, so a column that the parts do not use takes no memory.
	room []*Vector
}

// NewAssembler makes a Collector for each count of rows.
func NewAssembler(schema types.Schema, counts []int) *Assembler {
	a := &Assembler{counts: counts}
	total := 0
	for _, count := range counts {
		total += count
	}
	for _, field := range schema {
		room := new(Vector)
		room.reshapeUncleared(field.Type, ClassOf(field.Type), total)
		a.room = append(a.room, room)
	}
	at := 0
	for _, count := range counts {
		part := NewCollector(schema)
		for c, column := range part.Columns {
			column.growInto(a.room[c], at, at+count)
		}
		a.Parts = append(a.Parts, part)
		at += count
	}
	return a
}

// growInto makes an empty vector use some rows of another's storage, until it outgrows them.
func (v *Vector) growInto(room *Vector, from, to int) {
	switch room.Class {
	case Ints:
		v.Ints = room.Ints[from:from:to]
	case Floats:
		v.Floats = room.Floats[from:from:to]
	case Strings, Lists:
		v.Spans = room.Spans[from:from:to]
	}
}

// Finish joins the parts, which are of no use afterwards. Its dictionaries are those that [Concat] would give.
func (a *Assembler) Finish(team parallel.Team) *Batch {
	filled := slices.DeleteFunc(slices.Clone(a.Parts), func(part *Collector) bool { return part.Len == 0 })
	switch len(filled) {
	case 0:
		return &a.Parts[0].Batch
	case 1:
		return &filled[0].Batch
	}
	whole := new(Batch)
	for _, part := range filled {
		whole.Len += part.Len
	}
	areInPlace := slices.EqualFunc(a.Parts, a.counts, func(part *Collector, count int) bool { return part.Len == count })
	for c, room := range a.room {
		if !areInPlace {
			room = new(Vector)
		}
		columns := make([]*Vector, len(filled))
		for p, part := range filled {
			columns[p], part.Columns[c] = part.Columns[c], nil // The garbage collector can then free each column once it is copied.
		}
		whole.Columns = append(whole.Columns, concatInto(team, room, columns))
	}
	return whole
}
