package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/shoal-engine/shoal/internal/testserver/sparktest"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func shoal(ctx context.Context, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func TestSQL(t *testing.T) {
	t.Chdir(t.TempDir())
	const query = "SELECT * FROM VALUES (1, '서울'), (200, NULL) AS t(n, city)"
	for name, c := range map[string]struct {
		args []string
		want outcome // its stderr need only be contained
	}{
		"table": {[]string{"-e", query}, outcome{0, `┌─────┬────────┐
│ n   │ city   │
│ int │ string │
├─────┼────────┤
│   1 │ 서울   │
│ 200 │ NULL   │
└─────┴────────┘
2 rows
`, ""}},
		"csv": {[]string{"--format", "csv", "-e", query}, outcome{0, "n,city\n1,서울\n200,\n", ""}},
		"jsonl": {
			[]string{"--format", "jsonl", "-e", query}, outcome{0, "{\"n\":1,\"city\":\"서울\"}\n{\"n\":200,\"city\":null}\n", ""},
		},
		"formula": {
			[]string{"--format", "csv", "-e", "SELECT '=A1' a, '+351 21' b"}, outcome{0, "a,b\n'=A1,+351 21\n", "--formula-guard=false"},
		},
		"unguarded formula": {[]string{"--format", "csv", "--formula-guard=false", "-e", "SELECT '=A1' a"}, outcome{0, "a\n=A1\n", ""}},
		"script":            {[]string{"--format", "csv", "-f", "-"}, outcome{0, "x\n;\n", ""}},
		"setting": {
			[]string{
				"--format", "csv", "--set", "time_zone=+09:00", "--memory", "1GB", "-e", "SELECT hour(timestamp_seconds(0)) h",
			}, outcome{0, "h\n9\n", ""},
		},
		"first error stops": {
			[]string{"--format", "csv", "-e", "SELECT 1 a; SELECT 1 / 0; SELECT 2"}, outcome{1, "a\n1\n", "(in statement 2 of 3)"},
		},
		"no line of Go":        {[]string{"-e", "SELECT nope"}, outcome{1, "", "] line 1, column 8"}},
		"missing file":         {[]string{"-f", "absent.sql"}, outcome{1, "", "absent.sql"}},
		"no statements":        {nil, outcome{2, "", "--help"}},
		"unknown flag":         {[]string{"--nope"}, outcome{2, "", "--nope"}},
		"unknown format":       {[]string{"--format", "xml", "-e", query}, outcome{2, "", "xml"}},
		"misspelt setting":     {[]string{"--set", "adaptiv.enabled=false", "-e", query}, outcome{2, "", `"adaptive.enabled"`}},
		"token in a flag":      {[]string{"--remote", "sc://127.0.0.1/;token=abc", "-e", query}, outcome{2, "", "SHOAL_REMOTE_TOKEN"}},
		"remote and join":      {[]string{"--remote", "sc://127.0.0.1", "--join", "127.0.0.1", "-e", query}, outcome{2, "", "give one"}},
		"Spark is away":        {[]string{"--remote", sparktest.Nobody(t), "-e", query}, outcome{1, "", "[CONNECT_UNAVAILABLE]"}},
		"size that is no size": {[]string{"--memory", "lots", "-e", query}, outcome{2, "", "lots"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := shoal(t.Context(), "\ufeffCREATE TEMP VIEW v AS SELECT ';' x; -- a comment;\nSELECT * FROM v;",
				append([]string{"sql"}, c.args...)...)
			if got.status != c.want.status || got.stdout != c.want.stdout || !strings.Contains(got.stderr, c.want.stderr) {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestArrowIsOneStreamOfTheLastResult(t *testing.T) {
	for script, want := range map[string]int64{
		"SELECT 1; SELECT * FROM range(9000)": 9000, "SELECT 1; CREATE TEMP VIEW v AS SELECT 1": 0, "": 0,
	} {
		got := shoal(t.Context(), "", "sql", "--format", "arrow", "-e", script)
		reader, err := ipc.NewReader(strings.NewReader(got.stdout))
		if err != nil {
			t.Fatal(err, got.stderr)
		}
		var rows int64
		for reader.Next() {
			rows += reader.RecordBatch().NumRows()
		}
		if rows != want {
			t.Errorf("%q gave %d rows", script, rows)
		}
	}
}

func TestControlCharactersAreNotPassedOn(t *testing.T) {
	for _, query := range []string{`SELECT '\u001b[2J\u009b' AS ` + "`\x1b`", `SELECT int('\u001b[2J\u009b')`} {
		if got := shoal(t.Context(), "", "sql", "-e", query); strings.ContainsAny(got.stdout+got.stderr,
			"\x1b\u009b") || !strings.Contains(got.stdout+got.stderr, "[2J") {
			t.Errorf("%q gave %#v", query, got)
		}
	}
}

func TestInterruptEndsTheQuery(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if got := shoal(ctx, "", "sql", "-e", "SELECT sum(id % 2) FROM range(1000000000000000)"); got != (outcome{1, "", "Interrupted.\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestDryRunWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("in.csv", []byte("a\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := shoal(t.Context(), "", "sql", "--dry-run", "--format", "csv", "-e",
		"CREATE TEMP VIEW v AS SELECT * FROM csv.`in.csv`; CREATE TABLE t USING parquet LOCATION 'out' AS SELECT * FROM v")
	if left, _ := filepath.Glob("*"); got != (outcome{0, "statement,source,files,row_groups,bytes\n2,in.csv,1,0,4\n", ""}) ||
		len(left) != 1 {
		t.Errorf("got %+v, and the files %v", got, left)
	}
}
