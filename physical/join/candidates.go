package join

import (
	"slices"
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// An index repays its making if any key has so many build rows, or if the keys have so many on average.
const (
	rowsWorthIndexing     = 32
	meanRowsWorthIndexing = 8
)

// candidateIndex finds the build rows that are worth testing against a probe row, when a join has a condition and
// some key has many rows. A join without keys is the extreme case, since all its rows have the same key.
//
// For x BETWEEN low AND high, each key's rows are sorted by low, so a binary search finds those with low <= x.
// Among them, a minTree over high skips to those with high >= x. A probe row thus costs a logarithm for each match,
// whatever the intervals are. The whole condition is still applied to the candidates.
//
// The workers of a task share one index. Each searches it with a search of its own.
type candidateIndex struct {
	starts  []int32 // where each key's rows begin in rows
	rows    []int32 // lacks the rows for which a NULL rules out any match
	longest int32   // no key has more rows

	inequalities []*inequality // none, one or two
	first        []int64       // the first inequality's words, in the order of rows; they ascend within each key
	second       minTree       // the second inequality's words
	leastSoFar   []int64       // the least of those words among the key's rows up to this one

	// jumps is set for a semi, anti or mark join that yields build rows, each of which needs only one match.
	// If jumps[at] is not 0, all rows from at up to jumps[at] have had theirs.
	jumps []atomic.Int32
}

// newCandidateIndex gives nil unless an index will help.
func newCandidateIndex(team parallel.Team, env *function.Env, node *plan.Node, table *Table) *candidateIndex {
	op := node.Op.(*plan.Join)
	hasLongLists := table.lists.longest >= rowsWorthIndexing || len(table.byKey) > meanRowsWorthIndexing*table.lists.count
	if op.Condition == nil || !hasLongLists || expr.IsVolatile(env, op.Condition) {
		return nil
	}
	x := &candidateIndex{starts: table.starts, rows: table.byKey, longest: table.lists.longest}
	var operands []operand
	for _, q := range mostSelective(findInequalities(op, len(node.Inputs[0].Schema))) {
		// A failure is left for the condition to meet, if a pair that is tested has it.
		if build, err := q.evalBuild(team, env, table.rows); err == nil {
			x.inequalities = append(x.inequalities, q)
			operands = append(operands, build)
		}
	}
	if len(operands) > 0 {
		x.sortRows(team, operands)
	} else if op.YieldsPairs() {
		return nil
	}
	if _, build := op.Sides(); !op.YieldsPairs() && build.Unpaired != plan.Never {
		x.jumps = make([]atomic.Int32, len(x.rows))
	}
	return x
}

// sharedCandidateIndex is newCandidateIndex for a broadcast table. An executor runs a stage as several tasks, which
// then build the index only once. An index with jumps holds the state of one task, and is not shared.
func sharedCandidateIndex(task *operator.Task, node *plan.Node, table *Table) *candidateIndex {
	if known, found := table.indexes.Load(node); found {
		return known.(*candidateIndex)
	}
	x := newCandidateIndex(task.Team, task.Functions, node, table)
	if x != nil && x.jumps == nil {
		table.indexes.Store(node, x)
	}
	return x
}

// sortRows lays the index out, given the build side's operand for each inequality.
func (x *candidateIndex) sortRows(team parallel.Team, operands []operand) {
	var required []*vector.Vector // A row that has a NULL in one of these matches nothing.
	for i, q := range x.inequalities {
		if !q.hasExemptions() && operands[i].values.HasNull() {
			required = append(required, operands[i].values)
		}
	}
	if len(required) > 0 {
		x.dropRowsWithNulls(team, required)
	}
	x.sortByFirst(team, x.inequalities[0].buildWords(team, operands[0]))
	if len(operands) > 1 {
		x.indexSecond(team, x.inequalities[1].buildWords(team, operands[1]))
	}
}

// dropRowsWithNulls removes a row from its key's list if it has a NULL in any of the vectors. There are at most two.
func (x *candidateIndex) dropRowsWithNulls(team parallel.Team, values []*vector.Vector) {
	stays := func(row int32) bool { return !values[0].IsNull(int(row)) && !values[len(values)-1].IsNull(int(row)) }
	offsets := parallel.Map(team, len(x.rows), func(from, to int) (count int) {
		for _, row := range x.rows[from:to] {
			count += vector.Bit(stays(row))
		}
		return count
	})
	total := parallel.Offsets(offsets)
	starts, rows := make([]int32, len(x.starts)), memory.Uncleared[int32](total, total)
	team.Chunks(len(x.rows), func(from, to int) {
		kept := offsets[from/parallel.ChunkRows]
		// A chunk sets the starts of the lists that begin in it. Empty lists begin where the next one does.
		id, _ := slices.BinarySearch(x.starts, int32(from))
		for at := from; at < to; at++ {
			for ; int(x.starts[id]) == at; id++ {
				starts[id] = int32(kept)
			}
			if stays(x.rows[at]) {
				rows[kept] = x.rows[at]
				kept++
			}
		}
	})
	// The empty lists at the end begin in no chunk.
	afterLastRow, _ := slices.BinarySearch(x.starts, int32(len(x.rows)))
	memory.Fill(starts[afterLastRow:], int32(total))
	x.starts, x.rows = starts, rows
}

// size is about the bytes of the index, which may be nil.
func (x *candidateIndex) size() int64 {
	if x == nil {
		return 0
	}
	size := int64(4*(len(x.rows)+len(x.jumps)) + 8*len(x.first) + 17*len(x.leastSoFar))
	for _, q := range x.inequalities {
		if q.distinct != nil {
			size += q.distinct.Size()
		}
	}
	return size
}

// skipMatched is the first position from at whose row has no match yet. It may lie past to.
// Workers race to store jumps, which is harmless because every jump that was once valid stays valid.
func (x *candidateIndex) skipMatched(at, to int32, matched marks) int32 {
	end := at
	for end < to && matched.has(x.rows[end]) {
		end = max(end+1, x.jumps[end].Load())
	}
	for at < end {
		next := max(at+1, x.jumps[at].Load())
		if next < end {
			x.jumps[at].Store(end)
		}
		at = next
	}
	return end
}

// countBelow is a binary search without a branch on the values, which would be mispredicted half the time.
func countBelow(sorted []int64, limit int64) int32 {
	at := 0
	for n := len(sorted); n > 0; n /= 2 {
		at += (n + 1) / 2 & -vector.Bit(sorted[at+(n-1)/2] < limit)
	}
	return int32(at)
}
