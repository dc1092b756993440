package json

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func randomText(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	if depth == 0 || random.IntN(4) == 0 {
		return pick("1", "2.50", "null", `"x"`, `"\n"`, "[1, {}]", "true", pick("'y'", "tru", "{}"))
	}
	s := "{"
	for i := range random.IntN(4) {
		s += ","[:min(i, 1)] + pick(`"a":`, ` "b" : `, `"\u0061":`) + randomText(random, depth-1)
	}
	return s + "}"
}

func TestPathsOfKeysAgreeWithTheGeneralWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var d Document
	for range 5000 {
		s := []byte(randomText(random, 3))
		for _, path := range []string{"$", "$.a", "$.a.b", "$.b.a.a"} {
			got, found := d.Extract(nil, s, ParsePath(path))
			if want, ok := d.extractAny(nil, s, ParsePath(path)); found != ok || string(got) != string(want) {
				t.Fatalf("%s of %s is %q, %t; want %q, %t", path, s, got, found, want, ok)
			}
		}
	}
}

func TestKnownLayoutsAgreeWithTheGeneralWay(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	all := []Path{KeyPath("a"), ParsePathIgnoringCase("$.A.b")}
	for _, path := range []string{"$", "$.a", "$.b", "$.a.b", "$.b.a.a", "$.a[1]", "$.b.a[*]"} {
		all = append(all, ParsePath(path))
	}
	var d Document
	for range 200 {
		paths := []Path{all[random.IntN(len(all))], all[random.IntN(len(all))]}
		extractor := NewExtractor(paths...)
		for range 300 {
			s := []byte(randomText(random, 1+random.IntN(3)))
			s = s[:len(s)-random.IntN(20)/19]
			extractor.Start(s)
			for i, path := range paths {
				got, found := extractor.Append(nil, i)
				if want, ok := d.Extract(nil, s, path); found != ok || string(got) != string(want) {
					t.Fatalf("%v of %s is %q, %t; want %q, %t", path, s, got, found, want, ok)
				}
			}
		}
	}
}

// FuzzScannerAgainstLibraries checks that the scanner accepts what encoding/json accepts, and finds the items that gjson finds.
func FuzzScannerAgainstLibraries(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":null}], "\u0063":"x\n"}`, ` [-0.5e+3, true, "é", {}] `, `{"a":01}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// NaN and Infinity are accepted on purpose, and the libraries differ on half a surrogate pair.
		if strings.ContainsAny(text, "NI") || strings.Contains(strings.ToLower(text),
			`\ud`) || !utf8.ValidString(text) || len(text) > MaxDepth {
			return
		}
		var d Document
		valid := d.check([]byte(text)) && d.space(d.skip(d.root, 0)) == len(text)
		if valid != json.Valid([]byte(text)) {
			t.Fatalf("%q is valid: %v", text, valid)
		}
		if valid {
			compareWithGJSON(t, &d, d.root, gjson.Parse(text))
		}
	})
}

func compareWithGJSON(t *testing.T, d *Document, at int, want gjson.Result) {
	if got := string(d.data[at:d.skip(at, 0)]); got != strings.TrimSpace(want.Raw) {
		t.Fatalf("got the value %q, want %q", got, want.Raw)
	}
	if want.Type == gjson.String && string(d.appendText(nil, at)) != want.Str {
		t.Fatalf("got the string %q, want %q", d.appendText(nil, at), want.Str)
	}
	if want.Type != gjson.JSON {
		return
	}
	var keys, values []gjson.Result
	for key, value := range want.ForEach {
		keys, values = append(keys, key), append(values, value)
	}
	count := 0
	for key, item := range d.items(at) {
		if count == len(keys) || string(key) != keys[count].Str {
			t.Fatalf("%s has no key %q at %d", want.Raw, key, count)
		}
		compareWithGJSON(t, d, item, values[count])
		count++
	}
	if count != len(keys) {
		t.Fatalf("found %d items in %s", count, want.Raw)
	}
}
