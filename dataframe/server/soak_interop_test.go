//go:build interop && linux

package server_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

var soakTime = flag.Duration("soak", 5*time.Second, "how long the clients of TestFiftyClients run")

// usage is what the server holds at one moment.
type usage struct{ heapMB, reservedMB, goroutines, workers, sessions int64 }

func (s *testServer) usage() usage {
	runtime.GC()
	lists, _ := filepath.Glob("/proc/self/task/*/children") // The pattern is well formed.
	var workers int64
	for _, list := range lists {
		children, _ := os.ReadFile(list) // A thread may have ended.
		for child := range strings.FieldsSeq(string(children)) {
			if command, _ := os.ReadFile("/proc/" + child + "/cmdline"); strings.Contains(string(command), "shoal_worker") {
				workers++
			}
		}
	}
	return usage{
		heapMB: s.metric("heap_live_bytes") >> 20, reservedMB: s.metric("memory_reserved_bytes") >> 20,
		goroutines: s.metric("goroutines"), workers: workers, sessions: s.metric("sessions"),
	}
}

// TestFiftyClients has PySpark processes check their answers, while some are killed in mid-query and replaced.
// What the server holds must stay level, and must all be given back when the last session has expired.
func TestFiftyClients(t *testing.T) {
	s := serveWithPython(t, dataframe.Set("serve.session_timeout", "7s"), dataframe.Set("serve.reattach_timeout", "2s"))
	s.connect().want("CREATE TABLE visits (client STRING) USING delta", "")
	idle := s.usage()

	ctx, cancel := context.WithTimeout(t.Context(), *soakTime+5*time.Minute)
	defer cancel()
	clients := s.pyspark(ctx, "testdata/soak.py", "50", fmt.Sprint(soakTime.Seconds()))
	clients.Stderr = os.Stderr
	output, err := clients.StdoutPipe()
	check(t, err)
	check(t, clients.Start())
	var samples []usage
	for lines := bufio.NewScanner(output); lines.Scan(); { // The script prints a line after each tenth of its time.
		samples = append(samples, s.usage())
		t.Logf("%s: %+v", lines.Text(), samples[len(samples)-1])
	}
	check(t, clients.Wait())

	if *soakTime >= time.Minute { // A shorter run is still warming up.
		early, late := floorOf(samples[:5]), floorOf(samples[5:9]) // The last sample is taken when the clients have gone.
		if late.heapMB > early.heapMB+64 || late.goroutines > early.goroutines*3/2 || late.workers > early.workers+4 {
			t.Errorf("the first half's floor is %+v, and the second's %+v", early, late)
		}
	}
	s.awaitMetric("sessions", 0)
	s.awaitMetric("operations", 0)
	var last usage
	defer func() { t.Logf("before: %+v, after: %+v", idle, last) }()
	eventually(t, "the server holds no more than before", func() bool {
		last = s.usage()
		return last.workers == 0 && last.reservedMB <= idle.reservedMB && last.goroutines <= idle.goroutines+5 && last.heapMB <= idle.heapMB+64
	})
}

// floorOf is the least of each figure. A leak raises it, while the results of clients that have just died do not.
func floorOf(samples []usage) usage {
	floor := samples[0]
	for _, sample := range samples {
		floor.heapMB = min(floor.heapMB, sample.heapMB)
		floor.goroutines = min(floor.goroutines, sample.goroutines)
		floor.workers = min(floor.workers, sample.workers)
	}
	return floor
}
