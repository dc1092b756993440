package s3_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/s3"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestConformance(t *testing.T) { storetest.Conformance(t, s3test.Fake(t).Store(), s3test.Root) }

var environmentRead atomic.Bool

func TestTheEnvironmentNamesTheStore(t *testing.T) {
	if environmentRead.Swap(true) {
		t.Skip("a process reads the environment once for each bucket, so this cannot be repeated with -count")
	}
	server := s3test.Fake(t)
	for _, setting := range server.Environment() {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	path, _ := store.Canonical("s3a://lake/f")
	if err := store.WriteFile(t.Context(), store.Default, path, []byte("x"), store.Replace); err != nil {
		t.Fatal(err)
	}
	if got, err := store.ReadFile(t.Context(), server.Store(), s3test.Root+"/f"); string(got) != "x" {
		t.Error(err)
	}
}

// once fails the first request with the given method.
func once(method string, fault s3test.Fault) func(*http.Request) s3test.Fault {
	var done atomic.Bool
	return func(r *http.Request) s3test.Fault {
		if r.Method == method && !done.Swap(true) {
			return fault
		}
		return s3test.NoFault
	}
}

func TestExclusiveCreateSurvivesRetries(t *testing.T) {
	for _, fault := range []s3test.Fault{s3test.Refuse, s3test.Conflict, s3test.LoseReply} {
		s := s3test.Fake(t).Behind(t, 0, once(http.MethodPut, fault)).Store()
		path := s3test.Root + "/commit"
		if err := store.WriteFile(t.Context(), s, path, []byte("mine"), store.Exclusive); err != nil {
			t.Errorf("fault %d: %v", fault, err)
		}
		if err := store.WriteFile(t.Context(), s, path, []byte("mine"), store.Exclusive); !errors.Is(err, fs.ErrExist) {
			t.Errorf("fault %d: a second writer got %v", fault, err)
		}
	}
}

func TestNearbyRangesShareARequestThatIsRetried(t *testing.T) {
	network := s3test.Fake(t).Behind(t, 0, once(http.MethodGet, s3test.CutReply))
	path := s3test.Root + "/f"
	s := network.Store()
	if err := store.WriteFile(t.Context(), s, path, []byte(strings.Repeat("0123456789", 100_000)), store.Replace); err != nil {
		t.Fatal(err)
	}
	f, err := s.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	network.Requests.Store(0)
	ranges := []store.Range{{Offset: 1, Length: 3}, {Offset: 1001, Length: 3}, {Offset: 2001, Length: 3}, {Offset: 900_001, Length: 3}}
	f.Prefetch(ranges)
	for _, r := range ranges {
		if got, err := io.ReadAll(io.NewSectionReader(f, r.Offset, r.Length)); string(got) != "123" {
			t.Errorf("%v gave %q, %v", r, got, err)
		}
	}
	if network.Requests.Load() != 3 || network.Downloaded.Load() > 5000 {
		t.Errorf("%d requests fetched %d bytes; want two, and one again", network.Requests.Load(), network.Downloaded.Load())
	}
	if err := store.WriteFile(t.Context(), s, path, []byte("another version"), store.Replace); err != nil {
		t.Fatal(err)
	}
	if _, err := f.ReadAt(make([]byte, 1), 0); err == nil || !strings.Contains(err.Error(), "replaced") {
		t.Errorf("reading a replaced object gave %v", err)
	}
}

func TestListingHasEveryPage(t *testing.T) {
	s := s3test.Fake(t).Store()
	err := store.Each(make([]struct{}, 1100), func(i int, _ struct{}) error {
		return store.WriteFile(t.Context(), s, fmt.Sprintf("%s/d/%04d", s3test.Root, i), []byte("x"), store.Replace)
	})
	if entries, listErr := s.List(t.Context(), s3test.Root+"/d",
		store.ListOptions{After: s3test.Root + "/d/0009"}); err != nil || len(entries) != 1090 {
		t.Errorf("%d entries: %v, %v", len(entries), err, listErr)
	}
}

// scripted stands in for the whole network.
type scripted func(*http.Request) (*http.Response, error)

func (s scripted) Do(r *http.Request) (*http.Response, error) { return s(r) }

func TestFindsTheRegionAndHidesSecrets(t *testing.T) {
	s := s3.New(aws.Config{Retryer: func() aws.Retryer { return aws.NopRetryer{} },
		HTTPClient: scripted(func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodHead {
				return &http.Response{
					StatusCode: http.StatusMovedPermanently, Header: http.Header{"X-Amz-Bucket-Region": {"eu-north-1"}}, Body: http.NoBody,
				}, nil
			}
			return nil, fmt.Errorf("no route to https://me:hunter2@%s/?sig=hunter2", r.URL.Host)
		})})
	if _, err := store.ReadFile(t.Context(), s, "s3://lake/f"); err == nil ||
		!strings.Contains(err.Error(), "eu-north-1") || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}
