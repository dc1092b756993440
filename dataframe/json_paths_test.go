package dataframe_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestPathsReadTogetherGiveWhatEachGivesAlone(t *testing.T) {
	const documents = `(SELECT element_at(array(
		concat('{"a":', id, ',"b":{"c":"x', id % 3, '"},"d":[1,{"e":null}]}'),
		concat('{"b": {"c": [', id, ']}, "a": "q\\\\"uote", "A": 2}'),
		'{"a":1,"a":2}', '{"a":1,"b":', '[{"a":1}]', '', NULL), int(id DIV 3 % 7) + 1) AS j FROM range(500))`
	const paths = `get_json_object(j, '$.a'), get_json_object(j, '$.b.c'), get_json_object(j, '$.b'), j:a, j:B.c,
		get_json_object(j, '$.d[1].e'), get_json_object(j, '$.d[*]'), get_json_object(j, 'no path')`
	together, alone := engineSession(t), engineSession(t, "optimizer.share_json=false")
	for _, query := range []string{
		"SELECT " + paths + " FROM " + documents,
		"SELECT " + paths + ", count(*) FROM " + documents + " GROUP BY ALL",
	} {
		if got, want := fingerprint(t, together, query), fingerprint(t, alone, query); got != want {
			t.Errorf("%s\ngave %s with the rule, and %s without", query, got, want)
		}
	}
}

func TestAUsersOwnPathFunctionIsNotReplaced(t *testing.T) {
	s := engineSession(t)
	must(0, s.Register(dataframe.Func2("get_json_object", func(_, path string) string { return path })))(t)
	must(0, s.Register(dataframe.Func1("json_field", func(document string) string { return document })))(t)
	const documents = ` FROM (SELECT string(id) AS j FROM range(1))`
	wantCSV(t, s.SQL(`SELECT get_json_object(j, '$.a') AS a, get_json_object(j, '$.b') AS b`+documents), "a,b $.a,$.b")
	wantCSV(t, s.SQL(`SELECT json_field(j) AS a`+documents), "a 0")

	s = engineSession(t)
	must(0, s.Register(dataframe.Func1("json_paths", func(document string) string { return document })))(t)
	wantCSV(t, s.SQL(`SELECT get_json_object(j, '$') AS a, get_json_object(j, '$.b') IS NULL AS b`+documents), "a,b 0,true")
}
