package dataframe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestFramesAndTablesKeepTheirSchemaAfterUse(t *testing.T) {
	s, ctx := sessionIn(t, t.TempDir()), t.Context()
	exec(t, s, "CREATE SCHEMA prod", "CREATE SCHEMA dev", "CREATE TABLE dev.t AS SELECT 100L AS id", "USE prod")
	must(s.Range(2).Write().SaveAsTable(ctx, "t"))(t)
	frame, query, table := s.Table("t"), s.SQL("SELECT * FROM t"), s.DeltaByName("t")
	if err := s.Catalog().Use(ctx, "dev"); err != nil {
		t.Fatal(err)
	}
	must(table.Append(ctx, s.SQL("SELECT 7L AS id")))(t)
	must(table.Delete(ctx, dataframe.Expr("id = 0")))(t)
	must(s.SQL("SELECT 8L AS id").Write().InsertInto(ctx, "spark_catalog.prod.t"))(t)
	for _, rows := range []*dataframe.Frame{frame, query, table.Frame(), s.Table("prod.t"), s.DeltaByName("prod.t").Frame()} {
		wantCSV(t, rows.Agg(dataframe.Expr("sum(id) AS total")), "total 16")
	}
	wantCSV(t, s.Table("t"), "id 100")
}

func TestALoadMakesItsTableInASchema(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "CREATE SCHEMA bronze", "CREATE SCHEMA other", "USE bronze")
	short, source := s.DeltaByName("events"), filepath.Dir(writeFile(t, "a.csv", "id\n1\n"))
	exec(t, s, "USE other")
	for _, table := range []dataframe.DeltaTable{short, s.DeltaAt("spark_catalog.bronze.events")} {
		must(table.Load(t.Context(), source, dataframe.LoadOptions{Settle: 1}))(t)
	}
	wantCSV(t, s.Table("bronze.events"), "id 1")
	wantError(t, failure(t, s.Table("events")), "TABLE_OR_VIEW_NOT_FOUND", `did you mean "bronze.events"?`)
}

func TestNewSessionsShareGlobalViewsAndCopyTheCurrentSchema(t *testing.T) {
	parent := sessionIn(t, t.TempDir())
	exec(t, parent, "CREATE SCHEMA sales", "USE sales", "CREATE TABLE t AS SELECT 1 AS n")
	first, second := parent.NewSession(), parent.NewSession()
	exec(t, first, "CREATE TEMP VIEW own AS SELECT n + 1 AS n FROM t", "CREATE GLOBAL TEMP VIEW shared AS SELECT * FROM own")
	exec(t, second, "USE default")
	wantCSV(t, second.Table("global_temp.shared"), "n 2")
	wantCSV(t, parent.Table("t"), "n 1")
	if !parent.DropGlobalTempView("shared") {
		t.Error("the parent does not see the view")
	}
	wantError(t, failure(t, first.Table("global_temp.shared")), "TABLE_OR_VIEW_NOT_FOUND")
}

func TestTheCatalogListsWhatAnotherSessionStored(t *testing.T) {
	warehouse, ctx := t.TempDir(), t.Context()
	exec(t, sessionIn(t, warehouse), "CREATE SCHEMA s COMMENT 'shop'", "USE s", "CREATE FUNCTION twice(x INT) COMMENT 'doubles' RETURN 2 * x",
		"CREATE TABLE t (a INT NOT NULL COMMENT 'key', p INT) PARTITIONED BY (p) COMMENT 'facts'", "CREATE VIEW v AS SELECT twice(2) AS n")
	s := sessionIn(t, warehouse)
	c := s.Catalog()
	wantCSV(t, s.Table("s.v"), "n 4")
	if schemas := must(c.Schemas(ctx))(t); len(schemas) != 2 || schemas[1].Name != "s" || schemas[1].Comment != "shop" {
		t.Errorf("the schemas are %+v", schemas)
	}
	if tables := must(c.Tables(ctx, "s"))(t); len(tables) != 2 || tables[0].Comment != "facts" || !tables[0].Managed || !tables[1].View {
		t.Errorf("the tables are %+v", tables)
	}
	if columns := must(c.Columns(ctx, "s.t"))(t); len(columns) != 2 || columns[0].Nullable || columns[0].Comment != "key" || !columns[1].Partition {
		t.Errorf("the columns are %+v", columns)
	}
	functions := must(c.Functions(ctx, "s"))(t)
	if last := functions[len(functions)-1]; last != (dataframe.FunctionInfo{Name: "twice", Schema: "s", Comment: "doubles"}) {
		t.Errorf("the last function is %+v", last)
	}
	if !must(c.SchemaExists(ctx, "s"))(t) || !must(c.TableExists(ctx, "s.t"))(t) || !must(c.FunctionExists(ctx, "s.twice"))(t) ||
		must(c.SchemaExists(ctx, "t"))(t) || must(c.TableExists(ctx, "t"))(t) || must(c.FunctionExists(ctx, "twice"))(t) {
		t.Error("a name is found in the wrong schema")
	}
}

func TestASchemasFolderIsItsOwn(t *testing.T) {
	warehouse := filepath.ToSlash(t.TempDir())
	s := sessionIn(t, warehouse)
	exec(t, s, "CREATE TABLE sales AS SELECT 1 AS n", "CREATE SCHEMA sales", "CREATE TABLE sales.sales AS SELECT 2 AS n",
		"DROP SCHEMA sales CASCADE", "CREATE SCHEMA empty", "CREATE TABLE odd LOCATION '"+warehouse+"/taken.db' AS SELECT 3 AS n")
	wantCSV(t, s.Table("sales"), "n 1")
	for statement, class := range map[string]string{
		"CREATE SCHEMA `../out`": "INVALID_SCHEMA_OR_RELATION_NAME",
		"CREATE SCHEMA parquet":  "INVALID_SCHEMA_OR_RELATION_NAME",
		"CREATE SCHEMA taken":    "LOCATION_ALREADY_EXISTS",
		"CREATE SCHEMA s LOCATION '" + filepath.ToSlash(t.TempDir()) + "'": "UNSUPPORTED_FEATURE",
		"CREATE TABLE t (n INT) LOCATION '" + warehouse + "/empty.db'":     "LOCATION_ALREADY_EXISTS",
	} {
		wantError(t, refusal(t, s, statement), class)
	}
}

func TestNoTableIsMadeWhereDroppingAnotherWouldDeleteIt(t *testing.T) {
	warehouse := filepath.ToSlash(t.TempDir())
	s := sessionIn(t, warehouse)
	wantError(t, refusal(t, s, "CREATE TABLE t (n INT) LOCATION '"+warehouse+"'"), "LOCATION_ALREADY_EXISTS", `the schema "default"`)
	exec(t, s, "CREATE SCHEMA s", "CREATE TABLE s.a AS SELECT 1 AS n", "ALTER TABLE s.a RENAME TO default.b",
		"CREATE TABLE p USING parquet PARTITIONED BY (k) AS SELECT 1 AS n, 2 AS k")
	for _, table := range []string{"t LOCATION '" + warehouse + "/s.db/a/inner'", "delta.`" + warehouse + "/p/deep/inner`"} {
		wantError(t, refusal(t, s, "CREATE TABLE "+table+" AS SELECT 1 AS n"), "LOCATION_ALREADY_EXISTS", "would delete it")
	}
	exec(t, s, "CREATE TABLE part USING parquet LOCATION '"+warehouse+"/p/k=2'",
		"CREATE TABLE beside LOCATION '"+warehouse+"/s.db/beside' AS SELECT 1 AS n")
}

func TestNoWriteMakesAFolderThatDroppingATableWouldDelete(t *testing.T) {
	warehouse := filepath.ToSlash(t.TempDir())
	s, ctx := sessionIn(t, warehouse), t.Context()
	exec(t, s, "CREATE SCHEMA s", "CREATE TABLE s.a AS SELECT 1L AS id", "CREATE TABLE p USING parquet PARTITIONED BY (k) AS SELECT 1L AS id, 2 AS k")
	write := s.Range(1).Write().Mode(dataframe.Append)
	for _, inner := range []string{warehouse + "/s.db/a/inner", warehouse + "/p/k=2/inner"} {
		_, parquetErr := write.Parquet(ctx, inner)
		_, deltaErr := write.Delta(ctx, inner)
		_, appendErr := s.DeltaAt(inner).Append(ctx, s.Range(1))
		_, loadErr := s.DeltaAt(inner).Load(ctx, landing(t, "a.csv", "id\n1\n"), dataframe.LoadOptions{})
		for _, err := range []error{parquetErr, deltaErr, appendErr, loadErr} {
			wantError(t, err, "LOCATION_ALREADY_EXISTS", "would delete it")
		}
	}
	must(write.Delta(ctx, warehouse+"/s.db/a"))(t)
	must(write.Delta(ctx, warehouse+"/s.db/beside"))(t)
	must(write.Parquet(ctx, warehouse+"/p/k=3"))(t)
	wantCSV(t, s.SQL("SELECT (SELECT count(*) FROM s.a) AS a, count(*) AS p FROM p"), "a,p 2,2")
}

func TestShowCreateTableNamesTheSchemaThatAViewWasMadeIn(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "CREATE TABLE t AS SELECT 1 AS n", "CREATE SCHEMA s", "USE s", "CREATE TABLE t AS SELECT 2 AS n",
		"CREATE FUNCTION twice(n INT) RETURN 2 * n", "CREATE VIEW u AS TABLE t",
		"CREATE VIEW v AS WITH t AS (SELECT 'é' AS e, twice(t.n) AS n FROM `t`)\nSELECT n FROM t UNION ALL TABLE u UNION ALL TABLE default.t",
		"USE default")
	shown := must(dataframe.Collect[string](t.Context(), must(s.Exec(t.Context(), "SHOW CREATE TABLE s.v"))(t)))(t)[0]
	exec(t, s, "DROP VIEW s.v", shown)
	wantCSV(t, s.Table("s.v").OrderBy("n"), "n 1 2 4")
}

func TestATablesDefinitionCallsNoStoredFunction(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "CREATE FUNCTION f(n INT) RETURN n + 1", "CREATE TABLE t (n INT)")
	for _, statement := range []string{
		"CREATE TABLE u (n INT CHECK (f(n) > 0))",
		"CREATE TABLE u (n INT, m INT GENERATED ALWAYS AS (f(n)))",
		"CREATE TABLE u (n INT DEFAULT f(1))",
		"ALTER TABLE t ADD CONSTRAINT c CHECK (default.f(n) > 0)",
	} {
		wantError(t, refusal(t, s, statement), "UNSUPPORTED_FEATURE", "the stored function")
	}
}

func TestAStringParameterMayCountRows(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	wantCSV(t, s.SQL("SELECT id FROM range(9) ORDER BY id LIMIT ? OFFSET ?", "2", "3"), "id 3 4")
}

func TestARenamedTableKeepsItsFolderEvenIfThatIsEmpty(t *testing.T) {
	warehouse := t.TempDir()
	s := sessionIn(t, warehouse)
	exec(t, s, "CREATE TABLE a USING parquet AS SELECT 1 AS n", "ALTER TABLE a RENAME TO b")
	if err := os.RemoveAll(filepath.Join(warehouse, "a")); err != nil {
		t.Fatal(err)
	}
	exec(t, s, "CREATE TABLE a USING parquet AS SELECT 2 AS n", "DROP TABLE b")
	wantCSV(t, s.Table("a"), "n 2")
	exec(t, s, "DROP TABLE a", "CREATE TABLE a USING parquet AS SELECT 3 AS n")
	wantCSV(t, s.Read().Parquet(filepath.Join(warehouse, "a")), "n 3")
}

func TestWhatShowCreateTableGivesRuns(t *testing.T) {
	for statement, parts := range map[string][]string{
		"CREATE TABLE s.t (id BIGINT GENERATED BY DEFAULT AS IDENTITY (START WITH 5 INCREMENT BY -2) PRIMARY KEY, " +
			"`select` CHAR(2) NOT NULL DEFAULT 'x' COMMENT 'it\\'s \\${odd}\\n', at TIMESTAMP, day DATE GENERATED ALWAYS AS (date(at)), " +
			"s STRUCT<a: ARRAY<VARCHAR(3)>, m: MAP<STRING, DECIMAL(5,1)>>, CHECK (id < 9)) PARTITIONED BY (day) COMMENT 'c' " +
			"TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')": {"BY -2", "PRIMARY KEY", "CHECK (id < 9)", "VARCHAR(3)", "ChangeDataFeed"},
		"CREATE TABLE s.t (`a b` INT, c INT) CLUSTER BY (c) " +
			"TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableRowTracking' = 'true')": {"`a b`", "CLUSTER BY (c)", "RowTracking"},
		"CREATE TABLE s.t (a INT, p STRING) USING csv OPTIONS (sep '\\t') PARTITIONED BY (p)": {"'sep'", "PARTITIONED BY (p)"},
		"CREATE VIEW s.t (`a b` COMMENT 'one') COMMENT 'v' AS SELECT 1":                       {"`a b` COMMENT 'one'", "AS SELECT 1"},
	} {
		show := func(statement string) string {
			s := sessionIn(t, t.TempDir())
			exec(t, s, "CREATE SCHEMA s", statement)
			return must(dataframe.Collect[string](t.Context(), must(s.Exec(t.Context(), "SHOW CREATE TABLE s.t"))(t)))(t)[0]
		}
		shown := show(statement)
		if again := show(shown); again != shown {
			t.Errorf("%s\nmakes\n%s", shown, again)
		}
		for _, part := range parts {
			if !strings.Contains(shown, part) {
				t.Errorf("want %s in\n%s", part, shown)
			}
		}
	}
}

func TestWhatShoalLacksIsRefusedByName(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	exec(t, s, "CREATE TABLE g (a INT)")
	for statement, cause := range map[string]string{
		"SELECT * FROM iceberg.`x`":                                       "the format iceberg is not supported",
		"CREATE TABLE t (a INT) USING orc":                                "the format orc is not supported",
		"CREATE TABLE t (a INT) USING parqet":                             `did you mean "parquet"?`,
		"CREATE TABLE t (a TIME)":                                         "the type TIME is not supported",
		"SELECT TIME '10:00'":                                             "the type TIME is not supported",
		"CREATE TABLE t (a INT) CLUSTERED BY (a) INTO 4 BUCKETS":          "CLUSTERED BY is not supported",
		"CREATE TABLE t (a INT, CONSTRAINT u UNIQUE (a))":                 "UNIQUE is not supported",
		"CREATE TABLE t (a INT, CONSTRAINT pk PRIMARY KEY (a)) USING csv": "PRIMARY KEY or FOREIGN KEY for a csv table",
		"CREATE OR REFRESH STREAMING TABLE t AS SELECT 1":                 "CREATE STREAMING TABLE is not supported",
		"SELECT * FROM STREAM(g)":                                         "the table function stream is not supported",
		"SELECT * FROM STREAM default.g":                                  "reading a STREAM is not supported",
		"ALTER TABLE g ALTER COLUMN a SET TAGS ('k' = 'v')":               "SET TAGS is not supported",
		"ALTER TABLE g CLUSTER BY AUTO":                                   "CLUSTER BY AUTO is not supported",
		"ALTER TABLE g DROP IF EXISTS PARTITION (a = 1)":                  "DROP PARTITION is not supported",
		"FROM g INSERT INTO g SELECT a":                                   "FROM ... INSERT",
		"COPY g FROM 'a.csv'":                                             "COPY ... FROM",
		"DESCRIBE CATALOG main":                                           "DESCRIBE CATALOG is not supported",
		"SELECT * FROM main.default.g":                                    `there is no catalog "main"`,
		"CREATE TABLE t (a INT) LOCATION 'dbfs:/mnt/t'":                   "dbfs: paths are not supported",
		"SET spark.sql.caseSensitive = true":                              `spark.sql.caseSensitive cannot be "true": that would change answers`,
		"SET ANSI_MODE = false":                                           `ANSI_MODE cannot be "false": that would change answers`,
		"SET spark.sql.legacy.sizeOfNull = true":                          `no setting "spark.sql.legacy.sizeOfNull"`,
	} {
		wantError(t, refusal(t, s, statement), "", cause)
	}
}

func TestNumbersThatStayedTextGetAHintAboutNullValue(t *testing.T) {
	s := sessionIn(t, t.TempDir())
	path := writeFile(t, "a.csv", "name,x,y\nAnn,1,1.5\nBo,NA,2.5\nCy,3,N/A\n")
	exec(t, s, "CREATE TEMP VIEW v AS SELECT * FROM csv.`"+path+"`", "CREATE TABLE t (x INT)")
	for _, statement := range []string{"SELECT sum(x) FROM v", "SELECT x + x FROM v", "INSERT INTO t SELECT x FROM v"} {
		frame, _ := s.Statement(t.Context(), statement) // The frame carries the error.
		wantError(t, failure(t, frame), "", "nullValue = 'NA'")
	}
	wantError(t, failure(t, s.SQL("SELECT y * 2 FROM v")), "CAST_INVALID_INPUT", "only N/A keeps the CSV columns (y)")
	if err := failure(t, s.SQL("SELECT name + name FROM csv.`"+writeFile(t, "b.csv", "name\nAnn\nNA\n")+"`")); strings.Contains(err.Error(), "nullValue") {
		t.Errorf("a column of names gets the hint: %v", err)
	}
}
