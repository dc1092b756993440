// Shoal-bench times Shoal beside DuckDB on TPC-H and on pipeline jobs, and checks that they agree.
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
)

var (
	scale    = flag.Float64("sf", 1, "TPC-H's scale factor")
	runs     = flag.Int("runs", 3, "how often to run each; the best counts")
	only     = flag.String("only", "", "a pattern that the names must match")
	chart    = flag.String("chart", "", "draw the speed-ups in this SVG `file`")
	data     = flag.String("data", filepath.Join(os.TempDir(), "shoal-bench"), "the `folder` that keeps the generated data")
	variants = flag.Bool("variant", false, "time paths into 5 million JSON events, times -sf, in place of the usual works")
	asDuckDB = flag.Bool("duckdb", false, "be DuckDB: run the script on standard input, and print its last result as CSV")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *chart != "" && filepath.Ext(*chart) != ".svg" {
		log.Fatal("-chart replaces the file that it names, so that name must end in .svg")
	}
	work := compare
	if *asDuckDB {
		work = func() error { return runDuckDB(os.Stdin, os.Stdout) }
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
	var works []work
	if *variants {
		works, err = race.variantWorks(filepath.Join(*data, fmt.Sprint("events", *scale)))
	} else {
		works, err = loadWorks(filepath.Join(*data, fmt.Sprint("sf", *scale)), race.out)
	}
	if err != nil {
		return err
	}
	var results []result
	fmt.Print(tableHead)
	for _, w := range works {
		if !wanted.MatchString(w.name) {
			continue
		}
		r, err := race.run(w)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		fmt.Print(r.row())
		results = append(results, r)
	}
	fmt.Printf("\nShoal is %.2fx as fast as DuckDB (geometric mean of %d).\n", meanSpeedUp(results), len(results))
	if *chart == "" {
		return nil
	}
	return os.WriteFile(*chart, drawChart(results), 0o644)
}

func buildShoal(binary string) error {
	build := exec.Command("go", "build", "-C", filepath.Join("..", ".."), "-o", binary, "./cmd/shoal")
	build.Stderr = os.Stderr
	return build.Run()
}
