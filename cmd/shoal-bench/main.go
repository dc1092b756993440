// Shoal-bench times Shoal beside DuckDB on TPC-H, on event data and on pipeline jobs, and checks that they agree.
//
// It is a module of its own because it links DuckDB, which needs cgo. From a clone:
//
//	go run -C cmd/shoal-bench .
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

var (
	scale    = flag.Float64("sf", 1, "the scale: TPC-H's factor, and as many times five million events")
	chosen   = flag.String("workloads", "tpch,events,jobs", "the `names` of the workloads to run, with commas between them")
	cores    = flag.Int("cores", 0, "project the times onto this many cores, in place of measuring them (Linux only)")
	runs     = flag.Int("runs", 3, "how often to run each; the best counts")
	only     = flag.String("only", "", "a pattern that the names must match")
	chart    = flag.String("chart", "", "draw the speed-ups in this SVG `file`")
	data     = flag.String("data", filepath.Join(os.TempDir(), "shoal-bench"), "the `folder` that keeps the generated data")
	variants = flag.Bool("variant", false, "time paths into 5 million JSON events, times -sf, in place of the usual works")
	connect  = flag.String("connect", "", "time shoal serve beside Spark's Connect server, with the PySpark of this `python`")
	asDuckDB = flag.Bool("duckdb", false, "be DuckDB: run the script on standard input, and print its last result as CSV")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *chart != "" && filepath.Ext(*chart) != ".svg" {
		log.Fatal("-chart replaces the file that it names, so that name must end in .svg")
	}
	if *cores > 0 && runtime.GOOS != "linux" {
		log.Fatal("-cores needs Linux")
	}
	if *variants {
		*chosen = "variant"
	}
	work := compare
	if *asDuckDB {
		work = func() error { return runDuckDB(os.Stdin, os.Stdout) }
	} else if *connect != "" {
		work = compareServers
	}
	if err := work(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "shoal-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	race, err := newRace(scratch)
	if err != nil {
		return err
	}
	var results []result
	for name := range strings.SplitSeq(*chosen, ",") {
		table, err := race.runWorkload(name, wanted)
		if err != nil {
			return err
		}
		results = append(results, table...)
	}
	if *chart == "" {
		return nil
	}
	return os.WriteFile(*chart, drawChart(results), 0o644)
}

var workloads = map[string]func(*race) ([]work, error){
	"tpch": (*race).tpchWorks, "events": (*race).eventWorks, "jobs": (*race).jobWorks, "variant": (*race).variantWorks,
}

// runWorkload prints a table of those of a workload's works whose names are wanted.
func (r *race) runWorkload(name string, wanted *regexp.Regexp) (results []result, err error) {
	load, known := workloads[name]
	if !known {
		return nil, fmt.Errorf("there is no workload %q; choose among tpch, events, jobs and variant", name)
	}
	works, err := load(r)
	works = slices.DeleteFunc(works, func(w work) bool { return !wanted.MatchString(w.name) })
	if err != nil || len(works) == 0 {
		return nil, err
	}
	fmt.Printf("%s\n\n%s", name, tableHead)
	for _, w := range works {
		result, err := r.run(w)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.name, err)
		}
		fmt.Print(result.row())
		results = append(results, result)
	}
	fmt.Printf("\nShoal is %.2fx as fast as DuckDB (geometric mean of %d).\n\n", meanSpeedUp(results), len(results))
	return results, nil
}

func buildShoal(binary string) error {
	build := exec.Command("go", "build", "-C", filepath.Join("..", ".."), "-o", binary, "./cmd/shoal")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as in a release
	build.Stderr = os.Stderr
	return build.Run()
}
