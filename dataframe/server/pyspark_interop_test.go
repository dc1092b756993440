//go:build interop

package server_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/server"
)

// clientsPython is the interpreter that .ci/install gives PySpark's Connect client.
const clientsPython = "python-clients"

// TestPySpark runs each unittest file of testdata against a server of its own.
func TestPySpark(t *testing.T) {
	scripts, err := filepath.Glob("testdata/*_test.py")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("found the scripts %v: %v", scripts, err)
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Setenv("SHOAL_SERVE_TOKEN", "a-token-for-the-tests")
			t.Setenv("AWS_SECRET_ACCESS_KEY", "dummy")
			session := dataframetest.Session(t, dataframe.Set("warehouse", t.TempDir()))
			runPySpark(t, serveWithPython(t, session), script)
		})
	}
}

// serveWithPython serves the session until the test ends.
func serveWithPython(t *testing.T, session *dataframe.Session) server.Endpoint {
	ctx, stop := context.WithCancel(t.Context())
	ready, ended := make(chan server.Endpoint, 1), make(chan error, 1)
	config := server.Config{Bind: "127.0.0.1:0", Python: clientsPython, Ready: func(e server.Endpoint) { ready <- e }}
	go func() { ended <- server.Serve(ctx, session, config) }()
	select {
	case endpoint := <-ready:
		t.Cleanup(func() {
			stop()
			if err := <-ended; err != nil {
				t.Error(err)
			}
		})
		return endpoint
	case err := <-ended:
		stop()
		t.Fatal(err)
		return server.Endpoint{}
	}
}

func runPySpark(t *testing.T, endpoint server.Endpoint, script string) {
	client := exec.CommandContext(t.Context(), clientsPython, script)
	client.Env = append(os.Environ(), "SPARK_REMOTE="+endpoint.URL+";token="+endpoint.Token)
	if output, err := client.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
