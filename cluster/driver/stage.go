package driver

import (
	"slices"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// stage remembers how its output was made, so that a lost part can be made again.
type stage struct {
	cluster.Stage
	output      *plan.Node // an Exchange that describes it
	inputs      []*stage
	functions   []string // the Go functions that it calls
	onDriver    bool
	indivisible bool // one task must run all its units
	repeatable  bool // a task that runs again puts the same rows in each partition

	units    int
	tasks    []*task // in the order of their units, as far as those have been dealt
	settled  int     // the tasks before this one are done, and have been emitted if the stage emits
	enough   bool    // those have yielded StopAfter rows
	rows     int64   // that those have yielded
	measured cluster.Outcome

	released bool
	revived  bool // it was released, and has been computed again for the running stage
}

// task is a run of units.
type task struct {
	from, to int
	failures int
	running  []*attempt

	// Of the attempt that counts.
	done    bool
	attempt transfer.Attempt
	holder  *link // nil once the output has been freed
	rows    int64 // in its output
	result  *protocol.Result
}

func (t *task) hasOutput() bool { return t.rows > 0 }

func (t *task) isLost() bool {
	return t.done && t.hasOutput() && (t.holder == nil || t.holder.ctx.Err() != nil)
}

func (s *stage) isWhole() bool {
	return !slices.ContainsFunc(s.tasks, func(t *task) bool { return !t.done || t.isLost() })
}

func (j *job) newStage(work cluster.Stage) *stage {
	s := &stage{Stage: work, output: work.Root, units: work.Root.Units(), functions: goFunctions(j.query.Functions, work.Root)}
	reads := func(id int) *stage {
		input := j.stages[id]
		if !slices.Contains(s.inputs, input) {
			s.inputs = append(s.inputs, input)
		}
		return input
	}
	work.Root.Walk(func(node *plan.Node) {
		switch op := node.Op.(type) {
		case *plan.ShuffleRead:
			// Which rows fall in a piece depends on how they were cut into blocks.
			if input := reads(op.Stage); slices.ContainsFunc(op.Slices, func(s shuffle.Slice) bool { return s.Pieces > 1 }) {
				input.repeatable = false
			}
		case *plan.Scan:
			for _, filter := range op.KeyFilters {
				reads(filter.Stage)
			}
		case *plan.Join:
			_, build := op.Sides()
			s.indivisible = s.indivisible || !op.Shuffled && build.Unpaired != plan.Never
		}
	})
	s.indivisible = s.indivisible || cluster.IsTiny(work.Root)
	s.repeatable = work.StopAfter == 0 && isRepeatable(j.query.Functions, work.Root)
	s.onDriver = j.belongsOnDriver(s)
	if work.Emit != nil && !s.onDriver {
		s.Root = work.Root.With(&plan.Exchange{}, work.Root)
		s.output = s.Root
	}
	if _, writes := work.Root.Op.(*plan.Write); writes {
		s.output = physical.RemaindersOf(work.Root)
	}
	j.stages[work.ID] = s
	return s
}

// outcome adds up the attempts that counted, once the stage has first finished.
func (s *stage) outcome() cluster.Outcome {
	total := &s.measured
	for _, t := range s.tasks {
		if t.result == nil {
			continue
		}
		part, skipped := t.result.Outcome, t.result.Skipped
		sizes := part.Stats.Partitions
		part.Stats.Partitions, t.result = nil, nil
		total.Stats.Add(part.Stats)
		total.Stats.Partitions = memory.ExtendZero(total.Stats.Partitions, max(len(total.Stats.Partitions), skipped+len(sizes)))
		for p, size := range sizes {
			sum := &total.Stats.Partitions[skipped+p]
			sum.Rows, sum.Bytes = sum.Rows+size.Rows, sum.Bytes+size.Bytes
		}
		addCosts(total, part)
	}
	outcome := *total
	s.measured = cluster.Outcome{Stats: shuffle.Stats{Rows: total.Stats.Rows, Bytes: total.Stats.Bytes}}
	return outcome
}

// addCosts adds all but the sizes of the output.
func addCosts(total *cluster.Outcome, part cluster.Outcome) {
	total.Files, total.Timeline = append(total.Files, part.Files...), append(total.Timeline, part.Timeline...)
	total.BytesIn, total.RowsOut, total.SpillBytes = total.BytesIn+part.BytesIn, total.RowsOut+part.RowsOut, total.SpillBytes+part.SpillBytes
	total.Wait, total.Run = total.Wait+part.Wait, total.Run+part.Run
	total.PartialBypassed = total.PartialBypassed || part.PartialBypassed
}

// source says where the output of some tasks is. Only the driver's own has no address yet.
func (s *stage) source(tasks []*task) *transfer.Source {
	source := &transfer.Source{Schema: s.output.Schema, By: s.output.Op.(*plan.Exchange).By}
	numbers := map[*link]int{}
	for _, t := range tasks {
		if !t.hasOutput() {
			continue
		}
		number, known := numbers[t.holder]
		if !known {
			number, numbers[t.holder] = len(numbers), len(numbers)
			source.Holders = append(source.Holders, transfer.Holder{Name: t.holder.Name, Address: t.holder.Address, Alive: t.holder.ctx})
		}
		source.Rows += t.rows
		source.Parts = append(source.Parts, transfer.Part{Holder: number, Attempt: t.attempt, From: t.from, To: t.to})
	}
	return source
}
