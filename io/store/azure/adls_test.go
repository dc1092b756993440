package azure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// adls imitates the blob service of an account with a hierarchical namespace. Its folders are real: writing a
// file makes them, they outlast their files, a flat listing shows them, and only an empty one can be deleted.
type adls struct {
	sync.Mutex
	items  map[string]*item
	blocks map[string][]byte
	writes int
	stalls int // how many of the next GET requests get no more than their headers
}

type item struct {
	data     []byte
	etag     string
	token    string
	isFolder bool
}

const containerPath = "/dummy/lake"

var modified = time.Now().UTC()

// startADLS serves az://lake until the test ends.
func startADLS(t *testing.T) *adls {
	service := &adls{items: map[string]*item{}, blocks: map[string][]byte{}}
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	t.Setenv("AZURE_STORAGE_CONNECTION_STRING", "AccountName=dummy;AccountKey=ZHVtbXk=;BlobEndpoint="+server.URL+"/dummy")
	store.Register("az", objects.New(open))
	t.Cleanup(func() { store.Register("az", objects.New(open)) })
	return service
}

func (s *adls) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	reply := httptest.NewRecorder()
	s.Lock()
	s.serve(reply, r, body)
	stalls := r.Method == http.MethodGet && s.stalls > 0
	if stalls {
		s.stalls--
	}
	s.Unlock()
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	if stalls {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	_, _ = reply.Body.WriteTo(w)
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Ms-Error-Code", code)
	w.WriteHeader(status)
}

func (s *adls) serve(w http.ResponseWriter, r *http.Request, body []byte) {
	key := strings.TrimPrefix(r.URL.Path, containerPath+"/")
	found := s.items[key]
	switch {
	case r.URL.Query().Get("comp") == "list":
		s.list(w, r.URL.Query())
	case r.Method == http.MethodPut:
		s.put(w, r, key, body)
	case found == nil:
		refuse(w, http.StatusNotFound, "BlobNotFound")
	case r.Method == http.MethodDelete && len(s.keysBelow(key+"/")) > 0:
		refuse(w, http.StatusConflict, "DirectoryIsNotEmpty")
	case r.Method == http.MethodDelete:
		delete(s.items, key)
		w.WriteHeader(http.StatusAccepted)
	default:
		w.Header().Set("Etag", `"`+found.etag+`"`)
		w.Header().Set("X-Ms-Creation-Time", modified.Format(http.TimeFormat))
		w.Header().Set("X-Ms-Meta-Shoaltoken", found.token)
		if found.isFolder {
			w.Header().Set("X-Ms-Meta-Hdi_isfolder", "true")
		}
		r.Header.Set("Range", r.Header.Get("X-Ms-Range"))
		http.ServeContent(w, r, "", modified, bytes.NewReader(found.data))
	}
}

func (s *adls) keysBelow(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.items)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
}

func (s *adls) put(w http.ResponseWriter, r *http.Request, key string, data []byte) {
	status := http.StatusCreated
	switch source := r.Header.Get("X-Ms-Copy-Source"); {
	case r.URL.Query().Get("comp") == "block":
		s.blocks[r.URL.Query().Get("blockid")] = data
		w.WriteHeader(status)
		return
	case r.Header.Get("If-None-Match") == "*" && s.items[key] != nil:
		refuse(w, http.StatusConflict, "BlobAlreadyExists")
		return
	case r.URL.Query().Get("comp") == "blocklist":
		var list struct{ Latest []string }
		_ = xml.Unmarshal(data, &list)
		data = nil
		for _, id := range list.Latest {
			data = append(data, s.blocks[id]...)
		}
	case source != "":
		address, _ := url.Parse(source)
		original := s.items[strings.TrimPrefix(address.Path, containerPath+"/")]
		if original == nil {
			refuse(w, http.StatusNotFound, "BlobNotFound")
			return
		}
		data, status = original.data, http.StatusAccepted
		w.Header().Set("X-Ms-Copy-Status", "success")
	}
	s.writes++
	s.items[key] = &item{data: data, etag: fmt.Sprintf("0x%X", s.writes), token: r.Header.Get("X-Ms-Meta-Shoaltoken")}
	for dir := path.Dir(key); dir != "."; dir = path.Dir(dir) {
		s.items[dir] = &item{isFolder: true}
	}
	w.WriteHeader(status)
}

func (s *adls) list(w http.ResponseWriter, query url.Values) {
	prefix, oneLevel := query.Get("prefix"), query.Get("delimiter") != ""
	fmt.Fprint(w, "<EnumerationResults><Blobs>")
	for _, key := range s.keysBelow(prefix) {
		found, metadata := s.items[key], ""
		if found.isFolder && strings.Contains(query.Get("include"), "metadata") {
			metadata = "<Metadata><hdi_isfolder>true</hdi_isfolder></Metadata>"
		}
		switch {
		case oneLevel && strings.Contains(key[len(prefix):], "/"):
		case oneLevel && found.isFolder:
			fmt.Fprintf(w, "<BlobPrefix><Name>%s/</Name></BlobPrefix>", html.EscapeString(key))
		default:
			fmt.Fprintf(w, "<Blob><Name>%s</Name><Properties><Last-Modified>%s</Last-Modified><Etag>%s</Etag>"+
				"<Content-Length>%d</Content-Length></Properties>%s</Blob>",
				html.EscapeString(key), modified.Format(http.TimeFormat), found.etag, len(found.data), metadata)
		}
	}
	fmt.Fprint(w, "</Blobs><NextMarker/></EnumerationResults>")
}

func TestConformanceWithRealFolders(t *testing.T) {
	startADLS(t)
	storetest.Conformance(t, store.Default, "az://lake")
}

func TestTablesAreOverwrittenAndDroppedWithRealFolders(t *testing.T) {
	startADLS(t)
	session := dataframetest.Session(t, dataframe.Set("warehouse", "az://lake/warehouse"))
	exec := func(statements ...string) {
		for _, statement := range statements {
			if _, err := session.Exec(t.Context(), statement); err != nil {
				t.Fatalf("%s: %v", statement, err)
			}
		}
	}
	for _, format := range []string{"parquet", "delta"} {
		exec("CREATE TABLE t USING "+format+" PARTITIONED BY (p, q) AS SELECT 1 AS id, 1 AS p, 1 AS q",
			"INSERT OVERWRITE t SELECT 2, 2, 2", "INSERT OVERWRITE t SELECT 3, 3, 3")
		dataframetest.Equal(t, session.SQL("SELECT id FROM t"), []int{3})
		exec("DROP TABLE t")
		if _, err := store.Default.Stat(t.Context(), "az://lake/warehouse/t"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the folder of a dropped %s table gives %v", format, err)
		}
	}
}

func TestAStalledReplyIsRetried(t *testing.T) {
	defer func(usual time.Duration) { objects.StallTimeout = usual }(objects.StallTimeout)
	objects.StallTimeout = 250 * time.Millisecond
	service := startADLS(t)
	stallOnce := func() {
		service.Lock()
		defer service.Unlock()
		service.stalls = 1
	}
	if err := store.WriteFile(t.Context(), store.Default, "az://lake/f", []byte("contents"), store.Replace); err != nil {
		t.Fatal(err)
	}
	stallOnce()
	if got, err := store.ReadFile(t.Context(), store.Default, "az://lake/f"); string(got) != "contents" {
		t.Errorf("the download gave %q, %v", got, err)
	}
	stallOnce()
	if entries, err := store.Default.List(t.Context(), "az://lake", store.ListOptions{}); len(entries) != 1 {
		t.Errorf("the listing gave %v, %v", entries, err)
	}
}
