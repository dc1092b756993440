//go:build unix

package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// loggingProcess is a shoal of its own, whose log is JSON.
type loggingProcess struct {
	*exec.Cmd
	logPath string
}

func startLogging(t *testing.T, args ...string) loggingProcess {
	program, err := os.Executable()
	check(t, err)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), program, append(args, "--log-format", "json")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), asProgram+"=1"), log
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test's context has killed it.
	return loggingProcess{cmd, log.Name()}
}

type logRecord struct {
	Msg, Label, Error, Address string
	QueryID                    string `json:"query_id"`
}

// awaitRecord waits until the process has logged a message about a query, or about an executor's address.
func (p loggingProcess) awaitRecord(t *testing.T, message, subject string) (found logRecord) {
	t.Helper()
	var text []byte
	defer func() {
		if t.Failed() {
			t.Logf("the log of %v:\n%s", p.Args[1:], text)
		}
	}()
	waitUntil(t, message+" is logged", func() bool {
		text, _ = os.ReadFile(p.logPath)
		for line := range strings.Lines(string(text)) {
			found = logRecord{}
			if json.Unmarshal([]byte(line), &found) == nil && found.Msg == message && (found.QueryID == subject || found.Address == subject) {
				return true
			}
		}
		return false
	})
	return found
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: ", what)
		}
	}
}

// listRows runs a command, and decodes the rows that it prints. It gives none if the command fails.
func listRows[T any](t *testing.T, args ...string) (rows []T) {
	for line := range strings.Lines(shoal(t.Context(), "", append(args, "--format", "jsonl")...).stdout) {
		var row T
		check(t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

func TestAQueryOnThreeExecutorsIsListedCancelledAndLogged(t *testing.T) {
	const secret = "a secret that serves only this one test"
	t.Setenv("SHOAL_CLUSTER_SECRET", secret)
	type executorRow struct {
		BusySlots int `json:"busy_slots"`
		Queries   []string
	}
	var addresses []string
	var executors []loggingProcess
	for i := range 3 {
		addresses = append(addresses, unusedAddress(t))
		executors = append(executors, startLogging(t, "executor", "--slots", "1", "--bind", addresses[i], "--join", addresses[0]))
		executors[i].awaitRecord(t, "executor started", addresses[i])
	}
	join := "--join=" + addresses[0]
	waitUntil(t, "three executors are listed", func() bool { return len(listRows[executorRow](t, "cluster", join)) == 3 })

	driver := startLogging(t, "sql", join, "-e", "SELECT max(id % 7), 'https://example.com/a?sig=hunter2' FROM range(10000000000000)")
	waitUntil(t, "all three are busy", func() bool {
		rows := listRows[executorRow](t, "cluster", join)
		return len(rows) == 3 && !slices.ContainsFunc(rows, func(e executorRow) bool { return e.BusySlots != 1 || len(e.Queries) != 1 })
	})
	queries := listRows[struct{ ID, Driver, Label string }](t, "cluster", "queries", join)
	if len(queries) != 1 || !strings.Contains(queries[0].Label, "example.com/a?***") || !strings.Contains(queries[0].Driver, "(pid ") {
		t.Fatalf("the queries are %+v", queries)
	}
	id := queries[0].ID
	if table := shoal(t.Context(), "", "cluster", join).stdout; strings.Count(table, id) != 4 {
		t.Errorf("want the query beside each executor, and in its own table:\n%s", table)
	}

	t.Setenv("SHOAL_CLUSTER_SECRET", "not "+secret)
	if got := shoal(t.Context(), "", "cluster", "cancel", id, join); got.status != 1 || !strings.Contains(got.stderr, "SECRET_MISMATCH") {
		t.Errorf("with another secret: %+v", got)
	}
	t.Setenv("SHOAL_CLUSTER_SECRET", secret)
	if got := shoal(t.Context(), "", "cluster", "cancel", "unheardof", join); got.status != 1 || !strings.Contains(got.stderr, "QUERY_NOT_FOUND") {
		t.Errorf("with another id: %+v", got)
	}
	if got := shoal(t.Context(), "", "cluster", "cancel", id, join); got.status != 0 {
		t.Fatalf("cancelling: %+v", got)
	}
	_ = driver.Wait() // Its status is checked.
	if driver.ProcessState.ExitCode() != 1 {
		t.Errorf("the driver ended with %v", driver.ProcessState)
	}
	for _, p := range append([]loggingProcess{driver}, executors...) {
		started, cancelled := p.awaitRecord(t, "query started", id), p.awaitRecord(t, "query cancelled", id)
		if started.Label != queries[0].Label || !strings.Contains(cancelled.Error, "by a request from 127.0.0.1") {
			t.Errorf("%v logged %+v and %+v", p.Args[1:], started, cancelled)
		}
	}
	waitUntil(t, "all three are idle", func() bool {
		rows := listRows[executorRow](t, "cluster", join)
		return len(rows) == 3 && !slices.ContainsFunc(rows, func(e executorRow) bool { return e.BusySlots+len(e.Queries) > 0 })
	})

	if testing.Short() {
		return // Gossip takes some seconds to give an executor up.
	}
	check(t, executors[2].Process.Signal(syscall.SIGKILL))
	executors[0].awaitRecord(t, "executor lost", addresses[2])
}

func TestAWatchingLoadServesItsMetrics(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("incoming", 0o700))
	check(t, os.WriteFile("incoming/a.csv", []byte("id\n1\n2\n"), 0o600))
	address := unusedAddress(t)
	get := func(path string) string { return fetch("http://" + address + path) }
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan outcome, 1)
	go func() {
		ended <- shoal(ctx, "", strings.Fields("load incoming ./table --watch --settle 0s --log-level info --monitor "+address)...)
	}()
	waitUntil(t, "the rows are counted", func() bool { return len(ended) > 0 || strings.Contains(get("/metrics"), "\nshoal_load_rows_total 2\n") })
	if metrics := get("/metrics"); !strings.Contains(metrics, "\nshoal_load_commits_total 1\n") || get("/healthz") != "ok\n" {
		t.Errorf("the metrics are:\n%s", metrics)
	}
	stop()
	if got := <-ended; got.status != 0 || strings.Count(got.stderr, "query started") != 1 {
		t.Errorf("want only the look that loaded a file in the log: %+v", got)
	}
}

func TestEveryLineOfAJSONLogIsARecord(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("incoming", 0o700))
	check(t, os.WriteFile("incoming/a.csv", []byte("id\n1\n2\n"), 0o600))
	check(t, os.WriteFile("incoming/b.parquet", []byte("not Parquet"), 0o600))
	got := shoal(t.Context(), "", strings.Fields("load incoming ./table --settle 0s --log-format json")...)
	var records strings.Builder
	for line := range strings.Lines(got.stderr) {
		var record struct{ Level, Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Errorf("%q is not JSON", line)
		}
		records.WriteString(record.Level + " " + record.Msg + "\n")
	}
	for _, want := range []string{"INFO Loaded files: 1", "WARN .*b.parquet was not loaded", "ERROR 1 of the files could not be loaded"} {
		if !regexp.MustCompile(want).MatchString(records.String()) {
			t.Errorf("the log lacks %q:\n%s", want, got.stderr)
		}
	}
}

func TestSavingMakesTheMissingFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("cells.txt", []byte("SELECT 1;"), 0o600))
	got := shoal(t.Context(), "", strings.Fields("run cells.txt --ui-file pages/run.html --save notebooks/run.ipynb")...)
	if got.status != 0 {
		t.Fatalf("got %+v", got)
	}
	for _, path := range []string{"pages/run.html", "notebooks/run.ipynb"} {
		if !strings.Contains(readText(t, path), "SELECT 1") {
			t.Errorf("%s lacks the statement", path)
		}
	}
}

func TestAFileIsNoFolderOfReports(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("report.json", []byte("{}"), 0o600))
	if got := shoal(t.Context(), "", "ui", "report.json", "--ui-file", "page.html"); got.status != 1 || !strings.Contains(got.stderr, "is a file") {
		t.Errorf("got %+v", got)
	}
}

func TestTheSavedPageHasEveryStatement(t *testing.T) {
	t.Chdir(t.TempDir())
	for script, want := range map[string]string{"": "No statement has run.", "SHOW TABLES": "It ran no stages.", "SELECT 1; SELEC 2": "PARSE_SYNTAX_ERROR"} {
		got := shoal(t.Context(), "", "sql", "-e", script, "--ui-file", "page.html")
		page, _ := os.ReadFile("page.html")
		if fails := strings.Contains(script, "SELEC "); (got.status != 0) != fails || !strings.Contains(string(page), want) {
			t.Errorf("%q gave %+v, and a page without %q", script, got, want)
		}
	}
	shoal(t.Context(), "SELECT 1;\nSELECT nope;\n%ui page.html\n")
	if page, _ := os.ReadFile("page.html"); !strings.Contains(string(page), "UNRESOLVED_COLUMN") {
		t.Error("%ui did not save the statement that failed")
	}
}

func TestTheServersPageShowsItsClientsStatements(t *testing.T) {
	const token = "a-token-that-serves-only-this-one-test"
	t.Setenv("SHOAL_SERVE_TOKEN", token)
	t.Setenv("SHOAL_REMOTE_TOKEN", token)
	t.Setenv("TMPDIR", t.TempDir())
	address := unusedAddress(t)
	server := startLogging(t, "serve", "--ui", "--bind", address)
	waitUntil(t, "the server answers", func() bool {
		return shoal(t.Context(), "", "sql", "--remote", "sc://"+address, "-e", "SELECT max(id) FROM range(4321)").status == 0
	})
	shoal(t.Context(), "", "sql", "--remote", "sc://"+address, "-e", "SELECT 1 / id FROM range(2)")

	log, err := os.ReadFile(server.logPath)
	check(t, err)
	addressFile := regexp.MustCompile(`page is in ([^"]+)`).FindStringSubmatch(string(log))
	if addressFile == nil || strings.Contains(string(log), "token") {
		t.Fatalf("the log must say where the page's address is, and hold neither token:\n%s", log)
	}
	if info, err := os.Stat(addressFile[1]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file of the address is %v, %v", info, err)
	}
	page := fetch(strings.TrimSpace(readText(t, addressFile[1])))
	for _, want := range []string{"range", "status failed", "DIVIDE_BY_ZERO", "dot done"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q; the server logged:\n%s", want, log)
		}
	}
}

// fetch gives the body at an address, or nothing if nobody answers.
func fetch(url string) string {
	reply, err := http.Get(url)
	if err != nil {
		return ""
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return string(body)
}
