package window

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// fewestBlocks is how many blocks a unit needs to be worth scanning, since each step takes only one row of each block.
const fewestBlocks = 32

// sliding computes frames of a fixed number of rows from two partial states each, however long the frames are. This
// is the method of van Herk, Gil and Werman. It cuts each partition into blocks of the frames' length, and keeps
// each row's prefix and suffix of its block. A frame is then a suffix of one block and a prefix of the next:
//
//	blocks   [a b c d] [e f g h]
//	frame         c d   e f        = suffix(c) + prefix(f)
type sliding struct {
	*frameAggregate
	length int
	blocks []block
	// These give the place in frameAggregate.tree of each row's states.
	prefixes, suffixes []int32
	offsets            []int32 // of each row within its block
}

type block struct{ from, to int32 }

// slidingLength is the length of a call's frames, if they slide and the unit has enough blocks of that length.
func (a *frameAggregate) slidingLength(call plan.WindowCall) (length int, ok bool) {
	// Suffixes take their rows backward.
	if call.Range || isCumulative(call) || a.Bound.OrderSensitive || a.Bound.State.Kind == types.KindArray {
		return 0, false
	}
	longest := int64(a.rows.Len / fewestBlocks)
	if min(call.Start.Rows, call.End.Rows) < -longest || max(call.Start.Rows, call.End.Rows) > longest {
		return 0, false
	}
	length = int(call.End.Rows-call.Start.Rows) + 1
	return length, length > 0 && length <= int(longest)
}

func (s *sliding) compute(a *frameAggregate, length int) error {
	s.frameAggregate, s.length = a, length
	s.cutBlocks()
	s.tree.Reset(s.Bound.State, 0)
	s.prefixes = memory.Resize(s.prefixes, s.rows.Len)
	s.suffixes = memory.Resize(s.suffixes, s.rows.Len)
	for blocks := range slices.Chunk(s.blocks, vector.BatchRows) {
		if err := s.scan(blocks, s.prefixes, false); err != nil {
			return err
		}
		if err := s.scan(blocks, s.suffixes, true); err != nil {
			return err
		}
	}
	return s.eachFrame(s.addHalves, s.merge)
}

func (s *sliding) cutBlocks() {
	s.blocks = s.blocks[:0]
	s.offsets = memory.Resize(s.offsets, s.rows.Len)
	s.rows.eachPartition(func(from, to int) {
		for ; from < to; from += s.length {
			end := min(from+s.length, to)
			s.blocks = append(s.blocks, block{int32(from), int32(end)})
			copy(s.offsets[from:end], vector.AllRows(end-from))
		}
	})
	// With the longest blocks first, those that still have rows in a step of a scan are always the first ones.
	slices.SortStableFunc(s.blocks, func(a, b block) int { return int((b.to - b.from) - (a.to - a.from)) })
}

// scan adds the rows of all the blocks in step, and stores the blocks' states after each row.
func (s *sliding) scan(blocks []block, places []int32, backward bool) error {
	s.Resize(0)
	s.Resize(len(blocks))
	for step := range blocks[0].to - blocks[0].from {
		for last := blocks[len(blocks)-1]; last.to-last.from <= step; last = blocks[len(blocks)-1] {
			blocks = blocks[:len(blocks)-1]
		}
		s.sources = memory.Resize(s.sources, len(blocks))
		for i, b := range blocks {
			row := b.from + step
			if backward {
				row = b.to - 1 - step
			}
			s.sources[i] = row
			places[row] = int32(s.tree.Len + i)
		}
		if err := s.AddRows(vector.AllRows(len(blocks)), &s.rows.Batch, s.sources); err != nil {
			return err
		}
		if err := s.State(0, len(blocks), &s.scratch); err != nil {
			return err
		}
		s.tree.Append(&s.scratch)
	}
	s.sources = s.sources[:0]
	return s.worker.Yield()
}

// addHalves queues the states that cover a frame. A frame that an end of its partition cuts short may need only one.
func (s *sliding) addHalves(group int32, from, to int) {
	if from >= to {
		return
	}
	lastBlock := to - 1 - int(s.offsets[to-1])
	if from != lastBlock {
		s.groups = append(s.groups, group)
		s.sources = append(s.sources, s.suffixes[from])
	}
	if from <= lastBlock {
		s.groups = append(s.groups, group)
		s.sources = append(s.sources, s.prefixes[to-1])
	}
}
