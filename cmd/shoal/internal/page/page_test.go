package page_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/dataframe"
)

const hostile = "SELECT id % 50 AS `<script>`, count(*) AS `<img src=x onerror=alert(1)>` FROM range(100000) GROUP BY 1"

func serve(t *testing.T) (*dataframe.Session, *page.Log, string) {
	log := new(page.Log)
	session, err := dataframe.Open(t.Context(), dataframe.OnQuery(log.Record))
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

func TestPageFollowsAQuery(t *testing.T) {
	session, _, url := serve(t)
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
	_, body = get(t, url+"&query=1")
	contains(t, body, "status cancelled", "</html>")
}
