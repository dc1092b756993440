package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	progressCells    = 30
	eraseLine        = "\r\x1b[K"
)

// progressBar keeps one line of a terminal up to date while a query runs long. The nil bar shows nothing.
type progressBar struct {
	terminal io.Writer

	mutex  sync.Mutex
	drawn  time.Time // zero while the line is clear
	paused bool      // results are going to the same terminal
}

func (b *progressBar) update(p dataframe.Progress) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.paused || p.Elapsed < progressDelay || time.Since(b.drawn) < progressInterval {
		return
	}
	b.drawn = time.Now()
	done := min(progressCells, progressCells*p.TasksDone/max(1, p.Tasks))
	fmt.Fprintf(b.terminal, "%sStage %d %s%s %d of %d tasks, %s", eraseLine, p.Stage,
		strings.Repeat("█", done), strings.Repeat("░", progressCells-done), p.TasksDone, p.Tasks, p.Elapsed.Round(time.Second))
}

// clear takes the bar away, and with pause keeps it away until the next clear.
func (b *progressBar) clear(pause bool) {
	if b == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.drawn.IsZero() {
		fmt.Fprint(b.terminal, eraseLine)
	}
	b.drawn, b.paused = time.Time{}, pause
}

// belowBar writes to the bar's terminal.
type belowBar struct {
	io.Writer
	bar *progressBar
}

func (w belowBar) Write(data []byte) (int, error) {
	w.bar.clear(true)
	return w.Writer.Write(data)
}
