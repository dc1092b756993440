package server_test

import (
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	_ "github.com/shoal-engine/shoal/dataframe/sparkconnect" // for dataframe.Remote
)

// remoteSession is Shoal's own client of a new server.
func remoteSession(t *testing.T) *dataframe.Session {
	s := start(t)
	return dataframetest.Session(t, dataframe.Remote(s.URL+";token="+s.Token))
}

func TestRemoteStatementsGiveTheLocalAnswers(t *testing.T) {
	data, err := filepath.Abs("../../examples/data")
	check(t, err)
	local, remote := dataframetest.Session(t), remoteSession(t)
	for _, statement := range []string{
		"CREATE TABLE t USING delta AS SELECT id, id % 2 AS odd, named_struct('a', array(id)) AS nested FROM range(10)",
		"DELETE FROM t WHERE id > 5",
		"UPDATE t SET odd = 7 WHERE id = 0",
		"MERGE INTO t USING (SELECT 9L AS id) AS new ON t.id = new.id WHEN NOT MATCHED THEN INSERT (id, odd) VALUES (new.id, 1)",
		"CREATE TABLE plain USING parquet AS SELECT id FROM t",
		"INSERT OVERWRITE plain SELECT id + 1 FROM plain",
		"CREATE VIEW v AS SELECT * FROM plain WHERE id > 2",
	} {
		for _, session := range []*dataframe.Session{local, remote} {
			if _, err := session.Exec(t.Context(), statement); err != nil {
				t.Errorf("%s: %v", statement, err)
			}
		}
	}
	for _, query := range []string{
		"SELECT * FROM t",
		"SELECT * FROM v",
		"SELECT odd, sum(id) AS total FROM t VERSION AS OF 0 GROUP BY ROLLUP (odd)",
		"SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY odd ORDER BY id) = 1",
		"SELECT * FROM csv.`" + filepath.Join(data, "orders") + "`",
	} {
		t.Run(query, func(t *testing.T) { dataframetest.EqualFrames(t, remote.SQL(query), local.SQL(query)) })
	}
	_, err = remote.SQL("SELECT 1 / id FROM t").CollectTable(t.Context())
	wantError(t, err, "DIVIDE_BY_ZERO")
}

func TestRemoteFilesAndLocalRows(t *testing.T) {
	remote := remoteSession(t)
	for _, format := range []string{"parquet", "csv", "json", "delta"} {
		t.Run(format, func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "out")
			for _, words := range [][]string{{"old"}, {"a, b", `"c"`}} {
				_, err := dataframe.FromSlice(remote, words).Write().Mode(dataframe.Overwrite).Format(format).Save(t.Context(), folder)
				check(t, err)
			}
			dataframetest.Equal(t, remote.Read().Format(format).Load(folder), []string{"a, b", `"c"`})
		})
	}
}
