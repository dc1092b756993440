package dataframe_test

import (
	"fmt"
	"testing"
)

// These tests compare expressions that share work among rows with ones that cannot.

func TestFunctionsOfDictionariesGiveWhatTheyGiveForEachRow(t *testing.T) {
	s := engineSession(t)
	table := "parquet.`" + t.TempDir() + "/t`"
	must(s.Exec(t.Context(), `CREATE TABLE `+table+` USING parquet AS SELECT id,
		IF(id % 11 = 0, NULL, 'é' || id % 5) AS a, 'b' || id DIV 7 % 3 AS b, repeat('c', id % 4) AS c,
		slice(array('x', 'longer', NULL, 'ünï', 'y' || id % 3), 1 + id % 3, id % 4) AS tags FROM range(150000)`))(t)
	// A value that passes through this has no dictionary.
	flat := func(e string) string { return fmt.Sprintf("substr(concat(id, %s), length(id) + 1)", e) }
	for coded, plain := range map[string]string{
		"a || '/' || b || '/' || c":              flat("a") + " || '/' || " + flat("b") + " || '/' || " + flat("c"),
		"concat_ws('-', upper(b), a, c)":         "concat_ws('-', upper(" + flat("b") + "), " + flat("a") + ", " + flat("c") + ")",
		"length(a || c)":                         "IF(a IS NULL, NULL, 2 + id % 4)",
		"filter(tags, t -> length(t) < 4)":       "array_except(tags, array('longer', NULL))",
		"transform(tags, (t, i) -> t || b || i)": "transform(tags, (t, i) -> " + flat("t") + " || b || i)",
		"exists(tags, t -> t LIKE '%ï')":         "array_contains(tags, 'ünï')",
	} {
		wantCSV(t, s.SQL(fmt.Sprintf("SELECT count_if(NOT (%s <=> %s)) AS wrong FROM %s", coded, plain, table)), "wrong 0")
	}
}

func TestTimesOfOnePeriodAreFormattedAlikeOnlyWhereTheyAre(t *testing.T) {
	// Lord Howe's clocks go back by half an hour, and Kathmandu's are 45 minutes off the hour.
	for _, zone := range []string{"UTC", "Australia/Lord_Howe", "Asia/Kathmandu", "America/New_York"} {
		s := engineSession(t)
		must(s.Exec(t.Context(), "SET TIME ZONE '"+zone+"'"))(t)
		for _, pattern := range []string{"yyyy-MM-dd", "E a", "dd HH XXX", "h:mm", "ss", "D z"} {
			// The fraction of a second, which is cut off again, makes each row a period of its own.
			query := fmt.Sprintf(`SELECT count_if(date_format(ts, '%[1]s') != substr(date_format(ts, 'S|%[1]s'), 3)) AS wrong
				FROM (SELECT timestamp_seconds(start + id * 97) AS ts FROM range(4000), VALUES (-200000), (1712300000), (1730500000) t(start))`,
				pattern)
			wantCSV(t, s.SQL(query), "wrong 0")
		}
	}
}
