package function

import (
	"bytes"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// skipNulls hides from an accumulator the rows that are NULL in some arguments, and the NULL states.
type skipNulls struct {
	Accumulator
	first, end int // the arguments that count

	nulls        vector.Vector
	rows, groups []int32
	taken        []*vector.Vector
}

// withoutNulls skips the rows whose first argument is NULL.
func withoutNulls(a Accumulator) Accumulator { return &skipNulls{Accumulator: a, end: 1} }

func (s *skipNulls) Update(groups []int32, args []*vector.Vector) error {
	return s.Accumulator.Update(s.filter(groups, args, args[s.first:s.end]))
}

func (s *skipNulls) Merge(groups []int32, states *vector.Vector) error {
	if len(states.Nulls) == 0 {
		return s.Accumulator.Merge(groups, states)
	}
	both := []*vector.Vector{states}
	groups, kept := s.filter(groups, both, both)
	return s.Accumulator.Merge(groups, kept[0])
}

func (s *skipNulls) filter(groups []int32, args, tested []*vector.Vector) ([]int32, []*vector.Vector) {
	s.nulls.Nulls = s.nulls.Nulls[:0]
	for _, arg := range tested {
		s.nulls.AddNulls(arg.Nulls)
	}
	if len(s.nulls.Nulls) == 0 {
		return groups, args
	}
	s.rows = vector.Where(s.rows, s.nulls.Nulls, false)
	s.groups = memory.Resize(s.groups, len(s.rows))
	vector.Gather(s.groups, groups, s.rows)
	for i, arg := range args {
		if i == len(s.taken) {
			s.taken = append(s.taken, new(vector.Vector))
		}
		s.taken[i].Take(arg, s.rows)
	}
	return s.groups, s.taken[:len(args)]
}

// nonEmptyGroups tracks which groups have had a row, since an empty group's result is NULL. Once every group has had
// one, it does no more work.
type nonEmptyGroups struct {
	seen    []bool
	settled int // all groups before this one have
}

func (p *nonEmptyGroups) resize(n int) {
	p.seen, p.settled = memory.ExtendZero(p.seen, n), min(p.settled, n)
}

func (p *nonEmptyGroups) mark(groups []int32) {
	seen := p.seen
	if p.settled == len(seen) {
		return
	}
	for _, g := range groups {
		seen[g] = true
	}
	for p.settled < len(seen) && seen[p.settled] {
		p.settled++
	}
}

// reset starts out with a row for each group from up to to, which is NULL if the group is empty.
func (p *nonEmptyGroups) reset(out *vector.Vector, t types.Type, from, to int) {
	out.Reset(t, to-from)
	if to > p.settled {
		flip(out.MakeNulls(), p.seen[from:to], true)
	}
}

// groupValues keeps one value of any type for each group. While a batch is processed, offer records only a row number.
// At the batch's end, commit copies the rows that are still chosen.
type groupValues struct {
	store, spare *vector.Vector // row 0 is NULL
	at           []int32        // each group's row of store, or past its end for one of offered
	offered      []int32

	rows    []int32 // buffers for prefetch
	current vector.Vector
}

func newGroupValues(t types.Type) groupValues {
	c := groupValues{store: vector.New(t, 0), spare: new(vector.Vector)}
	c.store.AppendNulls(1)
	return c
}

func (c *groupValues) resize(n int) {
	c.at = memory.ExtendZero(c.at, n)
	if n == 0 {
		c.compact()
	}
}

func (c *groupValues) has(g int32) bool { return c.at[g] != 0 }

// offer makes a row of the batch the group's value.
func (c *groupValues) offer(g int32, row int) {
	if k := int(c.at[g]) - c.store.Len; k >= 0 {
		c.offered[k] = int32(row)
		return
	}
	c.at[g] = int32(c.store.Len + len(c.offered))
	c.offered = append(c.offered, int32(row))
}

// prefetch loads the strings of a batch's groups, before any is offered. Its loops have no branches on what they load,
// so the cache misses overlap, as those of compare do not.
func (c *groupValues) prefetch(groups []int32) {
	const cachedRows = 1 << 11
	if c.store.Len < cachedRows || c.store.Class != vector.Strings {
		return
	}
	c.rows = memory.Resize(c.rows, len(groups))
	vector.Gather(c.rows, c.at, groups)
	c.current.Take(c.store, c.rows)
	vector.PrefetchStrings(c.current.Data, c.current.Spans)
}

// compare orders a row of the batch and the group's value. Neither is NULL.
func (c *groupValues) compare(batch *vector.Vector, row int, g int32) int {
	holder, at := c.store, int(c.at[g])
	if at >= c.store.Len {
		holder, at = batch, int(c.offered[at-c.store.Len])
	}
	if batch.Class == vector.Strings { // This skips Compare's tests for dictionaries and NULLs, which cost as much as short strings do.
		return bytes.Compare(batch.Bytes(row), holder.Bytes(at))
	}
	return vector.Compare(batch, row, holder, at)
}

func (c *groupValues) commit(batch *vector.Vector) {
	c.store.AppendRows(batch, c.offered)
	c.offered = c.offered[:0]
	if c.store.Len > 2*len(c.at)+16 {
		c.compact()
	}
}

func (c *groupValues) compact() {
	c.spare.Reset(c.store.Type, 0)
	c.spare.AppendNulls(1)
	c.spare.AppendRows(c.store, c.at)
	c.store, c.spare = c.spare, c.store
	for g, at := range c.at {
		c.at[g] = min(at, 1) * int32(g+1)
	}
}

func (c *groupValues) read(from, to int, out *vector.Vector) {
	out.Take(c.store, c.at[from:to])
	for _, null := range out.Nulls {
		if null {
			return
		}
	}
	out.Nulls = out.Nulls[:0]
}

func (c *groupValues) size() int64 { return 4*int64(len(c.at)) + c.store.Size() }

// tuple is a struct type for a state.
func tuple(parts ...types.Type) types.Type {
	fields := make([]types.Field, len(parts))
	for i, t := range parts {
		fields[i] = types.Field{Name: string(rune('a' + i)), Type: t}
	}
	return types.Struct(fields...)
}
