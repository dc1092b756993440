// Package heap tunes Go's heap and collector for the shoal program. The library leaves all this to its host.
//
// The heap is shaped in the background from the moment that this package is initialised, since the program
// spends its first milliseconds on one core, initialising the others. Setting GOGC or GOMEMLIMIT turns all of it off.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// The ballast is never touched, so it takes no memory, but it spares a short query any collection.
	// It grows with the cores, because each worker has buffers of its own and each collection stops them all.
	// A large heap is collected at Go's usual pace, since fresh memory costs more than a collection does.
	ballastPerCore = 32 << 20
	leastBallast   = 64 << 20
	mostBallast    = 512 << 20

	runtimeBytes = 40 << 20

	// The heap is mapped this far before the first query. Each gigabyte takes about a millisecond.
	mappedPerCore = 96 << 20
	fewestMapped  = 1 << 30
	mostMapped    = 4 << 30
)

var (
	isTuned = os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == ""
	shaped  = make(chan struct{})
	ballast []byte
)

func init() {
	if !isTuned {
		return
	}
	percent := debug.SetGCPercent(-1) // Otherwise the allocations below would each start a collection.
	go func() {
		defer close(shaped)
		defer debug.SetGCPercent(percent)
		cores := int64(runtime.GOMAXPROCS(0))
		mapped := affordable(min(max(cores*mappedPerCore, fewestMapped), mostMapped))
		ballast = make([]byte, max(min(cores*ballastPerCore, mapped/3, mostBallast), leastBallast))
		mapHeap(mapped)
	}()
}

// Limit has the collector run often near a budget. It waits until the heap is shaped.
func Limit(budget int64) {
	if isTuned {
		<-shaped
		debug.SetMemoryLimit(budget + budget/6 + int64(len(ballast)) + runtimeBytes)
	}
}
