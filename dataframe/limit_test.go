package dataframe_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestALimitOfDistinctRowsReadsOnlyWhatItNeeds(t *testing.T) {
	const rows = 1_000_000
	s := engineSession(t)
	table := "parquet.`" + filepath.Join(t.TempDir(), "t") + "`"
	exec(t, s, fmt.Sprintf("CREATE TABLE %s USING parquet AS SELECT id %% 1000 AS early, id DIV 100000 AS late FROM range(%d)",
		table, rows))
	for column, readsAll := range map[string]bool{"early": false, "late": true} {
		dataframetest.Equal(t,
			s.SQL("SELECT count(DISTINCT c) FROM (SELECT DISTINCT "+column+" AS c FROM "+table+" LIMIT 8 OFFSET 1)"), []int{8})
		var read int64
		for _, stage := range s.LastReport().Stages {
			read += stage.RowsIn
		}
		if read >= rows != readsAll {
			t.Errorf("read %d rows for eight values of %s", read, column)
		}
	}
}

func TestATopNSkipsWhatItsSampleRulesOut(t *testing.T) {
	s := engineSession(t)
	table := "parquet.`" + filepath.Join(t.TempDir(), "t") + "`"
	exec(t, s, "CREATE TABLE "+table+" USING parquet AS SELECT /*+ REPARTITION_BY_RANGE(40, id) */ id, nullif(id, 20011) AS n, "+
		"IF(id = 30011, double('NaN'), id / 7) AS f, lpad(id DIV 2, 6, '0') AS s FROM range(80000)")
	for _, order := range []string{"%s", "%s DESC", "%s NULLS LAST", "%s DESC NULLS FIRST"} {
		for _, column := range []string{"id", "n", "f", "s"} {
			query := "SELECT * FROM " + table + " ORDER BY " + order + ", id LIMIT 3"
			want := fingerprint(t, s, fmt.Sprintf(query, "coalesce("+column+", "+column+")"))
			if got := fingerprint(t, s, fmt.Sprintf(query, column)); got != want {
				t.Errorf(query+"\ngot %s, want %s", column, got, want)
			}
			if report := s.LastReport(); column == "id" && report.Scans[0].Files > 1 {
				t.Errorf("read too much:\n%s", report)
			}
		}
	}
}
