// Package keys numbers the distinct keys of rows: the hash table behind aggregates and joins.
//
// Each key column first becomes 64-bit words (strings by interning, once for each dictionary entry).
// The words are then packed into one by their observed ranges. A narrow range indexes an array,
// one that fits 64 bits is its own hash key, and only wider keys are compared word by word.
package keys

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Table gives each distinct key an id, counting from 0 in order of arrival. NULL is a key like any other.
//
// A Table owns copies of its keys, and only one goroutine may change it. An aggregate calls Insert for each batch, and
// uses the ids as group numbers. A join calls Build once, after which any number of workers may search the table
// concurrently, each through its own [Finder].
type Table struct {
	columns []*column
	index   index
	ranks   *ranks // stands in for index, if Build found that better
	coded   codeCache
	scratch *Finder
	resets  int
}

const largestReused = 1 << 18

// NewTable makes a table for keys of these types. With none, all rows have the same key.
func NewTable(keyTypes []types.Type) *Table {
	t := &Table{index: index{words: make([]word, 2*len(keyTypes))}}
	for _, keyType := range keyTypes {
		t.columns = append(t.columns, newColumn(keyType))
	}
	t.scratch = t.NewFinder()
	return t
}

// Len is the number of distinct keys, and so the first id that is not in use.
func (t *Table) Len() int { return t.index.count }

// Ordered reports whether all keys, even across resets, have come in ascending order, so that only the last may recur.
func (t *Table) Ordered() bool {
	return t.index.mode == ordered && !t.index.hasDecreased
}

// Size is about how many bytes the table uses.
func (t *Table) Size() int64 {
	if t.ranks != nil {
		return t.ranks.size()
	}
	size := t.index.size()
	for _, c := range t.columns {
		if c.interner != nil {
			size += c.interner.size()
		}
	}
	return size
}

// Reset forgets all keys, and keeps the buffers.
func (t *Table) Reset() {
	t.index.reset()
	t.coded.forget()
	t.ranks = nil
	t.resets++
	for _, c := range t.columns {
		c.reset()
	}
}

// Insert returns the id of each of n rows, reusing ids. A new key takes the next id.
func (t *Table) Insert(columns []*vector.Vector, n int, ids []int32) []int32 {
	ids = memory.Resize(ids, n)
	if t.coded.applies(columns, n) {
		t.coded.insert(t, columns, ids)
	} else {
		t.insert(columns, ids)
	}
	return ids
}

func (t *Table) insert(columns []*vector.Vector, ids []int32) {
	switch {
	case len(ids) == 0:
	case t.isInterned():
		narrow(ids, t.scratch.encode(columns, true)[0])
		t.index.count = t.columns[0].interner.values.Len
	default:
		t.index.insert(t.scratch.encode(columns, true), ids, &t.scratch.packed)
	}
}

// Build is Reset, and then Insert for all the rows that the table will have. It lays the table out once, for Finders alone.
func (t *Table) Build(columns []*vector.Vector, n int, ids []int32) []int32 {
	t.Reset()
	t.index.forget()
	ids = memory.Resize(ids, n)
	if n == 0 {
		return ids
	}
	for i, c := range t.columns {
		if c.interner != nil && columns[i].Dict == nil {
			c.interner.expect(n)
		}
	}
	if t.isInterned() {
		var part vector.Vector
		for from := 0; from < n; from += vector.BatchRows {
			to := min(from+vector.BatchRows, n)
			part.Slice(columns[0], from, to)
			t.insert([]*vector.Vector{&part}, ids[from:to])
		}
		return ids
	}
	scratch := t.scratch
	if n > largestReused { // its buffers are not worth keeping
		scratch = t.NewFinder()
	}
	words := scratch.encode(columns, true)
	if len(words) == 2 && words[1] == nil {
		t.ranks = newRanks(parallel.Team{}, words[0], ids)
		if t.ranks != nil {
			t.index.count = t.ranks.count
			return ids
		}
	}
	t.index.build(words, ids, &scratch.packed)
	return ids
}

// isInterned reports whether the key is one column whose interner's ids serve as they are.
func (t *Table) isInterned() bool { return len(t.columns) == 1 && t.columns[0].interner != nil }

func narrow(ids []int32, words []int64) {
	for i, word := range words[:len(ids)] {
		ids[i] = int32(word)
	}
}

// Keys sets out to column c of the keys with ids from up to to. It lasts until the table changes.
func (t *Table) Keys(c, from, to int, out *vector.Vector) {
	in := t.columns[c].interner
	if t.isInterned() {
		for i := range out.ResetDictionary(in.values, in.dictID(), to-from) {
			out.Codes[i] = int32(from + i)
		}
		return
	}
	var nulls []int64
	if flags := t.index.words[2*c+1]; flags.used {
		nulls = flags.values[from:to]
	}
	t.columns[c].decode(t.index.words[2*c].values[from:to], nulls, out)
}

// Finder looks keys up for one worker. Many may share a table that no longer changes.
type Finder struct {
	table    *Table
	encoders []encoder
	words    [][]int64
	packed   []uint64
	resets   int // of the table, when the encoders last saw it
}

// NewFinder makes a Finder.
func (t *Table) NewFinder() *Finder {
	if x := &t.index; x.mode == ordered {
		x.plan(parallel.Team{}, [][]int64{x.words[0].values, nil}, 0)
	}
	return &Finder{table: t, encoders: make([]encoder, len(t.columns)), words: make([][]int64, 2*len(t.columns))}
}

// Find returns the id of each of n rows, or -1 where the table lacks the key, reusing ids.
func (f *Finder) Find(columns []*vector.Vector, n int, ids []int32) []int32 {
	ids = memory.Resize(ids, n)
	words := f.encode(columns, false)
	switch {
	case f.table.isInterned():
		narrow(ids, words[0])
	case f.table.ranks != nil:
		f.table.ranks.find(words[0], ids)
		for i, null := range words[1] {
			ids[i] |= -int32(null)
		}
	default:
		f.table.index.find(words, ids, &f.packed)
	}
	return ids
}

// encode gives two lists of words for each column: its values, and its NULL flags or nil.
func (f *Finder) encode(columns []*vector.Vector, insert bool) [][]int64 {
	for i := 0; f.resets != f.table.resets && i < len(f.encoders); i++ {
		f.encoders[i].dictID = 0
	}
	f.resets = f.table.resets
	for i, v := range columns {
		f.words[2*i], f.words[2*i+1] = f.encoders[i].encode(f.table.columns[i], v, insert)
	}
	return f.words
}
