package dataframe_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

var rescuedPath = regexp.MustCompile(`,\\?"_file_path\\?":\\?"[^"]*"`)

// wantRows compares a frame's rows, with | between the values, and without the paths in rescued data.
func wantRows(t *testing.T, f *dataframe.Frame, want ...string) {
	t.Helper()
	var got []string
	for _, row := range must(dataframe.Collect[[]any](t.Context(), f))(t) {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cell != nil {
				cells[i] = rescuedPath.ReplaceAllString(fmt.Sprint(cell), "")
			}
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestJSONThatDoesNotFitIsRescued(t *testing.T) {
	s := dataframetest.Session(t)
	path := writeFile(t, "a.json", `{"id":1,"user":{"name":"a","age":3},"tags":[1],"new":null}
		{"id":"two","user":{"name":"b","age":"old","city":"Oslo"},"extra":{"x":[1]}}
		{"ID":3,"user":5,"tags":[1,"x"],"r":"mine"}
		{"id":0,"id":4,"sizes":{"s":1,"m":"?"}}
		{"id":5,`+"\n")
	schema := "id BIGINT, user STRUCT<name: STRING, age: INT>, tags ARRAY<INT>, sizes MAP<STRING, INT>"
	read := s.Read().Schema(schema).Option("rescuedDataColumn", "r")
	wantError(t, failure(t, read.JSON(path)), "MALFORMED_RECORD", "line 5")
	rows := read.Option("mode", "PERMISSIVE").JSON(path)
	wantRows(t, rows.SelectExpr("id", "user.name", "r"),
		`1|a|`,
		`|b|{"id":"two","user":{"age":"old","city":"Oslo"},"extra":{"x":[1]}}`,
		`3||{"user":5,"tags":[1,"x"],"r":"mine"}`,
		`4||{"id":0,"sizes":{"m":"?"}}`,
		`||{"_corrupt_record":"{\"id\":5,"}`)
	wantRows(t, rows.Filter("r:user.age = 'old'").SelectExpr("r:_file_path"), path)
	wantRows(t, read.Option("mode", "DROPMALFORMED").JSON(path).Select("id"), "1", "", "3", "4")
	wantError(t, failure(t, read.Schema("id INT, r INT").JSON(writeFile(t, "b.json", "{}"))), "INVALID_SCHEMA", "must be a string")
}

func TestCSVThatDoesNotFitIsRescued(t *testing.T) {
	s := dataframetest.Session(t)
	source := landing(t, "a.csv", "id,qty,day\n1,2,2024-01-31\n2,\"a \"\"few\"\"\",soon\n", "b.csv", "note,id,qty\nhi,3,4\n,4,5\nx,5,6,7\n")
	rows := s.Read().Schema("id INT, r STRING, qty INT, day DATE").Option("rescuedDataColumn", "r").Option("mode", "PERMISSIVE").CSV(source)
	wantRows(t, rows.Select("id", "r").OrderBy("id"),
		`1|`, `2|{"qty":"a \"few\"","day":"soon"}`, `3|{"note":"hi"}`, `4|`, `5|{"note":"x","_corrupt_record":"x,5,6,7"}`)
	wantRows(t, rows.Select("id", "qty").OrderBy("id"), "1|2", "2|", "3|4", "4|5", "5|6")
}

func TestParquetThatDoesNotFitIsRescued(t *testing.T) {
	s, dir := dataframetest.Session(t), t.TempDir()
	for _, query := range []string{
		"SELECT 1 AS id, 2 AS qty, named_struct('age', 3) AS user",
		"SELECT * FROM VALUES (2, 'many', DATE'2024-01-31'), (3, NULL, NULL) t(id, qty, day)",
		"SELECT 4 AS id, named_struct('age', 5, 'city', 'Oslo') AS user",
	} {
		must(s.SQL(query).Write().Mode(dataframe.Append).Parquet(t.Context(), dir))(t)
	}
	rows := s.Read().Schema("id INT, r STRING, qty BIGINT, user STRUCT<age: INT>").Option("rescuedDataColumn", "r").Parquet(dir)
	wantRows(t, rows.OrderBy("id").Select("id", "qty", "user.age", "r"),
		`1|2|3|`, `2|||{"qty":"many","day":"2024-01-31"}`, `3|||`, `4||5|{"user":{"age":5,"city":"Oslo"}}`)
	wantRows(t, rows.Filter("r IS NOT NULL").OrderBy("id").Select("id"), "2", "4")
	wantRows(t, rows.SelectExpr("count(r)", "count(qty)"), "2|1")
	wantRows(t, rows.SelectExpr("max(qty)"), "2")

	exec(t, s, "CREATE TABLE t (id INT, qty BIGINT, r STRING)")
	report := must(s.DeltaAt("t").Load(t.Context(), dir, dataframe.LoadOptions{
		Settle: time.Nanosecond, FormatOptions: map[string]string{"rescuedDataColumn": "r"},
	}))(t)
	wantFiles(t, report.Bad, "")
	wantRows(t, s.SQL("SELECT id, qty, user.city, r FROM t ORDER BY id"), "1|2||", `2|||{"qty":"many"}`, "3|||", "4||Oslo|")
}

func TestRecordsAreReadWholeAsVariants(t *testing.T) {
	s := dataframetest.Session(t)
	read := s.Read().Option("singleVariantColumn", "v")
	mixed := writeFile(t, "a.json", "[{\"a\":1},2]\n{\"b\":\n1.10}\n\"text\"\nnull\n12")
	wantRows(t, read.JSON(mixed).SelectExpr("to_json(v)"), `[{"a":1},2]`, `{"b":1.1}`, `"text"`, "null", "12")
	wantRows(t, read.JSON(mixed).SelectExpr("count(*)"), "5")
	broken := writeFile(t, "b.json", "{\"a\":1}\n2024-01-31 started\n{\"a\":1,\"a\":2}\n")
	wantError(t, failure(t, read.JSON(broken)), "MALFORMED_RECORD", "line 2")
	wantRows(t, read.Option("mode", "PERMISSIVE").JSON(broken).SelectExpr("to_json(v)", "_corrupt_record"),
		`{"a":1}|`, "|2024-01-31 started", `|{"a":1,"a":2}`)
	wantError(t, failure(t, read.Schema("a INT").JSON(mixed)), "INVALID_SINGLE_VARIANT_COLUMN")

	// The numbers are cut by the ends of many buffers.
	numbers := writeFile(t, "c.json", strings.Repeat("1234567\n12\n", 100_000))
	wantRows(t, read.JSON(numbers).SelectExpr("count(*)", "sum(v::int)"), "200000|123457900000")

	source := landing(t, "a.csv", "id;zip;ok;day;price\n1;007;TRUE;2024-02-29;3,5\n", "b.csv", "id,v,note\n2,-1.25,\n")
	wantRows(t, read.CSV(source).OrderBy(dataframe.Expr("v:id::int")).SelectExpr("to_json(v)", "schema_of_variant(v:day)"),
		`{"day":"2024-02-29","id":1,"ok":true,"price":"3,5","zip":"007"}|DATE`, `{"id":2,"note":null,"v":-1.25}|`)
}

func TestReadFiles(t *testing.T) {
	s := dataframetest.Session(t)
	source := landing(t, "a.json", `{"id":1,"n":2}`, "2024/b.json", `{"id":2,"n":"x","late":true}`)
	query := func(arguments string) *dataframe.Frame {
		return s.SQL("SELECT * FROM read_files('" + source + "'" + arguments + ") ORDER BY 1")
	}
	wantCSV(t, query(""), "id,late,n,_rescued_data 1,,2, 2,true,x,")
	wantRows(t, query(", schemaHints => 'n INT, more DATE'"), "1||2||", `2|true|||{"n":"x"}`)
	wantCSV(t, query(", schema => 'id INT', schemaEvolutionMode => 'none', recursiveFileLookup => false"), "id 1")
	wantRows(t, query(", format => 'text', fileNamePattern => 'a*'"), `{"id":1,"n":2}`)
	wantRows(t, s.SQL("SELECT v:id::int, _metadata.file_name FROM read_files(?, singleVariantColumn => 'v') ORDER BY 1", source),
		"1|a.json", "2|b.json")
	wantError(t, failure(t, query(", 'json'")), "UNEXPECTED_POSITIONAL_ARGUMENT")
	wantError(t, failure(t, query(", multiLin => true")), "INVALID_OPTIONS", "multiLine")
	source = landing(t, "a.json", "{}", "b.csv", "id\n1\n")
	wantError(t, failure(t, query("")), "UNABLE_TO_INFER_SCHEMA", "csv, json")
}

func TestTextAndBinaryFiles(t *testing.T) {
	s := dataframetest.Session(t)
	dir := filepath.Join(t.TempDir(), "out")
	lines := s.SQL("SELECT * FROM VALUES ('é,\"'), (NULL), ('c')").Coalesce(1)
	for range 2 {
		must(lines.Write().Mode(dataframe.Overwrite).Option("compression", "gzip").Text(t.Context(), dir))(t)
	}
	wantRows(t, s.Read().Text(dir), `é,"`, "", "c")
	_, err := s.Range(1).Write().Text(t.Context(), filepath.Join(t.TempDir(), "numbers"))
	wantError(t, err, "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE")
	_, err = lines.Write().Mode(dataframe.Overwrite).Text(t.Context(), landing(t, "notes.txt", "mine"))
	wantError(t, err, "UNSUPPORTED_OVERWRITE")

	source := landing(t, "k=1/a.bin", "\x1f\x8b\x00", "k=2/b.bin", "hello")
	wantRows(t, s.SQL("SELECT endswith(path, '.bin'), unix_seconds(modificationTime), length, hex(content), k FROM binaryFile.`"+source+"` ORDER BY k"),
		"true|1000000000|3|1F8B00|1", "true|1000000002|5|68656C6C6F|2")
	wantRows(t, s.Read().Format("binaryFile").Load(source).Filter("length > 3").SelectExpr("string(content)"), "hello")
}

func TestALoadRescuesWhatDrifts(t *testing.T) {
	for name, query := range map[string]string{"plain": "", "query": "SELECT *, _metadata.file_name AS source, current_timestamp() AS at"} {
		t.Run(name, func(t *testing.T) {
			s := dataframetest.Session(t)
			table := s.Delta(t.TempDir())
			source := landing(t,
				"a.json", `{"id":1,"qty":2,"user":{"age":3}}`,
				"b.json", `{"id":2,"qty":2.5,"user":{"age":"old","city":"Oslo"},"new":"n"}`,
				"c.json", `{"id":3,"qty":"007","user":"nobody"}`,
				"d.csv", "id,qty\n4,007\n5,10\n",
				"e.json", `{"error":"not found"}`)
			report := must(table.Load(t.Context(), source, dataframe.LoadOptions{
				BatchFiles: 1, Settle: time.Nanosecond, Query: query, FormatOptions: map[string]string{"rescuedDataColumn": "r"},
			}))(t)
			wantFiles(t, report.Bad, "e.json")
			rows := table.Frame().OrderBy("id")
			wantRows(t, rows.SelectExpr("id", "qty", "user.city", "new", "r"),
				`1|2|||`, `2||Oslo|n|{"qty":2.5,"user":{"age":"old"}}`, `3||||{"qty":"007","user":"nobody"}`, `4||||{"qty":"007"}`, `5|10|||`)
			if query != "" {
				wantRows(t, rows.Filter("at IS NOT NULL").Select("source"), "a.json", "b.json", "c.json", "d.csv", "d.csv")
			}
		})
	}
}

func TestCopyIntoRescuesColumnsThatTheTableLacks(t *testing.T) {
	s := dataframetest.Session(t)
	source := landing(t, "a.json", `{"id":1,"user":{"age":3,"city":"Oslo"},"new":true}`)
	exec(t, s, "CREATE TABLE t (id INT, user STRUCT<age: INT>, r STRING)",
		"COPY INTO t FROM '"+source+"' FILEFORMAT = JSON FORMAT_OPTIONS ('rescuedDataColumn' = 'r')")
	wantRows(t, s.SQL("SELECT id, user.age, r FROM t"), `1|3|{"user":{"city":"Oslo"},"new":true}`)
}

func TestALoadTakesAnyFileWhole(t *testing.T) {
	s := dataframetest.Session(t)
	source := landing(t, "a.json", `{"id":1}`, "b.json", `{"id":"two"}`)
	for column, options := range map[string]dataframe.LoadOptions{
		"to_json(v)":      {FormatOptions: map[string]string{"singleVariantColumn": "v"}},
		"value":           {Format: "text"},
		"string(content)": {Format: "binaryFile"},
	} {
		table := s.Delta(t.TempDir())
		options.BatchFiles, options.Query = 1, "*, _metadata.file_name AS source"
		must(table.Load(t.Context(), source, options))(t)
		wantRows(t, table.Frame().OrderBy("source").SelectExpr(column), `{"id":1}`, `{"id":"two"}`)
	}
	_, err := s.Delta(t.TempDir()).Load(t.Context(), source, dataframe.LoadOptions{Query: "SELECT * FROM files"})
	wantError(t, err, "UNSUPPORTED_FEATURE", "select list")
}

func TestATimeOfDayInADateColumnIsRescued(t *testing.T) {
	read := dataframetest.Session(t).Read().Schema("day DATE").Option("rescuedDataColumn", "r")
	csv := writeFile(t, "a.csv", "day\n2024-01-02 10:00\n2024-01-03 00:00:00\n2024-01-04 or later\n31/01/2024 09:30\n31/01/2024\n")
	wantRows(t, read.CSV(csv).SelectExpr("string(day)", "r:day"),
		"|2024-01-02 10:00", "2024-01-03|", "|2024-01-04 or later", "|31/01/2024 09:30", "2024-01-31|")
	json := writeFile(t, "a.json", `{"day":"2024-01-02T10:00:00Z"} {"day":"2024-01-03"}`)
	wantRows(t, read.JSON(json).SelectExpr("string(day)", "r:day"), "|2024-01-02T10:00:00Z", "2024-01-03|")
}
