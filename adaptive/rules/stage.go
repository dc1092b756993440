package rules

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// Stage is the output of a finished stage, as it was measured. Rules do not change it.
type Stage struct {
	shuffle.Stats   // whose Samples are in the order of their keys
	ID              int
	Schema          types.Schema
	Exchange        plan.Exchange // how its rows are distributed
	PartialBypassed bool
}

// Fragment reads slices of the stage, each as one unit.
func (s *Stage) Fragment(slices ...shuffle.Slice) *plan.Node {
	return &plan.Node{Op: &plan.ShuffleRead{Stage: s.ID, Slices: slices}, Schema: s.Schema, Rows: float64(s.Rows)}
}

// Sizes lists the bytes of each partition.
func (s *Stage) Sizes() []int64 {
	sizes := make([]int64, len(s.Partitions))
	for p, size := range s.Partitions {
		sizes[p] = size.Bytes
	}
	return sizes
}

// SizeOf is the size of a slice's partitions.
func (s *Stage) SizeOf(slice shuffle.Slice) (total shuffle.Size) {
	for _, size := range s.Partitions[slice.From:min(slice.To, len(s.Partitions))] {
		total.Rows += size.Rows
		total.Bytes += size.Bytes
	}
	return total
}

// EachPartition gives one slice for each partition.
func (s *Stage) EachPartition() []shuffle.Slice {
	each := make([]shuffle.Slice, len(s.Partitions))
	for p := range each {
		each[p] = shuffle.Slice{From: p, To: p + 1}
	}
	return each
}

// Need is what the reader of a stage requires of its units.
type Need uint8

// The needs.
const (
	AnyRows      Need = iota // nothing, since the reader streams the rows
	WholeGroups              // rows with equal keys are in one unit, which the reader holds in memory
	SortedRanges             // each unit is a range of the sort keys, which the reader holds in memory
)

// Read is the choice of the units in which a finished stage will be read.
type Read struct {
	Stage  *Stage // a rule may replace it with the same rows in other partitions
	Need   Need
	Slices []shuffle.Slice // nil until a rule chooses
}

// Units gives the chosen slices, or else the partitions that were planned.
func (r *Read) Units() []shuffle.Slice {
	switch {
	case r.Slices != nil:
		return r.Slices
	case r.Need == SortedRanges:
		ranges, _ := r.Stage.Ranges(r.Stage.Exchange.Partitions)
		return ranges
	default:
		return r.Stage.EachPartition()
	}
}
