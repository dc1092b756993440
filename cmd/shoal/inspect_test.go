package main

import (
	"os"
	"strings"
	"testing"
)

func TestInspect(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.csv", []byte("n,\x1b[31m\n1,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := shoal(t.Context(), "", "inspect", "a.csv"); !strings.Contains(got.stdout,
		"Rows        1\n") || strings.Contains(got.stdout, "\x1b") {
		t.Errorf("got %+v", got)
	}
	if got := shoal(t.Context(), "", "inspect", "--format", "jsonl", "a.csv"); !strings.Contains(got.stdout, `"Schema":"n bigint,`) {
		t.Errorf("got %+v", got)
	}
	wantRows(t, "CREATE TABLE delta.`t` AS SELECT 1 AS n", "")
	if got := shoal(t.Context(), "", "inspect", "t"); !strings.Contains(got.stdout, "Format      delta") {
		t.Errorf("got %+v", got)
	}
	if got := shoal(t.Context(), "", "inspect", "b.csv"); got.status != 1 || !strings.HasPrefix(got.stderr, "[PATH_NOT_FOUND] path") {
		t.Errorf("got %+v", got)
	}
}
