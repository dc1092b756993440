package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAdaptiveExecutionWritesOneFile(t *testing.T) {
	own := filepath.Join(t.TempDir(), "trips.csv")
	if err := os.WriteFile(own,
		[]byte("city;started\nPorto;2024-01-01 10:00\nFaro;2024-01-01 11:00\nBraga;2024-01-02 09:00\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ path, by, want string }{
		{"", "", `false: wrote 1\d\d files, 257 rows(?s:.*)true: wrote 1 file, 257 rows`},
		{own, "", `true: wrote 1 file, 2 rows`},
		{own, "city", `true: wrote 1 file, 3 rows`},
	} {
		var out strings.Builder
		if err := run(t.Context(), &out, c.path, c.by); err != nil {
			t.Fatal(err)
		}
		if !regexp.MustCompile(c.want).MatchString(out.String()) {
			t.Errorf("want %s in:\n%s", c.want, &out)
		}
	}
}
