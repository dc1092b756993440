package command_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/store"
)

func TestLoadParsesToTheTablesTypes(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT, code STRING, price DECIMAL(5,2), day DATE)")
	source := t.TempDir()
	put(t, source+"/csv/day=2024-01-02/a.csv", "code,id,price\n1.10,1,2.5\n")
	put(t, source+"/json/a.json", `{"id": 2, "code": 1.10, "day": "2024-01-03", "more": {"x": 1}}`)
	put(t, source+"/bare/a.csv", "3,007,1,2024-01-04\n")
	put(t, source+"/odd/a.csv", "key\n4\n")
	from := func(folder string) string {
		return "COPY INTO {t} FROM '" + source + "/" + folder + "' FILEFORMAT = " + folder
	}
	l.want(from("csv"), "1,1,0")
	l.want(from("csv"), "0,0,0")
	l.exec("COPY INTO {t} FROM '"+source+"/bare' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'false')",
		"COPY INTO {t} FROM (SELECT key AS id, _metadata.file_name AS code FROM '"+source+"/odd') FILEFORMAT = CSV PATTERN = '*.csv'",
		"COPY INTO {t} FROM '"+source+"/odd' FILEFORMAT = CSV PATTERN = 'none*'")
	put(t, source+"/csv/day=2024-01-02/blank.csv", "\n")
	l.want(from("csv"), "0,0,0")
	put(t, source+"/serial.csv", "id,day\n5,45322\n")
	l.refuses("COPY INTO {t} FROM '"+source+"/serial.csv' FILEFORMAT = CSV", "MALFORMED_RECORD")
	l.refuses(from("json"), "DELTA_SCHEMA_MISMATCH")
	l.exec(from("json") + " COPY_OPTIONS ('mergeSchema' = 'true')")
	l.want("SELECT id, code, price, day, more.x FROM {t} ORDER BY id",
		"1,1.10,2.50,2024-01-02, 2,1.10,,2024-01-03,1 3,007,1.00,2024-01-04, 4,a.csv,,,")
}

func TestLoadIntoATableWithoutColumns(t *testing.T) {
	l, source := newLake(t, "CREATE TABLE raw"), t.TempDir()
	put(t, source+"/a.csv", "id\n1\n")
	l.exec("COPY INTO raw FROM '" + source + "' FILEFORMAT = CSV COPY_OPTIONS ('mergeSchema' = 'true')")
	l.want("SELECT * FROM raw", "1")
}

func TestLoadReportsEachFile(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT NOT NULL, name STRING)")
	source := t.TempDir()
	for name, row := range map[string]string{"a": "1,x", "b": "oops,x", "c": "3,x", "d": ",x", "e": "5,x", "late": "6,x"} {
		put(t, source+"/"+name+".csv", "id,name\n"+row+"\n")
	}
	options := dataframe.CopyOptions{Format: "csv", Ready: func(e store.Entry) bool { return store.Base(e.Path) != "late.csv" }}
	if _, err := l.table.CopyInto(t.Context(), source, options); err == nil {
		t.Fatal("bad files were loaded")
	}
	options.SkipBad = true
	if r := must(l.table.CopyInto(t.Context(), source, options))(t); len(r.Loaded) != 3 || len(r.Bad) != 2 || r.Rows != 3 {
		t.Errorf("got %+v", r)
	}
	put(t, source+"/a.csv", "id,name\n100,x\n")
	put(t, source+"/b.csv", "id,name\n2,x\n")
	put(t, source+"/d.csv", "id,name\n4,x\n")
	options.MaxFiles = 1
	if r := must(l.table.CopyInto(t.Context(), source, options))(t); len(r.Loaded) != 1 || len(r.Changed) != 1 || r.Left != 1 {
		t.Errorf("got %+v", r)
	}
	must(l.table.CopyInto(t.Context(), source, options))(t)
	l.want(allIDs, "1 2 3 4 5")
}

func TestRacingLoadersThroughLogCleanup(t *testing.T) {
	const files = 40
	l := newLake(t, "CREATE TABLE {t} (id INT) TBLPROPERTIES ('delta.checkpointInterval' = '3', "+
		"'delta.logRetentionDuration' = 'interval 0 days')")
	source := t.TempDir()
	for i := range files {
		put(t, fmt.Sprintf("%s/%d.csv", source, i), fmt.Sprintf("id\n%d\n", i))
	}
	together(t, 3, func(int) error {
		for own := lakeAt(t, l.dir); ; {
			if report, err := own.table.CopyInto(t.Context(), source,
				dataframe.CopyOptions{Format: "csv", MaxFiles: 2}); err != nil || report.Left == 0 {
				return err
			}
		}
	})
	fresh := lakeAt(t, l.dir)
	fresh.refuses("SELECT * FROM {t} VERSION AS OF 1", "DELTA_VERSION_NOT_FOUND")
	fresh.want("COPY INTO {t} FROM 'file://"+source+"/' FILEFORMAT = CSV", "0,0,0")
	fresh.want("SELECT count(*), count(DISTINCT id) FROM {t}", "40,40")
}

func TestRestoreRewindsLoadsAndReplaceClearsThem(t *testing.T) {
	l, source := newLake(t, "CREATE TABLE {t} (id INT)"), t.TempDir()
	load := "COPY INTO {t} FROM '" + source + "' FILEFORMAT = CSV"
	for _, id := range []string{"1", "2"} {
		put(t, source+"/"+id+".csv", "id\n"+id+"\n")
		l.exec(load)
	}
	for _, undo := range []string{
		"RESTORE {t} TO VERSION AS OF 1", "RESTORE {t} TO VERSION AS OF 0", "CREATE OR REPLACE TABLE {t} (id INT)",
	} {
		l.exec(undo, load)
		l.want(allIDs, "1 2")
	}
}

func TestManifestsGoWithTheVersionsThatNeedThem(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id INT) TBLPROPERTIES ('delta.checkpointInterval' = '4', 'delta.autoOptimize.autoCompact' = 'false')")
	source := t.TempDir()
	load := "COPY INTO {t} FROM '" + source + "' FILEFORMAT = CSV"
	manifests := func() int { return len(must(os.ReadDir(l.dir + "/_shoal/loads"))(t)) }
	loadFiles := func(from, to int) {
		for id := from; id <= to; id++ {
			put(t, fmt.Sprintf("%s/%d.csv", source, id), fmt.Sprintf("id\n%d\n", id))
			l.exec(load)
		}
	}
	loadFiles(1, 12)
	if manifests() != 12 {
		t.Fatalf("%d manifests are left for 12 versions", manifests())
	}
	longAgo := time.Now().AddDate(-1, 0, 0)
	for _, e := range must(store.Local.List(t.Context(), l.dir, store.ListOptions{Recursive: true}))(t) {
		check(t, os.Chtimes(e.Path, longAgo, longAgo))
	}
	l.exec("RESTORE {t} TO VERSION AS OF 2", load)
	loadFiles(13, 14)
	if manifests() > 4+3 { // for the versions 13 to 16, and the chain of 12
		t.Errorf("%d manifests are left", manifests())
	}
	for version, missing := range map[int]string{12: "2,2,0", 13: "12,12,0", 15: "1,1,0"} {
		fresh := lakeAt(t, l.dir)
		fresh.exec(fmt.Sprint("RESTORE {t} TO VERSION AS OF ", version))
		fresh.want(load, missing)
		fresh.want("SELECT count(*), count(DISTINCT id) FROM {t}", "14,14")
	}
}
