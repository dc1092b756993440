package dataframe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestGoValuesGoInAndOutOfVariants(t *testing.T) {
	type point struct{ X, Y int }
	type event struct {
		ID     int64
		Fields map[string]any
		Raw    json.RawMessage
		Where  *point          `shoal:",variant"`
		Bytes  json.RawMessage `shoal:",binary"`
	}
	s := dataframetest.Session(t, dataframe.Set("time_zone", "UTC"))
	want := []event{{
		ID: 1, Raw: json.RawMessage(`[1,{"a":null}]`), Where: &point{3, 4}, Bytes: json.RawMessage("{ }"),
		Fields: map[string]any{
			"n": int64(1) << 60, "x": 0.1, "tags": []any{"a", nil, true}, "inner": map[string]any{}, "bytes": []byte{0, 255},
			"at": time.Date(2024, 2, 29, 1, 2, 3, 0, time.UTC), "exact": json.Number("12345678901234567890.123"),
		},
	}, {ID: 2}}
	dir := t.TempDir()
	must(dataframe.FromSlice(s, want).Write().Format("delta").Save(t.Context(), dir))(t)
	stored := s.Read().Delta(dir).OrderBy("id")
	if got := must(dataframe.Collect[event](t.Context(), stored))(t); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	wantCSV(t, stored.SelectExpr("fields:tags[0]::string", "`where`:Y::int", "typeof(bytes) AS t"), "tags,Y,t a,4,binary ,,binary")

	cyclic := map[string]any{}
	cyclic["self"] = cyclic
	for _, bad := range []event{{Raw: json.RawMessage(`{"a":`)}, {Fields: cyclic}, {Fields: map[string]any{"c": make(chan int)}}} {
		if failure(t, dataframe.FromSlice(s, []event{bad})) == nil {
			t.Error("a value that is no JSON was stored")
		}
	}
}

func TestDeltaTablesHoldVariants(t *testing.T) {
	s, dir := dataframetest.Session(t), t.TempDir()
	exec(t, s,
		"CREATE TABLE t (id INT) LOCATION '"+dir+"' TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.columnMapping.mode = 'name')",
		"INSERT INTO t VALUES (0)",
		"ALTER TABLE t ADD COLUMNS (v VARIANT, list ARRAY<VARIANT>)",
		`INSERT INTO t SELECT id, parse_json('{"n":' || id || '}'), array(id::variant) FROM range(1, 5)`,
		"DELETE FROM t WHERE v:n::int = 1",
		`UPDATE t SET v = parse_json('"two"') WHERE id = 2`,
		"MERGE INTO t USING (SELECT 3 AS id, parse_json('[3]') AS v) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET t.v = s.v",
		"ALTER TABLE t RENAME COLUMN v TO body",
		"OPTIMIZE t")
	wantCSV(t, s.SQL("SELECT id, body::string, list[0]::int AS n FROM t ORDER BY id"), `id,body,n 0,, 2,two,2 3,[3],3 4,"{""n"":4}",4`)
	wantCSV(t, s.SQL("SELECT count(body) AS n, count_if(body IS NULL) AS nulls FROM t"), "n,nulls 3,1")
	wantCSV(t, s.SQL("SELECT id FROM t WHERE body IS NULL"), "id 0")
	for version, want := range map[string]bool{"0": false, "2": true} {
		commit := must(os.ReadFile(filepath.Join(dir, "_delta_log", strings.Repeat("0", 19)+version+".json")))(t)
		if strings.Contains(string(commit), `"variantType"`) != want {
			t.Errorf("version %s is %s", version, commit)
		}
	}
	wantError(t, refusal(t, s, "CREATE TABLE p (id INT, v VARIANT) PARTITIONED BY (v)"), "INVALID_PARTITION_COLUMN_DATA_TYPE")
	for _, statement := range []string{"OPTIMIZE t ZORDER BY (body)", "ALTER TABLE t CLUSTER BY (body)"} {
		if refusal(t, s, statement) == nil {
			t.Errorf("%s ordered variants", statement)
		}
	}
}

// storedAsVariant writes the struct v of a query to Parquet, and reads it as a variant.
func storedAsVariant(t *testing.T, s *dataframe.Session, query string) *dataframe.Frame {
	dir := filepath.Join(t.TempDir(), "files")
	must(s.SQL(query).Write().Parquet(t.Context(), dir))(t)
	return s.Read().Schema("v VARIANT").Parquet(dir)
}

func TestShreddedVariantsArePutTogether(t *testing.T) {
	s := dataframetest.Session(t)
	// The metadata has the keys a, list and z. The bytes 0C07 are the number 7, and 02010200020C07 is {"z":7}.
	shredded := storedAsVariant(t, s, `
		SELECT named_struct('metadata', X'010300010506616C6973747A', 'value', rest, 'typed_value', if(isObject, named_struct(
		  'a', named_struct('value', otherA, 'typed_value', a),
		  'list', named_struct('typed_value', transform(list, x -> named_struct('typed_value', x)))), NULL)) AS v
		FROM VALUES (true, NULL, 'x', NULL, array(1.5, NULL)), (true, X'02010200020C07', NULL, X'0C07', NULL),
		  (true, NULL, NULL, NULL, NULL), (false, X'0C07', NULL, NULL, NULL) t(isObject, rest, a, otherA, list)`)
	got := must(dataframe.Collect[string](t.Context(), shredded.SelectExpr("to_json(v)")))(t)
	if want := `{"a":"x","list":[1.5,null]} {"a":7,"z":7} {} 7`; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadVariantsAreRefused(t *testing.T) {
	s := dataframetest.Session(t)
	damaged := storedAsVariant(t, s, "SELECT named_struct('metadata', X'0101000161', 'value', X'020100007F') AS v")
	for _, use := range []string{"v:a::int", "to_json(v)", "schema_of_variant(v)", "v::map<string,int>"} {
		wantError(t, failure(t, damaged.SelectExpr(use)), "MALFORMED_VARIANT", "damaged")
	}
	wantError(t, failure(t, s.SQL("SELECT parse_json(repeat('[', 1001) || repeat(']', 1001))")), "MALFORMED_RECORD", "limit of 1000")
	wantCSV(t, s.SQL("SELECT length(to_json(parse_json(repeat('[', 1000) || repeat(']', 1000)))) AS n"), "n 2000")
	deep := writeFile(t, "deep.json", strings.Repeat(`{"a":`, 100_000))
	wantError(t, failure(t, s.Read().Option("singleVariantColumn", "v").JSON(deep)), "MALFORMED_RECORD", "limit of 1000")
}
