package main

import (
	"os"
	"strings"
	"testing"
)

func TestAnOutputFlagReplacesOnlyItsOwnKindOfFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const query = "SELECT * FROM csv.`data.csv`"
	files := map[string]string{
		"data.csv":     "id\n1\n",
		"data.html":    "<!doctype html><title>Mine</title>",
		"cells.txt":    query + ";",
		"python.ipynb": `{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"language": "python"}}}`,
	}
	for name, contents := range files {
		if err := os.WriteFile(name, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"sql", "-e", query, "--ui-file", "page.html"},
		{"sql", "-e", query, "--cpuprofile", "cpu.prof"},
		{"run", "cells.txt", "--save", "saved.ipynb"},
	} {
		for range 2 {
			if got := shoal(t.Context(), "", args...); got.status != 0 {
				t.Errorf("%q gave %+v", args, got)
			}
		}
		for name, want := range files {
			args[len(args)-1] = name
			got := shoal(t.Context(), "", args...)
			if got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, name+" exists") {
				t.Errorf("%q gave %+v", args, got)
			}
			if kept, err := os.ReadFile(name); err != nil || string(kept) != want {
				t.Fatalf("after %q the file holds %.40q (%v)", args, kept, err)
			}
		}
	}
}
