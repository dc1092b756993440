package dataframe_test

import "testing"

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
