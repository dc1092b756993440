package main

import (
	"bytes"
	"os"
	"testing"
)

// The other file follows the toolchain's library, which may be newer than the one it was made from.
func TestBindingsAreCurrent(t *testing.T) {
	const name = "shoal.gen.go"
	want, err := generate(files[name])
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../" + name)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("%s is out of date: run go generate ./...", name)
	}
}
