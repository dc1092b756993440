//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// sitting is the real program, on a pseudo-terminal.
type sitting struct {
	t        *testing.T
	program  *exec.Cmd
	terminal *os.File

	mutex  sync.Mutex
	unread string
}

var escapes = regexp.MustCompile(`\x1b\[[0-9;? ]*[a-zA-Z]|\x1bD`)

func sit(t *testing.T, home string) *sitting {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	s := &sitting{t: t, program: exec.Command(program)}
	s.program.Env = []string{asProgram + "=1", "TERM=xterm", "HOME=" + home}
	if s.terminal, err = pty.StartWithSize(s.program, &pty.Winsize{Rows: 40, Cols: 100}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.program.Process.Kill() // if it has not left
		s.terminal.Close()
	})
	go func() {
		buffer := make([]byte, 64<<10)
		for {
			n, err := s.terminal.Read(buffer)
			if err != nil {
				return
			}
			s.mutex.Lock()
			s.unread += string(buffer[:n])
			s.mutex.Unlock()
		}
	}()
	s.await("[1] ")
	return s
}

// await returns all that the program has written since the last call, once that holds want.
func (s *sitting) await(want string) (raw string) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		s.mutex.Lock()
		raw = s.unread
		found := strings.Contains(escapes.ReplaceAllString(raw, ""), want)
		if found {
			s.unread = ""
		}
		s.mutex.Unlock()
		if found {
			return raw
		}
	}
	s.t.Fatalf("waited for %q, and saw:\n%s", want, escapes.ReplaceAllString(raw, ""))
	return ""
}

func (s *sitting) press(keys string) {
	if _, err := s.terminal.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
}

// enter types a cell, waits for the next prompt, and checks the cell's output.
func (s *sitting) enter(keys, prompt, want string) string {
	s.t.Helper()
	s.press(strings.ReplaceAll(keys, "\n", "\r") + "\r")
	raw := s.await(prompt)
	if shown := escapes.ReplaceAllString(raw, ""); !strings.Contains(shown, want) {
		s.t.Fatalf("%s did not show %q:\n%s", keys, want, shown)
	}
	return raw
}

func TestTerminal(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	rows := "city,amount\n서울,10\n서울,5\nLima,7\n\"\x1b]0;title\x07\",1\n"
	for _, town := range strings.Split("abcdefghijklmnopqrst", "") {
		rows += town + ",0\n"
	}
	if err := os.WriteFile("orders.csv", []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	written := func(folder string) int {
		files, _ := filepath.Glob(folder + "/*.parquet")
		return len(files)
	}
	s := sit(t, home)
	s.enter("orders := s.Read().CSV(\"orders.c\t\")", "[2] ", `orders.csv")`)
	s.enter("totals := orders.GroupB\t(\"city\").\nAgg(fn.Sum(\"amount\").As(\"total\"))", "[3] ", "")
	s.enter("\x1b[200~func twice(n int64) int64 {\r\treturn 2 * "+
		"n\r}\rtotals.CreateTempView(`totals`)\rs.Register(dataframe.Func(`twice`, twice))\x1b[201~", "[4] ", "")
	raw := s.enter("SELECT city, twice(total) AS n\nFROM tot\t WHERE total > 0 ORDER BY n;", "[5] ", "│ 서울           │     30 │")
	if !strings.Contains(raw, "\x1b[34mSELECT") {
		t.Error("SELECT has no colour")
	}
	raw += s.enter("dataframe.Collect[string](ctx, orders.Select(`city`))", "[6] ", "title")
	if strings.Contains(raw, "\x1b]") {
		t.Error("data reached the terminal as an escape")
	}

	s.enter("SET adaptive.enabled = false;", "[7] ", "")
	s.enter("totals.Write().Parquet(ctx, `off`)", "[8] ", "files, 23 rows")
	s.enter("SET adaptive.enabled = true;", "[9] ", "")
	s.enter("totals.Write().Parquet(ctx, `on`)", "[10] ", "coalesced to 1")
	if written("off") < 15 || written("on") != 1 {
		t.Errorf("wrote %d files without adaptive execution, and %d with it", written("off"), written("on"))
	}

	for _, long := range []string{"for {}", "SELECT sum(hash(id)) FROM range(1e13);"} {
		s.press("\x1b[200~fmt.Println(`under`, `way`)\r" + long + "\x1b[201~\r")
		s.await("under way")
		s.press("\x03")
		s.await("Interrupted.\r\n\r\n[")
	}
	s.enter("panic(`on purpose`)", "[13] ", "panic: on purpose")
	s.press("never run\x03")
	s.enter("twice(21) + int64(len(`서울`))", "[14] ", "\n48\r")
	s.press("\x04")
	if err := s.program.Wait(); err != nil {
		t.Errorf("Ctrl-D: %v", err)
	}

	s = sit(t, home)
	s.enter("\x1b[A", "[2] ", "undefined: twice") // the history has lasted, and the function has not
	if err := s.program.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	s.await("Interrupted.")
}
