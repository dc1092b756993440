package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, replCommand) }

func replCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "repl",
		Short:   "Open the notebook of SQL and Go cells, as shoal by itself does",
		Long:    "Open the notebook of SQL and Go cells. If standard input is not a terminal, run the cells that it holds.",
		Example: "  echo 'SELECT 1;' | shoal repl",
		Args:    cobra.NoArgs,
		RunE:    a.repl,
	}
}

func (a *app) repl(cmd *cobra.Command, _ []string) error {
	interactive := terminal.Is(a.stdin) && terminal.Is(a.stdout)
	engine, screen, err := a.openNotebook(cmd.Context(), nil, interactive)
	if err != nil {
		return err
	}
	if interactive {
		return terminal.Interact(cmd.Context(), engine, screen)
	}
	return a.runPiped(cmd.Context(), engine)
}

// runPiped goes on after an error, as a person at the terminal would.
func (a *app) runPiped(ctx context.Context, engine *cell.Engine) error {
	failed := 0
	for source, err := range engine.Syntax.Cells(cancellable(ctx, a.stdin)) {
		if engine.AsksToLeave(source) {
			break
		}
		if err == nil {
			err = engine.Run(ctx, source)
			if err != nil && ctx.Err() == nil {
				a.note("%v\n(in cell %d)", err, engine.Count())
				failed, err = failed+1, nil
			}
		}
		if err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d cells failed", failed, engine.Count())
	}
	return nil
}

// cancellable is a reader that stops waiting when ctx ends.
func cancellable(ctx context.Context, source io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}

// notebookConfig opens the session of a notebook.
func (a *app) notebookConfig(ctx context.Context, params map[string]string, options ...dataframe.Option) (cell.Config, error) {
	a.ui.record = true
	session, err := a.open(ctx, options...)
	return cell.Config{Session: session, Log: &a.ui.log, ServePage: a.ui.serve, Params: params}, err
}

// openNotebook makes an engine that writes to the command's streams. With preview, a table has only the two ends
// of a long result.
func (a *app) openNotebook(ctx context.Context, params map[string]string, preview bool) (*cell.Engine, *terminal.Screen, error) {
	if a.format == "arrow" {
		return nil, nil, misuse("a notebook prints --format table, vertical, csv or jsonl")
	}
	config, err := a.notebookConfig(ctx, params)
	if err != nil {
		return nil, nil, err
	}
	config.Format, config.AllRows, config.Print = a.format, !preview, a.printAs
	screen := &terminal.Screen{Stdout: a.stdout, Stderr: a.stderr, BeforeWrite: func() { a.progress.clear(false) }}
	engine := cell.New(config, screen)
	a.cleanups = append(a.cleanups, engine.Close)
	return engine, screen, nil
}
