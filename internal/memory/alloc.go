package memory

import "unsafe"

const hugePage = 2 << 20

// Make is make for large slices: it asks for huge pages, as page faults cost more than the collector.
func Make[T any](length, capacity int) []T {
	s := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(*new(T))); size >= hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	}
	return s
}

// withSpare is a capacity for n elements. A buffer's next use is often a little larger than its first, and should not
// cost a new one.
func withSpare(n int) int { return n + n/8 }

// Resize returns a slice of n elements, reusing s where it is large enough. The contents are zeros, or what s held.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return Make[T](n, max(withSpare(n), cap(s)+cap(s)/2))
	}
	return s[:n]
}

// Extend lengthens s to n elements and keeps its contents. The new elements are [Uncleared], so the caller must set them all.
func Extend[T any](s []T, n int) []T {
	if cap(s) >= n {
		return s[:n]
	}
	grown := Uncleared[T](n, max(withSpare(n), 2*cap(s)))
	copy(grown, s)
	return grown
}

// ExtendZero is Extend with the new elements cleared.
func ExtendZero[T any](s []T, n int) []T {
	old := len(s)
	s = Extend(s, n)
	if n > old {
		clear(s[old:])
	}
	return s
}

// Bytes views a pointer-free slice as its bytes.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// View sees bytes as little-endian numbers, which is how every supported machine stores them.
func View[T any](data []byte) []T {
	n := len(data) / int(unsafe.Sizeof(*new(T)))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), n)
}

// Fill sets every element of s to x.
func Fill[T any](s []T, x T) {
	const byHand = 32
	for i := range min(len(s), byHand) {
		s[i] = x
	}
	for done := byHand; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
