// Package terminal is the notebook in a terminal.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/reeflective/readline"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
)

// slowCell is the duration from which a cell's running time is shown.
const slowCell = 100 * time.Millisecond

// Interact reads cells from the process's terminal until the user leaves or ctx ends.
// It takes over SIGINT, which then cancels only the running cell.
func Interact(ctx context.Context, engine *cell.Engine, screen *Screen) error {
	signal.Reset(os.Interrupt)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	editor := newEditor(ctx, engine, screen)
	screen.Say(dim, "Shoal. Type SQL ending in ; or Go. %help lists the commands, and Ctrl-D leaves.")
	for {
		source, err := editor.read()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			continue
		case errors.Is(err, io.EOF), engine.AsksToLeave(source):
			return nil
		case err != nil:
			return err
		case strings.TrimSpace(source) == "":
			continue
		}
		start := time.Now()
		err = runCell(ctx, engine, source, interrupts)
		if errors.Is(err, cell.ErrInterrupted) {
			fmt.Print("\r") // over the ^C that the terminal has echoed
			screen.Say(red, "Interrupted.")
		} else if err != nil {
			screen.Say(red, err.Error())
		} else if elapsed := time.Since(start); elapsed >= slowCell {
			screen.Say(dim, fmt.Sprintf("%.2f s", elapsed.Seconds()))
		}
		screen.Say("", "")
	}
}

func runCell(ctx context.Context, engine *cell.Engine, source string, interrupts <-chan os.Signal) error {
	select {
	case <-interrupts: // came too late for the last cell
	default:
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return engine.Run(ctx, source)
}
