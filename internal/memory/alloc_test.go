package memory_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/internal/memory"
)

const large = 1 << 20

// soilHeap leaves free memory that is not zero, for the next large allocations to get.
func soilHeap() {
	for range 8 {
		memory.Fill(memory.Make[byte](8*large, 8*large), 0xA5)
	}
	runtime.GC()
}

func TestExtendZeroClearsUsedMemory(t *testing.T) {
	soilHeap()
	extended := memory.ExtendZero([]int64{7}, large)
	if extended[0] != 7 || slices.ContainsFunc(extended[1:], func(x int64) bool { return x != 0 }) {
		t.Error("the old element was lost, or a new one is not zero")
	}
}

func TestOnlyNumbersAreLeftUncleared(t *testing.T) {
	type entry struct {
		count int64
		next  *entry
	}
	soilHeap()
	if slices.ContainsFunc(memory.Uncleared[entry](large/2, large/2), func(e entry) bool { return e.count != 0 || e.next != nil }) {
		t.Error("a slice with pointers was not cleared")
	}
	soilHeap()
	if slices.Max(memory.Bytes(memory.Uncleared[bool](large, large))) != 0 {
		t.Error("a slice of booleans was not cleared")
	}
}
