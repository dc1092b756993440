//go:build !linux

package heap

// mapHeap does nothing, since other systems take no advice on huge pages.
func mapHeap(int64) {}

// affordable is 0, since some systems count untouched memory as used.
func affordable(int64) int64 { return 0 }
