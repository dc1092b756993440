package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// race runs each engine as a fresh process each time, so that nothing is cached but the files.
type race struct {
	shoal, duckDB engine
	out           string
}

type engine struct {
	command []string
	prelude string        // runs before each script
	startUp time.Duration // of SELECT 1, which is left out of every time
}

// measure is an engine's best run.
type measure struct {
	elapsed   time.Duration
	peakBytes int64
	rows      [][]string
}

func newRace(scratch string) (*race, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	shoal := filepath.Join(scratch, "shoal")
	if err := buildShoal(shoal); err != nil {
		return nil, fmt.Errorf("building shoal: %w", err)
	}
	r := &race{out: filepath.Join(scratch, "out")}
	r.shoal.command, r.duckDB.command = []string{
		shoal, "sql", "--format", "csv", "--formula-guard=false", "-f", "-",
	}, []string{self, "-duckdb"}
	if *cores > 0 {
		r.shoal.command = append(r.shoal.command, "--set", fmt.Sprint("slots.count=", *cores))
		r.duckDB.prelude = fmt.Sprintf("SET threads = %d;", *cores)
	}
	for _, e := range []*engine{&r.shoal, &r.duckDB} {
		idle, err := r.best(e, "SELECT 1", 10)
		if err != nil {
			return nil, err
		}
		e.startUp = idle.elapsed
	}
	return r, nil
}

func (r *race) run(w work) (result, error) {
	duckDB, err := r.measure(&r.duckDB, w.duckDB, w.writes)
	if err != nil {
		return result{}, err
	}
	shoal, err := r.measure(&r.shoal, w.shoal, w.writes)
	if err == nil && !slices.EqualFunc(shoal.rows, duckDB.rows, func(a, b []string) bool { return slices.EqualFunc(a, b, sameCell) }) {
		err = fmt.Errorf("the answers differ: %.300s, against DuckDB's %.300s", fmt.Sprint(shoal.rows), fmt.Sprint(duckDB.rows))
	}
	return result{w.name, shoal, duckDB}, err
}

// measure gives, in place of the rows of a job that writes, a checksum of its files.
func (r *race) measure(e *engine, script string, writes bool) (measure, error) {
	m, err := r.best(e, script, *runs)
	if err == nil && writes {
		m.rows, err = askDuckDB("SELECT count(*) AS n, 'x' || sum(hash(t::VARCHAR)) AS checksum FROM " +
			quoted(r.out+"/**/*.parquet") + " t")
	}
	return m, err
}

func (r *race) best(e *engine, script string, runs int) (best measure, err error) {
	for run := range runs {
		if err := os.RemoveAll(r.out); err != nil {
			return best, err
		}
		var output bytes.Buffer
		process := exec.Command(e.command[0], e.command[1:]...)
		process.Stdin, process.Stdout, process.Dir = strings.NewReader(e.prelude+script), &output, filepath.Dir(r.out)
		var messages strings.Builder
		process.Stderr = &messages
		elapsed, runErr := timeOf(process)
		if runErr != nil {
			return best, fmt.Errorf("%w: %s", runErr, &messages)
		}
		if elapsed := max(elapsed-e.startUp, time.Millisecond); run == 0 || elapsed < best.elapsed {
			best.elapsed, best.peakBytes = elapsed, peakBytes(process.ProcessState)
		}
		best.rows, err = csv.NewReader(&output).ReadAll()
		if len(best.rows) > 0 {
			best.rows = best.rows[1:] // the engines name computed columns differently
		}
		// DuckDB's is a blank line
		best.rows = slices.DeleteFunc(best.rows, func(row []string) bool { return slices.Equal(row, []string{""}) })
	}
	return best, err
}

// timeOf runs a process, and gives the time that it took, or with -cores the time that it would take.
func timeOf(process *exec.Cmd) (time.Duration, error) {
	if *cores == 0 {
		start := time.Now()
		err := process.Run()
		return time.Since(start), err
	}
	process.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", *cores))
	if err := process.Start(); err != nil {
		return 0, err
	}
	var err error
	done, p := make(chan struct{}), projection{cores: *cores}
	go func() {
		defer close(done)
		err = process.Wait()
	}()
	p.follow(process.Process.Pid, done)
	return p.elapsed, err
}

// sameCell allows for Spark's averages and quotients, which are decimals of a few places.
func sameCell(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-6+1e-9*math.Abs(y)
}
