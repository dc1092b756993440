package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestTour(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	const want = `(?s)loaded: 1\n.*loaded: 0\n.*skipped: false\n.*skipped: true\nversion 4 had 5975 cents\n.*7 OPTIMIZE\n6 RESTORE.*1200.*600.*4100.*75`
	if !regexp.MustCompile(want).MatchString(out.String()) {
		t.Errorf("want %s in:\n%s", want, &out)
	}
}
