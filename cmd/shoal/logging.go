package main

import (
	"log/slog"

	"github.com/spf13/pflag"
)

// logging says what a command logs to standard error, and how.
type logging struct {
	format    string
	levelName string
	level     slog.Level
	isService bool // the command is left running, so it logs without being asked
}

func (l *logging) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&l.format, "log-format", "", "log each statement to standard error, as text or json; executor and serve default to text")
	flags.StringVar(&l.levelName, "log-level", "", "log from this `level` up: debug, info, warn or error")
}

// check reads the flags.
func (l *logging) check() error {
	if l.format != "" && l.format != "text" && l.format != "json" {
		return misuse("--log-format cannot be %q: want text or json", l.format)
	}
	if l.levelName != "" && l.level.UnmarshalText([]byte(l.levelName)) != nil {
		return misuse("--log-level cannot be %q: want debug, info, warn or error", l.levelName)
	}
	return nil
}

func (l *logging) isWanted() bool { return l.format != "" || l.levelName != "" || l.isService }

// logger writes the command's log. Where none is wanted, it still writes the errors that nothing else would report.
func (a *app) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: slog.LevelError}
	if a.logging.isWanted() {
		options.Level = a.logging.level
	}
	if a.logging.format == "json" {
		return slog.New(slog.NewJSONHandler(a.stderr, options))
	}
	return slog.New(slog.NewTextHandler(a.stderr, options))
}
