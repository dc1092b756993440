package objects

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/io/store"
)

const (
	mergeGap  = 32 << 10 // fetching this much in vain is cheaper than another request
	pieceSize = 4 << 20  // longer ranges are fetched in parallel
	readAhead = 32 << 20
)

// file reads ranges of an object.
//
// Prefetch merges the ranges that it is told of into pieces, and downloads the pieces in the background, up
// to readAhead bytes ahead of the reader. ReadAt copies from a piece where there is one, and otherwise makes a
// request of its own. All replies must come from one version of the object. ReadAt is safe for concurrent use.
type file struct {
	object
	ctx    context.Context
	cancel context.CancelFunc

	mutex  sync.Mutex
	pieces []*piece     // in the order in which they were announced
	first  *store.Entry // the object as the first reply described it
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

// Open implements store.Store. It makes no request, so a missing object fails at its first read.
func (s *Store) Open(ctx context.Context, path string) (store.File, error) {
	o, err := s.locate(ctx, path)
	if err != nil {
		return nil, err
	}
	f := &file{object: o}
	f.ctx, f.cancel = context.WithCancel(ctx)
	return f, nil
}

func (f *file) Close() error {
	f.cancel()
	return nil
}

// ReadAll serves store.ReadFile.
func (f *file) ReadAll() (data []byte, err error) {
	err = f.download(0, -1, func(body io.Reader, _ int64) error {
		data, err = io.ReadAll(body)
		return err
	})
	return data, err
}

// download passes a range of the object to read, and asks again if the body breaks off or stalls.
// The SDK has already retried a request that fails outright. A negative length stands for the whole object.
func (f *file) download(offset, length int64, read func(body io.Reader, size int64) error) error {
	for failures := 1; ; failures++ {
		brokeOff, err := f.downloadOnce(offset, length, read)
		if !brokeOff || failures == attempts || wait(f.ctx, failures) != nil {
			return f.failure("read", err)
		}
	}
}

func (f *file) downloadOnce(offset, length int64, read func(body io.Reader, size int64) error) (brokeOff bool, err error) {
	// The body needs a watchdog above the SDK too, because Google's resumes a stalled download without end.
	watchdog := startWatchdog(f.ctx, math.MaxInt64)
	defer watchdog.stop()
	body, err := f.bucket.NewRangeReader(watchdog.ctx, f.key, offset, length, nil)
	if err != nil {
		return false, err
	}
	defer body.Close()
	reply := store.Entry{Size: body.Size(), Modified: body.ModTime(), Version: f.bucket.VersionOf(body.As)}
	if length >= 0 && !f.isFirstVersion(reply) {
		return false, store.ErrChanged
	}
	err = read(watchedReply{body, watchdog, StallTimeout}, body.Size())
	return err != nil, err
}

// isFirstVersion reports whether a reply comes from the same version of the object as the first reply did.
func (f *file) isFirstVersion(reply store.Entry) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.first == nil {
		f.first = &reply
	}
	if reply.Version == "" {
		return f.first.Size == reply.Size && f.first.Modified.Equal(reply.Modified)
	}
	return f.first.SameVersion(reply)
}

// Version implements store.VersionedFile.
func (f *file) Version() (string, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.first == nil {
		return "", nil
	}
	return f.first.Version, nil
}

// fetch fills p, or as much of it as the object has.
func (f *file) fetch(p []byte, offset int64) (n int, err error) {
	err = f.download(offset, int64(len(p)), func(body io.Reader, size int64) (err error) {
		n, err = io.ReadFull(body, p[:min(int64(len(p)), max(size-offset, 0))])
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) && f.ctx.Err() == nil {
		// Services refuse, each in its own words, a range that starts past the end.
		if attributes, statErr := f.bucket.Attributes(f.ctx, f.key); statErr == nil && attributes.Size <= offset {
			return 0, io.EOF
		}
	}
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (f *file) Prefetch(ranges []store.Range) {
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

func (f *file) find(offset int64) int {
	return slices.IndexFunc(f.pieces, func(p *piece) bool { return p.Offset <= offset && offset < p.end() })
}

// startFrom keeps readAhead bytes under way from a piece on.
func (f *file) startFrom(first int) {
	var ahead int64
	for next := first; next < len(f.pieces) && ahead < readAhead; next++ {
		p := f.pieces[next]
		ahead += p.Length
		if p.done == nil {
			p.done = make(chan struct{})
			go func() {
				defer close(p.done)
				p.data = make([]byte, p.Length)
				n, err := f.fetch(p.data, p.Offset)
				p.data, p.err = p.data[:n], err
			}()
		}
	}
}

// forgetStale drops the oldest of the pieces that were announced earlier and not read.
func (f *file) forgetStale() {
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
func (f *file) claim(offset, wanted int64) (*piece, int64) {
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

func (f *file) ReadAt(dst []byte, offset int64) (total int, err error) {
	for total < len(dst) && err == nil {
		var n int
		if p, missing := f.claim(offset, int64(len(dst)-total)); p == nil {
			n, err = f.fetch(dst[total:][:missing], offset)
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
