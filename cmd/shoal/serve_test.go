//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestServeKeepsItsTokenOutOfPipesAndStopsOnSIGTERM(t *testing.T) {
	program, err := os.Executable()
	check(t, err)
	server := exec.CommandContext(t.Context(), program, "serve", "--bind", "127.0.0.1:0")
	server.Dir, server.Env = t.TempDir(), []string{asProgram + "=1", "HOME=" + t.TempDir()}
	var log strings.Builder
	server.Stderr = &log
	output, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	found := regexp.MustCompile(`remote\("(sc://localhost:\d+/);token=" \+ open\("(.*)"\)`).FindStringSubmatch(line)
	if found == nil {
		t.Fatalf("it prints %s", line)
	}
	address, token := found[1], strings.TrimSpace(readText(t, found[2]))

	query := []string{"sql", "--remote", address, "--format", "csv", "-e", "SELECT 6 * 7 AS n"}
	if got := shoal(t.Context(), "", query...); got.status != 1 || !strings.Contains(got.stderr, "CONNECT_UNAUTHENTICATED") {
		t.Errorf("without the token: %+v", got)
	}
	t.Setenv("SHOAL_REMOTE_TOKEN", token)
	if got := shoal(t.Context(), "", query...); got.stdout != "n\n42\n" {
		t.Errorf("with the token: %+v", got)
	}

	check(t, server.Process.Signal(syscall.SIGTERM))
	if err := server.Wait(); err != nil || strings.Contains(line+log.String(), token) {
		t.Errorf("it ends with %v, after:\n%s%s", err, line, &log)
	}
}

func TestServeTakesNoTokenFromAFlag(t *testing.T) {
	got := shoal(t.Context(), "", "serve", "--bind", "127.0.0.1:0", "--set", "serve.token=visible-to-all")
	if got.status != 2 || strings.Contains(got.stderr, "visible-to-all") {
		t.Errorf("got %+v", got)
	}
}
