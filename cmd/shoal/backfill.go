package main

import (
	"context"
	"errors"
	"flag"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe/backfill"
)

func init() { commands = append(commands, backfillCommand) }

func backfillCommand(a *app) *cobra.Command {
	var job backfill.Job
	var file string
	var pairs []string
	shared := flag.NewFlagSet("backfill", flag.ContinueOnError)
	flags := backfill.NewFlags(shared)
	cmd := &cobra.Command{
		Use:     "backfill -f FILE --table TABLE --column NAME --from DATE --to DATE",
		Short:   "Replace a Delta table's rows one interval at a time; safe to run again",
		Example: "  shoal backfill -f revenue.sql --table lake/revenue --column day --from 2024-01-01 --to 2024-12-31",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if job.SQL, err = a.readScript(file); err != nil {
				return err
			}
			if job.SQL == "" {
				return misuse("%s is empty", file)
			}
			if job.Params, err = parsePairs("--param", pairs); err != nil {
				return err
			}
			session, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			options, err := flags.Options(session)
			if err != nil {
				return usageError{err}
			}
			options.OnNote = func(note string) { a.note("%s", note) }
			options.OnOutcome = func(o backfill.Outcome, ended, all int) {
				o.Err = withoutSite(o.Err)
				a.note("%s", o.Line(ended, all))
			}
			report, err := backfill.Run(cmd.Context(), session, job, options)
			err = withoutSite(err)
			if report != nil {
				err = errors.Join(err, a.print(context.WithoutCancel(cmd.Context()), report.Summary(session)))
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&file, "file", "f", "", "a query, UPDATE or MERGE with :start and :end, or - for standard input")
	cmd.Flags().StringVar(&job.Table, "table", "", "the Delta table's name or path")
	cmd.Flags().StringVar(&job.Column, "column", "", "the date or timestamp that puts each row in an interval")
	cmd.Flags().StringArrayVar(&pairs, "param", nil, "give :name a value, as `name=value`; may be repeated")
	cmd.Flags().AddGoFlagSet(shared)
	for _, name := range []string{"file", "table", "column"} {
		_ = cmd.MarkFlagRequired(name) // fails only for a flag that is not declared
	}
	return cmd
}
