package https_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/https"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

// signature is a query string that must never be shown. It also has all the characters of a glob.
const signature = "?sig=hunter2*[a]{b,c}/../x"

// serve starts a server on loopback, makes queries trust it, and returns its address.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	store.RegisterFetcher(https.New(server.Client().Transport))
	return server.URL
}

func serveRanges(w http.ResponseWriter, r *http.Request, version string, contents []byte) {
	w.Header().Set("ETag", `"`+version+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(contents))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFailure(t *testing.T, s *dataframe.Session, statement, cause string) {
	t.Helper()
	_, err := s.Exec(t.Context(), statement)
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%s gave %v, want %q and no secret", statement, err, cause)
	}
}

type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.sent.Add(int64(len(p)))
	return w.ResponseWriter.Write(p)
}

func TestParquetIsReadInRanges(t *testing.T) {
	var shown strings.Builder
	s := dataframetest.Session(t, dataframe.OnQuery(func(q dataframe.QueryState) {
		if q.Done {
			fmt.Fprintln(&shown, q.Label, q.Report)
		}
	}))
	path := filepath.Join(t.TempDir(), "a.parquet")
	_, err := s.SQL("SELECT id % 3 AS small, md5(string(id)) AS large FROM range(150000)").Write().File(t.Context(), path)
	check(t, err)
	contents, err := os.ReadFile(path)
	check(t, err)
	var sent atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || "?"+r.URL.RawQuery != signature {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		serveRanges(countingWriter{w, &sent}, r, "1", contents)
	})

	text := "SELECT sum(small) FROM '" + address + "/a.parquet" + signature + "'"
	sum, err := dataframe.First[int64](dataframe.WithLabel(t.Context(), text), s.SQL(text))
	if err != nil || sum != 150000 || sent.Load() > int64(len(contents))/4 {
		t.Errorf("got %d, %v after %d of %d bytes", sum, err, sent.Load(), len(contents))
	}
	for _, statement := range []string{"EXPLAIN SELECT * FROM ", "SELECT DISTINCT _metadata.file_path, _metadata.file_name FROM ", "DESCRIBE EXTENDED ", "SHOW CREATE TABLE "} {
		result, err := s.Exec(t.Context(), statement+"parquet.`"+address+"/a.parquet"+signature+"`")
		check(t, err)
		_, err = result.Print(t.Context(), &shown, dataframe.PrintOptions{})
		check(t, err)
	}
	if strings.Contains(shown.String(), "hunter2") || !strings.Contains(shown.String(), "/a.parquet") {
		t.Errorf("this was shown:\n%s", &shown)
	}
	wantFailure(t, s, "FROM parquet.`"+address+"/a.parquet?hunter2`", "403 Forbidden")
}

func TestAFileWithoutRangesIsDownloadedOnce(t *testing.T) {
	var requests atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/export?name=c", http.StatusFound)
		} else {
			fmt.Fprintf(w, "%s,referer\n1,%q\n", r.FormValue("name"), r.Referer())
		}
	})
	s := dataframetest.Session(t)
	both := s.SQL(fmt.Sprintf("SELECT a + b FROM csv.`%[1]s/export?name=a`, csv.`%[1]s/export?name=b`", address))
	dataframetest.Equal(t, both, []int64{2})
	if requests.Load() != 3 {
		t.Errorf("there were %d requests, want one for each file and one that failed", requests.Load())
	}
	dataframetest.Equal(t, s.Read().CSV(address+"/moved"+signature).SelectExpr("c + length(nvl(referer, ''))"), []int64{1})
}

func TestFailuresNameTheirCause(t *testing.T) {
	before := objects.StallTimeout
	t.Cleanup(func() { objects.StallTimeout = before })
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("plain HTTP was requested") }))
	defer plain.Close()
	var version atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/downgrade":
			http.Redirect(w, r, plain.URL+signature, http.StatusFound)
		case "/loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "/changing":
			serveRanges(w, r, fmt.Sprint(version.Add(1)), []byte("n\n1\n"))
		case "/short":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "n\n1\n")
		case "/good":
			serveRanges(w, r, "1", []byte("n\n1\n"))
		case "/pausing":
			_, _ = io.WriteString(w, "n\n1\n")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	})
	s := dataframetest.Session(t)
	file := func(path string) string { return "csv.`" + address + path + signature + "`" }
	wantFailure(t, s, "FROM "+file("/downgrade"), "not https://")
	wantFailure(t, s, "FROM "+file("/loop"), "redirects more than")
	wantFailure(t, s, "FROM "+file("/changing"), "changed while it was being read")
	wantFailure(t, s, "FROM "+file("/short"), "unexpected EOF")
	wantFailure(t, s, "FROM "+file("/missing"), "PATH_NOT_FOUND")
	wantFailure(t, s, "FROM csv.`"+plain.URL+signature+"`", "plain http://")
	wantFailure(t, s, "SELECT n FROM "+file("/good")+", "+file("/good"), "AMBIGUOUS_REFERENCE")
	wantFailure(t, s, "CREATE VIEW v AS FROM "+file("/good"), "persistent view")
	wantFailure(t, s, "DELETE FROM "+file("/good"), "Delta table")
	wantFailure(t, s, "INSERT INTO "+file("/good")+" VALUES (2)", "cannot be written")
	wantFailure(t, s, "CREATE TABLE t USING csv LOCATION '"+address+"/good"+signature+"'", "hold a table")
	wantFailure(t, s, "COPY (SELECT 1) TO '"+address+"/a.csv"+signature+"'", "cannot be written")

	objects.StallTimeout = 100 * time.Millisecond
	wantFailure(t, s, "FROM "+file("/silent"), "stopped responding")
	wantFailure(t, s, "FROM "+file("/pausing"), "stopped responding")
}

func TestAnAddressInADeltaLogIsNeverRequested(t *testing.T) {
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) })
	s, dir := dataframetest.Session(t), t.TempDir()
	_, err := s.Range(3).Write().Delta(t.Context(), dir)
	check(t, err)
	commit := filepath.Join(dir, "_delta_log", "00000000000000000000.json")
	actions, err := os.ReadFile(commit)
	check(t, err)
	actions = regexp.MustCompile(`"path":"[^"]*"`).ReplaceAll(actions, []byte(`"path":"`+address+`/a.parquet"`))
	check(t, os.WriteFile(commit, actions, 0o600))
	wantFailure(t, dataframetest.Session(t), "SELECT sum(id) FROM delta.`"+dir+"`", "table's log")
}
