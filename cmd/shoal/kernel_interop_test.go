//go:build interop

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestJupyter(t *testing.T) {
	example := exampleNotebook(t)
	script, err := filepath.Abs("testdata/jupyter_test.py")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	_, port, _ := strings.Cut(unusedAddress(t), ":")
	got := shoal(t.Context(), "", "kernel", "install", "--set", "time_zone=UTC", "--memory", "1GB", "--ui", "--ui-port", port)
	if got.status != 0 {
		t.Fatalf("got %+v", got)
	}
	t.Setenv(asProgram, "1") // the installed program is this test binary
	if output, err := exec.CommandContext(t.Context(), "python", "-B", script, example, port).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
