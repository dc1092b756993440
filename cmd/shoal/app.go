package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/heap"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/outfile"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe"
)

// app is what all commands share: the streams, and the flags that configure a session and its output.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	format       string
	formulaGuard bool
	settings     []string
	memory       string
	join         []string
	remote       remoteAddress
	cpuProfile   string
	ui           executionPage
	logging      logging

	started  bool         // the command line has been understood
	progress *progressBar // nil unless standard error is a terminal
	cleanups []func() error
}

var outputFormats = []string{"table", "vertical", "csv", "jsonl", "arrow"}

func (a *app) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.format, "format", "table", "print results as table, vertical, csv, jsonl or arrow")
	flags.BoolVar(&a.formulaGuard, "formula-guard", true, "in csv, put ' before text that a spreadsheet would run as a formula")
	flags.StringArrayVar(&a.settings, "set", nil, "change a setting, as `key=value`; may be repeated")
	flags.StringVar(&a.memory, "memory", "", "spill to disk past this `size`, such as 2GB")
	flags.StringSliceVar(&a.join, "join", nil, "use the cluster that has an executor at this `address`; may be repeated")
	a.remote.addFlag(flags)
	a.ui.addFlags(flags)
	a.logging.addFlags(flags)
	flags.StringVar(&a.cpuProfile, "cpuprofile", "", "write a CPU profile to this `file`")
	flags.Lookup("cpuprofile").Hidden = true
}

// start runs before any command.
func (a *app) start() error {
	if !slices.Contains(outputFormats, a.format) {
		return misuse("--format cannot be %q: want table, vertical, csv, jsonl or arrow", a.format)
	}
	if err := a.logging.check(); err != nil {
		return err
	}
	if terminal.Is(a.stderr) && !a.logging.isWanted() {
		a.progress = &progressBar{terminal: a.stderr}
	}
	if err := page.CheckPath(a.ui.file); err != nil {
		return usageError{err}
	}
	if a.cpuProfile == "" {
		return nil
	}
	return a.startProfile()
}

func (a *app) startProfile() error {
	isProfile := func(io.Reader) bool { return slices.Contains([]string{".prof", ".pprof"}, filepath.Ext(a.cpuProfile)) }
	if err := outfile.Check(a.cpuProfile, "a .prof or .pprof file", isProfile); err != nil {
		return usageError{err}
	}
	file, err := os.Create(a.cpuProfile)
	if err != nil {
		return err
	}
	a.cleanups = append(a.cleanups, func() error {
		pprof.StopCPUProfile()
		return file.Close()
	})
	return pprof.StartCPUProfile(file)
}

// stop runs after any command, however it ended.
func (a *app) stop() (err error) {
	for _, cleanup := range slices.Backward(a.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}

// sessionOptions turns the environment and the shared flags into options.
func (a *app) sessionOptions() ([]dataframe.Option, error) {
	if err := a.remote.check(a.join); err != nil {
		return nil, err
	}
	options := []dataframe.Option{dataframe.FromEnvironment(), dataframe.Cluster(a.join...), dataframe.Remote(string(a.remote))}
	options = append(options, dataframe.Logger(a.logger()))
	if a.progress != nil {
		options = append(options, dataframe.OnProgress(a.progress.update))
	}
	pairs := a.settings
	if a.memory != "" {
		pairs = append(slices.Clip(pairs), "memory="+a.memory)
	}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, misuse("--set wants key=value")
		}
		if err := dataframe.CheckSetting(key, value); err != nil {
			return nil, usageError{err}
		}
		options = append(options, dataframe.Set(key, value))
	}
	return options, nil
}

// parsePairs reads the values of a repeated flag.
func parsePairs(flag string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, misuse("%s wants name=value", flag)
		}
		values[name] = value
	}
	return values, nil
}

// withoutSite is for the errors of commands that call the Go API, as a line of this program would tell the user nothing.
func withoutSite(err error) error {
	if known, ok := errors.AsType[*dataframe.Error](err); ok && strings.Contains(known.Site, ".go:") {
		known.Site = ""
	}
	return err
}

// open starts a session, which is closed when the command ends.
func (a *app) open(ctx context.Context, more ...dataframe.Option) (*dataframe.Session, error) {
	options, err := a.sessionOptions()
	if err != nil {
		return nil, err
	}
	watchers, err := a.openPage()
	if err != nil {
		return nil, err
	}
	session, err := dataframe.Open(ctx, slices.Concat(options, watchers, more)...)
	if err != nil {
		return nil, err
	}
	a.cleanups = append(a.cleanups, session.Close)
	heap.Limit(session.MemoryBudget())
	return session, nil
}
