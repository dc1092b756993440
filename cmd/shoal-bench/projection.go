package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// projection estimates how long a process would take on more cores than the machine has.
//
// The process is told to use that many threads. Whenever n of them are ready to run, the CPU time that it then spends
// would pass n times as quickly with enough cores. So the estimate shows serial steps and waits at the end of a stage.
// It does not show contention for memory, or time in which the process only waits for the disk. It needs Linux's /proc.
type projection struct {
	cores   int
	used    map[string]time.Duration // the CPU time of each thread, as last seen
	elapsed time.Duration
}

// follow samples a process until done is closed.
func (p *projection) follow(pid int, done <-chan struct{}) {
	p.used = map[string]time.Duration{}
	for ticks := time.Tick(time.Millisecond); ; {
		select {
		case <-done:
			return
		case <-ticks:
			p.sample(pid)
		}
	}
}

func (p *projection) sample(pid int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid)) // The pattern is valid.
	ready, spent := 0, time.Duration(0)
	for _, thread := range threads {
		status, statusErr := os.ReadFile(thread + "/stat")
		times, timesErr := os.ReadFile(thread + "/schedstat")
		var used time.Duration
		if _, err := fmt.Sscan(string(times), &used); err != nil || statusErr != nil || timesErr != nil {
			continue // The thread has ended.
		}
		if bytes.Contains(status, []byte(") R ")) {
			ready++
		}
		spent += used - p.used[thread]
		p.used[thread] = used
	}
	p.elapsed += spent / time.Duration(min(max(ready, 1), p.cores))
}
