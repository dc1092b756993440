package join

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// inequality is a term of a join's condition that compares a value of the build side with one of the probe side.
//
// It turns both values into integers, called words, such that the term holds only if the build row's word is
// at most the probe row's. The index therefore knows only one type and one operator.
//
// The term may be an OR of the comparison and some exemptions, each of which reads only one side. The usual case is
// an interval with an open end: x < high OR high IS NULL. An exempt row gets the word that passes against any other.
type inequality struct {
	build, probe *plan.Expr // each over the columns of its own side
	buildIsAbove bool       // the term is build > probe or build >= probe
	strict       bool

	buildExemptions, probeExemptions []*plan.Expr

	// distinct holds the build side's values in order, for a type that does not fit a word. A word is then a rank.
	distinct *vector.Vector
}

// findInequalities lists the terms of a join's condition that an index can serve. Those with exemptions come last,
// since they may exclude little.
func findInequalities(op *plan.Join, leftWidth int) []*inequality {
	var plain, exempting []*inequality
	for _, term := range op.Condition.Conjuncts() {
		if term.Kind == plan.Or {
			if q := parseAlternatives(op, term.Args, leftWidth); q != nil {
				exempting = append(exempting, q)
			}
		} else if q := parseComparison(op, term, leftWidth); q != nil {
			plain = append(plain, q)
		}
	}
	return append(plain, exempting...)
}

// parseComparison gives nil unless term compares a value of one side with a value of the other.
func parseComparison(op *plan.Join, term *plan.Expr, leftWidth int) *inequality {
	isComparison := term.Kind == plan.Call && slices.Contains([]string{"<", "<=", ">", ">="}, term.Name)
	if !isComparison || !term.Args[0].Type.Equal(term.Args[1].Type) {
		return nil
	}
	first, firstIsLeft, firstOK := oneSided(term.Args[0], leftWidth)
	second, secondIsLeft, secondOK := oneSided(term.Args[1], leftWidth)
	if !firstOK || !secondOK || firstIsLeft == secondIsLeft {
		return nil
	}
	q := &inequality{build: first, probe: second, buildIsAbove: term.Name[0] == '>', strict: len(term.Name) == 1}
	if firstIsLeft != op.BuildLeft {
		q.build, q.probe, q.buildIsAbove = second, first, !q.buildIsAbove
	}
	return q
}

// parseAlternatives gives nil unless one alternative of an OR is a comparison, and each of the others reads one side.
func parseAlternatives(op *plan.Join, alternatives []*plan.Expr, leftWidth int) *inequality {
	var ofBuild, ofProbe, ofBoth []*plan.Expr
	for _, alternative := range alternatives {
		switch own, isLeft, ok := oneSided(alternative, leftWidth); {
		case !ok:
			ofBoth = append(ofBoth, alternative)
		case isLeft == op.BuildLeft:
			ofBuild = append(ofBuild, own)
		default:
			ofProbe = append(ofProbe, own)
		}
	}
	if len(ofBoth) != 1 {
		return nil
	}
	q := parseComparison(op, ofBoth[0], leftWidth)
	if q != nil {
		q.buildExemptions, q.probeExemptions = ofBuild, ofProbe
	}
	return q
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

func (q *inequality) hasExemptions() bool { return len(q.buildExemptions)+len(q.probeExemptions) > 0 }

// buildWords gives the word of each of the build side's rows. It must precede probeWords.
func (q *inequality) buildWords(team parallel.Team, build operand) []int64 {
	words := memory.Uncleared[int64](build.values.Len, build.values.Len)
	if !fitsWord(build.values.Type) {
		q.distinct = rankAll(team, words, build.values)
	}
	team.Chunks(len(words), func(from, to int) {
		part := build.slice(from, to)
		if q.distinct == nil {
			plainWords(words[from:to], part.values)
		}
		q.orient(words[from:to])
		if q.hasExemptions() {
			part.applyExemptions(words[from:to], math.MinInt64)
		}
	})
	return words
}

// probeWords gives the word of each of a probe batch's rows, reusing words.
// It sets the id of a row that no build row can match to -1.
func (q *inequality) probeWords(words []int64, probe operand, ids []int32) []int64 {
	values := probe.values
	words = memory.Resize(words, values.Len)
	if q.distinct == nil {
		plainWords(words, values)
	} else {
		findRanks(words, q.distinct, values)
	}
	q.orient(words)
	if q.hasExemptions() { // No row can be ruled out here, since it may yet match an exempt build row.
		if q.strict {
			for i, word := range words {
				words[i] = max(word, math.MinInt64+1) - 1
			}
		}
		probe.applyExemptions(words, math.MaxInt64)
		return words
	}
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
