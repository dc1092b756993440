package main

import (
	"context"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestTheFunctionRunsOnTheExecutor(t *testing.T) {
	t.Setenv("SHOAL_CLUSTER_SECRET", "a secret that serves only this one test")
	ctx, stop := context.WithCancel(t.Context())
	ready, ended := make(chan string), make(chan error, 1)
	go func() {
		ended <- dataframe.Serve(ctx, dataframe.ServeConfig{
			Bind: "127.0.0.1:0", Functions: []dataframe.UDF{steps}, Ready: func(e dataframe.Executor) { ready <- e.Address },
		}, dataframe.FromEnvironment())
	}()
	select {
	case err := <-ended:
		t.Fatal(err)
	case address := <-ready:
		var out strings.Builder
		err := drive(ctx, &out, []string{address})
		if err != nil || !strings.HasPrefix(out.String(), "837799 takes 524 steps\n") ||
			!strings.Contains(out.String(), "ran at "+address) {
			t.Error(err, out.String())
		}
	}
	stop()
	if <-ended != nil {
		t.Error("the executor did not end cleanly")
	}
}
