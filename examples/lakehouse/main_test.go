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
	const totals = `totals: \[east=75 north=1200 south=600 west=4100\]\n`
	const want = `(?s)loaded: 1\n.*loaded: 0\ntotals: \[north=1200 south=560\]\n.*skipped: false\n.*skipped: true\n` +
		totals + `version 4 had 5975 cents\n` + totals + `.*7 OPTIMIZE\n6 RESTORE.*1200.*600.*4100.*75`
	if !regexp.MustCompile(want).MatchString(out.String()) {
		t.Errorf("want %s in:\n%s", want, &out)
	}
}
