package json

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/formattest"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

func read(t testing.TB, q formattest.Query) formattest.Result {
	t.Helper()
	result, err := formattest.Read(Format{}, q)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRead(t *testing.T) {
	const two, damaged = "a bigint, b string\n1|x\n2|NULL", "{\"a\":1,\"b\":\"x\"}\n{\"a\":2,\n{\"a\":\"three\",\"b\":\"y\"}\n"
	formattest.Run(t, Format{}, []formattest.Case{
		{Name: "lines", Text: "\ufeff{\"b\":\"x\",\"a\":1}\r\n\r\n{\"a\":2}", Want: two},
		{Name: "array", Text: "[\n {\n  \"a\" : 1,\n  \"b\": \"x\"\n },\n {\"a\":2,\"b\":null}\n]\n", Want: two},
		{Name: "one after another", Text: "{\n\"a\":1,\n\"b\":\"x\"\n}{\"\\u0061\":2}", Want: two},
		{Name: "numbers", Text: `{"a":1,"b":-0.0,"c":7,"d":1e400}{"a":2.5e0,"b":NaN,"c":18446744073709551617,"d":-Infinity}`,
			Want: "a double, b double, c decimal(20,0), d double\n1.0|-0.0|7|Infinity\n2.5|NaN|18446744073709551617|-Infinity"},
		{
			Name: "mixed values stay JSON", Text: `{"a":1.10}{"a":"x"}{"a":{"k": [1, 2]}}{"a":true}`,
			Want: "a string\n1.10\nx\n{\"k\":[1,2]}\ntrue",
		},
		{Name: "escapes", Text: `{"s":"\t\"\\\/\u00e9\ud83d\ude00\ud83d"}`, Want: "s string\n\t\"\\/é😀\ufffd"},
		{Name: "nested", Text: `{"l":[{"x":1},{"y":[null,"s"]}],"o":{"p":{"q":true}}}{"l":[],"o":null,"e":{}}`,
			Want: "e string, l array<struct<x:bigint,y:array<string>>>, o struct<p:struct<q:boolean>>\nNULL|[{1, null}, " +
				"{null, [null, s]}]|{{true}}\n{}|[]|NULL"},
		{Name: "last duplicate wins", Text: `{"a":null,"a":2}`, Want: "a bigint\n2"},
		{Name: "declared", Text: `{"M":{"1":1.10},"d":"2024-02-29","t":60,"n":"1.5","s":1.10,"other":[]}`,
			Declared: "m MAP<INT,DECIMAL(3,2)>, d DATE, t TIMESTAMP, n DECIMAL(2,1), s STRING, z INT",
			Want: "m map<int,decimal(3,2)>, d date, t timestamp, n decimal(2,1), s string, " +
				"z int\n{1 -> 1.10}|2024-02-29|1970-01-01 00:01:00|1.5|1.10|NULL"},
		{Name: "wrong type", Text: "{}\n{\"o\":{\"n\":1.5}}", Declared: "o STRUCT<n:INT>", Error: "input.txt, line 2*1.5*o.n*int"},
		{Name: "damaged", Text: damaged, Error: "input.txt, line 2"},
		{Name: "permissive", Text: damaged, Declared: "a INT, b STRING, _corrupt_record STRING",
			Options: format.Options{"mode": "permissive"},
			Want:    "a int, b string, _corrupt_record string\n1|x|NULL\nNULL|NULL|{\"a\":2,\nNULL|y|{\"a\":\"three\",\"b\":\"y\"}"},
		{Name: "an element that does not fit spoils its array", Text: `{"l":[[1],[2,"z"]],"s":[{"x":"z"}]}` + "\n" + `{"l":[[3,null]]}`,
			Declared: "l ARRAY<ARRAY<INT>>, s ARRAY<STRUCT<x:INT>>", Options: format.Options{"mode": "permissive"},
			Want: "l array<array<int>>, s array<struct<x:int>>\nNULL|[{null}]\n[[3, null]]|NULL"},
		{Name: "dropping does not depend on the columns read", Text: damaged, Declared: "a INT, b STRING", Columns: []string{"b"},
			Options: format.Options{"mode": "dropmalformed"}, Want: "b string\nx"},
		{Name: "array cut short", Text: `[{"a":1},`, Options: format.Options{"mode": "permissive"}, Error: "before its array is closed"},
		{Name: "no object", Text: "[1]", Error: "expected an object"},
		{Name: "not UTF-8", Text: "{}\n{\"a\":\"\xe9\"}", Error: "line 2*encoding"},
		{Name: "too deep", Text: `{"a":` + strings.Repeat("[", 1_000_000), Error: "limit of 1000"},
		{Name: "empty", Text: "[]", Error: "UNABLE_TO_INFER_SCHEMA"},
	})
}

func TestLateValuesCorrectTheGuess(t *testing.T) {
	early := strings.Repeat(`{"a":1,"n":null,"o":{"l":[]}}`+"\n", 70_000)
	for late, want := range map[string]string{
		`{"a":0.5}`:       "a double, n string, o struct<l:array<string>>",
		`{"a":"1"}`:       "a string, n string, o struct<l:array<string>>",
		`{"n":1}`:         "a bigint, n bigint, o struct<l:array<string>>",
		`{"o":{"l":[1]}}`: "a bigint, n string, o struct<l:array<bigint>>",
		`{"o":{"z":1}}`:   "a bigint, n string, o struct<l:array<string>,z:bigint>",
	} {
		got := read(t, formattest.Query{Paths: []string{formattest.File(t, "late.json", early+late)}, Discard: true})
		if got.Schema.String() != want || !got.Restarted || got.Batch.Len != 70_001 {
			t.Errorf("after %s: %d rows of %s, want %s", late, got.Batch.Len, got.Schema, want)
		}
	}
}

func TestKeysThatDifferOnlyInCase(t *testing.T) {
	formattest.Run(t, Format{}, []formattest.Case{
		{
			Name: "in different records", Text: `{"userId":"a","o":{"K":1}}{"userID":"b","o":{"k":2.5}}`,
			Want: "o struct<k:double>, userId string\n{1.0}|a\n{2.5}|b",
		},
		{Name: "in the elements of an array", Text: `{"l":[{"k":1},{"K":2}]}`, Want: "l array<struct<k:bigint>>\n[{1}, {2}]"},
		{
			Name: "in one object, beside others", Text: `{"a":1,"A":2,"b":3}{"B":4}`,
			Want: "A bigint, a bigint, b bigint\n2|1|3\nNULL|NULL|4",
		},
		{Name: "declared", Text: `{"id":1,"ID":2}{"ID":3,"id":4}{"ID":5}`, Declared: "id INT", Want: "id int\n1\n4\n5"},
	})
	early := strings.Repeat(`{"id":1}`+"\n"+`{"ID":2}`+"\n", 100_000)
	for late, want := range map[string]string{`{"Id":3}`: "id bigint", `{"id":3,"ID":4}`: "ID bigint, id bigint"} {
		got := read(t, formattest.Query{Paths: []string{formattest.File(t, "late.json", early+late)}, Discard: true})
		if got.Schema.String() != want {
			t.Errorf("after %s the schema is %s, want %s", late, got.Schema, want)
		}
	}
}

func TestPrefersDecimal(t *testing.T) {
	formattest.Run(t, Format{}, []formattest.Case{{
		Name: "exact where 38 digits do", Options: format.Options{"prefersdecimal": "true"},
		Text: `{"a":12345678901234567.89,"b":[1e-3],"c":1.5,"d":1e60,"n":1}{"a":1,"b":[2E2],"c":NaN,"d":0.5,"n":2}`,
		Want: "a decimal(19,2), b array<decimal(6,3)>, c double, d double, n bigint\n" +
			"12345678901234567.89|[0.001]|1.5|1.0E60|1\n1.00|[200.000]|NaN|0.5|2",
	}})
}

func TestFilesMayDifferInTheCaseOfKeys(t *testing.T) {
	for second, want := range map[string]string{
		`{"ID":2.5,"L":[{"K":"y"}]}`: "id double, l array<struct<k:string>>\n1.0|[{x}]\n2.5|[{y}]",
		`{"ID":2,"id":3}`:            "ID bigint, id bigint, l array<struct<k:string>>\nNULL|1|[{x}]\n2|3|NULL",
	} {
		paths := []string{formattest.File(t, "a.json", `{"id":1,"l":[{"k":"x"}]}`), formattest.File(t, "b.json", second)}
		if got := read(t, formattest.Query{Paths: paths}).String(); got != want {
			t.Errorf("with %s got %s", second, got)
		}
	}
}

func TestSplitsGiveTheSameRows(t *testing.T) {
	records := func(n, inner int) (all []string) {
		for i := range n {
			all = append(all, fmt.Sprintf(`{"id":%d,"s":"},{\"id\":\n","l":[%s{"id":1}]}`,
				i, strings.Repeat("{\"id\":0},\n", i%inner*inner)))
		}
		return all
	}
	for name, file := range map[string]string{
		"lines":             strings.Join(records(9000, 4), "\n"),
		"array":             "[" + strings.Join(records(9000, 4), ",") + "]",
		"long inner arrays": "[" + strings.Join(records(40, 200), ",") + "]",
	} {
		q := formattest.Query{Paths: []string{formattest.File(t, "f.json", file)}}
		whole := read(t, q)
		q.Options = format.Options{textfile.SplitSizeOption: "20011"}
		split := read(t, q)
		if fooled := name == "long inner arrays"; split.String() != whole.String() ||
			split.Restarted != fooled || !fooled && split.Splits < 30 {
			t.Errorf("%s: %d rows whole, and %d in %d splits; restarted: %v", name,
				whole.Batch.Len, split.Batch.Len, split.Splits, split.Restarted)
		}
	}
}

func TestWrittenFilesReadBackExactly(t *testing.T) {
	nested := read(t, formattest.Query{
		Paths:    []string{formattest.File(t, "f.json", `{"m":{"k\"":[1,null]},"s":{"a":null}}{"m":{}}`)},
		Declared: "m MAP<STRING,ARRAY<INT>>, s STRUCT<a:INT>",
	})
	for _, want := range []formattest.Result{formattest.Awkward(t), nested} {
		for _, o := range []format.Options{{}, {"compression": "gzip", "ignorenullfields": "false"}, {"compression": "zstd"}} {
			file, extension := formattest.Write(t, Format{}, format.Output{Schema: want.Schema, Options: o}, want.Batch)
			got := read(t, formattest.Query{Paths: []string{formattest.File(t, "f"+extension, file)}, Declared: want.Schema.String()})
			if got.String() != want.String() {
				t.Errorf("with %v got\n%q\nwant\n%q", o, got, want)
			}
			for line := range strings.Lines(file) {
				if len(o) == 0 && !json.Valid([]byte(line)) {
					t.Errorf("%s is not JSON", line)
				}
			}
		}
	}
}

// FuzzAgainstStandardLibrary checks that any bytes give rows or a clear error, and
// that as a value they are accepted, and read, as encoding/json does it.
func FuzzAgainstStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`"a\u00e9\ud83d\ude00"`, `-12.5e3`, `123456789.125`, `{"a":[1,{"b":null}],"c":true}` + "\n{}", `[{"a":1},{"a":"x"},{},{}]`,
	} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "fuzz.json")
	f.Fuzz(func(t *testing.T, text string) {
		try := func(contents, declared string, o format.Options) (formattest.Result, error) {
			if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
				t.Fatal(err)
			}
			result, err := formattest.Read(Format{}, formattest.Query{Paths: []string{path}, Declared: declared, Options: o})
			if _, known := errors.AsType[*fault.Error](err); err != nil && (!known || errors.Is(err, format.ErrWrongGuess)) {
				t.Fatal(err)
			}
			return result, err
		}
		_, _ = try(text, "a map<int,array<struct<b:date>>>, _corrupt_record string", format.Options{"mode": "permissive"})
		whole, err := try(text, "", nil)
		if split, splitErr := try(text, "", format.Options{textfile.SplitSizeOption: "17"}); (err == nil) != (splitErr == nil) ||
			err == nil && whole.String() != split.String() {
			t.Errorf("whole: %v, in splits: %v", err, splitErr)
		}
		record := `{"v":` + text + `}`
		if !utf8.ValidString(text) || strings.ContainsAny(text, "NI") ||
			strings.Contains(text, "}") && !json.Valid([]byte(text)) || len(text) > MaxDepth {
			return
		}
		got, err := try(record, "v string", nil)
		if (err == nil) != json.Valid([]byte(record)) {
			t.Fatalf("%s gave %v", record, err)
		}
		var s *string
		if json.Unmarshal([]byte(text), &s) == nil && s != nil && got.Batch.Columns[0].Text(0) != *s {
			t.Errorf("got %q, want %q", got.Batch.Columns[0].Text(0), *s)
		}
		var x *float64
		if json.Unmarshal([]byte(text), &x) == nil && x != nil {
			if got, err := try(record, "v double", nil); err != nil || got.Batch.Columns[0].Floats[0] != *x {
				t.Errorf("%s gave %v, want %v", text, err, *x)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var file strings.Builder
	for i := 0; file.Len() < 32<<20; i++ {
		fmt.Fprintf(&file, `{"key":%d,"customer":%d,"status":"O","price":%d.%02d,"ordered":"1996-01-02","priority":"%s","comment":"%s"}`+"\n",
			i, i*7919%150000, i*104729%400000, i%97, []string{"5-LOW", "1-URGENT"}[i*i%7%2],
			"instructions sleep furiously among the pending accounts"[i*i%37:])
	}
	q := formattest.Query{Paths: []string{formattest.File(b, "orders.json", file.String())}, Discard: true}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		read(b, q)
	}
}
