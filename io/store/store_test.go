package store_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestLocal(t *testing.T) { storetest.Conformance(t, store.Default, t.TempDir()) }

func TestCanonical(t *testing.T) {
	here, _ := os.Getwd()
	for written, want := range map[string]string{
		"a/../b/": here + "/b", "file:///x//y": "/x/y", "file:/x": "/x", "-": "/dev/stdin",
		"S3A://lake/a/./b/": "s3://lake/a/b", "s3://lake/": "s3://lake",
		"abfss://c@a.dfs.core.windows.net/k": "abfss://c@a.dfs.core.windows.net/k",
	} {
		if got, err := store.Canonical(written); got != want {
			t.Errorf("%s is %s (%v), want %s", written, got, err, want)
		}
	}
	if _, err := store.Canonical("s3://key:hunter/2@lake/f"); err == nil || strings.Contains(err.Error(), "hunter") {
		t.Errorf("a path with a secret gave %v", err)
	}
}

func TestMissingDriverNamesItsImport(t *testing.T) {
	if _, err := store.Default.Stat(t.Context(), "s3://lake/f"); err == nil || !strings.Contains(err.Error(), "io/store/s3") {
		t.Error(err)
	}
}

func TestPipeCanBeReadTwice(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	_, _ = w.WriteString("piped")
	_ = w.Close()
	for range 2 {
		if got, err := store.ReadFile(t.Context(), store.Local, fmt.Sprint("/dev/fd/", r.Fd())); string(got) != "piped" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
