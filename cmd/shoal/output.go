package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe"
)

// print streams a frame to standard output, in the format that the user chose.
func (a *app) print(ctx context.Context, frame *dataframe.Frame) error {
	return a.printAs(ctx, frame, a.format)
}

func (a *app) printAs(ctx context.Context, frame *dataframe.Frame, format string) (err error) {
	defer a.progress.clear(false)
	out := a.stdout
	if terminal.Is(out) {
		if format == "arrow" {
			return misuse("--format arrow is binary: send it to a file or a pipe")
		}
		filter := transform.NewWriter(belowBar{out, a.progress}, runes.Map(terminal.Harmless))
		defer func() { err = errors.Join(err, filter.Close()) }()
		out = filter
	}
	printed, err := frame.Print(ctx, out, dataframe.PrintOptions{Format: format, GuardFormulas: a.formulaGuard})
	if printed.Guarded > 0 {
		a.note("Put ' before %d text cells that a spreadsheet would run as formulas; --formula-guard=false keeps them as they are.", printed.Guarded)
	}
	return err
}

// note tells the user something that is not a result.
func (a *app) note(format string, args ...any) { a.tell(slog.LevelInfo, format, args...) }

// tell writes a line to standard error. Messages quote users' data, so it is made harmless.
// In a JSON log the line is a record of the given level, since a collector would reject plain text.
func (a *app) tell(level slog.Level, format string, args ...any) {
	a.progress.clear(false)
	line, _, _ := transform.String(runes.Map(terminal.Harmless), fmt.Sprintf(format, args...)) // mapping cannot fail
	if a.logging.format == "json" {
		slog.New(slog.NewJSONHandler(a.stderr, nil)).Log(context.Background(), level, dataframe.RedactLog(line))
		return
	}
	fmt.Fprintln(a.stderr, line)
}
