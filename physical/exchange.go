package physical

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
	"github.com/shoal-engine/shoal/shuffle"
)

func layoutOf(node *plan.Node) shuffle.Layout {
	op := node.Op.(*plan.Exchange)
	return shuffle.Layout{Schema: node.Schema, Partitions: op.Partitions, Order: op.Order, BreakTies: op.Splittable}
}

func newPartitioner(w *operator.Worker, op *plan.Exchange) shuffle.Partitioner {
	switch op.By {
	case plan.ByHash:
		return shuffle.Partitioner{Partition: withNullPartition(byHash(op.Keys, op.Partitions), op.NullKeys, op.Partitions)}
	case plan.RoundRobin:
		return shuffle.Partitioner{Partition: roundRobin(w, op.Partitions)}
	case plan.ByID:
		return shuffle.Partitioner{Partition: byID(op.Keys[0], op.Partitions)}
	case plan.ByRange:
		var sorter sort.Sorter
		return shuffle.Partitioner{Order: func(block *vector.Batch) []int32 { return sorter.Order(block, op.Order) }}
	default:
		return shuffle.Partitioner{}
	}
}

// partitionFunc appends the partition of each row of a batch.
type partitionFunc = func(partitions []int32, batch *vector.Batch) []int32

func byHash(keys []int, count int) partitionFunc {
	var hasher vector.Hasher
	var hashes []uint64
	return func(partitions []int32, batch *vector.Batch) []int32 {
		hashes = memory.ExtendZero(hashes[:0], batch.Len)
		for _, key := range keys {
			hasher.Add(hashes, batch.Columns[key])
		}
		at := len(partitions)
		partitions = memory.Extend(partitions, at+batch.Len)
		for i, hash := range hashes {
			partitions[at+i] = int32(hash >> 32 * uint64(count) >> 32)
		}
		return partitions
	}
}

func byID(key, count int) partitionFunc {
	return func(partitions []int32, batch *vector.Batch) []int32 {
		for row := range batch.Len {
			remainder := int(batch.Columns[key].Value(row).Int % int64(count))
			partitions = append(partitions, int32((remainder+count)%count))
		}
		return partitions
	}
}

// roundRobin starts each unit at a partition of its own, so that the result does not depend on which worker ran it.
func roundRobin(w *operator.Worker, count int) partitionFunc {
	epoch, next := -1, 0
	return func(partitions []int32, batch *vector.Batch) []int32 {
		if epoch != w.Position.Epoch {
			epoch, next = w.Position.Epoch, w.Position.Unit%count
		}
		for range batch.Len {
			partitions = append(partitions, int32(next))
			next++
			if next == count {
				next = 0
			}
		}
		return partitions
	}
}
