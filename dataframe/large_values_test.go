package dataframe_test

import (
	"testing"
)

func TestLongSequencesAndStringsAreMadeAFewAtATime(t *testing.T) {
	t.Chdir(t.TempDir())
	s := engineSession(t)
	exec(t, s, "CREATE TABLE counts USING parquet AS SELECT IF(id % 100 = 0, 20000000, 3) AS n FROM range(20000)")
	for query, want := range map[string]string{
		"SELECT count(*) AS n FROM (SELECT explode(sequence(1, 5000 + id % 2)) FROM range(4096))": "20482048",
		"SELECT sum(length(repeat(string(id % 10), 30000))) AS n FROM range(4096)":                "122880000",
		// The long sequence is in the column's dictionary, but in no row that passes.
		"SELECT sum(size(sequence(1, n))) AS n FROM counts WHERE n < 10": "59400",
	} {
		var got string
		allocated := allocatedBy(func() { got = csvOf(t, s.SQL(query)) }) >> 20
		if got != "n "+want || allocated > 64 {
			t.Errorf("%s gave %q and allocated %d MB; want %s in little memory", query, got, allocated, want)
		}
	}
}

func TestRepeatedAndLongValuesAreCopiedAFewAtATime(t *testing.T) {
	s := engineSession(t, "slots.count=1", "memory=16MB")
	const long = "(SELECT id, repeat(string(id), 100000) AS s FROM range(2))"
	for query, want := range map[string]string{
		"SELECT max(length(concat(id, repeat('x', 100000)))) AS n FROM range(4096)":                                "100004",
		"SELECT count(*) AS n FROM range(4096) WHERE length(concat(id, repeat('x', 100000))) > 100003":             "3096",
		"SELECT max(length(concat(s, a.id))) AS n FROM range(4096) a JOIN " + long + " b ON a.id % 2 = b.id":       "100004",
		"SELECT count(*) AS n FROM range(2048) a JOIN " + long + " b ON length(concat(s, a.id)) = 100001":          "20",
		"SELECT max(length(concat(s, e))) AS n FROM (SELECT s, explode(sequence(1, 2048)) AS e FROM " + long + ")": "100004",
	} {
		var got string
		allocated := allocatedBy(func() { got = csvOf(t, s.SQL(query)) }) >> 20
		if got != "n "+want || allocated > 64 {
			t.Errorf("%s gave %q and allocated %d MB; want %s in little memory", query, got, allocated, want)
		}
	}
}
