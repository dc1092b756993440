// Package objects implements store.Store on any of gocloud.dev's blob drivers.
package objects

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"gocloud.dev/blob"

	"github.com/shoal-engine/shoal/io/store"
)

// SDKAttempts is how often a driver should have its SDK try a request.
const SDKAttempts = 9

// Bucket is an open bucket, with hooks for what its service needs beyond gocloud.dev's defaults.
//
// The function "as" that a hook receives is gocloud.dev's way to reach the SDK's own request or
// reply: given a pointer to a variable of the right type, it fills the variable and returns true.
type Bucket struct {
	*blob.Bucket
	// VersionOf gives the ETag or the generation in an entry of a listing, in an object's attributes or in a download.
	VersionOf func(as func(any) bool) string
	// BeforeList adjusts the request for a listing. It may leave out the keys that sort before after.
	BeforeList func(as func(any) bool, after string)

	// The remaining hooks may be nil.

	// IsFolder reports whether an entry of a listing, or an object's attributes, describe a real folder.
	IsFolder func(as func(any) bool) bool
	// IsDenied recognizes the refusals that the driver does not report as such.
	IsDenied    func(error) bool
	BeforeWrite func(as func(any) bool) error
	BeforeCopy  func(as func(any) bool) error

	// Provisional says that the bucket was opened on a guess, such as that of its region.
	// It is then opened anew once a request has failed.
	Provisional bool
	failed      atomic.Bool
}

func (b *Bucket) isFolder(as func(any) bool) bool { return b.IsFolder != nil && b.IsFolder(as) }

// TrimETag gives an ETag as a version. Services quote it in some replies and not in others.
func TrimETag(etag string) string { return strings.Trim(strings.TrimPrefix(etag, "W/"), `"`) }

// Store serves the buckets of one service. It opens each bucket when it is first used, and keeps it open.
type Store struct {
	open    func(ctx context.Context, name string) (*Bucket, error)
	mutex   sync.Mutex
	buckets map[string]*Bucket
}

// New makes a Store. The driver's SDK should retry failed requests, and send them through a [WatchedClient].
func New(open func(ctx context.Context, name string) (*Bucket, error)) *Store {
	return &Store{open: open, buckets: map[string]*Bucket{}}
}

// object is a path, resolved to its bucket and its key.
type object struct {
	bucket    *Bucket
	key, path string
}

func (s *Store) locate(ctx context.Context, path string) (object, error) {
	_, name, key := store.SplitURL(path)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	bucket := s.buckets[name]
	if bucket == nil || bucket.Provisional && bucket.failed.Load() {
		var err error
		if bucket, err = s.open(ctx, name); err != nil {
			return object{}, object{path: path}.failure("open", err)
		}
		s.buckets[name] = bucket
	}
	return object{bucket, key, path}, nil
}

// largestCopy is the most that S3 copies in one request.
const largestCopy = 5 << 30

// Rename implements store.Store by a copy within the bucket, and then a delete.
func (s *Store) Rename(ctx context.Context, from, to string) error {
	o, err := s.locate(ctx, from)
	if err != nil {
		return err
	}
	_, fromBucket, _ := store.SplitURL(from)
	_, toBucket, toKey := store.SplitURL(to)
	if fromBucket != toBucket {
		return &fs.PathError{Op: "rename", Path: from, Err: errors.ErrUnsupported}
	}
	if err := o.failure("copy", o.bucket.Copy(ctx, toKey, o.key, &blob.CopyOptions{BeforeCopy: o.bucket.BeforeCopy})); err != nil {
		attributes, statErr := o.bucket.Attributes(ctx, o.key)
		if statErr != nil {
			return o.failure("copy", statErr)
		} else if attributes.Size <= largestCopy {
			return err
		} else if err := s.copyThrough(ctx, from, to, attributes.Size); err != nil {
			return err
		}
	}
	return s.Delete(ctx, from)
}

func (s *Store) copyThrough(ctx context.Context, from, to string, size int64) error {
	source, err := s.Open(ctx, from)
	if err != nil {
		return err
	}
	defer source.Close()
	source.Prefetch([]store.Range{{Length: size}})
	w, err := s.Create(ctx, to, store.Replace)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := io.Copy(w, io.NewSectionReader(source, 0, size)); err != nil {
		return err
	}
	return w.Commit()
}

// Delete implements store.Store.
func (s *Store) Delete(ctx context.Context, path string) error {
	o, err := s.locate(ctx, path)
	if err != nil || o.key == "" {
		return err
	}
	if err := o.failure("delete", o.bucket.Delete(ctx, o.key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
