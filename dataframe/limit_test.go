package dataframe_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestALimitOfDistinctRowsReadsOnlyWhatItNeeds(t *testing.T) {
	const rows = 1_000_000
	s, table := engineSession(t), "parquet.`"+filepath.Join(t.TempDir(), "t")+"`"
	exec(t, s, fmt.Sprintf("CREATE TABLE %s USING parquet AS SELECT id %% 1000 AS early, id DIV 100000 AS late FROM range(%d)", table, rows))
	for column, readsAll := range map[string]bool{"early": false, "late": true} {
		dataframetest.Equal(t, s.SQL("SELECT count(DISTINCT c) FROM (SELECT DISTINCT "+column+" AS c FROM "+table+" LIMIT 8 OFFSET 1)"), []int{8})
		var read int64
		for _, stage := range s.LastReport().Stages {
			read += stage.RowsIn
		}
		if read >= rows != readsAll {
			t.Errorf("read %d rows for eight values of %s", read, column)
		}
	}
}
