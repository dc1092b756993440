//go:build unix

package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/io/store"
)

func TestAReplacedFileStaysPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := store.WriteFile(t.Context(), store.Default, path, []byte("new"), store.Replace); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
