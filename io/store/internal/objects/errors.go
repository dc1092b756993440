package objects

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"regexp"
	"sync"
	"time"

	"gocloud.dev/gcerrors"

	"github.com/shoal-engine/shoal/io/store"
)

// secrets matches the query of a URL, where a signature or a token stands, and a password before a host.
var secrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\?[^\s"]*=[^\s"]*|[^\s/:"]+:[^\s/"]+@`)
})

// WithoutSecrets removes them from a message that may quote a URL.
func WithoutSecrets(message string) string { return secrets().ReplaceAllString(message, "") }

// failure puts a driver's error in the terms of package fs. Of any other error it keeps only the text, without secrets.
func (o object) failure(op string, err error) error {
	if err == nil {
		return nil
	}
	cause := errors.New(WithoutSecrets(err.Error()))
	_, unreachable := errors.AsType[*net.DNSError](err) // The Azure driver calls this "not found".
	switch code := gcerrors.Code(err); {
	case errors.Is(err, store.ErrChanged):
		cause = store.ErrChanged
	case errors.Is(err, context.Canceled):
		cause = context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		cause = context.DeadlineExceeded
	case code == gcerrors.PermissionDenied || o.bucket != nil && o.bucket.IsDenied != nil && o.bucket.IsDenied(err):
		cause = fmt.Errorf("%w (%w)", fs.ErrPermission, cause)
	case code == gcerrors.NotFound && !unreachable:
		cause = fs.ErrNotExist
	case o.bucket != nil:
		o.bucket.failed.Store(true)
	}
	return &fs.PathError{Op: op, Path: o.path, Err: cause}
}

// Backoff is how long to wait after the given number of failures.
func Backoff(failures int) time.Duration {
	longest := min(40*time.Millisecond<<min(failures, 10), 8*time.Second)
	return longest/2 + rand.N(longest/2)
}

// attempts limits the retries of the failures that SDKs leave to their callers:
// a download that broke off, and a conditional write that met another.
const attempts = 6

func wait(ctx context.Context, failures int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(Backoff(failures)):
		return nil
	}
}
