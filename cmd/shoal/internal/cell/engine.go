// Package cell runs a notebook's cells, for the terminal and for Jupyter alike.
package cell

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/gocell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// lastView is the name of the last result in SQL.
const lastView = "_"

// ErrInterrupted is the error of a cell whose context ended.
var ErrInterrupted = errors.New("interrupted")

// Display is where outputs go.
type Display interface {
	Width() int // in columns of text
	Show(ipynb.Output)
}

// Config is what an engine is made of.
type Config struct {
	Session   *dataframe.Session
	Log       *page.Log                      // records the session's queries
	ServePage func() (url string, err error) // for %ui
	Params    map[string]string

	// These two are where %format and %rows start. By default a result is a table of its first and last rows.
	Format  string
	AllRows bool
	// Print streams a whole result. If it is nil, the result goes to the display as printed text.
	Print func(ctx context.Context, frame *dataframe.Frame, format string) error
}

// Engine runs cells that share a session, one at a time. While one runs, it takes over os.Stdout and os.Stderr.
//
// The terminal and the Jupyter kernel each own one Engine. Run splits a cell into SQL, Go and % commands, runs the
// parts in order, and sends their outputs to the [Display]. Goroutines that a cell has started may go on printing, so
// the outputs are guarded by a mutex.
type Engine struct {
	Config
	Syntax syntax.Detector

	golang      *gocell.Runtime // nil until it is needed
	interrupted atomic.Bool
	captures    [2]*capture // of stdout and stderr

	rows    int // that a preview shows; 0 shows all
	count   int
	history []ipynb.Cell // the cells that succeeded
	last    *dataframe.Frame
	columns types.Schema // of last, if it has been previewed
	saved   map[string]bool
	nesting int // of %run

	mutex   sync.Mutex // goroutines of cells print too
	display Display
	outputs []ipynb.Output // of the running cell
	kept    int            // bytes that it has printed
}

// New makes an engine that shows its outputs on display.
func New(config Config, display Display) *Engine {
	e := &Engine{Config: config, display: display, saved: map[string]bool{}}
	if e.Params == nil {
		e.Params = map[string]string{}
	}
	if e.Print == nil {
		e.Print = e.printToDisplay
	}
	if !e.AllRows {
		e.rows = previewRows
	}
	e.Format = cmp.Or(e.Format, tableFormat)
	e.Syntax.IsGoName = func(name string) bool { return e.golang != nil && e.golang.Defines(name) }
	return e
}

// Close lets go of the pipes that cells print to.
func (e *Engine) Close() (err error) {
	for _, c := range e.captures {
		err = errors.Join(err, c.close())
	}
	return err
}

// Count is the number of the last cell.
func (e *Engine) Count() int { return e.count }

// Run runs the next cell. The engine goes on working, whatever the error.
func (e *Engine) Run(ctx context.Context, source string) error {
	e.count++
	cell, err := e.run(ctx, source)
	if err == nil && worthSaving(e.Syntax.Detect(source)) {
		e.history = append(e.history, cell)
	}
	return err
}

// RunUncounted runs code that a tool has sent, and not the user. It gets no number, and %save leaves it out.
func (e *Engine) RunUncounted(ctx context.Context, source string) error {
	_, err := e.run(ctx, source)
	return err
}

func (e *Engine) run(ctx context.Context, source string) (cell ipynb.Cell, err error) {
	cell = ipynb.Cell{Type: ipynb.Code, Source: strings.TrimSpace(source), Count: e.count}
	e.takeOutputs()
	defer func() { cell.Outputs = e.takeOutputs() }()
	release, err := e.captureStreams()
	if err != nil {
		return cell, err
	}
	defer release()
	defer e.interruptGoOn(ctx)()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil && ctx.Err() != nil {
			err = ErrInterrupted
		}
	}()
	return cell, e.runParts(ctx, source)
}

// interruptGoOn has interpreted code, such as a UDF in a query, stop when ctx ends.
func (e *Engine) interruptGoOn(ctx context.Context) (stop func()) {
	set := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		e.interrupted.Store(true)
		close(set)
	})
	return func() {
		if !unwatch() {
			<-set
			e.interrupted.Store(false)
		}
	}
}

func (e *Engine) runParts(ctx context.Context, source string) (err error) {
	parts, _ := e.Syntax.Split(source)
	for _, part := range parts {
		if err = ctx.Err(); err != nil {
			break
		}
		labelled := dataframe.WithLabel(ctx, part.Text)
		switch part.Language {
		case syntax.SQL:
			err = e.runSQL(ctx, source, part)
		case syntax.Go:
			err = e.runGo(labelled, part.Text, 1+strings.Count(source[:part.Offset], "\n"))
		case syntax.Magic:
			err = e.runMagic(labelled, part.Text)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (e *Engine) runSQL(ctx context.Context, source string, part syntax.Part) error {
	for offset, statement := range part.Statements() {
		ctx := dataframe.WithLabel(ctx, statement)
		result, err := e.Session.Statement(ctx, blankedOut(source[:offset])+statement, e.arguments()...)
		if err != nil {
			return err
		}
		if written := result.Written(); written != nil {
			e.note(written.String())
		}
		if result.IsBlank() {
			continue
		}
		if err := e.showResult(ctx, result); err != nil {
			return err
		}
	}
	return nil
}

// blankedOut is white space that ends on the same line and column as text. Put before a statement, it makes the places
// in errors count from the start of the cell.
func blankedOut(text string) string {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Repeat("\n", strings.Count(text, "\n")) + strings.Repeat(" ", utf8.RuneCountInString(lastLine))
}

// arguments gives SQL the parameters, as :name.
func (e *Engine) arguments() (args []any) {
	for name, value := range e.Params {
		args = append(args, sql.Named(name, value))
	}
	return args
}

func (e *Engine) runtime() (*gocell.Runtime, error) {
	if e.golang != nil {
		return e.golang, nil
	}
	golang, err := gocell.New(e.Session, e.Params, &e.interrupted, stream{e, "stderr"})
	if err != nil {
		return nil, err
	}
	e.golang = golang
	if e.last != nil {
		golang.SetLast(e.last)
	}
	return golang, nil
}

func (e *Engine) runGo(ctx context.Context, source string, line int) error {
	golang, err := e.runtime()
	if err != nil {
		return err
	}
	result, err := golang.Run(ctx, source, fmt.Sprint("cell ", e.count), line)
	e.flushStreams()
	if err != nil {
		return err
	}
	if result.Err != nil {
		e.show(ipynb.Text("stderr", fmt.Sprintln("The error that was assigned:", result.Err)))
	}
	return e.showValues(ctx, result.Values)
}
