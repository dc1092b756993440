package page

import (
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"size": dataframe.FormatSize, "count": count, "duration": duration, "plural": plural,
	}).Parse(markup))
})

// document is what the template draws.
type document struct {
	Style   template.CSS
	Queries []*query // the newest first
	Shown   []*query
	Token   string // empty in a saved file, which neither links to a server nor has a script
	Nonce   string
	Version int64
	Follows bool // the newest query
}

func newDocument(states []dataframe.QueryState) document {
	d := document{Style: template.CSS(style)}
	for _, state := range states {
		d.Queries = append(d.Queries, newQuery(state))
	}
	return d
}

// Server serves the page of a log to this machine, and only to those who have its URL.
type Server struct {
	URL string

	log   *Log
	token string
	http  *http.Server
}

// Serve listens on a port of the loopback address, or for port 0 on any.
func Serve(log *Log, port int) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the execution page: %w", err)
	}
	s := &Server{log: log, token: rand.Text()}
	s.URL = fmt.Sprintf("http://%s/?token=%s", listener.Addr(), s.token)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.serve)
	s.http = &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // until Close
	return s, nil
}

// Close stops serving.
func (s *Server) Close() error { return s.http.Close() }

func (s *Server) serve(w http.ResponseWriter, request *http.Request) {
	asked := request.URL.Query()
	if subtle.ConstantTimeCompare([]byte(asked.Get("token")), []byte(s.token)) != 1 {
		http.Error(w, "This page needs the token in the address that Shoal printed.", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	states, version := s.log.snapshot()
	running := slices.ContainsFunc(states, func(q dataframe.QueryState) bool { return !q.Done })
	if asked.Get("since") == strconv.FormatInt(version, 10) && !running {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	d := newDocument(states)
	d.Token, d.Nonce, d.Version = s.token, rand.Text(), version
	at := slices.IndexFunc(states, func(q dataframe.QueryState) bool { return strconv.FormatInt(q.ID, 10) == asked.Get("query") })
	d.Follows = at < 0
	if len(states) > 0 {
		d.Shown = d.Queries[max(at, 0):][:1]
		d.Shown[0].Current = true
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy",
		"default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'; script-src 'nonce-"+d.Nonce+"'")
	_ = pageTemplate().Execute(w, d) // the browser may have left
}
