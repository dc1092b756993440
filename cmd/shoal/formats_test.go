package main

import (
	"os"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// The files in testdata/formats stand for what users have stored. Add to them for a new version, and never write them again.
func useStoredFormats(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/formats")))
	t.Chdir(dir)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRows runs a script, and compares its lines of CSV, joined by spaces.
func wantRows(t *testing.T, script, want string) {
	t.Helper()
	if got := shoal(t.Context(), "", "sql", "--format", "csv", "-e",
		script); got.status != 0 || strings.Join(strings.Fields(got.stdout), " ") != want {
		t.Errorf("%s\ngot %+v, want %s", script, got, want)
	}
}

func TestAStoredCatalogOpens(t *testing.T) {
	useStoredFormats(t)
	t.Setenv("SHOAL_WAREHOUSE", "catalog")
	wantRows(t, "INSERT INTO stock (item, shop) VALUES ('tack', 'south'); SELECT * FROM doubled ORDER BY 1", "what,twice nail,6 tack,10")
}

func TestStoredSchemasOpen(t *testing.T) {
	useStoredFormats(t)
	t.Setenv("SHOAL_WAREHOUSE", "schemas")
	wantRows(t, "CREATE TABLE shop.draft USING csv AS SELECT 9 AS n; SELECT * FROM shop.doubled", "n 6")
}

func TestAStoredJournalIsReadAndThenCarriedOut(t *testing.T) {
	useStoredFormats(t)
	wantRows(t, "SELECT * FROM csv.`journal`", "id 2")
	wantRows(t, "INSERT INTO csv.`journal` VALUES (3); SELECT * FROM csv.`journal` ORDER BY 1", "id 2 3")
	if _, err := os.Stat("journal/old.csv"); err == nil {
		t.Error("the replaced file is still there")
	}
}

func TestAStoredManifestOpens(t *testing.T) {
	useStoredFormats(t)
	snapshot, err := dataframetest.Session(t).Delta("loaded").Snapshot(t.Context())
	check(t, err)
	loads, err := snapshot.Loads(t.Context())
	check(t, err)
	if file, found := loads.Lookup("/landing/a.csv"); !found || file.Size != 5 {
		t.Errorf("got %+v, %t", file, found)
	}
}

func TestABackfillCountsOnFromStoredRuns(t *testing.T) {
	useStoredFormats(t)
	got := shoal(t.Context(), "SELECT :start AS day",
		strings.Fields("backfill -f - --table ./backfilled --column day --from 2024-01-01")...)
	version, err := dataframetest.Session(t).Delta("backfilled").AppVersion(t.Context(),
		"shoal.backfill.v1/day/1704067200000000/1704153600000000")
	check(t, err)
	if got.status != 0 || version>>40 != 3 {
		t.Errorf("got %+v, as run %d after the two that are stored", got, version>>40)
	}
}

func TestAStoredReportOpens(t *testing.T) {
	useStoredFormats(t)
	if got := shoal(t.Context(), "", "ui", "reports", "--ui-file", "page.html"); got.status != 0 {
		t.Fatalf("got %+v", got)
	}
	page, err := os.ReadFile("page.html")
	check(t, err)
	for _, want := range []string{
		"200 partitions coalesced to 1", "1 file of", "target 128.0 MB", "Stage 0, task 0", "Aggregate partial", "orders</code>",
		"DIVIDE_BY_ZERO", "Stage 0 failed after", "with 0 of 1 task done",
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestAStoredNotebookRuns(t *testing.T) {
	useStoredFormats(t)
	if got := shoal(t.Context(), "", "run", "notebook.ipynb", "--format", "csv"); got.status != 0 || got.stdout != "n\n42\n1\n" {
		t.Errorf("got %+v", got)
	}
}
