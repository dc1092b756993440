package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func wantMessage(t testing.TB, err error, class, words string) {
	t.Helper()
	wantClass(t, err, class)
	if err != nil && !strings.Contains(err.Error(), words) {
		t.Errorf("%q is not in: %v", words, err)
	}
}

func TestStatementsRefuseOptionsThatTheyWouldIgnore(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT 1 AS d", "CREATE TABLE plain USING csv AS SELECT 1 AS d")
	put(t, l.dir+".csv", "d\n2\n")
	const file, copyInto = "csv.`{dir}.csv`", "COPY INTO {t} FROM '{dir}.csv' FILEFORMAT = CSV "
	for _, c := range []struct{ statement, class, words string }{
		{"SELECT * FROM {t} WITH (versionAsOff = 0)", "INVALID_OPTIONS", `did you mean "versionAsOf"`},
		{"SELECT * FROM {t} WITH (versionAsOf = '')", "INVALID_OPTION_VALUE", "versionAsOf"},
		{"SELECT * FROM {t} WITH (sep = ';')", "INVALID_OPTIONS", "reading delta"},
		{"SELECT * FROM {t} WITH (endingVersion = 0)", "INVALID_OPTIONS", "endingVersion"},
		{"SELECT * FROM {t} WITH (pathGlobFilter = 'a*')", "INVALID_OPTIONS", "pathglobfilter"},
		{"SELECT * FROM plain WITH (heder = false)", "INVALID_OPTIONS", `"header"`},
		{"SELECT * FROM plain VERSION AS OF 0", "UNSUPPORTED_FEATURE", "Delta"},
		{"SELECT * FROM " + file + " WITH (quoteAll = true)", "INVALID_OPTIONS", "does not apply to reading csv"},
		{"SELECT * FROM " + file + " WITH (recursiveFileLookup = 'ture')", "INVALID_OPTION_VALUE", "true or false"},
		{"SELECT * FROM " + file + " WITH ('shoal.schema' = 'exact')", "INVALID_OPTIONS", "shoal.schema"},
		{"SELECT from_json('{}', 'a INT', map('mod', 'FAILFAST'))", "INVALID_OPTIONS", `"mode"`},
		{"CREATE TEMP VIEW v USING csv OPTIONS (path '{dir}.csv', delimeter ';')", "INVALID_OPTIONS", `"delimiter"`},
		{"CREATE VIEW v AS SELECT * FROM {t} WITH (version = 0)", "INVALID_OPTIONS", "versionAsOf"},
		{"CREATE TABLE n USING parquet OPTIONS (compressor 'zstd') AS SELECT 1 AS d", "INVALID_OPTIONS", `"compression"`},
		{"CREATE TABLE n (d INT) USING parquet OPTIONS (partitionOverwriteMode 'dynamic')", "INVALID_OPTIONS", "does not apply"},
		{"CREATE TABLE n (d INT) OPTIONS (path '{dir}1') LOCATION '{dir}2'", "DUPLICATE_CLAUSES", "path"},
		{"CREATE TABLE n OPTIONS ('delta.appendOnly' 'true') LOCATION '{dir}'", "INVALID_OPTIONS", "ALTER TABLE"},
		{"CREATE OR REPLACE TABLE {t} OPTIONS (replaceWhere 'd = 2') AS SELECT 2 AS d", "INVALID_OPTIONS", "does not apply"},
		{copyInto + "FORMAT_OPTIONS ('mode' = 'PERMISSIVE', 'badRecordsPath' = 'bad')", "UNSUPPORTED_FEATURE", "badRecordsPath"},
		{copyInto + "FORMAT_OPTIONS ('force' = 'true')", "INVALID_OPTIONS", "force"},
		{copyInto + "COPY_OPTIONS ('merge_schema' = 'true')", "INVALID_OPTIONS", `"mergeSchema"`},
	} {
		result, err := l.session.Exec(t.Context(), l.fill(c.statement))
		if err == nil {
			_, err = result.Count(t.Context())
		}
		wantMessage(t, err, c.class, c.words)
	}
	l.want("SELECT * FROM {t}", "1")
}

func TestWritesRefuseOptionsThatTheyWouldIgnore(t *testing.T) {
	const rows = " PARTITIONED BY (d) AS SELECT id AS d, id AS n FROM range(3)"
	l := newLake(t, "CREATE TABLE {t}"+rows, "CREATE TABLE plain USING parquet"+rows, "CREATE TABLE named"+rows)
	overwrite := l.sql("SELECT 1L AS d, 7L AS n").Write().Mode(dataframe.Overwrite)
	for _, c := range []struct{ table, key, value, class, words string }{
		{"{t}", "replace_where", "d = 1", "INVALID_OPTIONS", `"replaceWhere"`},
		{"{t}", "replaceWhere", "", "INVALID_OPTION_VALUE", "replaceWhere"},
		{"{t}", "partitionOverwriteMode", "dynamc", "INVALID_OPTION_VALUE", "static or dynamic"},
		{"{t}", "delta.appendOnly", "true", "INVALID_OPTIONS", "ALTER TABLE"},
		{"{t}", "versionAsOf", "0", "INVALID_OPTIONS", "does not apply to writing delta"},
		{"named", "path", l.dir, "INVALID_OPTIONS", "the table is at"},
		{"plain", "replaceWhere", "d = 1", "UNSUPPORTED_FEATURE", "Delta"},
		{"plain", "partitionOverwriteMode", "dynamic", "INVALID_OPTIONS", "InsertInto"},
	} {
		_, err := overwrite.Option(c.key, c.value).SaveAsTable(t.Context(), l.fill(c.table))
		wantMessage(t, err, c.class, c.words)
		l.want("SELECT sum(n) FROM "+c.table, "3")
	}
	_, err := overwrite.Option("mode", "append").CSV(t.Context(), l.dir+"-csv")
	wantMessage(t, err, "INVALID_OPTIONS", "does not apply to writing csv")
	if _, err := os.Stat(l.dir + "-csv"); err == nil {
		t.Error("the refused write has made its folder")
	}
	err = l.session.Read().Option("numPartitions", 8).Database(nil, dataframe.DatabaseQuery{SQL: "SELECT 1"}).Err()
	wantMessage(t, err, "UNSUPPORTED_FEATURE", "SplitBy")
}

func TestHarmlessOptionsOfSparkAreAccepted(t *testing.T) {
	l := newLake(t)
	for format, options := range map[string][2]map[string]string{
		"csv": {
			{"header": "true", "inferSchema": "true", "multiLine": "true", "escapeQuotes": "true", "compression": "gzip"},
			{"header": "true", "multiLine": "true", "maxColumns": "50000", "samplingRatio": "0.1", "compression": "gzip"},
		},
		"json":    {{"maxRecordsPerFile": "1000"}, {"multiLine": "true", "inferSchema": "true", "allowComments": "false"}},
		"parquet": {{"parquet.block.size": "1048576", "overwriteSchema": "true"}, {"mergeSchema": "true", "ignoreCorruptFiles": "false"}},
		"delta": {
			{"optimizeWrite": "true", "overwriteSchema": "true", "compression": "zstd", "delta.columnMapping.mode": "name"},
			{"mergeSchema": "true", "readChangeFeed": "false"},
		},
	} {
		write := l.sql("SELECT 5L AS n").Write().Format(format).Mode(dataframe.Overwrite).Options(options[0])
		for range 2 {
			must(write.Save(t.Context(), l.dir+format))(t)
		}
		if got := must(l.session.Read().Format(format).Options(options[1]).Load(l.dir + format).Count(t.Context()))(t); got != 1 {
			t.Errorf("%s has %d rows", format, got)
		}
	}
}

func TestStoredOptionsNeverBlockATableOrAView(t *testing.T) {
	warehouse := t.TempDir()
	open := func() lake {
		return lake{T: t, session: dataframetest.Session(t, dataframe.Set("warehouse", warehouse))}
	}
	open().exec("CREATE TABLE t USING csv OPTIONS (multiLine 'true') AS SELECT 1 AS d",
		"CREATE VIEW v AS SELECT * FROM t WITH (multiline = true)",
		"CREATE VIEW parsed AS SELECT from_csv('7', 'a INT', map('multiline', 'true')).a",
		"CREATE TABLE checked (s STRING)",
		"ALTER TABLE checked ADD CONSTRAINT c CHECK (from_csv(s, 'a INT', map('multiline', 'true')).a > 0)")
	changed := 0
	check(t, filepath.WalkDir(warehouse, func(path string, entry os.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".json") && !entry.IsDir() {
			stored := string(must(os.ReadFile(path))(t))
			changed += strings.Count(stored, "multiline")
			put(t, path, strings.ReplaceAll(stored, "multiline", "nonsense"))
		}
		return err
	}))
	if changed < 4 {
		t.Fatalf("found %d stored options", changed)
	}
	l := open()
	l.exec("INSERT INTO t VALUES (2)")
	l.want("SELECT sum(d) FROM t WITH (header = true)", "3")
	l.want("SELECT sum(d) FROM v", "3")
	l.want("SELECT * FROM parsed", "7")
	l.exec("INSERT INTO checked VALUES ('1')")
	_, err := l.session.Exec(t.Context(), "ALTER TABLE checked ADD CONSTRAINT d CHECK (from_csv(s, 'a INT', map('spe', ';')).a > 0)")
	if err == nil || !strings.Contains(err.Error(), `from_csv has no option "spe"`) {
		t.Errorf("a new constraint with an unknown option gave %v", err)
	}
}

func TestAStatementsOptionOutranksTheTablesUnderAnyName(t *testing.T) {
	l := newLake(t, "CREATE TABLE t (a STRING) USING csv OPTIONS (sep ';', header 'false') LOCATION '{dir}'")
	put(t, l.dir+"/a.csv", "x;y\n")
	l.want("SELECT * FROM t WITH (delimiter = '|')", "x;y")
}

func TestATableThatSkipsRowsReadsWhatItHasWritten(t *testing.T) {
	l := newLake(t, "CREATE TABLE t (a STRING) USING csv OPTIONS (skipRows 2)", "INSERT INTO t VALUES ('x'), ('y'), ('z')")
	l.want("SELECT * FROM t ORDER BY a", "x y z")
}

func TestALoadMatchesFilesByNameWhateverEnforceSchemaSays(t *testing.T) {
	l, source := newLake(t, "CREATE TABLE {t} (a INT, b INT)"), t.TempDir()
	put(t, source+"/1.csv", "a,b\n1,2\n")
	put(t, source+"/2.csv", "b,a\n2,1\n")
	l.exec("COPY INTO {t} FROM '" + source + "' FILEFORMAT = CSV FORMAT_OPTIONS ('enforceSchema' = 'true')")
	l.want("SELECT * FROM {t}", "1,2 1,2")
}

func TestAnOptionOfALoadMustFitOneOfItsFormats(t *testing.T) {
	l, source := newLake(t), t.TempDir()
	load := func(options map[string]string) (*dataframe.LoadReport, error) {
		return l.table.Load(t.Context(), source, dataframe.LoadOptions{FormatOptions: options, Settle: 1})
	}
	_, err := load(map[string]string{"nulValue": "NA"})
	wantMessage(t, err, "INVALID_OPTIONS", `"nullValue"`)
	put(t, source+"/a.json", `{"id": 1, "name": "NA"}`)
	_, err = load(map[string]string{"nullValue": "NA"})
	wantMessage(t, err, "INVALID_OPTIONS", "reading json")
	put(t, source+"/b.csv", "id,name\n2,NA\n")
	if report := must(load(map[string]string{"nullValue": "NA", "ignoreCorruptFiles": "true"}))(t); report.Files != 2 {
		t.Errorf("loaded %d files", report.Files)
	}
	l.want("SELECT * FROM {t} ORDER BY id", "1,NA 2,")
}

func TestALoadsQueryLosesNoDigits(t *testing.T) {
	const amount = "12345678901234567.89"
	source := t.TempDir()
	put(t, source+"/json/a.json", `{"amount": `+amount+`, "code": 1.10, "one": 1.0, "o": {"price": `+amount+`}, "l": [`+amount+`]}`)
	put(t, source+"/csv/a.csv", "amount;code;one\n12.345.678.901.234.567,89;1.10;1.0\n")
	for _, c := range []struct{ formats, columns, items, want string }{
		{"json csv", "amount DECIMAL(20,2), code STRING", "amount, code", amount + ",1.10"},
		{"csv", "amount DECIMAL(20,2), code STRING, one DOUBLE", "* EXCEPT (one), one + 1 AS one", amount + ",1.10,2.0"},
		{"json csv", "whole BIGINT, cents BIGINT", "amount AS whole, CAST(amount * 100 AS BIGINT) AS cents",
			"12345678901234567,1234567890123456789"},
		{"json csv", "total STRING", "CAST(amount AS DECIMAL(19,2)) AS total", amount},
		{"json csv", "cents DECIMAL(20,0)", "coalesce(amount, 0) * 100 AS cents", "1234567890123456789"},
		{
			"json csv", "third DECIMAL(12,10), ratio DOUBLE, one DOUBLE",
			"one / 3 AS third, one / 3 AS ratio, one", "0.3333333333,0.3333333333333333,1.0",
		},
		{"json", "price DECIMAL(20,2), first DECIMAL(20,2)", "o.price, l[0] AS first", amount + "," + amount},
		{"json", "o STRUCT<price: DECIMAL(20,2)>", "o", `"{""price"":` + amount + `}"`},
		{"json", "each DECIMAL(20,2)", "explode(transform(l, one -> one + 1)) AS each", "12345678901234568.89"},
	} {
		for _, format := range strings.Fields(c.formats) {
			l := newLake(t, "CREATE TABLE {t} ("+c.columns+")")
			l.exec("COPY INTO {t} FROM (SELECT " + c.items + " FROM '" + source + "/" + format + "') FILEFORMAT = " + format)
			l.want("SELECT * FROM {t}", c.want)
		}
	}
}

func TestCopyIntoNamesTheSubfoldersThatItSkips(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT)")
	source := filepath.ToSlash(t.TempDir())
	put(t, source+"/a.csv", "id\n1\n")
	put(t, source+"/late/b.csv", "id\n2\n")
	statement := "COPY INTO {t} FROM '" + source + "' FILEFORMAT = CSV"
	if got := l.rows(statement); !strings.HasPrefix(got, "1,1,0,") || !strings.Contains(got, source+"/late (") {
		t.Errorf("got %s", got)
	}
	l.want(statement+" FORMAT_OPTIONS ('recursiveFileLookup' = 'true')", "1,1,0")
	l.want(statement, "0,0,0")
}
