package heap

import (
	"runtime"
	"syscall"
)

// mapHeap grows the heap by so many untouched bytes, and asks for huge pages for them. Their faults cost a tenth as
// much for each byte. A heap that grows during a query also stalls it, since each new mapping waits for the page
// faults of all workers, and holds up their next ones.
func mapHeap(bytes int64) {
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // This is only advice, so a refusal changes nothing.
	// The advice stays with the addresses once the collector has freed them for other uses.
	runtime.GC()
}

// affordable halves a number of untouched bytes until the process can well have them. Go ends a process that is
// refused memory, as a small machine or a ulimit may do, so a trial comes first.
func affordable(bytes int64) int64 {
	for bytes > 0 && !canMap(2*bytes) {
		bytes /= 2
	}
	return bytes
}

func canMap(bytes int64) bool {
	trial, err := syscall.Mmap(-1, 0, int(bytes), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANONYMOUS)
	return err == nil && syscall.Munmap(trial) == nil
}
