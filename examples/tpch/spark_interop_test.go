//go:build interop

package main

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/testserver/sparktest"
)

func TestSparkPrintsTheSame(t *testing.T) {
	var local, remote strings.Builder
	if err := run(t.Context(), &local, ""); err != nil {
		t.Fatal(err)
	}
	if err := run(t.Context(), &remote, "", dataframe.Remote(sparktest.Start(t))); err != nil || remote.String() != local.String() {
		t.Errorf("%v\nSpark:%s\nlocal:%s", err, &remote, &local)
	}
}
