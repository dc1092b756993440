//go:build interop

package s3_test

import (
	"errors"
	"io/fs"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestMinIO(t *testing.T) {
	minio := s3test.MinIO(t)
	t.Run("direct", func(t *testing.T) { storetest.Conformance(t, minio.Store(), s3test.Root+"/direct") })
	t.Run("bad network", func(t *testing.T) {
		storetest.Conformance(t, minio.Behind(t, 30*time.Millisecond, s3test.Sometimes(0.05)).Store(), s3test.Root+"/flaky")
	})
	t.Run("each request fails in turn", func(t *testing.T) {
		for _, fault := range []s3test.Fault{s3test.Refuse, s3test.LoseReply, s3test.CutReply} {
			for turn, last := int64(1), false; !last; turn++ {
				var requests atomic.Int64
				s, path := minio.Behind(t, 0, func(*http.Request) s3test.Fault {
					if requests.Add(1) == turn {
						return fault
					}
					return s3test.NoFault
				}).Store(), s3test.Root+"/turns/f"
				err := errors.Join(store.WriteFile(t.Context(), s, path, make([]byte, 9<<20), store.Replace),
					s.Rename(t.Context(), path, path+"2"))
				if entries, listErr := s.List(t.Context(), store.Dir(path),
					store.ListOptions{}); err != nil || len(entries) != 1 || entries[0].Size != 9<<20 {
					t.Errorf("fault %d at request %d: %v, %v, %v", fault, turn, err, listErr, entries)
				}
				last = requests.Load() < turn
			}
		}
	})
	t.Run("uploads in parts", func(t *testing.T) {
		var discarded atomic.Int32
		s, path, large := minio.Behind(t, 0, func(r *http.Request) s3test.Fault {
			if r.Method == http.MethodDelete && r.URL.Query().Has("uploadId") {
				discarded.Add(1)
			}
			return s3test.NoFault
		}).Store(), s3test.Root+"/large", make([]byte, 60<<20)
		w, err := s.Create(t.Context(), path, store.Replace)
		if err != nil {
			t.Fatal(err)
		}
		_, err = w.Write(large)
		w.Abort()
		if err != nil || discarded.Load() != 1 {
			t.Errorf("%d uploads were discarded: %v", discarded.Load(), err)
		}
		first := store.WriteFile(t.Context(), s, path, large, store.Exclusive)
		if second := store.WriteFile(t.Context(), s, path, large, store.Exclusive); first != nil || !errors.Is(second, fs.ErrExist) {
			t.Errorf("two exclusive writes gave %v and %v", first, second)
		}
	})
}
