package parquet

import (
	"math/bits"
	"sync"
	"unsafe"
	"weak"

	"github.com/shoal-engine/shoal/internal/memory"
)

// padding is the room after a buffer's contents that lets decoders load whole words at its end.
const padding = 64

const (
	smallestBuffer = 10       // bits
	quickGrowth    = 64 << 10 // bytes below which a buffer grows fourfold, to leave fewer small ones in the pools
)

// bufferPools outlive readers and encoders, because fresh memory costs a page fault every 4 KB.
// Pool i holds the first bytes of buffers of 1<<i bytes plus padding, since many sizes are powers of two.
var bufferPools [48]sync.Pool

// buffer is pooled memory, with padding beyond its length.
type buffer []byte

// resize gives the buffer n bytes of arbitrary contents, and returns them.
func (b *buffer) resize(n int) []byte {
	if cap(*b) < n+padding {
		b.release()
		class := max(smallestBuffer, bits.Len(uint(max(n, 1)-1)))
		*b = pooled(class)
	}
	*b = (*b)[:n]
	return *b
}

// grow adds n bytes of arbitrary contents, and returns them.
func (b *buffer) grow(n int) []byte {
	at := len(*b)
	if cap(*b) < at+n+padding {
		var larger buffer
		room := at + n
		if cap(*b) < quickGrowth {
			room = max(room, 4*(cap(*b)-padding))
		}
		copy(larger.resize(room), *b)
		b.release()
		*b = larger
	}
	*b = (*b)[:at+n]
	return (*b)[at:]
}

// grown is grow for a buffer of numbers.
func grown[T any](b *buffer, n int) []T {
	return memory.View[T](b.grow(n * int(unsafe.Sizeof(*new(T)))))
}

// pooled takes a buffer of a size class from the pools. A used one of twice that size is cheaper than a fresh one.
func pooled(class int) []byte {
	for larger := class; larger <= class+1; larger++ {
		if first, ok := bufferPools[larger].Get().(*byte); ok {
			return unsafe.Slice(first, 1<<larger+padding)
		}
	}
	return fresh(1<<class + padding)
}

const (
	slabSize = 8 << 20
	// One buffer in use keeps its whole slab alive. Larger buffers would leave large holes as they are outgrown.
	largestCut = 256<<10 + padding
	stagger    = 4 * 64 // with the padding, it keeps buffers that fill in step out of each other's cache sets
)

// slab is a large allocation that buffers are cut from. Only they keep it alive, so an idle process gives its slabs back.
type slab struct {
	bytes weak.Pointer[[slabSize]byte]
	used  int
}

var slabs struct {
	sync.Mutex
	open []slab // There are several only after workers have made slabs at the same time.
}

// fresh cuts small buffers from large slabs, which get huge pages.
func fresh(size int) []byte {
	if size > largestCut {
		return memory.Uncleared[byte](size, size)
	}
	if cut := cutFromSlabs(size); cut != nil {
		return cut
	}
	// An allocation may have to help the collector, for which other workers must not wait.
	bytes := (*[slabSize]byte)(memory.Uncleared[byte](slabSize, slabSize))
	slabs.Lock()
	defer slabs.Unlock()
	slabs.open = append(slabs.open, slab{weak.Make(bytes), size + stagger})
	return bytes[:size:size]
}

func cutFromSlabs(size int) []byte {
	slabs.Lock()
	defer slabs.Unlock()
	for len(slabs.open) > 0 {
		last := &slabs.open[len(slabs.open)-1]
		start, end := last.used, last.used+size
		if bytes := last.bytes.Value(); bytes != nil && end <= slabSize {
			last.used = end + stagger
			return bytes[start:end:end]
		}
		slabs.open = slabs.open[:len(slabs.open)-1]
	}
	return nil
}

func (b *buffer) release() {
	if cap(*b) > 0 {
		bufferPools[bits.Len(uint(cap(*b)))-1].Put(unsafe.SliceData(*b))
	}
	*b = nil
}

func release(buffers ...*buffer) {
	for _, b := range buffers {
		b.release()
	}
}
