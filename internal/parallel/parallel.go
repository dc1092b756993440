// Package parallel divides a step that lies between stages, such as building a join's table, among the slots.
package parallel

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/shoal-engine/shoal/internal/memory"
)

// ChunkRows is the length of the ranges into which [Team.Chunks] cuts rows. A chunk takes well under a millisecond.
const ChunkRows = 1 << 15

// Team runs the parts of a step at the same time. The zero Team runs them one after another, on the caller's goroutine.
//
// The caller must hold no slot, since it waits for the parts.
type Team struct {
	Size int
	// OnSlot runs one part while it holds a slot.
	OnSlot func(part func())
}

// Helps reports whether the team would share the work on so many rows.
func (t Team) Helps(rows int) bool { return t.Size > 1 && rows > 2*ChunkRows }

// Each calls work for every part from 0 up to count, and waits for all. If a call panics, so does Each.
func (t Team) Each(count int, work func(part int)) {
	if t.Size <= 1 || count <= 1 {
		for part := range count {
			work(part)
		}
		return
	}
	var next atomic.Int64
	var members sync.WaitGroup
	panics := make([]any, min(t.Size, count))
	for member := range panics {
		members.Go(func() {
			defer func() { panics[member] = recover() }()
			for part := int(next.Add(1) - 1); part < count; part = int(next.Add(1) - 1) {
				t.OnSlot(func() { work(part) })
			}
		})
	}
	members.Wait()
	for _, cause := range panics {
		if cause != nil {
			panic(cause)
		}
	}
}

// Chunks calls work for consecutive ranges that cover n rows. A range's number is from / ChunkRows.
func (t Team) Chunks(n int, work func(from, to int)) {
	t.Each(ChunksOf(n), func(chunk int) { work(chunk*ChunkRows, min((chunk+1)*ChunkRows, n)) })
}

// ChunksOf is the number of chunks that cover n rows.
func ChunksOf(n int) int { return (n + ChunkRows - 1) / ChunkRows }

// Map gives the result of work for each chunk of n rows.
func Map[T any](t Team, n int, work func(from, to int) T) []T {
	results := make([]T, ChunksOf(n))
	t.Chunks(n, func(from, to int) { results[from/ChunkRows] = work(from, to) })
	return results
}

// Offsets replaces each part's count with the sum of the counts before it, and returns the sum of all.
func Offsets(counts []int) (total int) {
	for part, count := range counts {
		counts[part] = total
		total += count
	}
	return total
}

// Zeros gives n zero elements, reusing s where it is large enough. Clearing fresh memory faults its pages in, which is
// slow enough to share. A part is as large as a huge page, since two members that fault one in would both clear it.
func Zeros[T any](t Team, s []T, n int) []T {
	const partBytes = 2 << 20
	s = memory.Extend(s[:0], n)
	step := partBytes / int(unsafe.Sizeof(s[0]))
	t.Each((n+step-1)/step, func(part int) { clear(s[part*step : min((part+1)*step, n)]) })
	return s
}
