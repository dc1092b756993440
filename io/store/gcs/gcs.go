//go:build gcs

package gcs

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strconv"
	"time"

	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"gocloud.dev/blob/gcsblob"
	"gocloud.dev/gcp"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

func init() { store.Register("gs", objects.New(open)) }

func open(ctx context.Context, name string) (*objects.Bucket, error) {
	// The client outlives this call, and its credentials keep the context to renew tokens.
	client, err := newClient(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	bucket, err := gcsblob.OpenBucket(ctx, nil, name, &gcsblob.Options{Client: client})
	if err != nil {
		return nil, err
	}
	return &objects.Bucket{Bucket: bucket, VersionOf: generationOf, BeforeList: startAt, IsDenied: isDenied}, nil
}

func newClient(ctx context.Context) (*storage.Client, error) {
	transport := objects.WatchedClient(gcp.DefaultTransport().RoundTrip)
	signed := gcp.NewAnonymousHTTPClient(transport)
	var options []option.ClientOption
	if os.Getenv("STORAGE_EMULATOR_HOST") == "" {
		credentials, err := gcp.DefaultCredentials(ctx)
		if err != nil {
			return nil, err
		}
		if signed, err = gcp.NewHTTPClient(transport, credentials.TokenSource); err != nil {
			return nil, err
		}
		if domain, err := credentials.GetUniverseDomain(); err == nil {
			options = append(options, option.WithUniverseDomain(domain))
		}
	}
	client, err := storage.NewClient(ctx, append(options, option.WithHTTPClient(&signed.Client))...)
	if err != nil {
		return nil, err
	}
	// By default the SDK repeats no upload, copy or delete that has no precondition, and repeats the rest without end.
	// Repeating is safe here: a writer that is refused looks for its own token, and a missing object counts as deleted.
	client.SetRetry(
		storage.WithPolicy(storage.RetryAlways),
		storage.WithMaxAttempts(objects.SDKAttempts),
		storage.WithBackoff(gax.Backoff{Initial: 100 * time.Millisecond, Max: 8 * time.Second, Multiplier: 2}),
	)
	return client, nil
}

func generationOf(as func(any) bool) string {
	var generation int64
	if attributes := (storage.ObjectAttrs{}); as(&attributes) {
		generation = attributes.Generation
	} else if reader := (*storage.Reader)(nil); as(&reader) {
		generation = reader.Attrs.Generation
	}
	if generation == 0 {
		return ""
	}
	return strconv.FormatInt(generation, 10)
}

func startAt(as func(any) bool, after string) {
	if query := (*storage.Query)(nil); as(&query) {
		query.StartOffset = after
	}
}

// isDenied recognizes the refusals that gocloud.dev's driver reports as missing objects.
func isDenied(err error) bool {
	refusal, ok := errors.AsType[*googleapi.Error](err)
	return ok && (refusal.Code == http.StatusForbidden || refusal.Code == http.StatusUnauthorized)
}
