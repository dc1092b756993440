// Package monitor serves the health and the metrics of a process that is left running. Neither asks for a secret.
package monitor

import (
	"fmt"
	"net/http"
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
