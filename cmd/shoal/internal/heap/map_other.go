//go:build !linux

package heap

// mapHeap does nothing, since other systems take no advice on huge pages, and some count untouched memory as used.
func mapHeap(int64) {}
