package ipynb_test

import (
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
)

func TestParse(t *testing.T) {
	cells, err := ipynb.Parse([]byte("\ufeff" +
		`{"nbformat": 4, "cells": [{"cell_type": "code", "source": "a\nb"}, {"cell_type": "code", "source": ["a\n", "b"]}]}`))
	if err != nil || len(cells) != 2 || cells[0].Source != "a\nb" || cells[1].Source != "a\nb" {
		t.Errorf("got %v, %v", cells, err)
	}
	for file, want := range map[string]string{
		``: "not a Jupyter notebook", `{"nbformat": 3}`: "version 4", `{"nbformat": 4, "cells": [{"source": 1}]}`: "not a Jupyter notebook",
		`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`: "written in python",
	} {
		if _, err := ipynb.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}
