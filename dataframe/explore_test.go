package dataframe_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestAQuotedPathIsReadInItsOwnFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	s := dataframetest.Session(t)
	rows := s.SQL("SELECT id, 'k' || id % 2 AS k FROM range(4)")
	for _, format := range []string{"delta", "parquet", "csv", "json"} {
		path := "lake/" + format
		must(rows.Write().Format(format).PartitionBy("k").Save(t.Context(), path))(t)
		wantCSV(t, s.SQL("SELECT sum(t.id) AS n FROM '"+path+"' t WHERE k = 'k1'"), "n 4")
		wantCSV(t, must(s.Exec(t.Context(), "DESCRIBE '"+path+"/'"))(t).Select("col_name"), "col_name id k")
	}
	exec(t, s, "DELETE FROM delta.`lake/delta` WHERE id > 0", "COPY (SELECT 1 AS a) TO 'mixed/a.parquet'", "COPY (SELECT 1 AS a) TO 'mixed/a.csv'")
	wantCSV(t, s.SQL("FROM 'lake/delta'"), "id,k 0,k0")
	wantCSV(t, s.SQL("SELECT count(*) AS n FROM 'lake/delta' VERSION AS OF 0"), "n 4")
	wantCSV(t, must(s.Exec(t.Context(), "DESC 'mixed/a.parquet'"))(t), "col_name,data_type,comment a,int,")
	exec(t, s, "COPY (SELECT 1 AS a) TO 'nested/inner/a.csv'")
	wantCSV(t, s.SQL("FROM 'nested' WITH (recursiveFileLookup = true)"), "a 1")
	wantError(t, failure(t, s.SQL("FROM 'mixed'")), "UNABLE_TO_INFER_SCHEMA", "csv, parquet")
	// A partition's folder still holds the files of deleted rows.
	wantError(t, failure(t, s.SQL("FROM 'lake/delta/k=k1'")), "DELTA_INVALID_FORMAT")
}

func TestSummarize(t *testing.T) {
	s := dataframetest.Session(t)
	exec(t, s, `CREATE TEMP VIEW v AS SELECT id, nullif(chr(96 + id), 'c') AS s, date_add(DATE '2024-01-01', int(id)) AS d, map(1, id) AS m
		FROM range(1, 4)`)
	want := strings.Join([]string{
		"column_name,column_type,min,max,approx_unique,avg,std,q25,q50,q75,count,null_percentage",
		"id,bigint,1,3,3,2.0,1.0,1,2,3,3,0.00",
		"s,string,a,b,2,,,,,,3,33.33",
		"d,date,2024-01-02,2024-01-04,3,,,2024-01-02,2024-01-03,2024-01-04,3,0.00",
		`m,"map<int,bigint>",,,,,,,,,3,0.00`,
	}, " ")
	for _, text := range []string{"SUMMARIZE v", "summarize TABLE v", "SUMMARIZE SELECT * FROM v", "FROM (SUMMARIZE v)", "SUMMARIZE (FROM v)"} {
		wantCSV(t, s.SQL(text), want)
	}
	wantCSV(t, s.SQL("SELECT column_name, max FROM (SUMMARIZE SELECT 1 AS a, 2 AS a)"), "column_name,max a,1 a,2")
	wantCSV(t, s.SQL("SELECT min, count, null_percentage FROM (SUMMARIZE range(0))"), "min,count,null_percentage ,0,")
	wantCSV(t, s.SQL("SELECT max FROM (SUMMARIZE '"+writeFile(t, "n.csv", "n\n9\n10\n")+"')"), "max 10")
	wantCSV(t, s.SQL(`SELECT count(*) AS n FROM (SUMMARIZE SELECT NULL, true, 1Y, 1.5, 1.5F, double('NaN'), x'00', now(), localtimestamp(),
		INTERVAL 1 DAY, INTERVAL 1 YEAR, array(1), struct(1), parse_json('1'), CAST('a' AS CHAR(3)))`), "n 15")
	// The word is not reserved.
	wantCSV(t, s.SQL("SELECT (summarize + 1) AS a, (summarize IS NULL) AS b, (summarize) AS c FROM VALUES (1) t(summarize)"), "a,b,c 2,false,1")
}
