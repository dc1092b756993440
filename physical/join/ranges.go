package join

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
)

// rowsWorthIndexing is the mean number of rows to a key from which searching them beats trying each.
const rowsWorthIndexing = 16

// ranges narrows the build rows that a probe row is tried with, where the condition says that one of
// their values is below one of the probe's, or above, or both, as with x BETWEEN low AND high.
// The condition is still applied, so the values under NULLs, and whether a bound is strict, do not matter.
type ranges struct {
	byKey   []int32 // as the table's, with each key's rows in the order of lows
	lows    []int64
	highest []int64       // the greatest high so far among the key's rows
	probe   [2]*plan.Expr // what a low must not exceed, and a high must reach; either may be nil
}

// newRanges gives nil unless it will help.
func newRanges(env *function.Env, node *plan.Node, table *Table) *ranges {
	op := node.Op.(*plan.Join)
	if op.Condition == nil || table.starts == nil || table.rows.Len < rowsWorthIndexing*table.keys.Len() || expr.IsVolatile(env, op.Condition) {
		return nil
	}
	build, probe := findBounds(op, len(node.Inputs[0].Schema))
	if build[0] == nil && build[1] == nil {
		return nil
	}
	var values [2][]int64
	for i, e := range build {
		b, ok := newBound(env, e)
		if values[i] = b.eval(table.rows); !ok || e != nil && values[i] == nil {
			return nil
		}
	}
	r, n := &ranges{probe: probe}, table.rows.Len
	order := vector.Batch{Len: n, Columns: []*vector.Vector{vector.New(types.Long, n), vector.New(types.Long, n)}}
	for id := range table.keys.Len() {
		for _, row := range table.byKey[table.starts[id]:table.starts[id+1]] {
			order.Columns[0].Ints[row] = int64(id)
		}
	}
	copy(order.Columns[1].Ints, values[vector.Bit(values[0] == nil)])
	r.byKey, r.lows, r.highest = new(sort.Sorter).Order(&order, []plan.SortKey{{Column: 0}, {Column: 1}}), make([]int64, n), make([]int64, n)
	vector.Gather(r.lows, order.Columns[1].Ints, r.byKey)
	for id := 0; id < table.keys.Len() && values[1] != nil; id++ {
		highest := int64(math.MinInt64)
		for at := table.starts[id]; at < table.starts[id+1]; at++ {
			highest = max(highest, values[1][r.byKey[at]])
			r.highest[at] = highest
		}
	}
	return r
}

// findBounds looks for the terms build[0] <= probe[0] and build[1] >= probe[1], each over its own side's columns.
func findBounds(op *plan.Join, leftWidth int) (build, probe [2]*plan.Expr) {
	for _, term := range op.Condition.Conjuncts() {
		relation := slices.Index([]string{"<", "<=", ">", ">="}, term.Name)
		if term.Kind != plan.Call || relation < 0 || !term.Args[0].Type.Equal(term.Args[1].Type) {
			continue
		}
		a, aIsLeft, aOK := oneSided(term.Args[0], leftWidth)
		b, bIsLeft, bOK := oneSided(term.Args[1], leftWidth)
		which := relation / 2
		if aIsLeft != op.BuildLeft {
			a, b, which = b, a, 1-which
		}
		if aOK && bOK && aIsLeft != bIsLeft && build[which] == nil {
			build[which], probe[which] = a, b
		}
	}
	return build, probe
}

// oneSided renumbers an expression for the one input that it reads.
func oneSided(e *plan.Expr, leftWidth int) (own *plan.Expr, isLeft, ok bool) {
	var reads [2]bool
	own = e.Substitute(func(column *plan.Expr) *plan.Expr {
		side := vector.Bit(column.Index >= leftWidth)
		reads[side] = true
		return &plan.Expr{Kind: plan.Column, Type: column.Type, Index: column.Index - side*leftWidth}
	})
	return own, reads[0], reads[0] != reads[1]
}

// bound computes one side of a term as integers in the same order.
type bound struct {
	program *expr.Program
	flat    vector.Vector
	words   []int64
}

func newBound(env *function.Env, e *plan.Expr) (b *bound, ok bool) {
	if b = new(bound); e == nil {
		return b, true
	}
	var err error
	b.program, err = expr.Compile(env, nil, e)
	return b, err == nil
}

// eval gives nil if it cannot. A failure is left for the condition to meet, if a pair that is tried has it.
func (b *bound) eval(batch *vector.Batch) []int64 {
	if b.program == nil {
		return nil
	}
	out, err := b.program.Eval(batch)
	if err != nil {
		return nil
	}
	switch v := out.Columns[0].Flat(&b.flat); v.Class {
	case vector.Ints:
		return v.Ints
	case vector.Floats:
		b.words = memory.Resize(b.words, v.Len)
		for i, x := range v.Floats {
			b.words[i] = vector.OrderedBits(x)
		}
		return b.words
	default:
		return nil
	}
}

// narrow gives the part of a key's rows that may pass for one probe row.
func (r *ranges) narrow(from, to int32, limits *[2][]int64, row int) (int32, int32) {
	if limits[0] != nil && limits[0][row] < math.MaxInt64 {
		to = from + countBelow(r.lows[from:to], limits[0][row]+1)
	}
	if limits[1] != nil {
		from += countBelow(r.highest[from:to], limits[1][row])
	}
	return from, to
}

// countBelow is a binary search without a branch on the values, which would be guessed wrong half the time.
func countBelow(sorted []int64, limit int64) int32 {
	at := 0
	for n := len(sorted); n > 0; n /= 2 {
		at += (n + 1) / 2 & -vector.Bit(sorted[at+(n-1)/2] < limit)
	}
	return int32(at)
}
