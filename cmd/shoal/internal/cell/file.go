package cell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
)

const deepestRun = 16

// ReadFile reads a notebook, or a text file of cells as they would be typed.
func ReadFile(path string) ([]ipynb.Cell, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Ext(path), ".ipynb") {
		cells, err := ipynb.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return cells, nil
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	var cells []ipynb.Cell
	for source, err := range (syntax.Detector{}).Cells(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		cells = append(cells, ipynb.Cell{Type: ipynb.Code, Source: source})
	}
	return cells, nil
}

// RunAll runs cells from top to bottom, gives each its outputs, and stops at the first error.
func (e *Engine) RunAll(ctx context.Context, cells []ipynb.Cell) error {
	for i, cell := range cells {
		if cell.Type != ipynb.Code {
			continue
		}
		e.count++
		ran, err := e.run(ctx, cell.Source)
		cells[i].Count, cells[i].Outputs = ran.Count, ran.Outputs
		if err != nil {
			return fmt.Errorf("%w\n(in cell %d)", err, e.count)
		}
	}
	return nil
}

func (e *Engine) runFile(ctx context.Context, argument string) error {
	if argument == "" {
		return errors.New("%run wants the name of a file")
	}
	if e.nesting == deepestRun {
		return errors.New("notebooks run each other without end")
	}
	e.nesting++
	defer func() { e.nesting-- }()
	cells, err := ReadFile(unquote(argument))
	number := 0
	for _, cell := range cells {
		if cell.Type != ipynb.Code {
			continue
		}
		number++
		if err = e.runParts(ctx, cell.Source); err != nil {
			return fmt.Errorf("%w\n(in cell %d of %s)", err, number, unquote(argument))
		}
	}
	return err
}

func (e *Engine) save(_ context.Context, argument string) error {
	argument, force := strings.CutPrefix(argument, "-f ")
	path := unquote(strings.TrimSpace(argument))
	if path == "" {
		return errors.New("%save wants the name of a file")
	}
	if !strings.EqualFold(filepath.Ext(path), ".ipynb") {
		path += ".ipynb"
	}
	if _, err := os.Stat(path); err == nil && !force && !e.saved[path] {
		return fmt.Errorf("%s exists; %%save -f replaces it", path)
	}
	if err := ipynb.Write(path, e.history); err != nil {
		return err
	}
	e.saved[path] = true
	e.note(fmt.Sprintf("Saved %d of %d cells to %s", len(e.history), e.count-1, path))
	return nil
}
