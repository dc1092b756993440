package dataframe_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestSharedScansKeepTheAnswers(t *testing.T) {
	dir := t.TempDir()
	on := engineSession(t)
	off := engineSession(t, "adaptive.share_scans=false")
	for name, query := range map[string]string{
		"sales": "SELECT nullif(id * 31 % 4001, 9) AS item, id % 7 AS shop, nullif(id % 13, 5) AS n, id AS price FROM range(40000)",
		"items": "SELECT nullif(id, 50) AS item, id % 50 AS kind FROM range(4000)",
	} {
		path := filepath.Join(dir, name)
		exec(t, on, fmt.Sprintf("CREATE TABLE parquet.`%s` USING parquet AS %s", path, query))
		for _, s := range []*dataframe.Session{on, off} {
			exec(t, s, fmt.Sprintf("CREATE TEMP VIEW %s AS SELECT * FROM parquet.`%s`", name, path))
		}
	}
	shared := 0
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 11))
		pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
		sales := func() string {
			return "(SELECT * FROM sales WHERE " + pick("true", "true", "shop < 5",
				"shop < 5 AND n > 2", "n != 0 AND price / n > 900") + ")"
		}
		join := func() string { return pick("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN") }
		few := "(SELECT item FROM items WHERE kind = 0)"
		query := pick(
			fmt.Sprintf("SELECT price FROM %[1]s WHERE item %% 9 = 1 AND shop = 3 AND n > (SELECT avg(n) FROM %[2]s WHERE "+
				"shop = 3 AND item %% 9 = 1) %[3]s",
				sales(), sales(), pick("", "ORDER BY price LIMIT 3")),
			fmt.Sprintf("SELECT a.item, price FROM %s i %s %s a ON a.item = i.item WHERE a.n < (SELECT avg(n) FROM %s WHERE item = i.item)", few, join(), sales(), sales()),
			fmt.Sprintf("SELECT * FROM %s i WHERE %s EXISTS (SELECT 1 FROM %s WHERE item = i.item AND n > i.item %% 20) AND "+
				"%s EXISTS (SELECT 1 FROM %s WHERE item = i.item AND n = i.item %% 13)",
				few, pick("", "NOT"), sales(), pick("", "NOT"), sales()),
			fmt.Sprintf("SELECT shop, price FROM %s a %s %s i USING (item) UNION ALL SELECT shop, n FROM %s a %s %s i USING (item)", sales(), join(), few, sales(), join(), few),
			fmt.Sprintf("SELECT a.n, b.price FROM %s i %s %s a ON i.item = a.item %s %s b ON b.item %s %s.item",
				few, join(), sales(), join(), sales(), pick("=", "=", "<=>"), pick("a", "i")),
		)
		if got, want := fingerprint(t, on, query), fingerprint(t, off, query); got != want {
			t.Fatalf("%s\ngave %s with the rule, and %s without", query, got, want)
		}
		if slices.ContainsFunc(on.LastReport().Decisions(), func(d dataframe.Decision) bool { return d.Rule == "adaptive.share_scans" }) {
			shared++
		}
	}
	if shared < 15 {
		t.Errorf("only %d queries shared a scan", shared)
	}
}

func TestScansWithDifferentFiltersShareARead(t *testing.T) {
	table := "parquet.`" + filepath.Join(t.TempDir(), "visits") + "`"
	on, off := engineSession(t), engineSession(t, "adaptive.share_scans=false")
	exec(t, on, "CREATE TABLE "+table+" USING parquet AS "+
		"SELECT md5(string(id DIV 40)) AS visit, nullif(id * 7 % 41, 3) AS step, id FROM range(40000)")
	shared := 0
	for _, filters := range [][2]string{
		{"step = 1", "step = 2"}, {"step = 1", "step IS NULL"}, {"step = 1", "step IN (1, 2)"}, {"step = 1", "step = 99"},
	} {
		for _, join := range []string{"JOIN", "LEFT JOIN", "FULL JOIN"} {
			query := fmt.Sprintf("SELECT a.id, b.id FROM (SELECT * FROM %[1]s WHERE %[2]s) a %[3]s (SELECT * FROM %[1]s WHERE %[4]s) b USING (visit)",
				table, filters[0], join, filters[1])
			if got, want := fingerprint(t, on, query), fingerprint(t, off, query); got != want {
				t.Errorf("%s\ngave %s with the rule, and %s without", query, got, want)
			}
			if slices.ContainsFunc(on.LastReport().Decisions(), func(d dataframe.Decision) bool { return d.Rule == "adaptive.share_scans" }) {
				shared++
			}
		}
	}
	if shared == 0 {
		t.Error("no query shared a scan")
	}
}
