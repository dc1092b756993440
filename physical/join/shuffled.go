package join

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// indexBytesPerRow is about what a table adds to each of its rows.
const indexBytesPerRow = 24

// shuffled joins each unit of one input to the same unit of the other, with a table of its own for each unit.
//
// Partitioning keeps most units small, but it cannot divide the rows of one heavy key, or a join without keys.
// A build unit that does not fit the worker's memory is therefore joined as a block nested loop: the operator
// loads one block of it at a time, and reads the probe unit again for each block. Both inputs are shuffle
// reads, so the rows wait on disk, and they come in the same order every time.
type shuffled struct {
	*prober
	node       *plan.Node
	unit       int
	buildInput operator.Operator
	blockBytes int64

	block    *vector.Batch
	pending  *vector.Batch // the first batch of the next block, or nil if there is no other block
	own      Table
	reserved *memory.Reservation
	probing  bool
	cursor   operator.Cursor // over the block's rows, for those that are unpaired
}

// NewShuffled makes one worker's operator.
func NewShuffled(w *operator.Worker, node *plan.Node, inputs []operator.Operator) (operator.Operator, error) {
	op := node.Op.(*plan.Join)
	probe, build := op.Sides()
	p, err := newProber(w, node, inputs[probe.Input])
	p.buildHasRows, p.buildHasNull = op.BuildHasRows, op.BuildHasNull
	return &shuffled{
		prober:     p,
		node:       node,
		buildInput: inputs[build.Input],
		blockBytes: w.MostHeld(),
		block:      vector.NewBatch(node.Inputs[build.Input].Schema),
		reserved:   w.Memory.Reserve(),
	}, err
}

func (s *shuffled) Start(unit int) (err error) {
	s.unit, s.history = unit, nil
	if err := s.buildInput.Start(unit); err != nil {
		return err
	}
	if s.pending, err = s.buildInput.Next(); err != nil {
		return err
	}
	return s.startBlock()
}

// startBlock makes a table of the next block, and starts the probe side from its beginning.
func (s *shuffled) startBlock() error {
	if err := s.loadBlock(); err != nil {
		return err
	}
	s.own.fill(parallel.Team{}, s.block, s.build.Keys, vector.NewDictID)
	index := newCandidateIndex(parallel.Team{}, s.worker.Functions, s.node, &s.own)
	s.reserved.Resize(max(s.reserved.Bytes(), s.block.Size()+s.own.Size()+index.size()))
	if err := s.use(&s.own, index); err != nil {
		return err
	}
	if s.history == nil && s.pending != nil && s.probe.Unpaired != plan.Never {
		s.history = new(matchHistory)
	}
	if s.history != nil {
		s.history.position, s.history.isLastPass = 0, s.pending == nil
	}
	s.probing, s.marks, s.cursor = true, nil, operator.Over(0)
	if s.build.Unpaired != plan.Never {
		s.marks, s.cursor = newMarks(s.block.Len), operator.Over(s.block.Len)
	}
	return s.input.Start(s.unit)
}

func (s *shuffled) loadBlock() (err error) {
	s.block.Reset()
	for s.pending != nil {
		if s.blockSize() > s.blockBytes && !s.dropRepeatedKeys() {
			return nil
		}
		s.block.Append(s.pending)
		if s.pending, err = s.buildInput.Next(); err != nil {
			return err
		}
	}
	return nil
}

func (s *shuffled) blockSize() int64 { return s.block.Size() + indexBytesPerRow*int64(s.block.Len) }

// dropRepeatedKeys keeps one row of each key in the block, if the join asks only which keys there are.
// It reports whether that has freed half of the block.
func (s *shuffled) dropRepeatedKeys() bool {
	if s.condition != nil || !s.oneMatchIsEnough() {
		return false
	}
	s.own.fill(parallel.Team{}, s.block, s.build.Keys, vector.NewDictID)
	if s.own.keys.Len() > s.block.Len/2 {
		return false
	}
	firsts := make([]int32, s.own.keys.Len())
	vector.Gather(firsts, s.own.byKey, s.own.starts[:len(firsts)])
	distinct := new(vector.Batch).Take(s.block, firsts).Clone()
	s.block.Reset()
	s.block.Append(distinct)
	return s.blockSize() <= s.blockBytes/2
}

func (s *shuffled) Next() (*vector.Batch, error) {
	for {
		if s.probing {
			if batch, err := s.next(); batch != nil || err != nil {
				return batch, err
			}
			s.probing = false
		}
		if batch, err := s.unpairedBuildRows(&s.cursor, 0); batch != nil || err != nil || s.pending == nil {
			return batch, err
		}
		if err := s.startBlock(); err != nil {
			return nil, err
		}
	}
}

func (s *shuffled) Close() {
	s.reserved.Release()
	s.buildInput.Close()
	s.input.Close()
}

// matchHistory records, with a bit for each row, which rows of a probe unit have matched in earlier passes.
// A row is known to be unmatched only in the last pass.
type matchHistory struct {
	bits       []uint64
	position   int // in the unit, of the row after the batch in hand
	isLastPass bool
}

// recall adds the earlier matches of the next batch to matched.
func (h *matchHistory) recall(matched []bool) {
	first := h.position
	h.position += len(matched)
	h.bits = memory.ExtendZero(h.bits, max(len(h.bits), h.position/64+1))
	for i := range matched {
		matched[i] = matched[i] || h.bits[(first+i)/64]>>((first+i)%64)&1 != 0
	}
}

// remember stores the matches of the batch that recall saw last.
func (h *matchHistory) remember(matched []bool) {
	first := h.position - len(matched)
	for i, flag := range matched {
		h.bits[(first+i)/64] |= uint64(vector.Bit(flag)) << ((first + i) % 64)
	}
}
