package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestEachCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	root := rootCommand(new(app))
	for _, cmd := range root.Commands() {
		if got := shoal(t.Context(), "", cmd.Name(), "--help"); !strings.Contains(got.stdout,
			"Examples:") || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example: %+v", cmd.Name(), got)
		}
		if !strings.Contains(string(manual), "`"+cmd.CommandPath()+"`") {
			t.Errorf("the manual lacks %s", cmd.CommandPath())
		}
	}
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && !strings.Contains(string(manual), "`--"+flag.Name) {
			t.Errorf("the manual lacks --%s", flag.Name)
		}
	})
}

func TestVersionAndCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"version":                          runtime.GOOS + "/" + runtime.GOARCH,
		"--version":                        runtime.Version(),
		"completion zsh":                   "#compdef shoal",
		"__complete back":                  "backfill\t",
		"__complete sql --format j":        "jsonl\n",
		"__complete sql --set t":           "time_zone=\n",
		"__complete backfill --every m":    "month\n",
		"__complete load --source-format=": "parquet\n",
	} {
		if got := shoal(t.Context(), "", strings.Fields(args)...); got.status != 0 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %q", args, got, want)
		}
	}
}
