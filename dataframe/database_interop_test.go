//go:build interop && unix

package dataframe_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/testserver/postgrestest"
)

func TestPostgres(t *testing.T) {
	db, _ := postgrestest.Start(t)
	s := must(dataframe.Open(t.Context()))(t)
	defer s.Close()

	kinds := s.Read().Database(db, dataframe.DatabaseQuery{Args: []any{"é"},
		SQL: `SELECT true b, 1::int2 s, 2 i, 9007199254740993 l, 0.1::float4 f, 'NaN'::float8 d,
		12345678901234567890.12::numeric(22,2) m, 1.5 n, $1::text t, 'ab'::bytea raw, date '0001-01-01' AS day, timestamp '2024-03-31 02:30:00.000001' wall,
		timestamptz '2024-01-01 00:00+01' at, '{"a": 1}'::jsonb j, NULL::int4 nothing -- all kinds`})
	if got, want := must(kinds.Schema(t.Context()))(t).
		String(), "b boolean, s smallint, i int, l bigint, f float, d double, m decimal(22,2), n decimal(38,18), "+
		"t string, raw binary, day date, wall timestamp_ntz, at timestamp, j string, nothing int"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	wantCSV(t, kinds, "b,s,i,l,f,d,m,n,t,raw,day,wall,at,j,nothing "+
		"true,1,2,9007199254740993,0.1,NaN,12345678901234567890.12,1.500000000000000000,"+
		`é,YWI=,0001-01-01,2024-03-31T02:30:00.000001,2023-12-31T23:00:00.000Z,"{""a"": 1}",`)

	must(db.Exec(`CREATE TABLE t AS SELECT n, nullif(n, 7) "Key", date '2020-01-01' + n % 999 AS day, to_timestamp(n * 1000) at FROM generate_series(1, 50000) n`))(t)
	db.SetMaxIdleConns(10)
	for _, column := range []string{"key", "day", "at"} {
		split := s.Read().Database(db, dataframe.DatabaseQuery{SQL: "SELECT * FROM t;", SplitBy: column, Parts: 7, Connections: 1})
		wantCSV(t, split.SelectExpr("count(*) AS rows", "sum(n) AS total"), "rows,total 50000,1250025000")
	}
	if open := db.Stats().OpenConnections; open != 1 {
		t.Errorf("%d connections were opened", open)
	}
	wantCSV(t, s.Read().Database(db, dataframe.DatabaseQuery{SQL: "SELECT n FROM t WHERE false", SplitBy: "n"}), "n")
	wantError(t, failure(t, s.Read().Schema("n tinyint").Database(db, dataframe.DatabaseQuery{SQL: "SELECT n FROM t"})),
		"CAST_INVALID_INPUT", "128")
	wantError(t, failure(t, s.Read().Database(db, dataframe.DatabaseQuery{SQL: "SELECT * FROM missing"})), "FAILED_JDBC", "missing")
}
