package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/folder"
)

// outputFile is where --output sends the result of a script's last statement.
type outputFile struct {
	path      string
	overwrite bool
	format    string
}

func (o *outputFile) addFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.path, "output", "o", "", "write the last statement's result to this `file`, as CSV, JSON or Parquet")
	flags.BoolVar(&o.overwrite, "overwrite", false, "let --output replace a file")
}

// check finds the file's format, and reports a mistake before any statement of the script has run.
func (o *outputFile) check(a *app, flags *pflag.FlagSet) error {
	if !flags.Changed("output") {
		if o.overwrite {
			return misuse("--overwrite needs --output")
		}
		return nil
	}
	o.format = folder.FormatOf(o.path)
	if flags.Changed("format") {
		given := map[string]string{"csv": "csv", "jsonl": "json"}[a.format]
		if given == "" || o.format != "" && o.format != given {
			return misuse("--format %s does not fit --output %s", a.format, filepath.Base(o.path))
		}
		o.format = given
	}
	if o.format == "" || strings.TrimSpace(o.path) == "" {
		return misuse("--output wants a name that ends in .csv, .json or .parquet, or else --format csv or jsonl")
	}
	if _, err := os.Lstat(o.path); err == nil && !o.overwrite {
		return misuse("%s already exists; choose another name, or pass --overwrite", o.path)
	}
	return nil
}

func (o outputFile) write(ctx context.Context, a *app, result *dataframe.Frame) error {
	writer := result.Write().Format(o.format)
	if o.overwrite {
		writer = writer.Mode(dataframe.Overwrite)
	}
	if o.format == "csv" {
		writer = writer.Option("escapeFormulas", a.formulaGuard)
	}
	report, err := writer.File(ctx, o.path)
	if err == nil {
		a.note("%s", report)
	}
	return err
}
