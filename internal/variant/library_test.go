package variant_test

import (
	"encoding/json"
	"reflect"
	"testing"

	library "github.com/apache/arrow-go/v18/parquet/variant"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
	shoaljson "github.com/shoal-engine/shoal/io/json"
)

const event = `{"id":70000,"kind":"view","user":{"id":667044,"country":"DE","premium":false},"items":[{"sku":"S2538","qty":5},null]}`

func TestArrowReadsAndWritesTheSameEncoding(t *testing.T) {
	for _, document := range []string{event, documents()[2], documents()[4], documents()[6]} {
		own, err := parse([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		read, err := library.New(own.Children[1].Bytes(0), own.Children[0].Bytes(0))
		if err != nil {
			t.Fatal(err)
		}
		asRead, err := read.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		written, err := library.ParseJSON(document, false)
		if err != nil {
			t.Fatal(err)
		}
		asWritten := text.AppendVariant(nil, variant.Of(written.Bytes(), written.Metadata().Bytes()), nil)
		var values [3]any
		for i, encoded := range [][]byte{[]byte(document), asRead, asWritten} {
			if err := json.Unmarshal(encoded, &values[i]); err != nil || !reflect.DeepEqual(values[i], values[0]) {
				t.Errorf("%s became %s (%v)", document, encoded, err)
			}
		}
	}
}

func BenchmarkBesideArrow(b *testing.B) {
	v, document := vector.New(types.Variant, 1), []byte(event)
	var parser shoaljson.VariantParser
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			v.Reset(types.Variant, 1)
			_ = parser.Parse(document, v, 0)
		}
	})
	b.Run("parse/arrow", func(b *testing.B) {
		for b.Loop() {
			_, _ = library.ParseJSONBytes(document, false)
		}
	})
	v, _ = parse(document)
	path, _ := variant.ParsePath("$.user.country")
	b.Run("path", func(b *testing.B) {
		for b.Loop() {
			path.Find(variant.At(v, 0))
		}
	})
	b.Run("path/arrow", func(b *testing.B) {
		for b.Loop() {
			value, _ := library.New(v.Children[1].Bytes(0), v.Children[0].Bytes(0))
			for _, key := range []string{"user", "country"} {
				object, _ := value.Value().(library.ObjectValue)
				field, _ := object.ValueByKey(key)
				value = field.Value
			}
		}
	})
}
