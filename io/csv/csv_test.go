package csv

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

func TestLayoutsThatPeopleSave(t *testing.T) {
	const want = "item string, qty bigint, bin string\nbolts|4|A1\nnuts|6|B2"
	var cases []formattest.Case
	for name, text := range map[string]string{
		"plain":            "item,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"no last line end": "item,qty,bin\nbolts,4,A1\nnuts,6,\"B2\"",
		"crlf and bom":     "\ufeffitem;qty;bin\r\nbolts;4;A1\r\nnuts;6;B2\r\n",
		"cr":               "item|qty|bin\rbolts|4|A1\rnuts|6|B2\r",
		"utf-16": "\xff\xfe" +
			strings.Join(strings.Split("item\tqty\tbin\nbolts\t4\tA1\nnuts\t6\tB2", ""), "\x00") + "\x00",
		"empty rows":                        "\n,,\nitem,qty,bin\n\nbolts,4,A1\n  \n,,\nnuts,6,B2\n,,\n\n",
		"sep line":                          "sep=:\nitem:qty:bin\nbolts:4:A1\nnuts:6:B2\n",
		"title":                             "Stock\nitem,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"title with a comma":                "Stock, March\nitem,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"padded title":                      "Stock;;\n;;\nitem;qty;bin\nbolts;4;A1\nnuts;6;B2\n",
		"export details":                    "Exported:,2024-03-01\nBy:,stores\n\nitem,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"padded export details":             "Exported:,2024-03-01,\nBy:,stores,\n,,\nitem,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"padded title without a gap":        "Stock report,,\nitem,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"title as wide as the table":        "Monday, 1 January, 2024\n\nitem,qty,bin\nbolts,4,A1\nnuts,6,B2\n",
		"comma in a title above semicolons": "Stock, March\nitem;qty;bin\nbolts;4;A1\nnuts;6;B2\n",
		"an empty row after each":           "item,qty,bin\r\r\nbolts,4,A1\r\r\nnuts,6,B2\r\r\n",
		"all quoted":                        "\"item\",\"qty\",\"bin\"\n\"bolts\",\"4\",\"A1\"\n\"nuts\",\"6\",\"B2\"\n",
		"spaces after separators":           "item, qty, bin\nbolts, 4, \"A1\"\nnuts, 6, B2\n",
		"spaces around":                     "item ,qty ,bin \nbolts, 4 ,A1\nnuts,6,B2\n",
		"separator ends all":                "item,qty,bin,\nbolts,4,A1,\nnuts,6,B2,\n",
		"separator ends rows":               "item,qty,bin\nbolts,4,A1,\nnuts,6,B2,\n",
		"separator ends header":             "item,qty,bin,\nbolts,4,A1\nnuts,6,B2\n",
	} {
		cases = append(cases, formattest.Case{Name: name, Text: text, Want: want})
	}
	formattest.Run(t, Format{}, cases)
}

func TestInferredTypes(t *testing.T) {
	var cases []formattest.Case
	for values, want := range map[string]string{
		"TRUE~false":                           "boolean~true~false",
		"0~-12~+5~123456789012345678":          "bigint~0~-12~5~123456789012345678",
		"1~00123":                              "string~1~00123",
		"+4722334455":                          "string~+4722334455",
		"1~2.5~1e3~.5~NaN~-Inf":                "double~1.0~2.5~1000.0~0.5~NaN~-Infinity",
		"0.5~9007199254740993":                 "string~0.5~9007199254740993",
		"1~18446744073709551617":               "string~1~18446744073709551617",
		"5d~1e999":                             "string~5d~1e999",
		"3,5~1.234,25~7":                       "double~3.5~1234.25~7.0",
		"1,234~7":                              "string~1,234~7",
		"2024-02-29~2024/3/1~2 Mar 2024":       "date~2024-02-29~2024-03-01~2024-03-02",
		"2023-02-29":                           "string~2023-02-29",
		"2024-01~2024.1.2":                     "string~2024-01~2024.1.2",
		"01/02/2024~03/04/2024":                "string~01/02/2024~03/04/2024",
		"01.02.2024~31.01.2024":                "date~2024-02-01~2024-01-31",
		"1/2/2024~1/31/2024 12:05 AM":          "timestamp~2024-01-02 00:00:00~2024-01-31 00:05:00",
		"13/01/2024~01/13/2024":                "string~13/01/2024~01/13/2024",
		"2024-06-01T10:00:00.5+02:00":          "timestamp~2024-06-01 08:00:00.5",
		"2024-06-01 10:00:00.123456Z":          "timestamp~2024-06-01 10:00:00.123456",
		"2024-06-01 or so~2024-06-01 25:00:00": "string~2024-06-01 or so~2024-06-01 25:00:00",
	} {
		cases = append(cases, formattest.Case{
			Name: values, Columns: []string{"x"},
			Text: "k;x\nk;" + strings.ReplaceAll(values, "~", "\nk;"), Want: "x " + strings.ReplaceAll(want, "~", "\n"),
		})
	}
	formattest.Run(t, Format{}, cases)
}

func TestOptionsAndErrors(t *testing.T) {
	const ragged, stock = "a,b\n1,x\n2\n3,y,z\nfour,w\n", "a INT, b STRING"
	formattest.Run(t, Format{}, []formattest.Case{
		{Name: "quoting", Text: "a,b\n\"x,\r\n\"\"y\"\"\",\"\"\n5\" nail,\n", Want: "a string, b string\nx,\r\n\"y\"|\n5\" nail|NULL"},
		{
			Name: "backslashes as Spark writes them", Text: "a,b\n\"say \\\"hi\\\", then\",1\n",
			Want: "a string, b bigint\nsay \"hi\", then|1",
		},
		{Name: "tabs with loose quotes", Text: "a\tb\n\"Hi,\" she said\t1\n", Want: "a string, b bigint\n\"Hi,\" she said|1"},
		{
			Name: "thousands beside decimal commas", Text: "a;b;c\n12.000;3,5;1,250\n",
			Want: "a string, b double, c string\n12.000|3.5|1,250",
		},
		{Name: "thousandths beside decimal points", Text: "a;b\n12.125;3.5\n", Want: "a string, b double\n12.125|3.5"},
		{Name: "thousands or thousandths", Text: "a;b\n12.000;3\n", Want: "a string, b bigint\n12.000|3"},
		{
			Name: "thousandths by option", Text: "a;b\n12.125;3\n",
			Options: format.Options{"decimalseparator": "."}, Want: "a double, b bigint\n12.125|3",
		},
		{Name: "names", Text: ",a,A,b\n1,2,3,4\n", Want: "_c0 bigint, a1 bigint, A2 bigint, b bigint\n1|2|3|4"},
		{Name: "one column with lists", Text: "tags\na;b\nc;d\n", Want: "tags string\na;b\nc;d"},
		{Name: "one column with commas", Text: "full name\nAsh, B\nElm, D\n", Error: "line 2*2 fields"},
		{Name: "header shorter than rows", Text: "a,b\nx,1,2\ny,3,4\n", Error: "line 2*3 fields"},
		{Name: "options", Text: "skip,me\n#c\nx::'a::b'\nNA::c\n", Want: "_c0 string, _c1 string\nx|a::b\nNULL|c",
			Options: format.Options{"skiprows": "1", "comment": "#", "sep": "::", "quote": "'", "header": "false", "nullvalue": "NA"}},
		{Name: "patterns", Text: "d,t\n03/04/2024,1.2.2024 06:05\n", Want: "d date, t timestamp\n2024-04-03|2024-02-01 05:05:00",
			Options: format.Options{"dateformat": "dd/MM/yyyy", "timestampformat": "d.M.yyyy HH:mm", "timezone": "+01:00"}},
		{Name: "encoding", Text: "a\ncaf\xe9\n", Options: format.Options{"encoding": "cp1252"}, Want: "a string\ncafé"},
		{Name: "not UTF-8", Text: "a\nb\ncaf\xe9\n", Error: "input.txt, line 3*encoding"},
		{Name: "open quote", Text: "a,b\n1,2\n3,\"x\n4,5\n", Error: "line 3*never closed"},
		{Name: "too few fields", Text: ragged, Error: "input.txt, line 3*1 fields"},
		{Name: "wrong type", Text: "a,b\r\n1,\"x\ny\"\r\n300,z\r\n", Declared: "a TINYINT, b STRING", Error: "line 4*300*tinyint"},
		{Name: "permissive", Text: ragged, Declared: stock + ", _corrupt_record STRING", Options: format.Options{"mode": "permissive"},
			Want: "a int, b string, _corrupt_record string\n1|x|NULL\n2|NULL|2\n3|y|3,y,z\nNULL|w|four,w"},
		{Name: "a corrupt record keeps its text", Text: "a; b\r\n1; x\r\nfour; 5\" nail\r\n2\r\n",
			Declared: stock + ", _corrupt_record STRING",
			Options:  format.Options{"mode": "permissive"},
			Want:     "a int, b string, _corrupt_record string\n1|x|NULL\nNULL|5\" nail|four; 5\" nail\n2|NULL|2"},
		{Name: "dropping does not depend on the columns read", Text: ragged, Declared: stock, Columns: []string{"b"},
			Options: format.Options{"mode": "dropmalformed"}, Want: "b string\nx"},
		{Name: "declared by name", Text: "B,c,a\nx,0,1\n", Declared: stock, Want: "a int, b string\n1|x"},
		{Name: "declared by position", Text: "p,q\n1,x\n", Declared: stock, Want: "a int, b string\n1|x"},
		{Name: "declared and half renamed", Text: "b,q\n1,x\n", Declared: stock, Error: "different places"},
		{Name: "declared with no header", Text: "1,x\n2,y\n", Declared: stock, Want: "a int, b string\n1|x\n2|y"},
		{Name: "decimals", Text: "m\n1.5\n-0.005\n999.99\n", Declared: "m DECIMAL(5,2)", Want: "m decimal(5,2)\n1.50\n-0.01\n999.99"},
		{Name: "decimal too large", Text: "m\n1000\n", Declared: "m DECIMAL(5,2)", Error: "1000"},
		{Name: "empty", Error: "UNABLE_TO_INFER_SCHEMA"},
		{Name: "bad option", Text: "a\n", Options: format.Options{"header": "maybe"}, Error: "header*maybe"},
		{Name: "gzip cut short", Text: "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b", Error: "FAILED_READ_FILE*input.txt"},
		{Name: "too many columns", Text: strings.Repeat("a,", MaxColumns+5), Error: "limit of 20480"},
	})
}

func read(t testing.TB, q formattest.Query) formattest.Result {
	t.Helper()
	result, err := formattest.Read(Format{}, q)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestLateValuesCorrectTheGuess(t *testing.T) {
	const early = "1,2,,01/02/2024,2024-01-01,\n"
	for late, want := range map[string]string{
		"1.5,2,,,,":              "a double, b bigint, c string, d string, e date",
		"1,007,,,,":              "a bigint, b string, c string, d string, e date",
		"1,2,true,,,":            "a bigint, b bigint, c boolean, d string, e date",
		"1,2,,13/02/2024,,":      "a bigint, b bigint, c string, d date, e date",
		"1,2,,,2024-01-01 1:00,": "a bigint, b bigint, c string, d string, e timestamp",
		"1,2,,,,x":               "a bigint, b bigint, c string, d string, e date, _c5 string",
	} {
		path := formattest.File(t, "late.csv", "a,b,c,d,e,\n"+strings.Repeat(early, 70_000)+late)
		if got := read(t, formattest.Query{Paths: []string{path}, Discard: true}); got.Schema.String() != want ||
			!got.Restarted || got.Batch.Len != 70_001 {
			t.Errorf("after %q: %d rows of %s, want %s", late, got.Batch.Len, got.Schema, want)
		}
	}
}

func TestFilesAreMatchedByName(t *testing.T) {
	var paths []string
	for i := range 100 {
		paths = append(paths, formattest.File(t, "f.csv", map[bool]string{false: "a,b\n1,x\n", true: "B;new;a\ny;true;2.5\n"}[i == 1]))
	}
	got := read(t, formattest.Query{Paths: paths}).String()
	if want := "a double, b string, new boolean\n1.0|x|NULL\n2.5|y|true\n1.0|x|NULL"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestSplitsGiveTheSameRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "", ",", "\n", "\"", "7,looks like a row,1\n", "\r\n", "é"}
	for name, longest := range map[string]int{"short notes": 12, "notes longer than a window": 30_000} {
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		_ = w.Write([]string{"id", "note", "n"})
		rows := 0
		for ; file.Len() < 1<<20; rows++ {
			note := strings.Repeat(pieces[5], random.IntN(longest)/4)
			for range random.IntN(6) {
				note += pieces[random.IntN(len(pieces))]
			}
			_ = w.Write([]string{fmt.Sprint(rows), note, "1"})
		}
		w.Flush()
		q := formattest.Query{Paths: []string{formattest.File(t, "notes.csv", file.String())}, Declared: "id INT, note STRING, n INT"}
		whole := read(t, q)
		q.Options = format.Options{textfile.SplitSizeOption: "20011"}
		split := read(t, q)
		if whole.Batch.Len != rows || split.String() != whole.String() {
			t.Errorf("%s: %d rows whole and %d in splits, want %d of the same", name, whole.Batch.Len, split.Batch.Len, rows)
		}
		if fooled := longest > 100; split.Restarted != fooled || !fooled && split.Splits < 40 {
			t.Errorf("%s: %d splits, restarted: %v", name, split.Splits, split.Restarted)
		}
	}
}

func TestIrregularTextAcrossBuffers(t *testing.T) {
	for _, sep := range []string{",", "::"} {
		random := rand.New(rand.NewPCG(5, 6))
		written := []string{`5" nail`, "\"a\r\n\"\"b\"\"" + sep + `"`, "plain", `""`}
		meant := []string{`5" nail`, "a\r\n\"b\"" + sep, "plain", ""}
		var file, want strings.Builder
		file.WriteString("id" + sep + "note\r\n")
		want.WriteString("id bigint, note string")
		for id := 0; file.Len() < 2<<20; id++ {
			choice := random.IntN(len(written))
			fmt.Fprint(&file, id, sep, written[choice], "\r\n")
			fmt.Fprint(&want, "\n", id, "|", meant[choice])
		}
		for _, size := range []string{"0", "700001"} {
			q := formattest.Query{
				Paths:   []string{formattest.File(t, "odd.csv", file.String())},
				Options: format.Options{"sep": sep, textfile.SplitSizeOption: size},
			}
			if got := read(t, q); got.String() != want.String() {
				t.Errorf("with %q in splits of %s, the %d rows differ", sep, size, got.Batch.Len)
			}
		}
	}
}

func TestErrorInALaterSplitNamesItsLine(t *testing.T) {
	path := formattest.File(t, "big.csv", "a,b\r\n"+strings.Repeat("1,x\r\n", 400_000)+"oops,x\r\n1,x\r\n")
	_, err := formattest.Read(Format{}, formattest.Query{
		Paths: []string{path}, Declared: "a INT, b STRING", Discard: true, Options: format.Options{textfile.SplitSizeOption: "300000"},
	})
	if err == nil || !strings.Contains(err.Error(), `line 400002: the value "oops"`) {
		t.Error(err)
	}
}

func TestEndlessRowIsRefused(t *testing.T) {
	member, _ := formattest.Write(t, Format{}, format.Output{
		Schema: formattest.Rows(t, "s string").Schema, Options: format.Options{"header": "false", "compression": "zstd"},
	},
		formattest.Rows(t, "s string", []string{strings.Repeat("x", textfile.MaxRecord+1)}).Batch)
	if _, err := formattest.Read(Format{}, formattest.Query{
		Paths: []string{formattest.File(t, "bomb.csv.zst", member)},
	}); err == nil || !strings.Contains(err.Error(), "limit of 64 MB") {
		t.Error(err)
	}
}

func TestWrittenFilesReadBackExactly(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	if err != nil {
		t.Fatal(err)
	}
	single := formattest.Rows(t, "s string", []string{"NULL"}, []string{""}, []string{" "}, []string{"a;b"}, []string{"NULL"})
	for _, want := range []formattest.Result{formattest.Awkward(t), single} {
		for _, o := range []format.Options{{}, {"compression": "gzip", "linesep": "\r\n"},
			{"compression": "zstd", "sep": "\t", "quoteall": "true"},
			{"sep": "--", "escape": `\`, "nullvalue": `\N`}, {"header": "false", "encoding": "UTF-16LE"}} {
			file, extension := formattest.Write(t, Format{}, format.Output{Schema: want.Schema, Options: o, Zone: oslo}, want.Batch)
			got := read(t, formattest.Query{
				Paths: []string{formattest.File(t, "part-0"+extension, file)}, Options: o, Declared: want.Schema.String(),
			})
			if got.String() != want.String() {
				t.Errorf("with %v got\n%q\nwant\n%q", o, got, want)
			}
		}
	}
}

func TestStreamGuardsFormulas(t *testing.T) {
	rows := formattest.Rows(t, "`=x` string, n int", []string{"=1+1", "-1"}, []string{" @SUM(A1)", "1"}, []string{"-2+cmd|' /C x'!A0", "1"},
		[]string{"+47 (22) 33-44", "1"}, []string{"@ash_b", "1"}, []string{"-", "NULL"})
	var out strings.Builder
	stream, err := NewStream(&out, format.Output{Schema: rows.Schema, Options: format.Options{"escapeformulas": "true"}})
	if err != nil || stream.Write(rows.Batch) != nil {
		t.Fatal(err)
	}
	if want := "'=x,n\n'=1+1,-1\n' @SUM(A1),1\n'-2+cmd|' /C x'!A0,1\n+47 (22) 33-44,1\n@ash_b,1\n-,\n"; out.String() != want ||
		stream.Guarded() != 4 {
		t.Errorf("guarded %d cells in\n%s", stream.Guarded(), out.String())
	}
}

func TestMasksAgreeOnAllProcessors(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := make([]byte, 64*100)
	for i := range text {
		text[i] = ",\"\r\n\x00\xac\xa2\x8a-a"[random.IntN(10)]
	}
	got, want := make([]block, 100), make([]block, 100)
	classify(got, text, ',', '"')
	classifyWords(want, text, ',', '"')
	if !slices.Equal(got, want) {
		t.Error("the masks differ")
	}
}
