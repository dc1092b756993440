package variant_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
	shoaljson "github.com/shoal-engine/shoal/io/json"
)

func documents() []string {
	var wide []string
	for i := range 300 {
		wide = append(wide, fmt.Sprintf(`"k%d":%d`, i, i*i*i))
	}
	return []string{
		`null`, `-129`, `"é\n\ud83d\ude00"`, `[[],{},[1.50,2e3,true]]`, `{"b":{"a":[1,{"b":null}]},"a":"` + strings.Repeat("x", 300) + `"}`,
		`[9223372036854775808,0.000000000000000000001]`, "{" + strings.Join(wide, ",") + "}", `{"a":1,"a":2}`, `[1,]`,
	}
}

func parse(document []byte) (*vector.Vector, error) {
	out := vector.New(types.Variant, 1)
	return out, new(shoaljson.VariantParser).Parse(document, out, 0)
}

// FuzzJSONSurvives checks that the parser takes what encoding/json takes, and that the variant then has the same value.
func FuzzJSONSurvives(f *testing.F) {
	for _, document := range documents() {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		v, err := parse(document)
		if err == nil && !json.Valid(document) {
			t.Fatal("took text that is not JSON")
		}
		var want, got any
		if !utf8.Valid(document) || json.Unmarshal(document, &want) != nil || fault.HasClass(err, "VARIANT_DUPLICATE_KEY") {
			return
		}
		if err != nil {
			if !strings.Contains(err.Error(), "nesting depth") {
				t.Fatal(err)
			}
			return
		}
		written := text.AppendVariant(nil, variant.At(v, 0), nil)
		if err := json.Unmarshal(written, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("became %s (%v)", written, err)
		}
	})
}

// damageIn runs work, and returns the error with which it refuses a variant. Any other panic goes on.
func damageIn(work func()) (damage error) {
	defer func() {
		if cause := recover(); cause != nil {
			damage, _ = cause.(error)
			if !errors.Is(damage, variant.ErrMalformed) && !errors.Is(damage, variant.ErrTooDeep) {
				panic(cause)
			}
		}
	}()
	work()
	return nil
}

// FuzzDamagedBytes checks that any bytes are either refused, or give JSON that a copy of them gives too.
func FuzzDamagedBytes(f *testing.F) {
	for _, document := range documents() {
		if v, err := parse([]byte(document)); err == nil {
			f.Add(v.Children[0].Bytes(0), v.Children[1].Bytes(0), "$.b.a[1].b")
		}
	}
	f.Fuzz(func(t *testing.T, value, metadata []byte, pathText string) {
		if path, err := variant.ParsePath(pathText); err == nil {
			for range 2 { // The second search starts from what the first has learned.
				_ = damageIn(func() { path.Find(variant.Of(value, metadata)) })
			}
		}
		var written []byte
		if damageIn(func() { written = text.AppendVariant(nil, variant.Of(value, metadata), nil) }) != nil {
			return
		}
		if !json.Valid(written) {
			t.Fatalf("wrote %s", written)
		}
		var builder variant.Builder
		builder.Value(variant.Of(value, metadata))
		copied := vector.New(types.Variant, 1)
		if builder.Finish(copied, 0) != nil {
			return
		}
		// A copy sorts the keys, which damaged bytes may have out of order.
		if again := text.AppendVariant(nil, variant.At(copied, 0), nil); len(again) != len(written) {
			t.Fatalf("%s was copied as %s", written, again)
		}
	})
}

// FuzzPaths checks that a path which is spelled from two keys and an index leads to just that place.
func FuzzPaths(f *testing.F) {
	f.Add("a", "b.c", uint8(0), `$.a[`)
	f.Add("content-type", `"]`, uint8(3), `$["a"][99999999999]`)
	f.Fuzz(func(t *testing.T, outer, inner string, index uint8, anyText string) {
		if _, err := variant.ParsePath(anyText); err != nil && !fault.HasClass(err, "INVALID_VARIANT_GET_PATH") {
			t.Fatal(err)
		}
		if outer == "" || strings.ContainsAny(outer, ".[") || strings.Contains(inner, "']") {
			return
		}
		var b variant.Builder
		b.Begin(variant.Object)
		for i := range 20 {
			b.Field(fmt.Append(nil, outer[:len(outer)/2], ".", i))
			b.Null()
		}
		b.Field([]byte(outer))
		b.Begin(variant.Array)
		for i := range int64(index) + 1 {
			b.Element()
			b.Begin(variant.Object)
			b.Field([]byte(inner))
			b.Int(i)
			b.End()
		}
		b.End()
		b.End()
		v := vector.New(types.Variant, 1)
		path, err := variant.ParsePath(fmt.Sprintf("$.%s[%d]['%s']", outer, index, inner))
		if err := errors.Join(err, b.Finish(v, 0)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if found := path.Find(variant.At(v, 0)); !found.Exists() || found.Int() != int64(index) {
				t.Fatalf("found %v", found)
			}
		}
	})
}

// A path remembers ids from row to row, and each row here numbers the same keys in its own way.
func TestOnePathServesRowsOfManyShapes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	path, err := variant.ParsePath("$.k1[1].k2")
	if err != nil {
		t.Fatal(err)
	}
	object := func(key int, value string) string {
		var members []string
		for _, k := range random.Perm([]int{3, 4, 12, 300}[random.IntN(4)]) {
			if k != key {
				members = append(members, fmt.Sprintf(`"k%d":-1`, k))
			} else if value != "" {
				members = append(members, fmt.Sprintf(`"k%d":%s`, k, value))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	for i := range int64(2000) {
		leaf := []string{fmt.Sprint(i), fmt.Sprint(i), ""}[random.IntN(3)]
		document := object(1, "[0,"+object(2, leaf)+"]")
		v, err := parse([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		if found := path.Find(variant.At(v, 0)); found.Exists() != (leaf != "") || found.Exists() && found.Int() != i {
			t.Fatalf("found %v in %s", found, document)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	v, err := parse([]byte(documents()[4]))
	if err != nil {
		t.Fatal(err)
	}
	value, metadata := v.Children[0].Bytes(0), v.Children[1].Bytes(0)
	expectRefusal := func(value, metadata []byte) {
		if damageIn(func() { text.AppendVariant(nil, variant.Of(value, metadata), nil) }) == nil {
			t.Errorf("%d and %d bytes were taken", len(value), len(metadata))
		}
	}
	for n := range value {
		expectRefusal(value[:n], metadata)
	}
	for n := range metadata {
		expectRefusal(value, metadata[:n])
	}
}

// A few hundred bytes whose elements overlap would otherwise stand for 2^40 values.
func TestOverlappingItemsAreRefused(t *testing.T) {
	value := []byte{0}
	for range 40 {
		value = append([]byte{3, 2, 0, 0, byte(len(value))}, value...)
	}
	if damageIn(func() { text.AppendVariant(nil, variant.Of(value, []byte{1, 0, 0}), nil) }) == nil {
		t.Error("they were taken")
	}
}

func TestAVariantHasALimitedSize(t *testing.T) {
	var b variant.Builder
	b.Begin(variant.Array)
	b.Element()
	b.Binary(make([]byte, variant.MaxSize+1))
	b.End()
	if err := b.Finish(vector.New(types.Variant, 1), 0); !errors.Is(err, variant.ErrTooLarge) {
		t.Error(err)
	}
	if _, err := parse(bytes.Repeat([]byte("["), 1<<20)); err == nil || !strings.Contains(err.Error(), "limit of 1000") {
		t.Error(err)
	}
}
