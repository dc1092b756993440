package s3_test

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
	"github.com/shoal-engine/shoal/io/store/s3"
)

func TestAStalledReplyIsRetriedAndThenFails(t *testing.T) {
	defer func(usual time.Duration) { objects.StallTimeout = usual }(objects.StallTimeout)
	objects.StallTimeout = 250 * time.Millisecond
	server, path := s3test.Fake(t), s3test.Root+"/d/f"
	if err := store.WriteFile(t.Context(), server.Store(), path, []byte("contents"), store.Replace); err != nil {
		t.Fatal(err)
	}
	stallingOnce := func() store.Store { return server.Behind(t, 0, once(http.MethodGet, s3test.Stall)).Store() }
	if got, err := store.ReadFile(t.Context(), stallingOnce(), path); string(got) != "contents" {
		t.Errorf("a download that stalled once gave %q, %v", got, err)
	}
	if entries, err := stallingOnce().List(t.Context(), store.Dir(path), store.ListOptions{}); len(entries) != 1 {
		t.Errorf("a listing that stalled once gave %v, %v", entries, err)
	}
	stalling := server.Behind(t, 0, func(*http.Request) s3test.Fault { return s3test.Stall }).Store()
	if _, err := store.ReadFile(t.Context(), stalling, path); err == nil || !strings.Contains(err.Error(), "stopped responding") {
		t.Errorf("a download that always stalls gave %v", err)
	}
}

func TestAPolicyThatAllowsOnlyOneFolder(t *testing.T) {
	server := s3test.Fake(t)
	if err := store.WriteFile(t.Context(), server.Store(), s3test.Root+"/secret", []byte("x"), store.Replace); err != nil {
		t.Fatal(err)
	}
	confined := server.Behind(t, 0, func(r *http.Request) s3test.Fault {
		if strings.HasPrefix(r.URL.Path, "/lake/t/") || strings.HasPrefix(r.URL.Query().Get("prefix"), "t/") {
			return s3test.NoFault
		}
		return s3test.Deny
	})
	defer func(usual store.Store) { store.Default = usual }(store.Default)
	store.Default = store.Router{"s3": confined.Store()}
	session, dir := dataframetest.Session(t), s3test.Root+"/t"
	for _, format := range []string{"parquet", "delta"} {
		table := format + ".`" + dir + "`"
		for _, statement := range []string{"CREATE TABLE " + table + " AS SELECT 1 AS id", "INSERT OVERWRITE " + table + " SELECT 2"} {
			if _, err := session.Exec(t.Context(), statement); err != nil {
				t.Fatalf("%s: %v", statement, err)
			}
		}
		dataframetest.Equal(t, session.SQL("SELECT id FROM "+table), []int{2})
		if err := store.DeleteAll(t.Context(), confined.Store(), dir); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := confined.Store().Stat(t.Context(), s3test.Root+"/secret"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a file outside the folder gave %v", err)
	}
}

func TestAFailedRegionLookupIsRepeated(t *testing.T) {
	var reachable atomic.Bool
	reply := func(status int, header http.Header, body string) (*http.Response, error) {
		return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
	network := scripted(func(r *http.Request) (*http.Response, error) {
		switch {
		case !reachable.Load():
			return nil, errors.New("the network is down")
		case strings.Contains(r.URL.Host, "eu-north-1"):
			return reply(http.StatusOK, http.Header{}, "contents")
		}
		return reply(http.StatusMovedPermanently, http.Header{"X-Amz-Bucket-Region": {"eu-north-1"}}, "")
	})
	s := s3.New(aws.Config{Retryer: func() aws.Retryer { return aws.NopRetryer{} }, HTTPClient: network})
	if _, err := store.ReadFile(t.Context(), s, "s3://lake/f"); err == nil {
		t.Fatal("a file was read without a network")
	}
	reachable.Store(true)
	if got, err := store.ReadFile(t.Context(), s, "s3://lake/f"); string(got) != "contents" {
		t.Errorf("with the network back, reading gave %q, %v", got, err)
	}
}
