//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// runPage follows a page of the manual in the working folder: it saves each block of SQL
// under the name in its first line, and gives each block of commands to a shell.
func runPage(t *testing.T, page string) {
	program, err := os.Executable()
	check(t, err)
	bin := t.TempDir()
	check(t, os.Symlink(program, filepath.Join(bin, "shoal")))
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		first, _, _ := strings.Cut(text, "\n")
		switch name, named := strings.CutPrefix(first, "-- "); {
		case language == "sql" && named:
			check(t, os.WriteFile(name, []byte(text), 0o600))
		case language == "sh":
			shell := exec.CommandContext(t.Context(), "sh", "-ec", text)
			shell.Env = append(os.Environ(), asProgram+"=1", "PATH="+bin+":"+os.Getenv("PATH"))
			if output, err := shell.CombinedOutput(); err != nil {
				t.Fatalf("%s%v\n%s", text, err, output)
			}
		default:
			t.Fatalf("nothing runs this block:\n%s", text)
		}
	}
}

func TestThePipelinesPage(t *testing.T) {
	page, err := os.ReadFile("../../docs/pipelines.md")
	check(t, err)
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("incoming", 0o700))
	check(t, os.WriteFile("incoming/a.csv", []byte("id,zip,amount\n1,12345,5\n"), 0o600))
	check(t, os.WriteFile("incoming/b.json", []byte(`{"id": 2, "zip": "01234", "amount": 0.25}`), 0o600))
	wantRows(t, "CREATE TABLE delta.`lake/orders` AS SELECT timestamp(at) AS ordered_at, amount FROM VALUES "+
		"('2024-01-13 00:00', 1.5), ('2024-01-13 23:59', 2.25), ('2024-02-01 12:00', 4), ('2024-12-31 12:00', 8) AS t(at, amount)", "")

	runPage(t, string(page))

	wantRows(t, "SELECT day, revenue FROM delta.`lake/revenue` ORDER BY 1", "day,revenue 2024-01-13,3.75 2024-02-01,4.00")
	wantRows(t, "SELECT sum(cents) AS cents FROM delta.`lake/orders`", "cents 1575")
	wantRows(t, "SELECT * FROM delta.`lake/events` ORDER BY 1", "id,zip,amount 1,12345,5.00 2,01234,0.25")
}
