package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// The ballast is never touched, so it takes no memory, but it spares a short query any collection.
	ballastBytes = 32 << 20
	runtimeBytes = 40 << 20
	// So much of the heap is backed by huge pages, whose faults cost a tenth as much for each byte.
	hugeHeapBytes = 256 << 20
)

var ballast []byte //nolint:unused // it is only held

var shapeHeap = sync.OnceFunc(func() {
	debug.SetGCPercent(-1) // or the allocations below would each start a collection
	ballast = make([]byte, ballastBytes)
	// The advice stays with the addresses once the collector has freed them for other uses.
	if adviseHugePages(make([]byte, hugeHeapBytes)) {
		runtime.GC()
	}
	debug.SetGCPercent(200)
})

// tuneCollector collects seldom while memory is plentiful, and often near the budget.
// The library leaves all this to its host.
func tuneCollector(budget int64) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		shapeHeap()
		debug.SetMemoryLimit(budget + budget/6 + ballastBytes + runtimeBytes)
	}
}
