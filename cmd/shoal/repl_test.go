package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPipedCells(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, c := range map[string]struct {
		cells string
		args  []string
		want  outcome // its stderr need only be contained
	}{
		"both languages": {
			"// a view\ns.Range(3).\n\tCreateTempView(\"v\")\n\nSELECT ';' AS a,\n  sum(id) AS b -- all;\nFROM v;\nif true " +
				"{\n\tfmt.Println(`done`)\n}",
			[]string{"--format", "csv"}, outcome{0, "a,b\n;,3\ndone\n", ""},
		},
		"goes on after errors": {"SELECT 1 / 0;\npanic(1)\n1 + 1\n", []string{"repl"}, outcome{1, "2\n", "2 of 3 cells failed"}},
		"last semicolon":       {"%sql\r\nSELECT 1 AS n", []string{"--format", "jsonl"}, outcome{0, "{\"n\":1}\n", ""}},
		"vertical": {
			"SELECT 1 AS n, 'a' AS text;\n%format csv\nFROM _;", []string{"--format", "vertical"},
			outcome{0, "── row 1 ──\nn    │ 1\ntext │ a\n1 row\nn,text\n1,a\n", ""},
		},
		"leaving":         {"1\n.quit\n2\n", nil, outcome{0, "1\n", ""}},
		"unfinished cell": {"func f() {\n", nil, outcome{1, "", "(in cell 1)"}},
		"shared flags": {
			"s.Setting(`time_zone`)\ns.MemoryBudget()\n", []string{"--set", "time_zone=Asia/Seoul", "--memory", "1GB"},
			outcome{0, "Asia/Seoul\n1073741824\n", ""},
		},
		"page":            {"", []string{"--ui"}, outcome{0, "", "http://127.0.0.1:"}},
		"arrow":           {"", []string{"--format", "arrow"}, outcome{2, "", "table, vertical, csv or jsonl"}},
		"unknown command": {"", []string{"sqll"}, outcome{2, "", "unknown command"}},
	} {
		got := shoal(t.Context(), c.cells, append([]string{}, c.args...)...)
		if got.status != c.want.status || got.stdout != c.want.stdout || !strings.Contains(got.stderr, c.want.stderr) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func exampleNotebook(t *testing.T) string {
	path, err := filepath.Abs("../../examples/notebook/tour.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunNotebook(t *testing.T) {
	example := exampleNotebook(t)
	t.Chdir(t.TempDir())
	got := shoal(t.Context(), "", "run", example, "--param", "out=elsewhere", "--save", "saved.ipynb", "--ui-file", "page.html")
	if got.status != 0 || !strings.HasSuffix(got.stdout, "The best day was in Oslo: 96524\n") {
		t.Fatalf("got %+v", got)
	}
	if files, _ := filepath.Glob("elsewhere/daily/*.parquet"); len(files) != 1 {
		t.Errorf("wrote %v", files)
	}
	for file, want := range map[string]string{"saved.ipynb": "image/svg+xml", "page.html": "partitions coalesced to 1"} {
		if text, _ := os.ReadFile(file); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}

	if err := os.WriteFile("cells.txt", []byte("SELECT :who AS who;\nnope\nfmt.Println(`too far`)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	got = shoal(t.Context(), "", "run", "cells.txt", "--format", "csv", "--param", "who=x' OR 1=1")
	if got.status != 1 || got.stdout != "who\nx' OR 1=1\n" || !strings.Contains(got.stderr, "undefined: nope\n(in cell 2)") {
		t.Errorf("got %+v", got)
	}
}
