// Cluster is one program that is both the executors and the driver, so its Go function runs where the data is.
//
//	go build ./examples/cluster
//	./cluster -serve &                        # founds a cluster at 127.0.0.1:7946
//	./cluster -serve -join 127.0.0.1:7946 &   # here, or on other machines
//	./cluster -join 127.0.0.1:7946            # runs the query; without -join, in this process
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

// steps counts how long the Collatz sequence takes from n to 1.
var steps = dataframe.Func1("steps", func(n int64) (count int64) {
	for ; n > 1; count++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return count
})

func main() {
	serve := flag.Bool("serve", false, "be an executor")
	bind := flag.String("bind", "", "the executor's `address`")
	join := flag.String("join", "", "the `address` of an executor")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var err error
	seeds := strings.Fields(*join)
	if *serve {
		err = dataframe.Serve(ctx, dataframe.ServeConfig{Bind: *bind, Join: seeds, Functions: []dataframe.UDF{steps}},
			dataframe.FromEnvironment())
	} else {
		err = drive(ctx, os.Stdout, seeds)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func drive(ctx context.Context, out io.Writer, seeds []string) error {
	s, err := dataframe.Open(ctx, dataframe.Cluster(seeds...), dataframe.FromEnvironment())
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Register(steps); err != nil {
		return err
	}
	type start struct{ ID, Steps int64 }
	longest, err := dataframe.Collect[start](ctx, s.SQL("SELECT id FROM range(1, 1000000)").
		WithColumn("steps", steps.Call("id")).OrderBy(fn.Col("steps").Desc()).Limit(3))
	if err != nil {
		return err
	}
	for _, row := range longest {
		fmt.Fprintf(out, "%d takes %d steps\n", row.ID, row.Steps)
	}
	tasks := map[string]int{}
	for _, task := range s.LastReport().Stages[0].Timeline {
		tasks[task.Executor]++
	}
	for _, executor := range slices.Sorted(maps.Keys(tasks)) {
		if executor != "" {
			fmt.Fprintf(out, "%d parts ran at %s\n", tasks[executor], executor)
		}
	}
	return nil
}
