package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, sqlCommand) }

func sqlCommand(a *app) *cobra.Command {
	var text, file string
	var dryRun bool
	var pairs []string
	var output outputFile
	cmd := &cobra.Command{
		Use:     "sql (-e TEXT | -f FILE)",
		Short:   "Run SQL statements separated by ; and stop at the first error",
		Example: "  shoal sql -e 'SELECT status, count(*) FROM csv.`orders.csv` GROUP BY status'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("file") {
				if text, err = a.readScript(file); err != nil {
					return err
				}
			}
			params, err := parsePairs("--param", pairs)
			if err != nil {
				return err
			}
			var args []any
			for name, value := range params {
				args = append(args, sql.Named(name, value))
			}
			if err := output.check(a, cmd.Flags()); err != nil {
				return err
			}
			session, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			if dryRun {
				return a.dryRun(cmd.Context(), session, text, args)
			}
			return a.runScript(cmd.Context(), session, text, args, output)
		},
	}
	cmd.Flags().StringVarP(&text, "execute", "e", "", "the statements")
	cmd.Flags().StringVarP(&file, "file", "f", "", "a file of statements, or - for standard input")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print what the statements would scan, and change nothing")
	cmd.Flags().StringArrayVar(&pairs, "param", nil, "give :name a value, as `name=value`; may be repeated")
	output.addFlags(cmd.Flags())
	cmd.MarkFlagsOneRequired("execute", "file")
	cmd.MarkFlagsMutuallyExclusive("execute", "file")
	return cmd
}

// readScript reads a file of SQL, or standard input for "-".
func (a *app) readScript(path string) (string, error) {
	read := os.ReadFile
	if path == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(a.stdin) }
	}
	script, err := read(path)
	return strings.TrimPrefix(string(script), "\ufeff"), err
}

func (a *app) runScript(ctx context.Context, session *dataframe.Session, script string, args []any, output outputFile) error {
	statements := dataframe.SplitStatements(script)
	if len(statements) == 0 && output.path != "" {
		return misuse("--output needs a query")
	} else if len(statements) == 0 {
		return a.print(ctx, session.Empty(nil))
	}
	for i, statement := range statements {
		ctx := dataframe.WithLabel(ctx, statement)
		result, err := session.Statement(ctx, statement, args...)
		if err != nil {
			return numbered(err, i, len(statements))
		}
		if written := result.Written(); written != nil && (a.format == "table" || a.format == "vertical" || written.Guarded > 0) {
			a.note("%s", written)
		}
		switch isLast := i == len(statements)-1; {
		case isLast && output.path != "":
			err = output.write(ctx, a, result)
		case !isLast && a.format == "arrow":
			_, err = result.Run(ctx) // one stream has room for one result
		default:
			err = a.print(ctx, result)
		}
		if err != nil {
			return numbered(err, i, len(statements))
		}
	}
	return nil
}

// numbered says which of several statements failed, since a line in an error counts from its start.
func numbered(err error, statement, statements int) error {
	if statements == 1 {
		return err
	}
	return fmt.Errorf("%w\n(in statement %d of %d)", err, statement+1, statements)
}

// dryRun prints what the script's queries would scan.
func (a *app) dryRun(ctx context.Context, session *dataframe.Session, script string, args []any) error {
	type row struct {
		Statement int
		Source    string
		Files     int64
		RowGroups int64
		Bytes     int64
	}
	var rows []row
	statements := dataframe.SplitStatements(script)
	for i, statement := range statements {
		cost, err := session.DryRun(dataframe.WithLabel(ctx, statement), statement, args...)
		if err != nil {
			return numbered(err, i, len(statements))
		}
		for _, scan := range cost.Scans {
			rows = append(rows, row{i + 1, scan.Label, scan.Files, scan.RowGroups, scan.Bytes})
		}
	}
	return a.print(ctx, dataframe.FromSlice(session, rows).ToDF("statement", "source", "files", "row_groups", "bytes"))
}
