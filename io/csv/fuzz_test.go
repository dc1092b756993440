package csv

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

var seeds = []string{
	"a,b\n1,2.5\n", "\"x\"\"\",\"y\nz\"\n,\n\"\",w", "Title\n\nd;e\n31.01.2024;3,5\n", "sep=|\na|b\r\n2024-01-01T00:00:00Z|true\r\n",
	"0", "a,b,c,d\n0", "a, b\n\"q\\\"\", 5\" x\n#c\n", strings.Repeat("12345678,\"a,b\",-0.25\n", 9),
}

func fuzzFile(f *testing.F) func(*testing.T, string) []string {
	path := filepath.Join(f.TempDir(), "fuzz.csv")
	return func(t *testing.T, text string) []string {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return []string{path}
	}
}

// FuzzAgainstStandardLibrary checks that whatever encoding/csv accepts gives the same cells.
func FuzzAgainstStandardLibrary(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
	}
	save := fuzzFile(f)
	f.Fuzz(func(t *testing.T, text string, splitSize uint8) {
		want, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || len(want) == 0 || len(want[0]) > 100 || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			return // the library changes line ends inside quotes
		}
		names := make([]string, len(want[0]))
		for i := range names {
			names[i] = fmt.Sprint("c", i, " string")
		}
		got := read(t, formattest.Query{Paths: save(t, strings.Join(names, ",")+"\n"+text),
			Declared: strings.Join(names, ","), Options: format.Options{
				"sep": ",", "escape": `"`, "skiprows": "1", "header": "false", textfile.SplitSizeOption: fmt.Sprint(splitSize),
			}}).Batch
		cells := make([][]string, got.Len)
		for row := range cells {
			for _, column := range got.Columns {
				cells[row] = append(cells[row], column.Value(row).Text)
			}
		}
		isEmpty := func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" }
		cells, want = slices.DeleteFunc(cells, isEmpty), slices.DeleteFunc(want, isEmpty)
		if !slices.EqualFunc(cells, want, slices.Equal) && !strings.Contains(text, "sep=") {
			t.Errorf("got %q, want %q", cells, want)
		}
	})
}

// FuzzDetection checks that any bytes give rows or a clear error, and the same in splits as whole.
func FuzzDetection(f *testing.F) {
	choices := []format.Options{
		{}, {"mode": "permissive"}, {"mode": "dropmalformed", "comment": "#"},
		{"header": "false", "skipemptyrows": "false", "emptyvalue": "1"},
		{"sep": "::", "escape": `\`, "ignoretrailingwhitespace": "true"},
		{"quote": "", "nullvalue": "a", "decimalseparator": ",", "dateformat": "d.M.yyyy"},
	}
	for i, seed := range seeds {
		f.Add(seed, uint8(i))
	}
	save := fuzzFile(f)
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		q := formattest.Query{Paths: save(t, text), Options: choices[int(choice)%len(choices)]}
		if choice >= 128 {
			q.Declared = "a int, b decimal(6,2), c timestamp, _corrupt_record string"
		}
		delete(q.Options, textfile.SplitSizeOption)
		whole, err := formattest.Read(Format{}, q)
		if _, known := errors.AsType[*fault.Error](err); err != nil && (!known || errors.Is(err, format.ErrWrongGuess)) {
			t.Fatal(err)
		}
		q.Options[textfile.SplitSizeOption] = "23"
		split, splitErr := formattest.Read(Format{}, q)
		if (err == nil) != (splitErr == nil) || err == nil && q.Declared == "" && whole.String() != split.String() ||
			err == nil && whole.Batch.Len != split.Batch.Len {
			t.Errorf("whole: %v, in splits: %v", err, splitErr)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var file strings.Builder
	file.WriteString("key,part,line,quantity,price,discount,flag,shipped,received,mode,comment\n")
	for i := 0; file.Len() < 32<<20; i++ {
		fmt.Fprintf(&file, "%d,%d,%d,%d.00,%d.%02d,0.0%d,N,199%d-%02d-%02d,1996-03-22,%s,%s\n",
			i/4, i*7919%200000, i%7, i*31%50, i*104729%100000, i%97, i%9,
			i%8, i*5%12+1, i*11%28+1, []string{"AIR", "TRUCK", "REG AIR"}[i*i%7%3],
			[]string{"regular courts above the", `"final, bold deposits"`, "even pinto beans wake"}[i*i%11%3])
	}
	q := formattest.Query{Paths: []string{formattest.File(b, "items.csv", file.String())}, Discard: true}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		read(b, q)
	}
}
