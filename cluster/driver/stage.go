package driver

import (
	"slices"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// stage is the driver's record of a stage: its tasks, where their output is, and the lineage from which a lost part
// can be computed again.
type stage struct {
	cluster.Stage
	runner      *runner    // of the query that it belongs to
	output      *plan.Node // an Exchange that describes its output
	inputs      []*stage
	userCode    userCode
	onDriver    bool
	placement   string // why it runs on the driver
	indivisible bool   // one task must run all its units
	repeatable  bool   // a task that runs again puts the same rows in each partition

	units   int
	tasks   []*task // in the order of their units, as far as those have been assigned
	settled int     // the tasks before this one are done, and have been emitted if the stage emits
	rows    int64   // that those tasks have yielded
	enough  bool    // they have yielded StopAfter rows
	bytes   int64   // of the whole output, once the stage has finished

	interrupted cluster.Outcome // what the attempts had done that were running when the last round ended
	failedAt    string          // the executor at which one of its tasks failed

	released  bool
	readers   int           // the running stages that read it
	restoring chan struct{} // set while lost output is being computed again, and closed afterwards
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

func (s *stage) hasWholeInputs() bool {
	return !slices.ContainsFunc(s.inputs, func(input *stage) bool { return !input.isWhole() })
}

func (r *runner) newStage(work cluster.Stage) *stage {
	s := &stage{Stage: work, runner: r, output: work.Root, units: work.Root.Units()}
	s.userCode = userCodeOf(r.query.Functions, work.Root)
	reads := func(id int) *stage {
		input := r.stages[id]
		if !slices.Contains(s.inputs, input) {
			s.inputs = append(s.inputs, input)
		}
		return input
	}
	work.Root.Walk(func(node *plan.Node) {
		switch op := node.Op.(type) {
		case *plan.ShuffleRead:
			input := reads(op.Stage)
			// Which rows fall in a piece depends on how they were cut into blocks.
			if slices.ContainsFunc(op.Slices, func(s shuffle.Slice) bool { return s.Pieces > 1 }) {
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
	s.repeatable = work.StopAfter == 0 && physical.IsRepeatable(r.query.Functions, work.Root)
	s.placement = r.reasonForDriver(s)
	s.onDriver = s.placement != ""
	if work.Emit != nil && !s.onDriver {
		s.Root = work.Root.With(&plan.Exchange{}, work.Root)
		s.output = s.Root
	}
	if _, writes := work.Root.Op.(*plan.Write); writes {
		s.output = physical.RemaindersOf(work.Root)
	}
	r.stages[work.ID] = s
	return s
}

// unitsAhead gives the stage's [cluster.Stage.UnitsAhead] on executors. It is 0 unless the units are small slices of a shuffle.
func (s *stage) unitsAhead() int {
	const requestBytes, mostAhead = 16 << 20, 31
	if write, ok := s.Root.Op.(*plan.Write); s.StopAfter > 0 || ok && write.Ordered {
		return 0 // Such a stage needs its first units first.
	}
	var slicedBytes int64
	s.Root.Walk(func(node *plan.Node) {
		if read, ok := node.Op.(*plan.ShuffleRead); ok && len(read.Slices) > 1 {
			input := s.inputs[slices.IndexFunc(s.inputs, func(input *stage) bool { return input.ID == read.Stage })]
			slicedBytes += input.bytes/int64(len(read.Slices)) + 1
		}
	})
	if slicedBytes == 0 {
		return 0
	}
	return int(min(requestBytes/slicedBytes, mostAhead))
}

// finish adds up the attempts that counted. It is called once, when the stage first completes.
func (s *stage) finish() (total cluster.Outcome) {
	if s.onDriver {
		total.Notes = []string{"ran on the driver: " + s.placement}
	}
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
		addCosts(&total, part)
	}
	s.bytes = total.Stats.Bytes
	s.Finished = nil // If lost tasks run again, that is no progress of this stage.
	return total
}

// progress says how far a stage came that will not finish.
func (s *stage) progress() cluster.Outcome {
	total := s.finish()
	addCosts(&total, s.interrupted)
	if s.failedAt != "" {
		total.Notes = append(total.Notes, "a task failed at "+s.failedAt)
	}
	return total
}

// addCosts adds everything but the sizes of the output.
func addCosts(total *cluster.Outcome, part cluster.Outcome) {
	total.Files = append(total.Files, part.Files...)
	total.Timeline = append(total.Timeline, part.Timeline...)
	total.BytesIn += part.BytesIn
	total.RowsOut += part.RowsOut
	total.SpillBytes += part.SpillBytes
	total.Wait += part.Wait
	total.Run += part.Run
	total.PartialBypassed = total.PartialBypassed || part.PartialBypassed
	for _, note := range part.Notes {
		if !slices.Contains(total.Notes, note) {
			total.Notes = append(total.Notes, note)
		}
	}
}

// source says where the output of some tasks is. Only the driver's own has no address yet.
func (s *stage) source(tasks []*task) *transfer.Source {
	source := &transfer.Source{Schema: s.output.Schema, By: s.output.Op.(*plan.Exchange).By}
	source.Compression = settings.ClusterCompression.Get(s.runner.query.Settings)
	numbers := map[*link]int{}
	for _, t := range tasks {
		if !t.hasOutput() {
			continue
		}
		number, known := numbers[t.holder]
		if !known {
			number, numbers[t.holder] = len(numbers), len(numbers)
			holder := transfer.Holder{Name: t.holder.Name, Address: t.holder.Address, Alive: t.holder.ctx}
			source.Holders = append(source.Holders, holder)
		}
		source.Parts = append(source.Parts, transfer.Part{Holder: number, Attempt: t.attempt, From: t.from, To: t.to, Rows: t.rows})
	}
	return source
}
