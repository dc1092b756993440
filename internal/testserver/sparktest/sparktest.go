// Package sparktest starts a real Spark Connect server for tests.
package sparktest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Start gives the address of a server on loopback, which has one core and lasts as long as the test.
// It needs Java, and on PATH a python that has pyspark. Settings are Spark's, as key=value.
// Without any, a server that SHOAL_TEST_SPARK names is used instead, which saves the start.
func Start(t testing.TB, settings ...string) string {
	t.Helper()
	if running := os.Getenv("SHOAL_TEST_SPARK"); running != "" && len(settings) == 0 {
		return running
	}
	home, err := exec.CommandContext(t.Context(), "python", "-c", "import pyspark; print(pyspark.__path__[0])").Output()
	if err != nil {
		t.Fatalf("cannot find pyspark: %v", err)
	}
	address := freeAddress(t)
	args := []string{
		"--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "--master", "local[1]", "--driver-memory", "1g",
		"--driver-java-options", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
	}
	for _, setting := range append([]string{
		"spark.connect.grpc.binding.address=127.0.0.1", fmt.Sprint("spark.connect.grpc.binding.port=", address.Port),
		"spark.driver.bindAddress=127.0.0.1", "spark.ui.enabled=false", "spark.sql.shuffle.partitions=4", "spark.log.level=ERROR",
		"spark.sql.codegen.wholeStage=false",      // compiling takes longer than small queries do
		"spark.sql.autoBroadcastJoinThreshold=-1", // with it, Spark loses rows of some correlated queries
	}, settings...) {
		args = append(args, "--conf", setting)
	}
	dir, sparkHome := t.TempDir(), strings.TrimSpace(string(home))
	server := exec.CommandContext(t.Context(), filepath.Join(sparkHome, "bin", "spark-submit"), args...)
	server.Env = append(os.Environ(), "SPARK_HOME="+sparkHome, "SPARK_LOCAL_DIRS="+dir,
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=localhost")
	var log strings.Builder
	server.Dir = dir
	server.Stdout = &log
	server.Stderr = &log
	server.WaitDelay = time.Second
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = server.Wait() // it is killed when the test ends
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for deadline := time.After(3 * time.Minute); ; {
		select {
		case <-ended:
			t.Fatalf("Spark has ended:\n%s", &log)
		case <-deadline:
			t.Fatal("Spark does not listen")
		case <-time.After(200 * time.Millisecond):
		}
		if conn, err := net.DialTCP("tcp", nil, address); err == nil {
			_ = conn.Close()
			return "sc://" + address.String()
		}
	}
}

// Nobody gives an address on loopback at which nothing listens.
func Nobody(t testing.TB) string { return "sc://" + freeAddress(t).String() }

func freeAddress(t testing.TB) *net.TCPAddr {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	address, _ := listener.Addr().(*net.TCPAddr)
	return address
}
