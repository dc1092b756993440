package https

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

// resource is one version of a file on the web, and the [store.Opener] of its entry.
// It does not change after describe, so it is safe for concurrent use.
type resource struct {
	client        *http.Client
	address, path string

	size     int64
	modified time.Time
	version  string
	copy     *os.File // the whole file, if it is not read in ranges
}

// describe asks for the first byte, since a signed address is valid for GET alone and not for HEAD.
func (r *resource) describe(ctx context.Context) (store.Entry, error) {
	err := r.get(ctx, &store.Range{Length: 1}, func(reply *http.Response) error {
		if reply.StatusCode == http.StatusOK {
			return r.download(ctx, reply)
		}
		if first, size, ok := contentRange(reply); ok && first == 0 {
			r.size, r.modified, r.version = size, modifiedOf(reply), versionOf(reply)
		}
		return nil
	})
	if err == nil && r.version == "" { // Ranges could come from different versions, and nothing would show it.
		err = r.get(ctx, nil, func(reply *http.Response) error { return r.download(ctx, reply) })
	}
	return store.Entry{Path: r.path, Size: r.size, Modified: r.modified, Version: r.version, Opener: r}, err
}

// contentRange says where a partial reply starts, and how large the whole file is.
func contentRange(reply *http.Response) (first, size int64, ok bool) {
	var last int64
	_, err := fmt.Sscanf(reply.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size)
	return first, size, err == nil && reply.StatusCode == http.StatusPartialContent && last < size && size > 0
}

// versionOf is empty unless the server promises that equal versions have equal bytes.
func versionOf(reply *http.Response) string {
	if tag := reply.Header.Get("ETag"); tag != "" && !strings.HasPrefix(tag, "W/") {
		return objects.TrimETag(tag)
	}
	// As in RFC 9110, a time identifies a version only once its second has passed.
	now, err := http.ParseTime(reply.Header.Get("Date"))
	if modified := modifiedOf(reply); err == nil && !modified.IsZero() && modified.Before(now) {
		return modified.Format(time.RFC3339)
	}
	return ""
}

func modifiedOf(reply *http.Response) time.Time {
	modified, _ := http.ParseTime(reply.Header.Get("Last-Modified"))
	return modified
}

// download keeps a reply's body in a temporary file, for as long as ctx lasts.
func (r *resource) download(ctx context.Context, reply *http.Response) error {
	if reply.StatusCode != http.StatusOK {
		return errors.New("the server sends a part of the file, where all was asked for")
	}
	file, err := os.CreateTemp("", "shoal-download-")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name()) // Where an open file may lose its name, even a crash then leaves nothing behind.
	context.AfterFunc(ctx, func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	})
	if r.size, err = io.Copy(file, reply.Body); err != nil {
		return err
	}
	r.copy, r.modified, r.version = file, modifiedOf(reply), rand.Text()
	return nil
}

// Open implements [store.Opener].
func (r *resource) Open(ctx context.Context) (store.File, error) {
	if r.copy != nil {
		return downloaded{r.copy}, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	fetch := func(p []byte, offset int64) (int, error) { return r.readRange(ctx, p, offset) }
	return ranged{&objects.Prefetcher{Fetch: fetch}, cancel}, nil
}

// readRange fills p, or as much of it as the file has, with one request.
func (r *resource) readRange(ctx context.Context, p []byte, offset int64) (int, error) {
	length := min(int64(len(p)), r.size-offset)
	if length <= 0 {
		return 0, io.EOF
	}
	err := r.get(ctx, &store.Range{Offset: offset, Length: length}, func(reply *http.Response) error {
		first, size, ok := contentRange(reply)
		if reply.StatusCode == http.StatusOK { // A cache may answer any request with the whole file.
			first, size, ok = 0, reply.ContentLength, true
		}
		if !ok || size != r.size || versionOf(reply) != r.version {
			return store.ErrChanged
		} else if first > offset {
			return errors.New("the server sends other bytes than were asked for")
		}
		_, err := io.CopyN(io.Discard, reply.Body, offset-first)
		if err == nil {
			_, err = io.ReadFull(reply.Body, p[:length])
		}
		if errors.Is(err, io.EOF) { // The reply has ended, and the file has not.
			return io.ErrUnexpectedEOF
		}
		return err
	})
	if err != nil {
		return 0, err
	} else if length < int64(len(p)) {
		return int(length), io.EOF
	}
	return len(p), nil
}

// downloaded is an open file that reads the local copy, which all readers share.
type downloaded struct{ io.ReaderAt }

func (downloaded) Close() error           { return nil }
func (downloaded) Prefetch([]store.Range) {}

// ranged is an open file that makes requests.
type ranged struct {
	*objects.Prefetcher
	cancel context.CancelFunc
}

func (f ranged) Close() error {
	f.cancel()
	return nil
}
