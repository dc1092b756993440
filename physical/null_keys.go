package physical

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// nullFinder finds the rows of a batch that have a NULL in any of some columns.
type nullFinder struct {
	columns     []int
	flat, found vector.Vector
}

// find gives a flag for each row, or none if no row can have a NULL.
func (f *nullFinder) find(batch *vector.Batch) []bool {
	f.found.Nulls = f.found.Nulls[:0]
	for _, c := range f.columns {
		if entries, _ := batch.Columns[c].Entry(0); len(entries.Nulls) > 0 {
			f.found.AddNulls(batch.Columns[c].Flat(&f.flat).Nulls)
		}
	}
	return f.found.Nulls
}

// withNullPartition changes a partitioner so that rows with a NULL key go where nulls says.
func withNullPartition(partition partitionFunc, nulls plan.NullKeys, count int) partitionFunc {
	finder := nullFinder{columns: nulls.Columns}
	return func(partitions []int32, batch *vector.Batch) []int32 {
		first := len(partitions)
		partitions = partition(partitions, batch)
		for i, null := range finder.find(batch) {
			if null {
				partitions[first+i] = int32(nulls.Partition % count)
			}
		}
		return partitions
	}
}

// nullDroppingSink keeps the rows with a NULL key from a sink.
type nullDroppingSink struct {
	operator.Sink
	finder nullFinder
	rows   []int32
	kept   vector.Batch
}

func (s *nullDroppingSink) Add(batch *vector.Batch) error {
	nulls := s.finder.find(batch)
	if len(nulls) == 0 {
		return s.Sink.Add(batch)
	}
	s.rows = vector.Where(s.rows, nulls, false)
	if len(s.rows) == 0 {
		return nil
	}
	return s.Sink.Add(s.kept.Take(batch, s.rows))
}
