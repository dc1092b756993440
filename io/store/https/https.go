// Package https lets queries read files from the web. Import it for its effect:
//
//	import _ "github.com/shoal-engine/shoal/io/store/https"
//
// A file is read in ranges if its server offers those and tells its versions apart. Any other file is downloaded once
// for each statement, into a temporary file. The query string of an address is sent, and appears nowhere else.
package https

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

func init() { store.RegisterFetcher(New(http.DefaultTransport)) }

// New returns a fetcher that sends its requests through a transport of the caller's,
// such as one with its own certificates. Pass it to [store.RegisterFetcher] before any query runs.
func New(transport http.RoundTripper) store.Fetcher {
	return fetcher{&http.Client{Transport: objects.PromptClient(transport.RoundTrip), CheckRedirect: checkRedirect}}
}

type fetcher struct{ client *http.Client }

func (f fetcher) Fetch(ctx context.Context, written string) (store.Entry, error) {
	address, err := url.Parse(written)
	switch {
	case err != nil || address.Host == "": // The parser's error would quote the query string.
		return store.Entry{}, fault.New("INVALID_PATH", "a web address is not valid; write it as https://host/path")
	case address.Scheme != "https":
		return store.Entry{}, fault.New("UNSUPPORTED_FILE_SYSTEM", "plain http:// is not read, since others can change it; use https://")
	case address.User != nil:
		return store.Entry{}, fault.New("INVALID_PATH", "an https:// path must not hold a user or a password")
	}
	r := &resource{client: f.client, address: address.String(), path: pathOf(written, address.RawQuery)}
	return r.describe(ctx)
}

// salt keeps anyone from testing guesses at a query string against its digest.
var salt = rand.Text()

// pathOf is the name under which an address is shown. A digest takes the place of
// the query string, so that two addresses which differ only there are still two files.
func pathOf(written, query string) string {
	if query == "" {
		return store.WithoutQuery(written)
	}
	digest := sha256.Sum256([]byte(salt + query))
	return fmt.Sprintf("%s#%x", store.WithoutQuery(written), digest[:6])
}
