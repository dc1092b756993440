package objects

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/io/store"
)

const (
	mergeGap  = 32 << 10 // fetching this much in vain is cheaper than another request
	pieceSize = 4 << 20  // longer ranges are fetched in parallel
	readAhead = 32 << 20
)

// Prefetcher reads a remote file with few requests.
//
// Prefetch merges the ranges that it is told of into pieces, and downloads the pieces in the background, up
// to readAhead bytes ahead of the reader. ReadAt copies from a piece where there is one, and otherwise makes a
// request of its own. ReadAt is safe for concurrent use.
type Prefetcher struct {
	// Fetch is a ReadAt that makes one request.
	Fetch func(p []byte, offset int64) (int, error)

	mutex  sync.Mutex
	pieces []*piece // in the order in which they were announced
}

// piece is one request's worth of announced bytes.
type piece struct {
	store.Range
	unread int64         // of the announced bytes; the piece is dropped at 0
	done   chan struct{} // nil until it is started
	data   []byte
	err    error
}

func (p *piece) end() int64 { return p.Offset + p.Length }

// Prefetch implements [store.File].
func (f *Prefetcher) Prefetch(ranges []store.Range) {
	ranges = slices.SortedFunc(slices.Values(ranges), func(a, b store.Range) int { return cmp.Compare(a.Offset, b.Offset) })
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.forgetStale()
	first := len(f.pieces)
	var last *piece
	for _, r := range ranges {
		for at, end := r.Offset, r.Offset+r.Length; at < end; {
			if known := f.find(at); known >= 0 {
				at = f.pieces[known].end()
				continue
			}
			if last == nil || at-last.end() > mergeGap || at >= last.Offset+pieceSize {
				last = &piece{Range: store.Range{Offset: at}}
				f.pieces = append(f.pieces, last)
			}
			last.Length = min(end-last.Offset, pieceSize)
			last.unread, at = last.unread+last.end()-at, last.end()
		}
	}
	f.startFrom(first)
}

func (f *Prefetcher) find(offset int64) int {
	return slices.IndexFunc(f.pieces, func(p *piece) bool { return p.Offset <= offset && offset < p.end() })
}

// startFrom keeps readAhead bytes under way from a piece on.
func (f *Prefetcher) startFrom(first int) {
	var ahead int64
	for next := first; next < len(f.pieces) && ahead < readAhead; next++ {
		p := f.pieces[next]
		ahead += p.Length
		if p.done == nil {
			p.done = make(chan struct{})
			go func() {
				defer close(p.done)
				p.data = make([]byte, p.Length)
				n, err := f.Fetch(p.data, p.Offset)
				p.data, p.err = p.data[:n], err
			}()
		}
	}
}

// forgetStale drops the oldest of the pieces that were announced earlier and not read.
func (f *Prefetcher) forgetStale() {
	var held int64
	for i, p := range slices.Backward(f.pieces) {
		held += p.Length
		if held > readAhead {
			f.pieces = slices.Delete(f.pieces, 0, i+1)
			return
		}
	}
}

// claim returns the piece that has an offset, or else how many of the wanted bytes lie before the next piece.
func (f *Prefetcher) claim(offset, wanted int64) (*piece, int64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	at := f.find(offset)
	if at < 0 {
		for _, p := range f.pieces {
			if p.Offset > offset {
				wanted = min(wanted, p.Offset-offset)
			}
		}
		return nil, wanted
	}
	p := f.pieces[at]
	f.startFrom(at)
	p.unread -= min(wanted, p.end()-offset)
	if p.unread <= 0 {
		f.pieces = slices.DeleteFunc(f.pieces, func(other *piece) bool { return other == p })
	}
	return p, 0
}

// ReadAt implements [store.File].
func (f *Prefetcher) ReadAt(dst []byte, offset int64) (total int, err error) {
	for total < len(dst) && err == nil {
		var n int
		if p, missing := f.claim(offset, int64(len(dst)-total)); p == nil {
			n, err = f.Fetch(dst[total:][:missing], offset)
		} else {
			<-p.done
			if offset-p.Offset < int64(len(p.data)) && (p.err == nil || errors.Is(p.err, io.EOF)) {
				n = copy(dst[total:], p.data[offset-p.Offset:])
			} else {
				err = p.err
			}
		}
		total, offset = total+n, offset+int64(n)
	}
	return total, err
}
