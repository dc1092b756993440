package lines_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/lines"
)

func read(t *testing.T, contents string, options format.Options) ([]string, error) {
	result, err := formattest.Read(lines.Format{}, formattest.Query{Paths: []string{formattest.File(t, "a.txt", contents)}, Options: options})
	if err != nil {
		return nil, err
	}
	values := make([]string, result.Batch.Len)
	for i := range values {
		values[i] = result.Batch.Columns[0].Text(i)
	}
	return values, nil
}

func TestLines(t *testing.T) {
	for _, c := range []struct {
		contents string
		options  format.Options
		want     []string
	}{
		{"\xef\xbb\xbfa\n\nb\r\nc\rd", nil, []string{"a", "", "b", "c", "d"}},
		{"a\r", nil, []string{"a"}},
		{"a\nb\n", format.Options{"wholetext": "true"}, []string{"a\nb\n"}},
		{"a\n|||b||", format.Options{"linesep": "||"}, []string{"a\n", "|b"}},
		{"caf\xe9\n", format.Options{"encoding": "windows-1252"}, []string{"café"}},
	} {
		if got, err := read(t, c.contents, c.options); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q, %v", c.contents, got, err)
		}
	}
	if _, err := read(t, "a\ncaf\xe9\n", nil); err == nil || !strings.Contains(err.Error(), "line 2: the byte 0xE9") {
		t.Error(err)
	}
}

func TestLinesCrossBuffersAndSplits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	want := make([]string, 300_000)
	for i := range want {
		want[i] = strings.Repeat("é", random.IntN(3))
	}
	want[1000] = strings.Repeat("x", 600_000)
	for _, ending := range []string{"\n", "\r\n", "\r", "<end>"} {
		options := format.Options{textfile.SplitSizeOption: "700001"}
		if ending == "<end>" {
			options["linesep"] = ending
		}
		if got, err := read(t, strings.Join(want, ending)+ending, options); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %d lines, %v", ending, len(got), err)
		}
	}
}
