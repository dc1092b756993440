// Package monitor serves the health and the metrics of a process that is left running. Neither asks for a secret.
package monitor

import (
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Metric is one figure at one moment.
type Metric struct {
	name, kind, help string
	value            int64
}

// Gauge is a figure that rises and falls.
func Gauge(name, help string, value int64) Metric { return Metric{name, "gauge", help, value} }

// Counter is a figure that only rises.
func Counter(name, help string, value int64) Metric { return Metric{name, "counter", help, value} }

// Handler serves /healthz, which fails once the process is leaving, and /metrics in Prometheus's text format.
func Handler(isLeaving func() bool, metrics func() []Metric) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if isLeaving() {
			http.Error(w, "leaving", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		for _, m := range metrics() {
			fmt.Fprintf(w, "# HELP shoal_%[1]s %[2]s\n# TYPE shoal_%[1]s %[3]s\nshoal_%[1]s %[4]d\n", m.name, m.help, m.kind, m.value)
		}
	})
	return mux
}

// Server is the port for health and metrics. The nil Server does nothing.
type Server struct {
	listener net.Listener
	http     http.Server
}

// Listen takes an address before the process begins its work, so that a wrong one stops it early with an error of the
// given class. For an empty address it gives the nil Server.
func Listen(address, class string) (*Server, error) {
	if address == "" {
		return nil, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fault.New(class, "cannot serve health and metrics: %w", err)
	}
	return &Server{listener: listener, http: http.Server{ReadTimeout: 10 * time.Second}}, nil
}

// Address is the HOST:PORT that the server has taken.
func (s *Server) Address() string {
	if s == nil {
		return ""
	}
	return s.listener.Addr().String()
}

// Serve answers requests in the background, until Close.
func (s *Server) Serve(handler http.Handler) {
	if s != nil {
		s.http.Handler = handler
		go func() { _ = s.http.Serve(s.listener) }()
	}
}

// Close frees the port.
func (s *Server) Close() {
	if s != nil {
		s.http.Close()
		s.listener.Close()
	}
}
