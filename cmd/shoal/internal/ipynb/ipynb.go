// Package ipynb reads and writes Jupyter's notebook files, version 4.
package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/outfile"
)

// The kernel that saved notebooks ask for.
const (
	KernelName  = "shoal"
	DisplayName = "Shoal (SQL and Go)"
)

// The media types of outputs.
const (
	Plain = "text/plain"
	HTML  = "text/html"
	SVG   = "image/svg+xml"
)

// Cell is a cell of code, or of text for people.
type Cell struct {
	Type    string // "code", "markdown" or "raw"
	Source  string
	Count   int // its number when it ran, or 0
	Outputs []Output

	metadata, attachments json.RawMessage // such as tags and pasted pictures, which are only passed on
}

// Code is the type of the cells that run.
const Code = "code"

// Output is something that a cell showed: text on a stream, or one thing in several media types.
type Output struct {
	Stream string // "stdout", "stderr" or empty
	Data   map[string]string
}

// Text is an output that is only text.
func Text(stream, text string) Output { return Output{stream, map[string]string{Plain: text}} }

// Message gives the output's type and content, which are the same in a file and from a kernel.
func (o Output) Message() (kind string, content map[string]any) {
	if o.Stream != "" {
		return "stream", map[string]any{"name": o.Stream, "text": o.Data[Plain]}
	}
	return "display_data", map[string]any{"data": o.Data, "metadata": struct{}{}}
}

// source is text, which a file may hold whole or as a list of lines.
type source string

func (s *source) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = source(strings.Join(lines, ""))
	return nil
}

// Parse reads a notebook's cells, without their outputs.
func Parse(data []byte) ([]Cell, error) {
	var file struct {
		Version int `json:"nbformat"`
		Cells   []struct {
			Type        string          `json:"cell_type"`
			Source      source          `json:"source"`
			Metadata    json.RawMessage `json:"metadata"`
			Attachments json.RawMessage `json:"attachments"`
		} `json:"cells"`
		Metadata struct {
			Kernel struct{ Language string } `json:"kernelspec"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); err != nil {
		return nil, fmt.Errorf("not a Jupyter notebook: %w", err)
	}
	if file.Version != 4 {
		return nil, errors.New("not a Jupyter notebook of version 4")
	}
	if language := file.Metadata.Kernel.Language; !slices.Contains([]string{"", "go", "sql", "shoal"}, strings.ToLower(language)) {
		return nil, fmt.Errorf("the notebook is written in %s, and not in SQL and Go", language)
	}
	cells := make([]Cell, len(file.Cells))
	for i, c := range file.Cells {
		cells[i] = Cell{Type: c.Type, Source: string(c.Source), metadata: c.Metadata, attachments: c.Attachments}
	}
	return cells, nil
}

func (c Cell) encode(id int) map[string]any {
	encoded := map[string]any{
		"id": fmt.Sprint("cell-", id), "cell_type": c.Type, "metadata": struct{}{},
		"source": slices.AppendSeq([]string{}, strings.Lines(c.Source)), // so that changes compare line by line
	}
	for key, given := range map[string]json.RawMessage{"metadata": c.metadata, "attachments": c.attachments} {
		if given != nil {
			encoded[key] = given
		}
	}
	if c.Type != Code {
		return encoded
	}
	outputs := []map[string]any{}
	for _, output := range c.Outputs {
		kind, content := output.Message()
		content["output_type"] = kind
		outputs = append(outputs, content)
	}
	encoded["outputs"], encoded["execution_count"] = outputs, nil
	if c.Count > 0 {
		encoded["execution_count"] = c.Count
	}
	return encoded
}

// CheckPath fails if writing a notebook at path would replace anything but a notebook in SQL and Go.
func CheckPath(path string) error {
	return outfile.Check(path, "a notebook in SQL and Go", func(contents io.Reader) bool {
		var first json.RawMessage // decoding stops early in a large file of another kind
		if json.NewDecoder(contents).Decode(&first) != nil {
			return false
		}
		_, err := Parse(first)
		return err == nil
	})
}

// Write replaces a file with a notebook, whole or not at all.
func Write(path string, cells []Cell) error {
	encoded := []map[string]any{}
	for i, c := range cells {
		encoded = append(encoded, c.encode(i+1))
	}
	if err := outfile.MakeFolder(path); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".notebook-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(map[string]any{
		"nbformat": 4, "nbformat_minor": 5, "cells": encoded,
		"metadata": map[string]any{"kernelspec": map[string]string{"name": KernelName, "display_name": DisplayName, "language": "go"}},
	})
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
