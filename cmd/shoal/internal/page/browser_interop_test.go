//go:build interop

package page_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
)

// browse returns the document as Chromium holds it after some seconds of its own clock.
func browse(t *testing.T, address string) string {
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--virtual-time-budget=3000", "--dump-dom", address,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	document, err := exec.CommandContext(t.Context(), "chromium", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func TestBrowser(t *testing.T) {
	session, log, address := serve(t)
	// The query runs only once the loaded page asks for news, so the browser can know of it only by updating.
	target, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	var once sync.Once
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("since") {
			once.Do(func() { writeHostile(t, session) })
		}
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	live := browse(t, proxy.URL+"/?"+target.RawQuery)

	file := filepath.Join(t.TempDir(), "page.html")
	if err := page.Save(file, log.Queries()); err != nil {
		t.Fatal(err)
	}
	for document, scripts := range map[string]int{live: 1, browse(t, "file://"+file): 0} {
		contains(t, document, "200 partitions coalesced to 1", `<code class="column">&lt;script&gt;</code>`)
		if strings.Count(document, "<script") != scripts || strings.Contains(document, "<img") {
			t.Errorf("a column's name has become an element:\n%s", document)
		}
	}
}
