package store

import (
	"context"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Fetcher is a [Store] that can read files from the web.
//
// A web address is no path: the methods of Store refuse it, and so does [Canonical]. So an address that comes from data,
// such as a table's log, is never requested. Only an entry that Fetch has returned can be read, through [OpenPinned].
type Fetcher interface {
	// Fetch describes the file at an address that the user wrote, which can be read for as long as ctx lasts.
	// The entry's Path lacks the query string, which may be a secret.
	Fetch(ctx context.Context, address string) (Entry, error)
}

// Opener opens the file of one entry. It works only in the process that made the entry.
type Opener interface {
	Open(ctx context.Context) (File, error)
}

// IsWeb reports whether what a user wrote as a path is a web address.
func IsWeb(written string) bool {
	scheme, _, _ := SplitURL(written)
	return strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
}

// WithoutQuery cuts the query string and the fragment off a web address, and returns any other path as it is.
func WithoutQuery(written string) string {
	if end := strings.IndexAny(written, "?#"); end >= 0 && IsWeb(written) {
		return written[:end]
	}
	return written
}

var errWebAddress = fault.New("UNSUPPORTED_FILE_SYSTEM", "a web address can only be one file that a query names and reads, "+
	"over https://; it cannot be written, be loaded, hold a table, or come from a table's log")

var webFetcher Fetcher

// RegisterFetcher makes f serve web addresses in every Router. Package https calls this from init.
func RegisterFetcher(f Fetcher) { webFetcher = f }

// Fetch implements Fetcher.
func (Router) Fetch(ctx context.Context, address string) (Entry, error) {
	if webFetcher == nil {
		return Entry{}, fault.New("UNSUPPORTED_FILE_SYSTEM",
			"this program has no driver for https://; build it with import _ %q", "github.com/shoal-engine/shoal/io/store/https")
	}
	return webFetcher.Fetch(ctx, address)
}

// Fetch calls the Fetch of a store, and refuses the address if the store is no [Fetcher].
func Fetch(ctx context.Context, s Store, address string) (Entry, error) {
	if fetcher, ok := s.(Fetcher); ok {
		return fetcher.Fetch(ctx, address)
	}
	return Entry{}, fault.New("UNSUPPORTED_FILE_SYSTEM", "this session cannot read web addresses")
}
