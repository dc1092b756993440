// Package s3 makes s3:// and s3a:// paths work, on Amazon S3 and on stores that speak its protocol:
//
//	import _ "github.com/shoal-engine/shoal/io/store/s3"
//
// Credentials and the region come from the AWS SDK's usual places, and AWS_ENDPOINT_URL names
// another store. To use a configuration of its own, a program calls
//
//	store.Register("s3", s3.New(config))
package s3

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob/s3blob"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

func init() {
	store.Register("s3", objects.New(func(ctx context.Context, name string) (*objects.Bucket, error) {
		client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
			t.MaxIdleConnsPerHost = t.MaxIdleConns
		})
		c, err := config.LoadDefaultConfig(ctx, config.WithHTTPClient(client), config.WithLogger(logging.Nop{}))
		if err != nil {
			return nil, err
		}
		if public, _ := strconv.ParseBool(os.Getenv("AWS_NO_SIGN_REQUEST")); public {
			c.Credentials = aws.AnonymousCredentials{}
		}
		return open(ctx, c, name)
	}))
}

// New makes a store that reaches S3 with the given configuration.
func New(c aws.Config) store.Store {
	return objects.New(func(ctx context.Context, name string) (*objects.Bucket, error) { return open(ctx, c, name) })
}

// newRetryer is quicker to try again than the SDK's, and has no quota for a busy job to run out of.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.RateLimiter = objects.SDKAttempts, ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) { return objects.Backoff(attempt), nil })
		o.Retryables = append(o.Retryables, retry.RetryableHTTPStatusCode{Codes: map[int]struct{}{http.StatusTooManyRequests: {}}},
			retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
				if errors.Is(err, io.ErrUnexpectedEOF) { // a reply that broke off
					return aws.TrueTernary
				}
				return aws.UnknownTernary
			}))
	})
}

func open(ctx context.Context, c aws.Config, name string) (*objects.Bucket, error) {
	c.Region = cmp.Or(c.Region, "us-east-1")
	if c.Retryer == nil {
		c.Retryer = newRetryer
	}
	options := s3.NewFromConfig(c).Options()
	options.DisableLogOutputChecksumValidationSkipped = true
	options.HTTPClient = objects.WatchedClient(options.HTTPClient.Do)
	regionIsGuessed := false
	if options.BaseEndpoint != nil {
		// Other stores seldom have a host for each bucket, or the newer checksums.
		options.UsePathStyle = true
		options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	} else {
		region := regionOf(ctx, s3.New(options), name)
		options.Region = cmp.Or(region, options.Region)
		regionIsGuessed = region == ""
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	client := s3.New(options)
	bucket, err := s3blob.OpenBucket(ctx, client, name, &s3blob.Options{RequestChecksumCalculation: options.RequestChecksumCalculation})
	if err != nil {
		return nil, err
	}
	// Unlike the driver's own, this uploader discards the parts of an upload that was cancelled.
	uploader := transfermanager.New(client, func(o *transfermanager.Options) {
		o.PartSizeBytes = objects.PartSize
		o.MultipartUploadThreshold = objects.PartSize + 1
		o.Concurrency = objects.PartsAtOnce
		o.RequestChecksumCalculation = options.RequestChecksumCalculation
		o.FailTimeout = 30 * time.Second
	})
	return &objects.Bucket{
		Bucket: bucket, Provisional: regionIsGuessed, VersionOf: etagOf,
		BeforeList: func(as func(any) bool, after string) {
			if in := (*s3.ListObjectsV2Input)(nil); after != "" && as(&in) {
				in.StartAfter = &after
			}
		},
		BeforeWrite: func(as func(any) bool) error {
			if theirs := (*transfermanager.Client)(nil); as(&theirs) {
				*theirs = *uploader
			}
			return nil
		},
		BeforeCopy: func(as func(any) bool) error {
			if in := (*s3.CopyObjectInput)(nil); as(&in) { // the driver escapes it as a query, which not every store undoes
				in.CopySource = aws.String(strings.NewReplacer("+", "%20", "%2F", "/").Replace(*in.CopySource))
			}
			return nil
		},
	}, nil
}

func etagOf(as func(any) bool) string {
	var etag *string
	if listed := (types.Object{}); as(&listed) {
		etag = listed.ETag
	} else if head := (s3.HeadObjectOutput{}); as(&head) {
		etag = head.ETag
	} else if download := (s3.GetObjectOutput{}); as(&download) {
		etag = download.ETag
	}
	return objects.TrimETag(aws.ToString(etag))
}

// regionOf asks where a bucket is, which S3 says even as it refuses the request. It gives "" if it gets no answer.
func regionOf(ctx context.Context, client *s3.Client, bucket string) string {
	out, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket}, func(o *s3.Options) { o.RetryMaxAttempts = 4 })
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.Response != nil && refusal.Response.Response != nil {
		return refusal.Response.Header.Get("X-Amz-Bucket-Region")
	} else if err != nil {
		return ""
	}
	return aws.ToString(out.BucketRegion)
}
