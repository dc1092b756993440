package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/io/store"
)

// Conformance checks that s keeps store.Store's contract. It works below root, which must be empty.
func Conformance(t *testing.T, s store.Store, root string) {
	for name, check := range map[string]func(kit){
		"missing": kit.missing, "listing": kit.listing, "atomic": kit.atomic, "exclusive": kit.exclusive,
		"rename": kit.rename, "ranges": kit.ranges, "versions": kit.versions,
	} {
		t.Run(name, func(t *testing.T) { check(kit{t, t.Context(), s, store.Join(root, name)}) })
	}
}

type kit struct {
	*testing.T
	ctx context.Context
	s   store.Store
	dir string
}

func (k kit) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k kit) write(name, contents string) string {
	path := store.Join(k.dir, name)
	k.must(store.WriteFile(k.ctx, k.s, path, []byte(contents), store.Replace))
	return path
}

func (k kit) expect(path, want string) {
	k.Helper()
	if got, err := store.ReadFile(k.ctx, k.s, path); err != nil || string(got) != want {
		k.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func (k kit) expectMissing(path string) {
	k.Helper()
	_, statErr := k.s.Stat(k.ctx, path)
	if _, err := store.ReadFile(k.ctx, k.s, path); !errors.Is(err, fs.ErrNotExist) || !errors.Is(statErr, fs.ErrNotExist) {
		k.Errorf("%s should be missing; reading gave %v, and Stat %v", path, err, statErr)
	}
}

func (k kit) expectList(options store.ListOptions, want ...string) {
	k.Helper()
	entries, err := k.s.List(k.ctx, k.dir, options)
	var got []string
	for _, e := range entries {
		name, _ := store.Rel(k.dir, e.Path)
		got = append(got, fmt.Sprint(name, ":", e.Size))
		if e.IsDir {
			got[len(got)-1] = name + "/"
		}
	}
	if err != nil || !slices.Equal(got, want) {
		k.Errorf("%+v lists %q (%v), want %q", options, got, err, want)
	}
}

func (k kit) missing() {
	k.expectMissing(k.dir)
	k.expectList(store.ListOptions{})
	k.must(k.s.Delete(k.ctx, k.dir))
	if err := k.s.Rename(k.ctx, store.Join(k.dir, "a"), store.Join(k.dir, "b")); !errors.Is(err, fs.ErrNotExist) {
		k.Errorf("renaming gave %v", err)
	}
}

func (k kit) listing() {
	for name, contents := range map[string]string{"a.txt": "1", "a/b/c": "22", "a/empty": "", "z": "333", "../listing2": "x"} {
		k.write(name, contents)
	}
	k.expectList(store.ListOptions{}, "a/", "a.txt:1", "z:3")
	k.expectList(store.ListOptions{Recursive: true}, "a.txt:1", "a/b/c:2", "a/empty:0", "z:3")
	k.expectList(store.ListOptions{Recursive: true, After: store.Join(k.dir, "a/b/c")}, "a/empty:0", "z:3")
	for name, isDir := range map[string]bool{"a": true, "a/b": true, "a/empty": false, "z": false} {
		if e, err := k.s.Stat(k.ctx, store.Join(k.dir, name)); err != nil || e.IsDir != isDir || !isDir && e.Modified.IsZero() {
			k.Errorf("%s is %+v (%v)", name, e, err)
		}
	}
	k.must(store.DeleteAll(k.ctx, k.s, k.dir))
	k.expectMissing(k.dir)
}

func (k kit) atomic() {
	path := k.write("f", "old")
	for _, size := range []int{3, 20 << 20} {
		w, err := k.s.Create(k.ctx, path, store.Replace)
		k.must(err)
		_, err = w.Write(make([]byte, size))
		k.must(err)
		k.expect(path, "old")
		w.Abort()
		k.expectList(store.ListOptions{}, "f:3")
	}
	k.expect(k.write("f", "newer"), "newer")
}

func (k kit) exclusive() {
	for round := range 5 {
		path := store.Join(k.dir, fmt.Sprint(round))
		var winners, winner atomic.Int32
		k.must(store.Each(make([]struct{}, 8), func(i int, _ struct{}) error {
			err := store.WriteFile(k.ctx, k.s, path, fmt.Append(nil, i), store.Exclusive)
			if err == nil {
				winners.Add(1)
				winner.Store(int32(i))
			} else if !errors.Is(err, fs.ErrExist) {
				return err
			}
			return nil
		}))
		k.expect(path, fmt.Sprint(winner.Load()))
		if winners.Load() != 1 {
			k.Errorf("%d writers won", winners.Load())
		}
	}
}

func (k kit) rename() {
	const odd = "k=two words+a%3Ab é/f"
	from := k.write("from/"+odd, "moved")
	to := k.write("to/"+odd, "replaced")
	k.must(k.s.Rename(k.ctx, from, to))
	k.expectMissing(from)
	k.expect(to, "moved")
	k.expectList(store.ListOptions{Recursive: true}, "to/"+odd+":5")
}

// versions checks that a store which gives versions gives the same ones in listings, in Stat and in reads.
func (k kit) versions() {
	path := k.write("f", "old")
	listed, err := k.s.List(k.ctx, k.dir, store.ListOptions{})
	k.must(err)
	described, err := k.s.Stat(k.ctx, path)
	k.must(err)
	if described.Version == "" {
		k.Skip("the store gives no versions")
	}
	read := func(entry store.Entry) error {
		f, err := store.OpenPinned(k.ctx, k.s, entry)
		k.must(err)
		defer f.Close()
		_, err = f.ReadAt(make([]byte, 3), 0)
		return err
	}
	k.must(errors.Join(read(listed[0]), read(described)))
	k.write("f", "new")
	for _, entry := range []store.Entry{listed[0], described} {
		if err := read(entry); !errors.Is(err, store.ErrChanged) {
			k.Errorf("reading a replaced file of the same size gave %v", err)
		}
	}
}

func (k kit) ranges() {
	data, source := make([]byte, 18<<20), rand.NewChaCha8([32]byte{})
	_, _ = source.Read(data)
	f, err := k.s.Open(k.ctx, k.write("f", string(data)))
	k.must(err)
	defer f.Close()
	size := int64(len(data))
	f.Prefetch([]store.Range{
		{Offset: 1 << 20, Length: 9 << 20}, {Offset: 100, Length: 50}, {Offset: 120, Length: 900}, {Offset: size - 10, Length: 20},
	})
	reads := []store.Range{
		{Length: 2000}, {Offset: 130, Length: 5}, {Offset: 900_000, Length: 12 << 20}, {Offset: size - 20, Length: 20},
		{Offset: size - 5, Length: 10}, {Offset: size, Length: 1}, {Offset: size + 100, Length: 1},
	}
	k.must(store.Each(reads, func(_ int, r store.Range) error {
		got := make([]byte, r.Length)
		want := data[min(r.Offset, size):min(r.Offset+r.Length, size)]
		if n, err := f.ReadAt(got, r.Offset); !bytes.Equal(got[:n], want) || (n < len(got)) != errors.Is(err, io.EOF) {
			return fmt.Errorf("reading %+v gave %d bytes and %w", r, n, err)
		}
		return nil
	}))
}
