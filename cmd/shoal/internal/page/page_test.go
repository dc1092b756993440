package page_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/dataframe"
)

const hostile = "SELECT id % 50 AS `<script>`, count(*) AS `<img src=x onerror=alert(1)>` FROM range(100000) GROUP BY 1"

func serve(t *testing.T, options ...dataframe.Option) (*dataframe.Session, *page.Log, string) {
	log := new(page.Log)
	session, err := dataframe.Open(t.Context(), append(options, dataframe.OnStatement(log.Record))...)
	if err != nil {
		t.Fatal(err)
	}
	server, err := page.Serve(log, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Close()
		session.Close()
	})
	return session, log, server.URL
}

func writeHostile(t *testing.T, session *dataframe.Session) {
	if _, err := session.SQL(hostile).Write().Parquet(dataframe.WithLabel(t.Context(), hostile), t.TempDir()+"/out"); err != nil {
		t.Error(err)
	}
}

func get(t *testing.T, url string) (int, string) {
	reply, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply.StatusCode, string(body)
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestPageNeedsItsToken(t *testing.T) {
	session, _, url := serve(t)
	writeHostile(t, session)
	root, _, _ := strings.Cut(url, "?")
	for _, wrong := range []string{root, root + "?token=", url + "x", url[:len(url)-1]} {
		if status, body := get(t, wrong); status != http.StatusForbidden || strings.Contains(body, "SELECT") {
			t.Errorf("%s gave %d", wrong, status)
		}
	}
	_, body := get(t, url)
	contains(t, body, "coalesced to 1", "200 partitions", "1 file of", "target 128.0 MB", "50 rows", "Stage 0, task", "</html>")
	if !strings.HasPrefix(url, "http://127.0.0.1:") || strings.Contains(body, "<img") {
		t.Errorf("%s is not on loopback, or holds a user's markup", url)
	}
}

func TestPlansAndColumnsShowNoSecret(t *testing.T) {
	session, log, url := serve(t)
	users := filepath.Join(t.TempDir(), "users.csv")
	check(t, os.WriteFile(users, []byte("id,password\n7,x\n"), 0o600))
	query := `SELECT 'postgres://ann:hunter2@db/shop', concat('https://files/a.csv?sig=hunter2', id) AS link
		FROM '` + users + `' WHERE password = 'hunter2' OR id = 7`
	_, err := session.SQL(query).Run(t.Context())
	check(t, err)
	path := filepath.Join(t.TempDir(), "page.html")
	check(t, page.Save(t.Context(), path, log))
	saved, err := os.ReadFile(path)
	check(t, err)
	_, served := get(t, url)
	for _, body := range []string{served, string(saved)} {
		contains(t, body, "users.csv", `<code class="column">postgres://ann:***@db/shop</code>`)
		if before, _, found := strings.Cut(body, "hunter2"); found {
			t.Errorf("the page has a secret after %s", before[len(before)-100:])
		}
	}
}

func TestPageFollowsAQuery(t *testing.T) {
	session, log, url := serve(t)
	if status, _ := get(t, url+"&since=0"); status != http.StatusNoContent {
		t.Errorf("with no change, the status is %d", status)
	}
	ctx, cancel := context.WithCancel(t.Context())
	for _, err := range dataframe.Rows[int64](ctx, session.Range(1e12)) {
		if err == nil && ctx.Err() == nil {
			_, body := get(t, url+"&since=0")
			contains(t, body, `status running`, "<progress", "</html>")
			cancel()
		}
	}
	cancel()
	if _, err := session.SQL("SELECT 1 / id FROM range(2)").Run(t.Context()); err == nil {
		t.Fatal("no error")
	}
	_, body := get(t, url)
	contains(t, body, "status failed", "DIVIDE_BY_ZERO", "</html>")
	_, body = get(t, url+"&query="+log.Statements()[1].ID)
	contains(t, body, "status cancelled", "</html>")
}

// startEndless starts a statement whose first stage finishes and whose second does not. It gives the statement's ID
// once that second stage is running, and a channel for its error.
func startEndless(t *testing.T, session *dataframe.Session, log *page.Log) (string, <-chan error) {
	t.Helper()
	running := make(chan struct{})
	announce := sync.OnceFunc(func() { close(running) })
	check(t, session.Register(dataframe.Func("crawl", func(id int64) int64 {
		announce()
		time.Sleep(10 * time.Microsecond)
		return id
	})))
	ended := make(chan error, 1)
	go func() {
		const endless = "SELECT sum(crawl(id)) FROM range(1000000000000) JOIN (SELECT DISTINCT id % 7 AS k FROM range(100)) ON id % 7 = k"
		_, err := session.Exec(t.Context(), endless)
		ended <- err
	}()
	select {
	case <-running:
	case err := <-ended:
		t.Fatal(err)
	}
	return log.Statements()[0].ID, ended
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCancellingNeedsTheTokenAndThePageItself(t *testing.T) {
	session, log, url := serve(t)
	id, ended := startEndless(t, session, log)
	root, token, _ := strings.Cut(url, "?")
	send := func(method, parameters string, header http.Header) int {
		request, err := http.NewRequest(method, root+"cancel?query="+id+"&"+parameters, nil)
		check(t, err)
		request.Header = header
		reply, err := http.DefaultClient.Do(request)
		check(t, err)
		reply.Body.Close()
		return reply.StatusCode
	}
	for name, status := range map[string]int{
		"no token":     send("POST", "", nil),
		"a link":       send("GET", token, nil),
		"another site": send("POST", token, http.Header{"Sec-Fetch-Site": {"cross-site"}}),
		"another port": send("POST", token, http.Header{"Sec-Fetch-Site": {"same-site"}}),
		"old browser":  send("POST", token, http.Header{"Origin": {"http://example.com"}}),
	} {
		if status != http.StatusForbidden && status != http.StatusMethodNotAllowed {
			t.Errorf("%s: the status is %d", name, status)
		}
	}
	if status := send("POST", token, nil); status != http.StatusAccepted {
		t.Fatalf("the status is %d", status)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "cancelled from the execution page") {
		t.Errorf("the statement ended with %v", err)
	}
	if status := send("POST", token, nil); status != http.StatusConflict {
		t.Errorf("after its end, the status is %d", status)
	}
}

func TestARunningStatementOutlastsNewerOnes(t *testing.T) {
	session, log, url := serve(t)
	id, _ := startEndless(t, session, log)
	for range 250 {
		_, err := session.Exec(t.Context(), "SET x = 1")
		check(t, err)
	}
	if status, _ := get(t, url+"&query="+id); status != http.StatusOK || len(log.Statements()) != 201 {
		t.Errorf("the status is %d, with %d statements", status, len(log.Statements()))
	}
}

func TestAFolderOfReports(t *testing.T) {
	dir := t.TempDir()
	session, log, _ := serve(t, dataframe.Set("reports.dir", dir))
	writeHostile(t, session)
	oldest := log.Statements()[0].ID
	for range 200 {
		_, _ = session.Exec(t.Context(), "SELEC 1")
	}
	check(t, os.WriteFile(filepath.Join(dir, "29990101T000000.000000Z-damaged.json"), []byte(`{"version": 1, "id`), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "notes.json"), []byte("not a report"), 0o600))
	folder, err := page.OpenFolder(t.Context(), dir)
	check(t, err)
	server, err := page.Serve(folder, 0)
	check(t, err)
	defer server.Close()

	_, body := get(t, server.URL)
	contains(t, body, "PARSE_SYNTAX_ERROR", "damaged.json is damaged", "</html>")
	if strings.Contains(body, oldest) || strings.Contains(body, "notes.json") {
		t.Error("the page lists more than the newest reports")
	}
	_, body = get(t, server.URL+"&query="+oldest)
	contains(t, body, "coalesced to 1", "200 partitions", "1 file of", "target 128.0 MB", "Stage 0, task", "Range 0 to 100000",
		"&lt;script&gt;</code> bigint", "</html>")
}
