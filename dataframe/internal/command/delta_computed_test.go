package command_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

const violation = "DELTA_VIOLATE_CONSTRAINT"

func TestEveryWriteComputesOrChecksAGeneratedColumn(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT, twice BIGINT GENERATED ALWAYS AS (n * 2), "+
		"n INT) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')")
	source := t.TempDir()
	put(t, source+"/a.csv", "id,n\n5,5\n")
	must(l.table.Append(t.Context(), l.sql("SELECT 4 AS id, 4 AS n")))(t)
	l.exec("INSERT INTO {t} (id, n) VALUES (1, 1)", "INSERT INTO {t} VALUES (2, 4, 2)", "INSERT INTO {t} VALUES (3, DEFAULT, 3)",
		"COPY INTO {t} FROM '"+source+"' FILEFORMAT = CSV", "UPDATE {t} SET n = 10 WHERE id = 1",
		"UPDATE {t} SET n = 20, twice = 40 WHERE id = 2",
		"MERGE INTO {t} t USING (VALUES (3, 30), (6, 6)) s(id, n) ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT "+
			"MATCHED THEN INSERT *",
		`MERGE INTO {t} t USING (VALUES (4), (5), (7)) s(id) ON t.id = s.id WHEN MATCHED AND t.id = 4 THEN DELETE
			WHEN MATCHED THEN UPDATE SET n = NULL WHEN NOT MATCHED THEN INSERT VALUES (s.id, 14, 7)`)
	l.want("SELECT id, coalesce(twice, 0) FROM {t} ORDER BY id", "1,20 2,40 3,60 5,0 6,12 7,14")
	l.exec("UPDATE {t} SET n = CAST(rand() * 1000 AS INT)", "OPTIMIZE {t}", "ALTER TABLE {t} RENAME COLUMN twice TO doubled")
	l.want("SELECT count_if(doubled = n * 2) FROM {t}", "6")

	l.refuses("INSERT INTO {t} VALUES (8, NULL, 8)", violation)
	l.refuses("UPDATE {t} SET doubled = -1", violation)
	l.refuses("MERGE INTO {t} USING range(1) ON false WHEN NOT MATCHED THEN INSERT VALUES (8, 1, 8)", violation)
	l.refuses("INSERT INTO {t} VALUES (8, DEFAULT, 8), (9, 18, 9)", "UNSUPPORTED_FEATURE")
	l.refuses("ALTER TABLE {t} DROP COLUMN n", "DELTA_CONSTRAINT_DEPENDENT")
	l.refuses("ALTER TABLE {t} RENAME COLUMN n TO m", "DELTA_CONSTRAINT_DEPENDENT")
	l.refuses("ALTER TABLE {t} ALTER COLUMN n TYPE BIGINT", "DELTA_GENERATED_COLUMNS_DEPENDENT")
	l.refuses("ALTER TABLE {t} ADD COLUMN m INT GENERATED ALWAYS AS (n)", "UNSUPPORTED_FEATURE")
}

func TestFaultyComputedColumnsAreRefused(t *testing.T) {
	for column, class := range map[string]string{
		"g DOUBLE GENERATED ALWAYS AS (rand()))":                           "DELTA_NON_DETERMINISTIC",
		"g DATE GENERATED ALWAYS AS (current_date()))":                     "DELTA_NON_DETERMINISTIC",
		"g TIMESTAMP GENERATED ALWAYS AS (current_timestamp))":             "DELTA_NON_DETERMINISTIC",
		"g INT GENERATED ALWAYS AS (m))":                                   "UNRESOLVED_COLUMN",
		"g INT GENERATED ALWAYS AS (g + 1))":                               "DELTA_INVALID_GENERATED",
		"g INT GENERATED ALWAYS AS (n / 2))":                               "DELTA_GENERATED_COLUMNS_EXPR_TYPE",
		"g INT GENERATED ALWAYS AS (n) DEFAULT 1)":                         "INVALID_SQL_SYNTAX",
		"g INT GENERATED ALWAYS AS IDENTITY)":                              "DELTA_IDENTITY_COLUMNS_UNSUPPORTED",
		"g BIGINT GENERATED ALWAYS AS IDENTITY (INCREMENT BY 0))":          "DELTA_IDENTITY_COLUMNS_ILLEGAL_STEP",
		"g BIGINT GENERATED ALWAYS AS IDENTITY) PARTITIONED BY (g)":        "DELTA_IDENTITY_COLUMNS_PARTITION",
		"g BIGINT GENERATED ALWAYS AS IDENTITY) USING parquet":             "UNSUPPORTED_FEATURE",
		"g BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY": "PARSE_SYNTAX_ERROR",
	} {
		newWarehouse(t).refuses("CREATE TABLE t (n INT, "+column, class)
	}
}

// The table keeps no statistics, so only the partitions can rule files out. It is read far from the writer's zone.
func TestAFilterOnTheSourceOfAGeneratedPartitionSkipsFiles(t *testing.T) {
	for _, c := range []struct{ source, partitions string }{
		{"TIMESTAMP", "p DATE GENERATED ALWAYS AS (CAST(at AS DATE))"},
		{"TIMESTAMP", "p STRING GENERATED ALWAYS AS (date_format(at, 'yyyy-MM-dd-HH'))"},
		{"TIMESTAMP", "p TIMESTAMP GENERATED ALWAYS AS (date_trunc('MONTH', at))"},
		{
			"TIMESTAMP_NTZ", "p INT GENERATED ALWAYS AS (year(at)), m INT GENERATED ALWAYS AS (month(at)), " +
				"h INT GENERATED ALWAYS AS (hour(at))",
		},
		{"DATE", "p DATE GENERATED ALWAYS AS (trunc(at, 'MM'))"},
	} {
		l := newLake(t, "SET TIME ZONE 'Pacific/Kiritimati'",
			fmt.Sprintf("CREATE TABLE {t} (id INT, at %s) PARTITIONED BY (%s) TBLPROPERTIES ('delta.dataSkippingNumIndexedCols' = '0')", c.source, c.partitions),
			fmt.Sprintf("INSERT INTO {t} (id, at) SELECT id, CAST(at AS %s) FROM VALUES (1, '1969-12-31 23:30:00'), (2, "+
				"'2024-02-29 23:59:59'), "+
				"(3, '2024-03-01 00:00:00'), (4, '2024-08-01 12:00:00') v(id, at)", c.source),
			"SET TIME ZONE 'Pacific/Pago_Pago'")
		for id, at := range must(dataframe.Collect[string](t.Context(), l.sql("SELECT string(at) FROM {t} ORDER BY id")))(t) {
			query := fmt.Sprintf("SELECT id FROM {t} WHERE at = %s '%s'", c.source, at)
			l.want(query, fmt.Sprint(id+1))
			opened := func(call storetest.Call) error {
				if id < 3 && call.Op == "Open" && regexp.MustCompile(`2024-0(8|7-31)|m=8`).MatchString(call.Path) {
					t.Errorf("%s read %s", query, call.Path)
				}
				return nil
			}
			elsewhere := strings.ReplaceAll("CREATE TABLE delta.`"+t.TempDir()+"` AS "+query, `\`, "/")
			check(t, l.through(&storetest.Faulty{Store: store.Local, Before: opened}, elsewhere))
		}
	}
}

const keysByRow = "SELECT k, n FROM {t} ORDER BY n"

func TestIdentityValuesAreNeverGivenOutTwice(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (k BIGINT GENERATED ALWAYS AS IDENTITY (START WITH -10 INCREMENT BY -5), n BIGINT)",
		"INSERT INTO {t} (n) VALUES (1), (2)", "INSERT INTO {t} VALUES (DEFAULT, 3)",
		"MERGE INTO {t} t USING (VALUES (3), (4)) s(n) ON t.n = s.n WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
		"UPDATE {t} SET n = 0 WHERE n = 1")
	l.want(keysByRow, "-10,0 -15,2 -20,3 -25,4")
	l.exec("RESTORE {t} TO VERSION AS OF 1", "INSERT INTO {t} (n) VALUES (5)")
	l.want(keysByRow, "-10,1 -15,2 -30,5")
	l.exec("TRUNCATE TABLE {t}", "INSERT OVERWRITE {t} (n) VALUES (6)")
	l.want(keysByRow, "-35,6")

	l.refuses("INSERT INTO {t} VALUES (1, 1)", "DELTA_IDENTITY_COLUMNS_EXPLICIT")
	l.refuses("MERGE INTO {t} USING range(1) ON false WHEN NOT MATCHED THEN INSERT VALUES (1, 1)", "DELTA_IDENTITY_COLUMNS_EXPLICIT")
	l.refuses("UPDATE {t} SET k = 1", "DELTA_IDENTITY_COLUMNS_UPDATE")
	l.refuses("MERGE INTO {t} t USING {t} s ON t.n = s.n WHEN MATCHED THEN UPDATE SET *", "DELTA_IDENTITY_COLUMNS_UPDATE")

	l.exec("CREATE OR REPLACE TABLE {t} (k BIGINT GENERATED BY DEFAULT AS IDENTITY, n BIGINT)", "INSERT INTO {t} VALUES (-7, -1)",
		"INSERT INTO {t} (n) SELECT id FROM range(0, 50000, 1, 7)")
	l.want("SELECT count(DISTINCT k), min(k), max(k) FROM {t}", "50001,-7,50000")
	l.exec("CREATE OR REPLACE TABLE {t} (k BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 9223372036854775806), n BIGINT)")
	l.refuses("INSERT INTO {t} (n) VALUES (1), (2), (3)", "ARITHMETIC_OVERFLOW")
	l.exec("INSERT INTO {t} (n) VALUES (1), (2)")
	l.refuses("INSERT INTO {t} (n) VALUES (3)", "ARITHMETIC_OVERFLOW")
}

func TestWritersOfAnIdentityColumnRace(t *testing.T) {
	const create, rival = "CREATE TABLE {t} (k BIGINT GENERATED ALWAYS AS IDENTITY, n BIGINT)", "INSERT INTO {t} (n) VALUES (2)"
	const upsert = "MERGE INTO {t} t USING (VALUES (3)) s(n) ON t.n = s.n WHEN NOT MATCHED THEN INSERT *"
	for statement, want := range map[string]string{
		"INSERT INTO {t} (n) VALUES (3)": "1,1 2,2 3,3", upsert: "1,1 2,2 3,3",
		"UPDATE {t} SET n = n * 10": "1,10 2,20", "ALTER TABLE {t} SET TBLPROPERTIES ('a' = 'b')": "1,1 2,2",
	} {
		l := newLake(t, create, "INSERT INTO {t} (n) VALUES (1)")
		check(t, l.losingTo(statement, rival))
		l.want(keysByRow, want)
		l.exec("INSERT INTO {t} (n) VALUES (99)")
		l.want("SELECT count(*) = count(DISTINCT k) FROM {t}", "true")
	}

	// Taking fresh values must not turn into overwriting the rival's rows.
	wantClass(t, newLake(t, create).losingTo("INSERT OVERWRITE {t} (n) VALUES (3)", rival), "DELTA_CONCURRENT_APPEND")

	// A MERGE that keeps losing takes values far ahead, and then commits in spite of the next append.
	l := newLake(t, create)
	check(t, l.losingRounds(upsert, []string{rival}, []string{rival}, []string{rival}))
	l.exec("INSERT INTO {t} (n) VALUES (4)")
	l.want("SELECT k, n FROM {t} ORDER BY k", "1,2 2,2 3,2 16777219,3 16777220,4")

	l = newLake(t, create)
	together(t, 6, func(int) error { return lakeAt(t, l.dir).try("INSERT INTO {t} (n) SELECT id FROM range(10)") })
	l.want("SELECT count(*), count(DISTINCT k) FROM {t}", "60,60")
	if s := l.snapshot(); len(l.dataFiles()) != len(s.Files) {
		t.Errorf("lost attempts left files behind: %v", must(os.ReadDir(l.dir))(t))
	}
}
