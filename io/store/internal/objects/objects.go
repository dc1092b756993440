// Package objects is store.Store on any of gocloud.dev's blob drivers.
package objects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"

	"github.com/shoal-engine/shoal/io/store"
)

// Bucket is an open bucket, with what its service needs beyond gocloud.dev's defaults. The hooks may be nil.
type Bucket struct {
	*blob.Bucket
	BeforeList  func(as func(any) bool, after string)
	BeforeWrite func(as func(any) bool) error
	BeforeCopy  func(as func(any) bool) error
}

// Store opens each bucket when it is first used, and keeps it.
type Store struct {
	open    func(ctx context.Context, name string) (*Bucket, error)
	mutex   sync.Mutex
	buckets map[string]*Bucket
}

// New makes a Store. The driver's client should retry failed requests, as each of the SDKs does.
func New(open func(ctx context.Context, name string) (*Bucket, error)) *Store {
	return &Store{open: open, buckets: map[string]*Bucket{}}
}

// object is a path, resolved.
type object struct {
	bucket    *Bucket
	key, path string
}

func (s *Store) locate(ctx context.Context, path string) (object, error) {
	_, name, key := store.SplitURL(path)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	o := object{s.buckets[name], key, path}
	if o.bucket == nil {
		var err error
		if o.bucket, err = s.open(ctx, name); err != nil {
			return o, o.failure("open", err)
		}
		s.buckets[name] = o.bucket
	}
	return o, nil
}

// secrets matches the query of a URL, where a signature or token stands, and a password before a host.
var secrets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\?[^\s"]*=[^\s"]*|[^\s/:"]+:[^\s/"]+@`) })

// failure puts a driver's error in the terms of package fs, and keeps only its text, without secrets.
func (o object) failure(op string, err error) error {
	if err == nil {
		return nil
	}
	cause := errors.New(secrets().ReplaceAllString(err.Error(), ""))
	_, unreachable := errors.AsType[*net.DNSError](err) // which the Azure driver calls "not found"
	switch code := gcerrors.Code(err); {
	case errors.Is(err, context.Canceled):
		cause = context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		cause = context.DeadlineExceeded
	case code == gcerrors.NotFound && !unreachable:
		cause = fs.ErrNotExist
	case code == gcerrors.PermissionDenied:
		cause = fmt.Errorf("%w (%w)", fs.ErrPermission, cause)
	}
	return &fs.PathError{Op: op, Path: o.path, Err: cause}
}

// Backoff is how long to wait after the given number of failures.
func Backoff(failures int) time.Duration {
	longest := min(40*time.Millisecond<<min(failures, 10), 8*time.Second)
	return longest/2 + rand.N(longest/2)
}

// attempts is for the failures that SDKs leave to their callers: a broken download, and a contested conditional write.
const attempts = 6

func wait(ctx context.Context, failures int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(Backoff(failures)):
		return nil
	}
}

func (o object) prefix() string {
	if o.key == "" {
		return ""
	}
	return strings.TrimSuffix(o.key, "/") + "/"
}

// Stat implements store.Store. A folder exists while some object lies below it.
func (s *Store) Stat(ctx context.Context, path string) (store.Entry, error) {
	o, err := s.locate(ctx, path)
	if err != nil {
		return store.Entry{}, err
	}
	entry := store.Entry{Path: path}
	if o.key != "" {
		var attributes *blob.Attributes
		attributes, err = o.bucket.Attributes(ctx, o.key)
		if err = o.failure("stat", err); err == nil {
			entry.Size, entry.Modified = attributes.Size, attributes.ModTime
		}
		if entry.Size > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) { // an empty object may stand for a folder
			return entry, err
		}
	}
	below, _, listErr := o.bucket.ListPage(ctx, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: o.prefix()})
	if listErr != nil {
		return entry, o.failure("stat", listErr)
	}
	if entry.IsDir = len(below) > 0 || o.key == ""; entry.IsDir {
		return entry, nil
	}
	return entry, err
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, dir string, options store.ListOptions) ([]store.Entry, error) {
	o, err := s.locate(ctx, dir)
	if err != nil {
		return nil, err
	}
	root, listing := strings.TrimSuffix(strings.TrimSuffix(dir, o.key), "/")+"/", &blob.ListOptions{Prefix: o.prefix()}
	if !options.Recursive {
		listing.Delimiter = "/"
	}
	if after, ok := strings.CutPrefix(options.After, root); ok && o.bucket.BeforeList != nil {
		listing.BeforeList = func(as func(any) bool) error { o.bucket.BeforeList(as, after); return nil }
	}
	var entries []store.Entry
	folders := map[string]bool{}
	for objects := o.bucket.List(listing); ; {
		found, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, o.failure("list", err)
		}
		path := root + strings.TrimSuffix(found.Key, "/")
		if found.IsDir {
			folders[path] = true
		} else {
			for at := strings.LastIndexByte(path, '/'); at >= len(root) && !folders[path[:at]]; at = strings.LastIndexByte(path[:at], '/') {
				folders[path[:at]] = true
			}
		}
		if path > options.After && (found.IsDir || !strings.HasSuffix(found.Key, "/")) {
			entries = append(entries, store.Entry{Path: path, Size: found.Size, Modified: found.ModTime, IsDir: found.IsDir})
		}
	}
	// Some tools keep an empty object for each folder.
	entries = slices.DeleteFunc(entries, func(e store.Entry) bool { return !e.IsDir && e.Size == 0 && folders[e.Path] })
	slices.SortFunc(entries, func(a, b store.Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

// largestCopy is the most that S3 copies in one request.
const largestCopy = 5 << 30

// Rename implements store.Store by a copy within the bucket, and then a delete.
func (s *Store) Rename(ctx context.Context, from, to string) error {
	o, err := s.locate(ctx, from)
	if err != nil {
		return err
	}
	target, err := s.locate(ctx, to)
	if err != nil {
		return err
	} else if target.bucket != o.bucket {
		return &fs.PathError{Op: "rename", Path: from, Err: errors.ErrUnsupported}
	}
	if err := o.failure("copy", o.bucket.Copy(ctx, target.key, o.key, &blob.CopyOptions{BeforeCopy: o.bucket.BeforeCopy})); err != nil {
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
