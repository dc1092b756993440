package parallel

import (
	"iter"
	"math/bits"
	"sync"

	"github.com/shoal-engine/shoal/internal/memory"
)

// BucketCount is the number of buckets among which [Divide] divides rows.
const BucketCount = 1 << bucketBits

const bucketBits = 8

// Buckets holds a key for each of many rows, divided by radix partitioning. If a key leads to a place in a table, then
// each bucket leads to one region of it. A member that takes a whole bucket thus fills its region with no atomic writes,
// and while the region is in its cache.
type Buckets struct {
	// Each chunk of keys and rows is sorted by bucket on its own.
	keys   []uint64
	rows   []int32
	starts [][BucketCount + 1]int32 // of each bucket in each chunk
}

// ShiftFor is the shift that spreads the keys below limit over the buckets. Keys that are only masked to the limit,
// as hashes are, need a limit of at least BucketCount, or several buckets would share a place.
func ShiftFor(limit int) int { return max(bits.Len(uint(limit-1))-bucketBits, 0) }

var chunkKeys = sync.Pool{New: func() any { return new([ChunkRows]uint64) }}

// Divide puts each of n rows in the bucket byte(key >> shift). keysOf sets the keys of a chunk, whose first row is from.
func Divide(t Team, n, shift int, keysOf func(from int, keys []uint64)) *Buckets {
	b := &Buckets{keys: memory.Uncleared[uint64](n, n), rows: memory.Uncleared[int32](n, n)}
	b.starts = Map(t, n, func(from, to int) [BucketCount + 1]int32 {
		unsorted := chunkKeys.Get().(*[ChunkRows]uint64)
		defer chunkKeys.Put(unsorted)
		keysOf(from, unsorted[:to-from])
		return b.sortChunk(int32(from), unsorted[:to-from], shift&63)
	})
	return b
}

// sortChunk is a counting sort.
func (b *Buckets) sortChunk(first int32, unsorted []uint64, shift int) (starts [BucketCount + 1]int32) {
	var next [BucketCount]int32
	for _, key := range unsorted {
		next[uint8(key>>shift)]++
	}
	starts[0] = first
	for bucket, count := range next {
		next[bucket] = starts[bucket]
		starts[bucket+1] = starts[bucket] + count
	}
	keys, rows := b.keys, b.rows
	for i, key := range unsorted {
		at := &next[uint8(key>>shift)]
		keys[*at], rows[*at] = key, first+int32(i)
		*at++
	}
	return starts
}

// Runs yields a bucket's keys and their rows, some at a time. The rows ascend.
func (b *Buckets) Runs(bucket int) iter.Seq2[[]uint64, []int32] {
	return func(yield func([]uint64, []int32) bool) {
		for chunk := range b.starts {
			from, to := b.starts[chunk][bucket], b.starts[chunk][bucket+1]
			if from < to && !yield(b.keys[from:to], b.rows[from:to]) {
				return
			}
		}
	}
}

// RowsBefore is the number of rows in the buckets before one.
func (b *Buckets) RowsBefore(bucket int) (rows int32) {
	for chunk := range b.starts {
		rows += b.starts[chunk][bucket] - b.starts[chunk][0]
	}
	return rows
}

// Each calls work for the runs of all buckets. Calls for one bucket come one after another.
func (b *Buckets) Each(t Team, work func(bucket int, keys []uint64, rows []int32)) {
	t.Each(BucketCount, func(bucket int) {
		for keys, rows := range b.Runs(bucket) {
			work(bucket, keys, rows)
		}
	})
}
