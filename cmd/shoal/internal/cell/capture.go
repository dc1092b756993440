package cell

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"os"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
)

// stream shows what is written to it as the output of one of a cell's standard streams.
type stream struct {
	engine *Engine
	name   string
}

func (s stream) Write(text []byte) (int, error) {
	if len(text) > 0 {
		s.engine.show(ipynb.Text(s.name, string(text)))
	}
	return len(text), nil
}

// capture is a pipe that stands in for a standard stream. It outlasts a cell, since a variable may hold it.
type capture struct {
	pipe    *os.File
	marker  []byte // sent through the pipe, to learn when all before it has been shown
	flushed chan struct{}
	closed  bool // by a cell
}

func newCapture(to io.Writer) (*capture, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &capture{pipe: writer, marker: []byte(rand.Text()), flushed: make(chan struct{}, 1)}
	go c.forward(reader, transform.NewWriter(to, runes.ReplaceIllFormed())) // which also rejoins characters that a read has split
	return c, nil
}

func (c *capture) forward(reader *os.File, to io.Writer) {
	defer close(c.flushed)
	defer reader.Close()
	buffer := make([]byte, 1<<20) // more than a pipe holds, so no read ends inside a marker
	for {
		n, err := reader.Read(buffer)
		if err != nil {
			return
		}
		before, after, marked := bytes.Cut(buffer[:n], c.marker)
		_, _ = to.Write(append(before[:len(before):len(before)], after...)) // a display takes everything
		if marked {
			c.flushed <- struct{}{}
		}
	}
}

func (c *capture) flush() {
	_, err := c.pipe.Write(c.marker)
	c.closed = errors.Is(err, os.ErrClosed)
	if err == nil || c.closed {
		<-c.flushed // a closed pipe ends that, once all in it has been shown
	}
}

func (c *capture) close() error {
	if c == nil || c.closed {
		return nil
	}
	return c.pipe.Close()
}

// captureStreams sends what Go code prints to the display, until release.
func (e *Engine) captureStreams() (release func(), err error) {
	for i, name := range []string{"stdout", "stderr"} {
		if c := e.captures[i]; c == nil || c.closed {
			if e.captures[i], err = newCapture(stream{e, name}); err != nil {
				return nil, err
			}
		}
	}
	stdout, stderr, logged := os.Stdout, os.Stderr, log.Writer()
	os.Stdout, os.Stderr = e.captures[0].pipe, e.captures[1].pipe
	log.SetOutput(os.Stderr)
	return func() {
		os.Stdout, os.Stderr = stdout, stderr
		log.SetOutput(logged)
		e.flushStreams()
	}, nil
}

func (e *Engine) flushStreams() {
	for _, c := range e.captures {
		c.flush()
	}
}
