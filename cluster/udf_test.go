package cluster_test

import (
	"context"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestGoFunctionsRunWhereTheyAre(t *testing.T) {
	double := dataframe.Func1("twice", func(x int64) int64 { return 2 * x })
	served := []dataframe.UDF{double, dataframe.Func1("abs", func(int64) int64 { return -1 })}
	for letter := 'a'; letter <= 'z'; letter++ { // more names than gossip has room for
		served = append(served, dataframe.Func1(strings.Repeat(string(letter), 30), func(x int64) int64 { return x }))
	}
	f := newFleet(t, 1)
	ctx, stop := context.WithCancel(t.Context())
	ready, ended := make(chan dataframe.Executor), make(chan error)
	go func() {
		config := dataframe.ServeConfig{
			Bind: "127.0.0.1:0", Join: f.addresses(), Functions: served, Ready: func(e dataframe.Executor) { ready <- e },
		}
		ended <- dataframe.Serve(ctx, config, dataframe.Set("cluster.secret", secret))
	}()
	own := <-ready
	s := f.session()
	if err := s.Register(double, dataframe.Func1("thrice", func(x int64) int64 { return 3 * x })); err != nil {
		t.Fatal(err)
	}

	dataframetest.EqualInOrder(t, s.SQL("SELECT abs(twice(id)) FROM range(0, 4, 1, 4)"), []int64{0, 2, 4, 6})
	if used := executorsIn(s.LastReport()); len(used) != 1 || !used[own.Address] {
		t.Errorf("ran on %v", used)
	}

	dataframetest.Equal(t, s.SQL("FROM range(0, 2, 1, 2)").Select(double.Deterministic().Call("id")), []int64{0, 2})
	if used := executorsIn(s.LastReport()); len(used) != 1 || !used[own.Address] {
		t.Errorf("ran on %v", used)
	}
	namesake := dataframe.Func1("twice", func(x int64) int64 { return x + 10 })
	dataframetest.Equal(t, s.SQL("FROM range(0, 2, 1, 2)").Select(namesake.Call("id")), []int64{10, 11})
	wantInReport(t, s, "ran on the driver: the session has not registered this twice")

	lacking := s.SQL("SELECT sum(thrice(id)) FROM range(0, 4, 1, 4)")
	dataframetest.Equal(t, lacking, []int64{18})
	wantInReport(t, s, "ran on the driver: the executors lack thrice")
	if plan := must(lacking.Explain(t.Context()))(t); !strings.Contains(plan, "on the driver: the executors lack thrice") {
		t.Error(plan)
	}

	dataframetest.Equal(t, dataframe.FromSlice(s, make([]int64, 100_000)).Repartition(4).Distinct(), []int64{0})
	wantInReport(t, s, "ran on the driver: it reads rows in the driver's memory")

	stop()
	if <-ended != nil {
		t.Error("Serve did not end cleanly")
	}
}
