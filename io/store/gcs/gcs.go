//go:build gcs

package gcs

import (
	"context"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/gcsblob" // serves gs://

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

func init() {
	store.Register("gs", objects.New(func(ctx context.Context, name string) (*objects.Bucket, error) {
		// The bucket outlives this call, and its credentials keep the context to renew tokens.
		bucket, err := blob.OpenBucket(context.WithoutCancel(ctx), "gs://"+name)
		return &objects.Bucket{Bucket: bucket}, err
	}))
}
