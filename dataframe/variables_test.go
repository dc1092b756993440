package dataframe_test

import (
	"database/sql"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestSessionVariablesHoldTypedValues(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "DECLARE a, b INT DEFAULT 1", "DECLARE VARIABLE point = named_struct('x', 1.5, 'tags', array('p'))",
		"SET VAR b = '2'", "SET VAR a = b, b = a")
	wantCSV(t, s.SQL("SELECT a, session.b, point.x, system.session.point.tags[0] AS tag, a + b"), "a,b,x,tag,(a + b) 2,1,1.5,p,3")
	wantCSV(t, s.SQL("SELECT a, session.a AS v FROM VALUES (7) t(a) GROUP BY a, b ORDER BY b LIMIT b"), "a,v 7,2")

	before := s.SQL("SELECT a")
	exec(t, s, "CREATE TEMP VIEW now AS SELECT a", "SET VAR (a, b) = (SELECT max(id), count(*) FROM range(9))")
	wantCSV(t, before, "a 2")
	wantCSV(t, s.SQL("SELECT *, b FROM now"), "a,b 8,9")

	_, err := s.Exec(t.Context(), "SET VAR a = 0, b = 'many'")
	wantError(t, err, "CAST_INVALID_INPUT")
	exec(t, s, "SET VAR b = DEFAULT")
	wantCSV(t, s.SQL("SELECT a, b"), "a,b 8,1")
}

func TestVariablesInStatementsThatChangeTables(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, "DECLARE suffix = 'eu'", "DECLARE k = 2", "DECLARE total BIGINT",
		"CREATE TABLE IDENTIFIER('sales_' || suffix) AS SELECT id, 0 AS n FROM range(4)",
		"UPDATE IDENTIFIER(concat('sales_', suffix)) SET n = k WHERE id >= k",
		"EXECUTE IMMEDIATE 'DELETE FROM IDENTIFIER(:t) WHERE id = :k' USING ('sales_' || suffix AS t, k)",
		"EXECUTE IMMEDIATE 'SELECT sum(n) * ? FROM sales_' || suffix INTO total USING (1 + 1) * 5")
	wantCSV(t, s.SQL("SELECT total, IDENTIFIER('su' || :rest) AS s", sql.Named("rest", "ffix")), "total,s 20,eu")

	for statement, class := range map[string]string{
		"CREATE VIEW v AS SELECT k":                                 "INVALID_TEMP_OBJ_REFERENCE",
		"CREATE VIEW v AS FROM IDENTIFIER('sales_' || suffix)":      "UNSUPPORTED_FEATURE",
		"CREATE TABLE d (n INT DEFAULT k) USING parquet":            "INVALID_",
		"CREATE TABLE g (n INT, m INT GENERATED ALWAYS AS (n + k))": "UNRESOLVED_COLUMN",
		"ALTER TABLE sales_eu ADD CONSTRAINT small CHECK (n <= k)":  "UNRESOLVED_COLUMN",
		"SELECT IDENTIFIER(k)":                                      "NOT_A_CONSTANT_STRING",
		"SELECT IDENTIFIER(uuid())":                                 "NOT_A_CONSTANT_STRING",
		"DECLARE nothing":                                           "INVALID_SQL_SYNTAX",
		"DECLARE q = (SELECT 1)":                                    "INVALID_DEFAULT_VALUE",
		"SET k = 3":                                                 "UNSUPPORTED_FEATURE",
		"SET VAR k = 1, K = 2":                                      "DUPLICATE_ASSIGNMENTS",
		"SET VAR (k, total) = (SELECT 1)":                           "ASSIGNMENT_ARITY_MISMATCH",
		"SET VAR (k) = (SELECT id FROM range(100000000000))":        "ROW_SUBQUERY_TOO_MANY_ROWS",
		"EXECUTE IMMEDIATE 'EXECUTE IMMEDIATE \"SELECT 1\"'":        "NESTED_EXECUTE_IMMEDIATE",
		"EXECUTE IMMEDIATE 'DROP TABLE sales_eu' INTO k":            "INVALID_STATEMENT_FOR_EXECUTE_INTO",
		"EXECUTE IMMEDIATE 'SELECT ?, :k' USING k":                  "INVALID_QUERY_MIXED_QUERY_PARAMETERS",
		"EXECUTE IMMEDIATE 'SELECT :a' USING 1 AS a, 2 AS a":        "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES",
		"EXECUTE IMMEDIATE CAST(NULL AS STRING)":                    "NULL_QUERY_STRING_EXECUTE_IMMEDIATE",
	} {
		t.Run(statement, func(t *testing.T) {
			_, err := s.Exec(t.Context(), statement)
			wantError(t, err, class)
		})
	}
}

func TestASliceIsBoundForIn(t *testing.T) {
	s := dataframetest.Session(t)
	const matching = "SELECT count_if(id IN (?)) AS n FROM range(5)"
	wantCSV(t, s.SQL(matching, []int{1, 3, 99}), "n 2")
	wantCSV(t, s.SQL(matching, []any{int64(1), nil}), "n 1")
	wantCSV(t, s.SQL(matching, []int{}), "n 0")
	wantCSV(t, s.SQL(matching, make([]int64, 100_000)), "n 1")
	wantCSV(t, s.SQL("SELECT count(*) AS n FROM range(5) WHERE id NOT IN (?)", []int(nil)), "n 5")
	wantCSV(t, s.SQL("SELECT 'b' IN ('x', :names) AS hit", sql.Named("names", []string{"a', 'b"})), "hit false")
	wantCSV(t, s.SQL("SELECT array(1, 2) IN (?) AS whole, array(1, 2) IN (?) AS among, X'01' IN (?) AS bytes",
		[]int{1, 2}, [][]int{{3}, {1, 2}}, []byte{1}), "whole,among,bytes true,true,true")
}
