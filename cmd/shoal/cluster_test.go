package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

func unusedAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestExecutorAndCluster(t *testing.T) {
	t.Setenv("SHOAL_CLUSTER_SECRET", "a secret that serves only this one test")
	address, monitor := unusedAddress(t), unusedAddress(t)
	if got := shoal(t.Context(), "", "cluster", "--join", address); got.status != 1 ||
		!strings.Contains(got.stderr, "no executor answers at "+address) {
		t.Errorf("before it starts: %v", got)
	}
	if got := shoal(t.Context(), "", "cluster"); got.status != 2 {
		t.Errorf("without --join: %v", got)
	}

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan outcome, 1)
	go func() { ended <- shoal(ctx, "", "executor", "--bind", address, "--slots", "3", "--monitor", monitor) }()
	for shoal(ctx, "", "cluster", "--join", address).status != 0 && len(ended) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	if got := shoal(ctx, "", "cluster", "--join", address, "--format", "csv"); !strings.Contains(got.stdout, ","+address+",3,") {
		t.Errorf("the list: %v", got)
	}
	if got := shoal(ctx, "", "sql", "--join", address, "--format", "csv", "-e",
		"SELECT sum(id) AS n FROM range(0, 100, 1, 3)"); got.stdout != "n\n4950\n" {
		t.Errorf("a query: %v", got)
	}
	if page, err := http.Get("http://" + monitor + "/metrics"); err != nil {
		t.Error(err)
	} else if text, _ := io.ReadAll(page.Body); page.Body.Close() != nil ||
		!strings.Contains(string(text), "\nshoal_tasks_finished_total 1\n") {
		t.Errorf("the metrics:\n%s", text)
	}
	stop()
	if got := <-ended; got.status != 0 {
		t.Errorf("on leaving: %v", got)
	}
}
