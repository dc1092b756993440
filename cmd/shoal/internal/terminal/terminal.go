// Package terminal is the notebook in a terminal.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
)

// slowCell is the time from which a cell's is shown.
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
		source, err := readCell(ctx, editor)
		switch word := strings.Trim(source, "%.; \n"); {
		case errors.Is(err, readline.ErrInterrupt):
			continue
		case errors.Is(err, io.EOF), slices.Contains([]string{"exit", "quit"}, word) && !engine.Syntax.IsGoName(word):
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

// readCell gives up when ctx ends, which the editor by itself cannot.
func readCell(ctx context.Context, editor *readline.Shell) (string, error) {
	state, err := term.GetState(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	var source string
	read := make(chan error, 1)
	go func() {
		var err error
		source, err = editor.Readline()
		read <- err
	}()
	select {
	case err := <-read:
		return source, err
	case <-ctx.Done():
		fmt.Println("\x1b[?2004l\r") // ends bracketed paste
		return "", errors.Join(ctx.Err(), term.Restore(int(os.Stdin.Fd()), state))
	}
}

func newEditor(ctx context.Context, engine *cell.Engine, screen *Screen) *readline.Shell {
	editor := readline.NewShell()
	for option, value := range map[string]bool{
		"enable-bracketed-paste": true, "completion-ignore-case": true,
		"cursor-position-probe": false,                                          // a terminal that does not answer would hang the prompt
		"convert-meta":          false, "input-meta": true, "output-meta": true, // text beyond ASCII
	} {
		editor.Config.Vars[option] = value
	}
	editor.Prompt.Primary(func() string { return screen.paint(prompt, fmt.Sprintf("[%d]", engine.Count()+1)) + " " })
	editor.Prompt.Secondary(func() string { return screen.paint(dim, "│ ") })
	editor.AcceptMultiline = func(line []rune) bool { return engine.Syntax.Complete(string(line)) }
	editor.SyntaxHighlighter = func(line []rune) string { return screen.highlight(engine.Syntax, string(line)) }
	editor.PasteTransformer = func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\n' && r != '\t' {
				return -1
			}
			return r
		}, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	}
	editor.Completer = func(line []rune, cursor int) readline.Completions {
		before := string(line[:cursor])
		start, candidates := engine.Complete(ctx, string(line), len(before))
		values := make([]readline.Completion, len(candidates))
		for i, c := range candidates {
			values[i] = readline.Completion{Value: c.Text, Display: c.Text, Tag: c.Kind}
		}
		completions := readline.CompleteRaw(values).NoSpace()
		completions.PREFIX = before[start:]
		return completions
	}
	if history := openHistory(); history != nil {
		editor.History.Add("history", history)
	}
	return editor
}

// openHistory is nil where there is no place for a file, and the history then lasts only for the sitting.
func openHistory() readline.History {
	folder, err := os.UserConfigDir()
	if folder = filepath.Join(folder, "shoal"); err != nil || os.MkdirAll(folder, 0o700) != nil {
		return nil
	}
	history, _ := readline.NewHistoryFromFile(filepath.Join(folder, "history")) // the first cell makes the file
	return history
}

func (s *Screen) highlight(detector syntax.Detector, text string) string {
	styles := map[syntax.Class]style{syntax.Keyword: "34", syntax.String: "32", syntax.Number: "35", syntax.Comment: dim}
	var out strings.Builder
	end := 0
	for _, span := range detector.Spans(text) {
		if span.Start >= end {
			out.WriteString(text[end:span.Start] + s.paint(styles[span.Class], text[span.Start:span.End]))
			end = span.End
		}
	}
	return out.String() + text[end:]
}
