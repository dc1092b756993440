//go:build interop

package sparkconnect_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// awkwardVariants has every kind of value, wide objects and long arrays, and enough regular records to be shredded.
const awkwardVariants = `
SELECT id, v, array(v, NULL) AS list, named_struct('v', v) AS parent FROM (
  SELECT id, CASE id
    WHEN 0 THEN NULL
    WHEN 1 THEN parse_json('null')
    WHEN 2 THEN parse_json('{"n": "text", "é": [], "\\uD83D\\uDE00": {}, "exact": 12345678901234567890.5, "big": 1e300}')
    WHEN 3 THEN to_variant_object(named_struct('day', DATE'2024-02-29', 'at', TIMESTAMP'2024-03-01 08:15:00.5',
      'local', TIMESTAMP_NTZ'1960-01-01 00:00:00', 'bytes', X'00FF', 'f', 1.5F, 'long', repeat('x', 70000)))
    WHEN 4 THEN to_variant_object(map_from_entries(transform(sequence(1, 300), i -> struct('key' || i, sequence(1, i)))))
    ELSE parse_json(concat('{"n":', id * 1000003, ',"user":{"name":"u', id, '","ok":true},"tags":[1.25,', id, '.5]',
      if(id % 20 = 0, ',"rare":null', ''), '}'))
  END AS v FROM range(0, 200, 1, 1))`

// testVariants has each engine read the files of the other, and takes variants from Spark as results.
func testVariants(t *testing.T, address string) {
	zone := dataframe.Set("time_zone", "UTC")
	local, remote := dataframetest.Session(t, zone), open(t, address, zone)
	describe := func(f *dataframe.Frame) *dataframe.Frame {
		return f.SelectExpr("id", "to_json(v) AS whole", "schema_of_variant(v) AS shape", "to_json(list) AS list", "to_json(parent) AS parent",
			"v:user.name::string", "v:key250[249]::int", "v:['😀']::string AS face", "is_variant_null(v:rare) AS rare")
	}
	want := describe(local.SQL(awkwardVariants))
	dataframetest.EqualFrames(t, describe(remote.SQL(awkwardVariants)), want)
	dataframetest.EqualFrames(t, remote.SQL(awkwardVariants).Filter("id < 2"), local.SQL(awkwardVariants).Filter("id < 2"))

	for name, writer := range map[string]*dataframe.Session{"shoal": local, "spark": remote} {
		dir := filepath.Join(t.TempDir(), name)
		shreds := writer == remote // Spark shreds all variants but those in arrays.
		if _, err := writer.SQL(awkwardVariants).Write().Parquet(t.Context(), dir); err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*.parquet"))
		if data, err := os.ReadFile(files[0]); err != nil || bytes.Contains(data, []byte("typed_value")) != shreds {
			t.Errorf("%s: want shredding to be %t (%v)", name, shreds, err)
		}
		t.Run(name, func(t *testing.T) {
			dataframetest.EqualFrames(t, describe(local.Read().Parquet(dir)), want)
			dataframetest.EqualFrames(t, describe(remote.Read().Parquet(dir)), want)
		})
	}
}
