package https

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"time"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

const (
	maxRedirects = 10
	attempts     = 3
)

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if next.URL.Scheme != "https" {
		return errors.New("the server redirects to an address that is not https://")
	} else if len(earlier) >= maxRedirects {
		return fmt.Errorf("the server redirects more than %d times", maxRedirects)
	}
	next.Header.Del("Referer") // It would hand the query string to the next server.
	return nil
}

// get requests some bytes of the file, or all if there is no range, and passes the reply to read.
// It asks again if the server is busy or the body breaks off. A server that stalls gets no second chance.
func (r *resource) get(ctx context.Context, wanted *store.Range, read func(*http.Response) error) error {
	for failures := 1; ; failures++ {
		mayPass, err := r.getOnce(ctx, wanted, read)
		if err == nil {
			return nil
		}
		if !mayPass || failures == attempts || errors.Is(err, objects.ErrStalled) || errors.Is(err, store.ErrChanged) {
			return r.failure(ctx, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(objects.Backoff(failures)):
		}
	}
}

func (r *resource) getOnce(ctx context.Context, wanted *store.Range, read func(*http.Response) error) (mayPass bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.address, nil)
	if err != nil {
		return false, err
	}
	request.Header.Set("Accept-Encoding", "identity") // Ranges and sizes must count the file's own bytes.
	if wanted != nil {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", wanted.Offset, wanted.Offset+wanted.Length-1))
	}
	reply, err := r.client.Do(request)
	if err != nil {
		return false, err
	}
	defer reply.Body.Close()
	status := fmt.Errorf("the server answers %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	switch reply.StatusCode {
	case http.StatusOK, http.StatusPartialContent, http.StatusRequestedRangeNotSatisfiable:
		return true, read(reply)
	case http.StatusNotFound, http.StatusGone:
		return false, fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden:
		return false, fmt.Errorf("%w (%w)", fs.ErrPermission, status)
	}
	return reply.StatusCode == http.StatusTooManyRequests || reply.StatusCode >= http.StatusInternalServerError, status
}

// failure names the file by its path, and keeps the address out of the error.
func (r *resource) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = errors.New(objects.WithoutSecrets(withAddress.Err.Error()))
	}
	return &fs.PathError{Op: "read", Path: r.path, Err: err}
}
