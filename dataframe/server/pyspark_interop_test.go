//go:build interop

package server_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
			t.Setenv("AWS_SECRET_ACCESS_KEY", "dummy")
			run(t, serveWithPython(t).pyspark(t.Context(), script))
		})
	}
}

// The server's own interpreter fails at once, so the script passes only if the executor that has Python runs every call.
func TestPythonFunctionsOnExecutors(t *testing.T) {
	secret := dataframe.Set("cluster.secret", strings.Repeat("s", 32))
	withoutPython := startExecutor(t, dataframe.ServeConfig{}, secret)
	startExecutor(t, dataframe.ServeConfig{Join: []string{withoutPython}, Python: clientsPython}, secret)
	root := dataframetest.Session(t, secret, dataframe.Cluster(withoutPython), dataframe.Set("serve.token", testToken))
	eventually(t, "both executors have joined", func() bool {
		executors, _ := root.Executors(t.Context())
		return len(executors) == 2
	})
	run(t, serve(t, root, server.Config{Python: "false"}).pyspark(t.Context(), "testdata/executors.py"))
}

func TestPythonFunctionsStayOnTheServerIfNoExecutorHasPython(t *testing.T) {
	secret := dataframe.Set("cluster.secret", strings.Repeat("s", 32))
	s := serveWithPython(t, secret, dataframe.Cluster(startExecutor(t, dataframe.ServeConfig{}, secret)))
	run(t, s.pyspark(t.Context(), "testdata/executors.py"))
}

func TestSparksJDBCDriver(t *testing.T) {
	home := strings.TrimSpace(run(t, exec.CommandContext(t.Context(), clientsPython, "-c", "import pyspark; print(pyspark.__path__[0])")))
	jars := []string{filepath.Join(home, "jars", "connect-repl", "*"), filepath.Join(home, "jars", "*")}
	s := start(t)
	s.connect().want("CREATE TABLE orders USING delta AS SELECT id, id * 1.5 AS amount, DATE '2024-01-31' AS day, 'é' AS note FROM range(3)", "")
	got := run(t, exec.CommandContext(t.Context(), "java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8",
		"--add-opens=java.base/java.nio=ALL-UNNAMED", "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
		"-cp", strings.Join(jars, string(os.PathListSeparator)), "testdata/Browse.java", "jdbc:"+s.URL+";token="+s.Token))
	const want = `4.1.2
spark_catalog
default spark_catalog
spark_catalog default orders TABLE
id BIGINT
amount DECIMAL(23,1)
day DATE
note STRING
1 1.5 2024-01-31 é
2 3.0 2024-01-31 é
4
[TABLE_OR_VIEW_NOT_FOUND]
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func serveWithPython(t *testing.T, options ...dataframe.Option) *testServer {
	t.Setenv("SHOAL_SERVE_TOKEN", testToken)
	return serve(t, dataframetest.Session(t, options...), server.Config{Python: clientsPython})
}

// startExecutor gives the address of an executor that runs until the test ends.
func startExecutor(t *testing.T, config dataframe.ServeConfig, options ...dataframe.Option) string {
	ready, ended := make(chan dataframe.Executor, 1), make(chan error, 1)
	config.Bind, config.Ready = "127.0.0.1:0", func(e dataframe.Executor) { ready <- e }
	go func() {
		ended <- dataframe.Serve(t.Context(), config, append(options, dataframe.Set("cluster.drain", "1ms"))...)
	}()
	select {
	case executor := <-ready:
		t.Cleanup(func() { check(t, <-ended) })
		return executor.Address
	case err := <-ended:
		t.Fatal(err)
		return ""
	}
}

// pyspark is the command for a script that finds the server through SPARK_REMOTE.
func (s *testServer) pyspark(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, clientsPython, args...)
	command.Env = append(os.Environ(), "SPARK_REMOTE="+s.URL+";token="+s.Token)
	return command
}

// run gives the standard output of a command that must succeed.
func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var messages strings.Builder
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, output, &messages)
	}
	return string(output)
}
