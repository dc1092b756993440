package join

import (
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
)

// inequality is a term of a join's condition that compares a value of the build side with one of the probe side.
//
// It turns both values into integers, called words, such that the term holds exactly when the build row's word is
// at most the probe row's. The index therefore knows only one type and one operator.
type inequality struct {
	build, probe *plan.Expr // each over the columns of its own side
	buildIsAbove bool       // the term is build > probe or build >= probe
	strict       bool

	// distinct holds the build side's values in order, for a type that does not fit a word. A word is then a rank.
	distinct *vector.Vector
}

// findInequalities lists the terms of a join's condition that an index can serve.
func findInequalities(op *plan.Join, leftWidth int) (found []*inequality) {
	for _, term := range op.Condition.Conjuncts() {
		isComparison := term.Kind == plan.Call && slices.Contains([]string{"<", "<=", ">", ">="}, term.Name)
		if !isComparison || !term.Args[0].Type.Equal(term.Args[1].Type) {
			continue
		}
		first, firstIsLeft, firstOK := oneSided(term.Args[0], leftWidth)
		second, secondIsLeft, secondOK := oneSided(term.Args[1], leftWidth)
		if !firstOK || !secondOK || firstIsLeft == secondIsLeft {
			continue
		}
		q := &inequality{build: first, probe: second, buildIsAbove: term.Name[0] == '>', strict: len(term.Name) == 1}
		if firstIsLeft != op.BuildLeft {
			q.build, q.probe, q.buildIsAbove = second, first, !q.buildIsAbove
		}
		found = append(found, q)
	}
	return found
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

// mostSelective picks at most two inequalities. It prefers two that bound one value from both sides, as BETWEEN
// does, and then two that point in opposite directions, as the test for overlapping intervals does.
func mostSelective(all []*inequality) []*inequality {
	best, bestScore := all[:min(len(all), 2)], 0
	for i, a := range all {
		for _, b := range all[i+1:] {
			if a.buildIsAbove == b.buildIsAbove {
				continue
			}
			score := 1 + vector.Bit(a.build.Type.Equal(b.build.Type))
			score += vector.Bit(sameColumns(a.build, b.build) || sameColumns(a.probe, b.probe))
			if score > bestScore {
				best, bestScore = []*inequality{a, b}, score
			}
		}
	}
	return best
}

func sameColumns(a, b *plan.Expr) bool {
	_, inA := a.Compact()
	_, inB := b.Compact()
	return slices.Equal(inA, inB)
}

func fitsWord(t types.Type) bool {
	const digitsInWord = 18
	class := vector.ClassOf(t)
	return class == vector.Floats || class == vector.Ints && t.Precision <= digitsInWord
}

// buildWords gives the word of each of the build side's values, which are flat. It must precede probeWords.
func (q *inequality) buildWords(values *vector.Vector) []int64 {
	words := make([]int64, values.Len)
	if fitsWord(values.Type) {
		plainWords(words, values)
	} else {
		q.rankBuild(words, values)
	}
	q.orient(words)
	return words
}

// probeWords gives the word of each of a probe batch's values, which are flat, reusing words.
// It sets the id of a row that no build row can match to -1.
func (q *inequality) probeWords(words []int64, values *vector.Vector, ids []int32) []int64 {
	words = memory.Resize(words, values.Len)
	if q.distinct == nil {
		plainWords(words, values)
	} else {
		q.rankProbe(words, values)
	}
	q.orient(words)
	for i, null := range values.Nulls {
		ids[i] |= -int32(vector.Bit(null))
	}
	if q.strict {
		for i, word := range words {
			ids[i] |= -int32(vector.Bit(word == math.MinInt64))
			words[i] = word - 1
		}
	}
	return words
}

// orient reverses the order of the words if the build side's value must be the greater.
func (q *inequality) orient(words []int64) {
	if q.buildIsAbove {
		for i, word := range words {
			words[i] = ^word
		}
	}
}

func plainWords(words []int64, values *vector.Vector) {
	switch values.Class {
	case vector.Ints:
		copy(words, values.Ints)
	case vector.Floats:
		for i, x := range values.Floats {
			words[i] = vector.OrderedBits(x)
		}
	default:
		for i, x := range values.Wides {
			words[i] = x.Int64()
		}
	}
}

// rankBuild gives the distinct values the words 1, 3, 5 and so on. The even words stand for the gaps between them.
func (q *inequality) rankBuild(words []int64, values *vector.Vector) {
	rows := &vector.Batch{Len: values.Len, Columns: []*vector.Vector{values}}
	var firsts []int32
	for _, row := range new(sort.Sorter).Order(rows, []plan.SortKey{{}}) {
		if values.IsNull(int(row)) {
			continue
		}
		if len(firsts) == 0 || vector.Compare(values, int(firsts[len(firsts)-1]), values, int(row)) != 0 {
			firsts = append(firsts, row)
		}
		words[row] = int64(2*len(firsts) - 1)
	}
	q.distinct = vector.New(values.Type, 0)
	q.distinct.AppendRows(values, firsts)
}

func (q *inequality) rankProbe(words []int64, values *vector.Vector) {
	positions := vector.AllRows(q.distinct.Len)
	compare := func(at int32, row int) int { return vector.Compare(q.distinct, int(at), values, row) }
	if values.Class == vector.Strings && len(values.Nulls) == 0 {
		compare = func(at int32, row int) int { return strings.Compare(q.distinct.Text(int(at)), values.Text(row)) }
	}
	for row := range words {
		below, found := slices.BinarySearchFunc(positions, row, compare)
		words[row] = int64(2*below + vector.Bit(found))
	}
}
