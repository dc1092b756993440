package objects

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"sync"

	"github.com/shoal-engine/shoal/io/store"
)

// file reads ranges of an object. All replies must come from one version of the object.
type file struct {
	object
	Prefetcher
	ctx    context.Context
	cancel context.CancelFunc

	mutex sync.Mutex
	first *store.Entry // the object as the first reply described it
}

// Open implements store.Store. It makes no request, so a missing object fails at its first read.
func (s *Store) Open(ctx context.Context, path string) (store.File, error) {
	o, err := s.locate(ctx, path)
	if err != nil {
		return nil, err
	}
	f := &file{object: o}
	f.Fetch = f.fetch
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
