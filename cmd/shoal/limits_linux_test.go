package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// capKB is the memory past which the system ends the program.
const capKB = 1 << 20

// each joins the spellings of the numbers below n.
func each(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i, i+1)
	}
	return strings.Join(parts, separator)
}

// endless is gzip for start, and then for 4 GB of filler.
func endless(start, filler string) []byte {
	member := func(text string) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write([]byte(text)) // to memory
		_ = w.Close()
		return out.Bytes()
	}
	return append(member(start), bytes.Repeat(member(strings.Repeat(filler, 1<<20/len(filler))), 4<<10)...)
}

// parquetFile has one required int column, below some groups, and one page that claims some values. Its bytes are compact Thrift.
func parquetFile(groups int, values int64) []byte {
	number := func(n int64) string { return string(binary.AppendVarint(nil, n)) }
	page := "\x15\x00\x15\x08\x15\x08\x2c\x15" + number(values) + "\x15\x00\x15\x06\x15\x06\x00\x00" + "1234"
	size := number(int64(len(page)))
	schema := "\x19\xfc" + string(binary.AppendUvarint(nil, uint64(groups+2))) + "\x48\x01r\x15\x02\x00" +
		strings.Repeat("\x35\x00\x18\x01g\x15\x02\x00", groups) + "\x15\x02\x25\x00\x18\x01n\x00"
	column := "\x26\x08\x1c\x15\x02\x19\x15\x00\x19\x18\x01n\x15\x00\x16" +
		number(values) + "\x16" + size + "\x16" + size + "\x26\x08\x00\x00"
	footer := "\x15\x02" + schema + "\x16" + number(values) + "\x19\x1c\x19\x1c" +
		column + "\x16" + size + "\x16" + number(values) + "\x00\x00"
	return append(binary.LittleEndian.AppendUint32([]byte("PAR1"+page+footer), uint32(len(footer))), "PAR1"...)
}

// writeHugeFooter makes a sparse file that is all footer.
func writeHugeFooter(name string, size int64) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, head := file.WriteString("PAR1")
	_, tail := file.WriteAt(append(binary.LittleEndian.AppendUint32(nil, uint32(size)), "PAR1"...), 4+size)
	return errors.Join(head, tail, file.Close())
}

// TestInputPastAStatedLimitIsRefused goes far past each limit of the manual, in a process that has too little memory to take the input.
func TestInputPastAStatedLimitIsRefused(t *testing.T) {
	program, err := os.Executable()
	dir := t.TempDir()
	err = errors.Join(err, writeHugeFooter(dir+"/footer.parquet", 2e9))
	for name, data := range map[string][]byte{
		"row.csv.gz": endless("a\n", "x"), "quote.csv.gz": endless("a\n\"", "x\n"),
		"wide.csv":       []byte(strings.Repeat("a,", 1_000_000) + "a\n1\n"),
		"record.json.gz": endless(`{"a": "`, "x"), "deep.json.gz": endless(`{"a": `, "["),
		"keys.json":    []byte(each(300_000, `{"k%d": %d}`, "\n")),
		"deep.parquet": parquetFile(100_000, 1), "page.parquet": parquetFile(0, 2e9), "sound.parquet": parquetFile(0, 1),
	} {
		err = errors.Join(err, os.WriteFile(dir+"/"+name, data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	const far = 200_000
	read := func(format, file string) string { return "SELECT * FROM " + format + ".`" + file + "`" }
	nested := func(open, core, end string) string {
		return strings.Repeat(open, far) + core + strings.Repeat(end, far)
	}
	sql, notebook := []string{"sql", "-f", "-"}, []string{"repl"}
	for _, c := range []struct {
		name        string
		args        []string
		input, says string
	}{
		{"parentheses", sql, "SELECT " + nested("(", "1", ")"), "1000"},
		{"subqueries", sql, nested("SELECT * FROM (", "SELECT 1", ")"), "1000"},
		{"prefix operators", sql, "SELECT " + nested("NOT ", "true", ""), "1000"},
		{"chained operators", sql, "SELECT " + nested("", "1", " + 1"), "10000"},
		{"frame methods", notebook, "f := s.Range(1)\nfor range 200000 { f = f.Limit(1) }\nf.Count(ctx)", "10000"},
		{
			"parts of a query", sql,
			"CREATE TEMP VIEW v0 AS SELECT 1 AS n;" + each(40,
				"CREATE TEMP VIEW v%[2]d AS SELECT * FROM v%[1]d UNION ALL SELECT * FROM v%[1]d", ";") + ";FROM v40", "2000000",
		},
		{"nesting of a type", sql, "SELECT CAST(NULL AS " + nested("ARRAY<", "INT", ">") + ")", "100 levels"},
		{"grouping sets", sql, "SELECT 1 FROM range(1) GROUP BY CUBE (" + each(40, "id * %d + %d", ",") + ")", "4096"},
		{"grouping keys", sql, "SELECT 1 FROM range(1) GROUP BY ROLLUP (" + each(4000, "id * %d + %d", ",") + ")", "63"},
		{
			"recursion", sql, "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r",
			"RECURSION_LEVEL_LIMIT_EXCEEDED",
		},
		{"string", sql, "SELECT repeat('ab', 2000000000)", "268435455"},
		{"padding", sql, "SELECT lpad('a', 2000000000, 'b')", "268435455"},
		{"array", sql, "SELECT sequence(1, 2000000000)", "268435455"},
		{"CSV row", sql, read("csv", "row.csv.gz"), "64 MB"},
		{"CSV quote", sql, read("csv", "quote.csv.gz"), "64 MB"},
		{"CSV columns", sql, read("csv", "wide.csv"), "20480"},
		{"JSON record", sql, read("json", "record.json.gz"), "64 MB"},
		{"JSON nesting", sql, read("json", "deep.json.gz"), "limit of 1000"},
		{"JSON keys", sql, read("json", "keys.json"), "100000 different keys"},
		{"Parquet footer", sql, read("parquet", "footer.parquet"), "limit of 512 MB"},
		{"Parquet nesting", sql, read("parquet", "deep.parquet"), "limit of 100"},
		{"Parquet page", sql, read("parquet", "sound.parquet") + ";" + read("parquet", "page.parquet"), "the limit is 67108864"},
		{"bytes scanned", sql, "SET max_bytes_scanned = 1;" + read("parquet", "sound.parquet"), "max_bytes_scanned"},
		{
			"clustering columns", sql,
			"CREATE TABLE z AS SELECT " + each(9, "%d AS c%d", ",") + "; OPTIMIZE z ZORDER BY c1, c2, c3, c4, c5, c6, c7, c8, c9",
			"8 columns",
		},
		{
			"intervals", strings.Fields("backfill -f - --table t --column day --from 1900-01-01 --to 9999-01-01 --every hour"),
			"SELECT :start AS day", "200000 intervals",
		},
		{"bars", notebook, "FROM range(101);\n%plot bar id id", "at most 100 rows"},
		{"points", notebook, "FROM range(100001);\n%plot line id id", "at most 100000 rows"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), "sh",
				append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$0" --memory 256MB "$@"`, capKB), program}, c.args...)...)
			cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, append(os.Environ(),
				asProgram+"=1", "GOMAXPROCS=2"), strings.NewReader(c.input), &stderr
			_ = cmd.Run() // its status is checked
			state, said := cmd.ProcessState, stderr.String()
			if state.ExitCode() < 1 || strings.Contains(said, "fatal error") || !strings.Contains(said,
				c.says) || strings.Contains(said, "INTERNAL_ERROR") || len(said) > 2000 {
				t.Errorf("%v, and not a refusal with %q", state, c.says)
			}
			t.Logf("%v of CPU, %d MB: %.300s", (state.UserTime() + state.SystemTime()).Round(1e6),
				state.SysUsage().(*syscall.Rusage).Maxrss>>10, said)
		})
	}
}
