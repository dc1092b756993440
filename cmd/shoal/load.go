package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, loadCommand) }

func loadCommand(a *app) *cobra.Command {
	options := dataframe.LoadOptions{OnBatch: a.noteBatch, OnSkip: func(file dataframe.BadFile) {
		a.note("%s is skipped: %v.", file.Path, file.Err)
	}}
	var pairs []string
	cmd := &cobra.Command{
		Use:     "load SOURCE TABLE",
		Short:   "Add a folder's or bucket's new files to a Delta table, each exactly once",
		Example: "  shoal load incoming/ lake/events --watch",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.FormatOptions, err = parsePairs("--option", pairs); err != nil {
				return err
			}
			if options.BatchFiles < 1 || options.Poll <= 0 || options.Settle < 0 {
				return misuse("--batch-files and --poll must be above zero, and --settle not below it")
			}
			options.Settle = max(options.Settle, time.Nanosecond) // zero would mean the default
			session, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			report, err := session.DeltaAt(args[1]).Load(cmd.Context(), args[0], options)
			if err != nil {
				return withoutSite(err)
			}
			for _, file := range report.Waiting {
				a.note("%s is still being written, and is left for later.", file.Path)
			}
			type summary struct{ Files, Rows, Bad, Changed, Waiting, Skipped int64 }
			row := summary{
				int64(report.Files), report.Rows, int64(len(report.Bad)), int64(len(report.Changed)),
				int64(len(report.Waiting)), int64(len(report.Skipped)),
			}
			if err = a.print(context.WithoutCancel(cmd.Context()),
				dataframe.FromSlice(session, []summary{row})); err == nil && row.Bad > 0 && !options.Watch {
				err = fmt.Errorf("%d of the files could not be loaded; the others were", row.Bad)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Watch, "watch", false, "go on looking for new files until stopped")
	flags.StringVar(&options.Monitor, "monitor", "", "serve /healthz and /metrics at this `address`")
	flags.StringVar(&options.Format, "source-format", "", "csv, json, parquet, text or binaryFile; by default as each file's name says")
	flags.StringArrayVar(&pairs, "option", nil, "an option of that format, as `key=value`; may be repeated")
	flags.StringVar(&options.Pattern, "pattern", "", "load only the files that match this `glob`")
	flags.StringVar(&options.Query, "query", "", "a `select list` to apply, as in 'SELECT *, _metadata.file_path AS source'")
	flags.IntVar(&options.BatchFiles, "batch-files", 1000, "the most files in one commit")
	flags.DurationVar(&options.Poll, "poll", time.Second, "the time between looks at the source")
	flags.DurationVar(&options.Settle, "settle", 2*time.Second, "how long a local file must have been unchanged")
	return cmd
}

func (a *app) noteBatch(batch *dataframe.CopyReport) {
	if len(batch.Loaded) > 0 {
		a.note("Loaded files: %d, rows: %d.", len(batch.Loaded), batch.Rows)
	}
	for _, file := range batch.Bad {
		a.tell(slog.LevelWarn, "%s was not loaded: %v", file.Path, file.Err)
	}
	for _, file := range batch.Changed {
		a.tell(slog.LevelWarn, "%s has changed since it was loaded, and is not loaded again.", file.Path)
	}
}
