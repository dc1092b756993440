package page

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

// Server serves the page of a source to this machine, and only to those who have its URL.
type Server struct {
	URL string

	source Source
	token  string
	http   *http.Server
}

// Serve listens on a port of the loopback address, or for port 0 on any.
func Serve(source Source, port int) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the execution page: %w", err)
	}
	s := &Server{source: source, token: rand.Text()}
	s.URL = fmt.Sprintf("http://%s/?token=%s", listener.Addr(), s.token)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.withListing(s.draw))
	mux.HandleFunc("POST /cancel", s.withListing(cancel))
	// The token alone stops other web sites, unless it has leaked. Even then, their browsers cannot cancel.
	s.http = &http.Server{Handler: http.NewCrossOriginProtection().Handler(mux), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.http.Serve(listener) }() // until Close
	return s, nil
}

// Close stops serving.
func (s *Server) Close() error { return s.http.Close() }

// withListing checks a request's token, and gives the handler the source's statements.
func (s *Server) withListing(handle func(http.ResponseWriter, *http.Request, listing)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if subtle.ConstantTimeCompare([]byte(request.URL.Query().Get("token")), []byte(s.token)) != 1 {
			http.Error(w, "This page needs the token in the address that Shoal printed.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		l, err := s.source.list(request.Context(), wantedID(request))
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		handle(w, request, l)
	}
}

func wantedID(request *http.Request) string { return request.URL.Query().Get("query") }

func cancel(w http.ResponseWriter, request *http.Request, l listing) {
	at := indexOf(l.statements, wantedID(request))
	if at < 0 || l.statements[at].Done {
		http.Error(w, "The statement is no longer running.", http.StatusConflict)
		return
	}
	l.statements[at].Cancel("cancelled from the execution page")
	w.WriteHeader(http.StatusAccepted)
}

func (s *Server) draw(w http.ResponseWriter, request *http.Request, l listing) {
	// The time that a running statement shows changes even if nothing else does.
	isRunning := slices.ContainsFunc(l.statements, func(s dataframe.StatementState) bool { return !s.Done })
	if request.URL.Query().Get("since") == l.version && !isRunning {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	d := newDocument(l)
	d.Token, d.Script, d.Nonce, d.Version, d.Wanted = s.token, template.JS(script), rand.Text(), l.version, wantedID(request)
	at := indexOf(l.statements, d.Wanted)
	if d.Wanted == "" && len(l.statements) > 0 {
		at = 0
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; "+
		"form-action 'self'; frame-ancestors 'none'; script-src 'nonce-"+d.Nonce+"'")
	if at >= 0 {
		shown := d.Statements[at]
		shown.Current, shown.CanCancel = true, !shown.Done
		d.Shown = []*statement{shown}
	} else if d.Wanted != "" {
		w.WriteHeader(http.StatusNotFound)
	}
	_ = pageTemplate().Execute(w, d) // the browser may have left
}
