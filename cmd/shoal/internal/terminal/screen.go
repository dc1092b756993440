package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/plot"
)

// style is the parameter of a terminal's escape for colours.
type style string

const (
	dim    style = "90"
	red    style = "31"
	bar    style = "36"
	prompt style = "1;36"
)

// pipeWidth is the width of charts and previews where there is no terminal.
const pipeWidth = 120

// Screen shows cells' outputs as text, on a terminal or in a pipe.
type Screen struct {
	Stdout, Stderr io.Writer
	BeforeWrite    func() // clears a progress bar

	mutex    sync.Mutex
	lineOpen bool // a cell has printed part of a line
}

// Harmless replaces control characters, which a terminal would interpret. It is for strings.Map.
func Harmless(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width implements cell.Display.
func (s *Screen) Width() int {
	if file, ok := s.Stdout.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return pipeWidth
}

// Show implements cell.Display.
func (s *Screen) Show(output ipynb.Output) {
	to, text := s.Stdout, output.Data[ipynb.Plain]
	if output.Stream == "stderr" {
		to = s.Stderr
	}
	if Is(to) {
		text = strings.Map(Harmless, strings.ReplaceAll(text, "\r\n", "\n"))
		if output.Data[ipynb.SVG] != "" {
			text = strings.ReplaceAll(text, plot.Block, s.paint(bar, plot.Block))
		}
	}
	s.write(to, text, output.Stream == "")
}

// Say writes a line of the notebook's own.
func (s *Screen) Say(in style, text string) {
	s.write(s.Stdout, s.paint(in, strings.Map(Harmless, text)), true)
}

func (s *Screen) write(to io.Writer, text string, ownLines bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.BeforeWrite()
	if ownLines {
		text += "\n"
		if s.lineOpen {
			text = "\n" + text
		}
	}
	fmt.Fprint(to, text)
	if to == s.Stdout {
		s.lineOpen = !strings.HasSuffix(text, "\n")
	}
}

func (s *Screen) paint(in style, text string) string {
	if in == "" || os.Getenv("NO_COLOR") != "" {
		return text
	}
	start := "\x1b[" + string(in) + "m"
	return start + strings.ReplaceAll(text, "\n", "\x1b[0m\n"+start) + "\x1b[0m"
}
