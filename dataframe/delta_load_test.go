package dataframe_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestLoadTakesEachWholeFileOnce(t *testing.T) {
	s, source := engineSession(t, "warehouse="+t.TempDir()), t.TempDir()
	put := func(name, text string) {
		if err := os.WriteFile(filepath.Join(source, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	load := func(want string) {
		t.Helper()
		r := must(s.DeltaAt("events").Load(t.Context(), source, dataframe.LoadOptions{BatchFiles: 2, Settle: 20 * time.Millisecond}))(t)
		if got := fmt.Sprintf("%d loaded, %d bad, %d changed, %d waiting",
			r.Files, len(r.Bad), len(r.Changed), len(r.Waiting)); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	load("0 loaded, 0 bad, 0 changed, 0 waiting")
	put("a.csv", "id,n\n1,10\n")
	put("b.csv", "id,n\n2,20\n")
	put("c.csv", "id,n\n3,30\n")
	load("3 loaded, 0 bad, 0 changed, 0 waiting")
	put("a.csv", "id,n\n1,11111\n")
	put("d.csv", "id,n\n4,forty\n")
	put("e.csv", "n,id,note\n50,5,new\n")
	load("1 loaded, 1 bad, 1 changed, 0 waiting")
	wantCSV(t, s.Table("events").OrderBy("id"), "id,n,note 1,10, 2,20, 3,30, 5,50,new")

	put("d.csv", "id,n\n4,4")
	if runtime.GOOS == "linux" {
		writer := must(os.OpenFile(filepath.Join(source, "d.csv"), os.O_APPEND|os.O_WRONLY, 0))(t)
		load("0 loaded, 0 bad, 1 changed, 1 waiting")
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
	}
	load("1 loaded, 0 bad, 1 changed, 0 waiting")
}

func TestLoadWatchesUntilItIsStopped(t *testing.T) {
	s, source := engineSession(t), t.TempDir()
	table := s.Delta(filepath.Join(t.TempDir(), "t"))
	ctx, stop := context.WithCancel(t.Context())
	written := 0
	next := func(*dataframe.CopyReport) {
		written++
		if written > 3 {
			stop()
		} else if err := os.WriteFile(filepath.Join(source, fmt.Sprint(written, ".json")),
			fmt.Appendf(nil, `{"id": %d}`, written), 0o600); err != nil {
			t.Error(err)
		}
	}
	next(nil)
	must(table.Load(ctx, source, dataframe.LoadOptions{Watch: true, Poll: time.Millisecond, Settle: time.Millisecond, OnBatch: next}))(t)
	wantCSV(t, table.Frame().OrderBy("id"), "id 1 2 3")
}

func TestAWatcherOutlastsAPassingReadError(t *testing.T) {
	var outage atomic.Bool
	outage.Store(true)
	usual := store.Default
	store.Default = &storetest.Faulty{Store: usual, Before: func(c storetest.Call) error {
		if outage.Load() && c.Op == "Open" && store.Base(c.Path) == "b.csv" {
			return storetest.ErrInjected
		}
		return nil
	}}
	defer func() { store.Default = usual }()
	table := engineSession(t).Delta(filepath.Join(t.TempDir(), "t"))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var named []dataframe.BadFile
	source := landing(t, "a.csv", "id\n1\n", "b.csv", "id\n2\n", "c.csv", "id\n3,4,5\n")
	report := must(table.Load(ctx, source, dataframe.LoadOptions{Watch: true,
		Poll: time.Millisecond, OnBatch: func(batch *dataframe.CopyReport) {
			named = append(named, batch.Bad...)
			if !outage.Swap(false) && len(batch.Loaded) > 0 {
				stop()
			}
		}}))(t)
	wantFiles(t, named, "b.csv c.csv")
	wantFiles(t, report.Bad, "c.csv")
	wantCSV(t, table.Frame().OrderBy("id"), "id 1 2")
}

// landing writes files, each older than the next, and returns their folder.
func landing(t *testing.T, namesAndTexts ...string) string {
	source := t.TempDir()
	for i := 0; i < len(namesAndTexts); i += 2 {
		path := filepath.Join(source, namesAndTexts[i])
		when := time.Unix(int64(1e9+i), 0)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(namesAndTexts[i+1]), 0o600), os.Chtimes(path, when, when)); err != nil {
			t.Fatal(err)
		}
	}
	return source
}

func wantFiles(t *testing.T, files []dataframe.BadFile, want string) {
	t.Helper()
	var names []string
	for _, file := range files {
		names = append(names, filepath.Base(file.Path))
	}
	slices.Sort(names)
	if strings.Join(names, " ") != want {
		t.Errorf("got %v, want %s", files, want)
	}
}

func TestLoadTakesOnlyDataFromAMessyFolder(t *testing.T) {
	for _, batch := range []int{2, 100} {
		source := landing(t, "a.csv", "id\n1\n", "error.csv", "<html>\n502 Bad Gateway\n",
			"b.CSV", "ID,note\n2,x\n", "headless.csv", "7,y\n8,z\n",
			"c.json", `{"id": 3}`, "d.csv.part", "id\n4\n", "README.txt", "Exports\nof the shop\n", "2024/e.csv", "id\n5\n")
		table := engineSession(t).Delta(filepath.Join(t.TempDir(), "t"))
		options := dataframe.LoadOptions{BatchFiles: batch, Settle: time.Nanosecond}
		report := must(table.Load(t.Context(), source, options))(t)
		wantFiles(t, report.Bad, "error.csv headless.csv")
		wantFiles(t, report.Skipped, "README.txt d.csv.part e.csv")
		wantCSV(t, table.Frame().OrderBy("id"), "id,note 1, 2,x 3,")

		if err := os.Rename(filepath.Join(source, "d.csv.part"), filepath.Join(source, "d.csv")); err != nil {
			t.Fatal(err)
		}
		options.Format = "csv"
		options.FormatOptions = map[string]string{"recursiveFileLookup": "true"}
		must(table.Load(t.Context(), source, options))(t)
		wantCSV(t, table.Frame().Select("id").OrderBy("id"), "id 1 2 3 4 5")
	}
}

func TestLoadFindsTheFormatInSubfolders(t *testing.T) {
	source := landing(t, "2024/a.csv", "id\n1\n")
	for _, options := range []dataframe.LoadOptions{
		{FormatOptions: map[string]string{"recursiveFileLookup": "true"}}, {Pattern: "2024/*"},
	} {
		table := engineSession(t).Delta(filepath.Join(t.TempDir(), "t"))
		must(table.Load(t.Context(), source, options))(t)
		wantCSV(t, table.Frame(), "id 1")
	}
}

func TestFilesThatClashWithEachOtherDoNotBlockALoad(t *testing.T) {
	s := engineSession(t)
	var files []string
	for i, value := range []string{"1", "array(2)", "3"} {
		dir := filepath.Join(t.TempDir(), "p")
		must(s.SQL("SELECT "+value+" AS id").Write().Parquet(t.Context(), dir))(t)
		written := must(filepath.Glob(filepath.Join(dir, "*.parquet")))(t)
		files = append(files, fmt.Sprint(i, ".parquet"), string(must(os.ReadFile(written[0]))(t)))
	}
	table := s.Delta(filepath.Join(t.TempDir(), "t"))
	wantFiles(t, must(table.Load(t.Context(), landing(t, files...), dataframe.LoadOptions{}))(t).Bad, "1.parquet")
	wantCSV(t, table.Frame().OrderBy("id"), "id 1 3")
}

func TestACodeDoesNotLoseItsZerosToAGuessedType(t *testing.T) {
	s := engineSession(t, "warehouse="+t.TempDir())
	source := landing(t, "a.csv", "id,zip\n1,12345\n", "b.csv", "id,zip\n2,01234\n", "c.csv", "id,zip\n3,\n")
	options := dataframe.LoadOptions{BatchFiles: 1}
	for _, table := range []dataframe.DeltaTable{s.DeltaAt("guessed"), s.Delta(filepath.Join(t.TempDir(), "t"))} {
		wantFiles(t, must(table.Load(t.Context(), source, options))(t).Bad, "b.csv")
		wantCSV(t, table.Frame().OrderBy("id"), "id,zip 1,12345 3,")
	}
	for declared, want := range map[string]string{"STRING": "01234", "INT": "1234"} {
		must(s.Exec(t.Context(), "CREATE OR REPLACE TABLE guessed (id INT, zip "+declared+")"))(t)
		must(s.DeltaAt("guessed").Load(t.Context(), source, options))(t)
		wantCSV(t, s.Table("guessed").OrderBy("id"), "id,zip 1,12345 2,"+want+" 3,")
	}
}
