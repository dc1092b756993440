package dataframe_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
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
		if got := fmt.Sprintf("%d loaded, %d bad, %d changed, %d waiting", r.Files, len(r.Bad), len(r.Changed), len(r.Waiting)); got != want {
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
		if written++; written > 3 {
			stop()
		} else if err := os.WriteFile(filepath.Join(source, fmt.Sprint(written, ".json")), fmt.Appendf(nil, `{"id": %d}`, written), 0o600); err != nil {
			t.Error(err)
		}
	}
	next(nil)
	must(table.Load(ctx, source, dataframe.LoadOptions{Watch: true, Poll: time.Millisecond, Settle: time.Millisecond, OnBatch: next}))(t)
	wantCSV(t, table.Frame().OrderBy("id"), "id 1 2 3")
}
