// Shoal runs Spark SQL on files and Delta tables, from one binary.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe"
)

// commands holds a constructor for each subcommand. Each has its own file, whose init adds it.
var commands []func(*app) *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run returns the exit status: 0, 1 for a failed job, or 2 for wrong usage.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := rootCommand(a)
	root.SetArgs(args)

	cmd, err := root.ExecuteContextC(ctx)
	err = errors.Join(err, a.stop())
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case misused || !a.started:
		a.tell(slog.LevelError, "%v\nRun '%s --help' for usage.", err, cmd.CommandPath())
		return 2
	case ctx.Err() != nil:
		a.tell(slog.LevelError, "Interrupted.")
	default:
		a.tell(slog.LevelError, "%v", err)
	}
	return 1
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "shoal",
		Short:         "Spark's way of working, in one binary",
		Long:          "Spark's way of working, in one binary. With no command, it opens a notebook of SQL and Go cells.",
		Example:       "  shoal sql -e 'SELECT count(*) FROM csv.`orders.csv`'",
		Version:       version(),
		RunE:          a.repl,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			a.started = true
			// A statement that has no text of its own would otherwise be named by a line of this program.
			cmd.SetContext(dataframe.WithLabel(cmd.Context(), strings.Join(append([]string{cmd.CommandPath()}, args...), " ")))
			return a.start()
		},
	}
	a.addFlags(root.PersistentFlags())
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	addCompletion(root)
	return root
}

// usageError is a mistake on the command line.
type usageError struct{ error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
