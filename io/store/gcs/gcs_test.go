//go:build gcs

package gcs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

// serve gives a store whose requests all go to the handler.
func serve(t *testing.T, handler http.HandlerFunc) store.Store {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("STORAGE_EMULATOR_HOST", strings.TrimPrefix(server.URL, "http://"))
	return objects.New(open)
}

func TestUploadsAreRetried(t *testing.T) {
	for _, size := range []int{10, objects.PartSize + 10} {
		var sends, received atomic.Int64
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			n, _ := io.Copy(io.Discard, r.Body)
			switch {
			case r.Method == http.MethodGet:
				w.WriteHeader(http.StatusNotFound)
			case sends.Add(1)%2 == 1:
				w.WriteHeader(http.StatusServiceUnavailable)
			case r.URL.Query().Get("uploadType") == "resumable":
				w.Header().Set("Location", "http://"+r.Host+"/session")
			case strings.HasSuffix(r.Header.Get("Content-Range"), "/*"):
				received.Add(n)
				w.Header().Set("X-Http-Status-Code-Override", "308")
			default:
				received.Add(n)
				fmt.Fprint(w, `{"name": "f"}`)
			}
		})
		err := store.WriteFile(t.Context(), s, "gs://lake/f", make([]byte, size), store.Replace)
		if err != nil || received.Load() < int64(size) {
			t.Errorf("of %d bytes, %d arrived: %v", size, received.Load(), err)
		}
	}
}

func TestAnotherGenerationIsRefused(t *testing.T) {
	var generation atomic.Int64
	generation.Store(1)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("prefix") {
			fmt.Fprintf(w, `{"items": [{"name": "f", "size": "3", "generation": "%d"}]}`, generation.Load())
			return
		}
		w.Header().Set("X-Goog-Generation", fmt.Sprint(generation.Load()))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader("abc"))
	})
	listed, err := s.List(t.Context(), "gs://lake", store.ListOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []error{nil, store.ErrChanged} {
		f, err := store.OpenPinned(t.Context(), s, listed[0])
		if err != nil {
			t.Fatal(err)
		}
		if _, err := f.ReadAt(make([]byte, 2), 1); !errors.Is(err, want) {
			t.Errorf("reading generation %d gave %v", generation.Load(), err)
		}
		_ = f.Close()
		generation.Add(1)
	}
}

func TestADownloadThatAlwaysStallsFails(t *testing.T) {
	defer func(usual time.Duration) { objects.StallTimeout = usual }(objects.StallTimeout)
	objects.StallTimeout = 250 * time.Millisecond
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "10")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if _, err := store.ReadFile(t.Context(), s, "gs://lake/f"); err == nil || !strings.Contains(err.Error(), "stopped responding") {
		t.Error(err)
	}
}

func TestADeniedDeleteIsAnError(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	if err := s.Delete(t.Context(), "gs://lake/f"); !errors.Is(err, fs.ErrPermission) {
		t.Error(err)
	}
}
