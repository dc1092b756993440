package function

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Totals counts and sums one batch by group, where groups are few. Each total is made once,
// however many of count, sum and avg ask for it, and needs no overflow check for each row.
type Totals struct {
	groups  []int32
	size    int
	counts  []int64
	counted bool
	columns []columnTotal
	used    int
	flat    vector.Vector
}

type columnTotal struct {
	of    *vector.Vector
	sums  []int64
	exact bool
}

// Totalled is an Accumulator that can be updated from Totals.
type Totalled interface {
	// AddTotals takes in a batch whose args, which need not be flat, have no NULL. It changes nothing if it returns false.
	AddTotals(t *Totals, args []*vector.Vector) bool
}

// Reset starts on a batch whose rows are in groups below size.
func (t *Totals) Reset(groups []int32, size int) {
	t.groups, t.size, t.counted, t.used = groups, size, false, 0
}

func (t *Totals) rowCounts() []int64 {
	if !t.counted {
		t.counted, t.counts = true, memory.ExtendZero(t.counts[:0], t.size)
		countRows(t.counts, t.groups)
	}
	return t.counts
}

//go:noinline
func countRows(counts []int64, groups []int32) {
	for _, g := range groups {
		counts[g]++
	}
}

// sumsOf returns nil unless the sums surely fit 64 bits.
func (t *Totals) sumsOf(v *vector.Vector) []int64 {
	at := 0
	for at < t.used && t.columns[at].of != v {
		at++
	}
	if at == t.used {
		t.used++
		if at == len(t.columns) {
			t.columns = append(t.columns, columnTotal{})
		}
		t.total(&t.columns[at], v)
	}
	if !t.columns[at].exact {
		return nil
	}
	return t.columns[at].sums
}

func (t *Totals) total(c *columnTotal, v *vector.Vector) {
	c.of, c.sums = v, memory.ExtendZero(c.sums[:0], t.size)
	if d := v.Dict; d != nil && d.Class == vector.Ints && d.Len < v.Len/4 {
		addCoded(c.sums, t.groups, v.Codes, d.Ints)
		c.exact = magnitude(d.Ints) < 1<<62/int64(v.Len)
		return
	}
	v = v.Flat(&t.flat)
	c.exact = v.Class == vector.Ints
	if c.exact {
		seen := addUnchecked(c.sums, t.groups, v.Ints)
		if seen < 0 {
			seen = magnitude(v.Ints)
		}
		c.exact = seen < 1<<62/int64(v.Len)
	}
}

//go:noinline
func addCoded(sums []int64, groups, codes []int32, values []int64) {
	for i, code := range codes[:len(groups)] {
		sums[groups[i]] += values[code]
	}
}

// addUnchecked returns all the bits of the values.
//
//go:noinline
func addUnchecked(sums []int64, groups []int32, values []int64) (seen int64) {
	i := 0
	for values = values[:len(groups)]; i < len(groups)-3; i += 4 {
		g, x := (*[4]int32)(groups[i:i+4]), (*[4]int64)(values[i:i+4])
		sums[g[0]] += x[0]
		sums[g[1]] += x[1]
		sums[g[2]] += x[2]
		sums[g[3]] += x[3]
		seen |= x[0] | x[1] | x[2] | x[3]
	}
	for ; i < len(groups); i++ {
		sums[groups[i]] += values[i]
		seen |= values[i]
	}
	return seen
}

func (c *counter) AddTotals(t *Totals, _ []*vector.Vector) bool {
	if c.onlyTrue {
		return false
	}
	for g, n := range t.rowCounts() {
		c.counts[g] += n
	}
	return true
}

func (s *exactSum) AddTotals(t *Totals, args []*vector.Vector) bool {
	sums := t.sumsOf(args[0])
	if sums == nil {
		return false
	}
	if s.settled < len(s.seen) {
		for g, n := range t.rowCounts() {
			s.seen[g] = s.seen[g] || n > 0
		}
		s.mark(nil)
	}
	s.addInts(vector.AllRows(len(sums)), sums)
	return true
}

func (a *averageAccumulator) AddTotals(t *Totals, args []*vector.Vector) bool {
	return addTotals(a.sums, t, args) && a.counts.AddTotals(t, args)
}

func (s *skipNulls) AddTotals(t *Totals, args []*vector.Vector) bool {
	return addTotals(s.Accumulator, t, args)
}

func addTotals(a Accumulator, t *Totals, args []*vector.Vector) bool {
	totalled, ok := a.(Totalled)
	return ok && totalled.AddTotals(t, args)
}
