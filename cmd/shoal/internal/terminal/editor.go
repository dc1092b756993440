package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reeflective/readline"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
	"github.com/shoal-engine/shoal/dataframe"
)

// editor reads one cell after another, with colours, completion and a history.
type editor struct {
	*readline.Shell
	ctx    context.Context
	engine *cell.Engine
	screen *Screen

	cursorLine int // when the cell was last drawn
}

func newEditor(ctx context.Context, engine *cell.Engine, screen *Screen) *editor {
	e := &editor{Shell: readline.NewShell(), ctx: ctx, engine: engine, screen: screen}
	for option, value := range map[string]bool{
		"enable-bracketed-paste": true, "completion-ignore-case": true,
		"convert-meta": false, "input-meta": true, "output-meta": true, // text beyond ASCII
		"multiline-column":      false, // so that a cell can be copied from the screen
		"cursor-position-probe": false, // it costs each key a round trip, and hangs where no answer comes
	} {
		e.Config.Vars[option] = value
	}
	e.Config.Vars["completion-selection-style"] = "\x1b[7m"
	e.Prompt.Primary(func() string { return screen.paint(prompt, fmt.Sprintf("[%d]", engine.Count()+1)) + " " })
	e.AcceptMultiline = func(line []rune) bool { return engine.Syntax.Complete(string(line)) }
	e.SyntaxHighlighter = func(line []rune) string {
		e.makeRoom(line)
		return e.highlight(string(line))
	}
	e.PasteTransformer = cleanPaste
	e.Completer = e.menu
	e.Keymap.Register(map[string]func(){"complete-or-indent": e.completeOrIndent, "discard": e.discard})
	for _, keymap := range []string{"emacs", "vi-insert"} {
		_ = e.Config.Bind(keymap, "\t", "complete-or-indent", false) // it cannot fail
		_ = e.Config.Bind(keymap, "\x03", "discard", false)
	}
	if history := openHistory(); history != nil {
		e.History.Add("history", history)
	}
	return e
}

// read gives up when the context ends, which the library by itself cannot.
func (e *editor) read() (string, error) {
	state, err := term.GetState(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	var source string
	read := make(chan error, 1)
	go func() {
		var err error
		source, err = e.Readline()
		read <- err
	}()
	select {
	case err := <-read:
		return source, err
	case <-e.ctx.Done():
		fmt.Println("\x1b[?2004l\r") // ends bracketed paste
		return "", errors.Join(e.ctx.Err(), term.Restore(int(os.Stdin.Fd()), state))
	}
}

// makeRoom scrolls until there is a free row below the cell. Without asking the terminal where the
// cursor is, the library takes that for granted.
func (e *editor) makeRoom(cell []rune) {
	const widestPrompt, tabWidth = 8, 5
	rows, width := 0, e.screen.Width()
	for line := range strings.SplitSeq(string(cell), "\n") {
		rows += 1 + (widestPrompt+uniseg.StringWidth(line)+tabWidth*strings.Count(line, "\t"))/width
	}
	below := max(1, rows-e.cursorLine)
	fmt.Printf("%s\x1b[%dA", strings.Repeat("\x1bD", below), below)
	e.cursorLine = strings.Count(string(cell[:min(e.Cursor().Pos(), len(cell))]), "\n")
}

func (e *editor) highlight(text string) string {
	styles := map[syntax.Class]style{syntax.Keyword: "34", syntax.String: "32", syntax.Number: "35", syntax.Comment: dim}
	var out strings.Builder
	end := 0
	for _, span := range e.engine.Syntax.Spans(text) {
		if span.Start >= end {
			out.WriteString(text[end:span.Start] + e.screen.paint(styles[span.Class], text[span.Start:span.End]))
			end = span.End
		}
	}
	return out.String() + text[end:]
}

func cleanPaste(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// discard is Ctrl-C. The library's own misses it when more keys are already waiting.
func (e *editor) discard() {
	e.Display.AcceptLine()
	e.History.Accept(false, false, readline.ErrInterrupt)
}

// completeOrIndent is the Tab key.
func (e *editor) completeOrIndent() {
	line, cursor := *e.Line(), e.Cursor().Pos()
	before := string(line[:cursor])
	if strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:]) == "" {
		e.Cursor().InsertAt('\t')
		return
	}
	start, candidates := e.engine.Complete(e.ctx, string(line), len(before))
	if len(candidates) == 0 {
		return
	}
	if common := commonPrefix(candidates); len(candidates) == 1 || len(common) > len(before)-start {
		completed := []rune(before[:start] + common)
		e.Line().Set(append(completed, line[cursor:]...)...)
		e.Cursor().Set(len(completed))
	} else {
		e.Keymap.Commands()["possible-completions"]()
	}
}

func commonPrefix(candidates []cell.Candidate) string {
	common := candidates[0].Text
	for _, c := range candidates {
		for !strings.HasPrefix(c.Text, common) {
			_, size := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-size]
		}
	}
	return common
}

// menuRoom is how many candidates fit below a cell. The library would let them push it off the screen.
func menuRoom(candidates []cell.Candidate, cellLines int) int {
	width, height, _ := term.GetSize(int(os.Stdout.Fd()))
	longest, kinds := 0, map[string]bool{}
	for _, c := range candidates {
		longest, kinds[c.Kind] = max(longest, uniseg.StringWidth(c.Text)), true
	}
	return max(1, cmp.Or(height, 24)-cellLines-2*len(kinds)-3) * max(1, cmp.Or(width, 80)/(longest+3))
}

func (e *editor) menu(line []rune, cursor int) readline.Completions {
	before := string(line[:cursor])
	start, candidates := e.engine.Complete(e.ctx, string(line), len(before))
	lead := "" // the library would take an empty prefix for all the text since the last space
	if start == len(before) {
		_, size := utf8.DecodeLastRuneInString(before)
		lead = before[start-size:]
	}
	values := make([]readline.Completion, min(len(candidates), menuRoom(candidates, 1+strings.Count(string(line), "\n"))))
	for i, c := range candidates[:len(values)] {
		values[i] = readline.Completion{Value: lead + c.Text, Display: c.Text, Tag: c.Kind}
	}
	completions := readline.CompleteRaw(values)
	if len(values) < len(candidates) {
		completions = completions.Usage("%d of %d; type more to see the others", len(values), len(candidates))
	}
	completions.PREFIX = lead + before[start:]
	return completions
}

// openHistory is nil where there is no place for a file, and the history then lasts only until the program ends.
func openHistory() readline.History {
	folder, err := os.UserConfigDir()
	folder = filepath.Join(folder, "shoal")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return nil
	}
	history, _ := readline.NewHistoryFromFile(filepath.Join(folder, "history")) // the first cell makes the file
	return redactedHistory{history}
}

// redactedHistory keeps passwords and signed addresses out of the history's file.
type redactedHistory struct{ readline.History }

func (h redactedHistory) Write(cell string) (int, error) {
	return h.History.Write(dataframe.Redact(cell))
}
