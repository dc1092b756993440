package dataframe

import (
	"context"
	"errors"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/shell"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
)

// Package shell fills these in, so their fields are documented there. They are part of this package's API.
type (
	// Inspection says what a folder or a table holds, and how that is laid out in files: see [shell.Inspection].
	// Its String is the text of shoal inspect.
	Inspection = shell.Inspection
	// SizeBucket counts the files within a range of sizes: see [shell.SizeBucket].
	SizeBucket = shell.SizeBucket
	// Fragmented is a partition with a small-files problem: see [shell.Fragmented].
	Fragmented = shell.Fragmented
)

// BucketSizes makes a histogram of file sizes, from the smallest file's bucket to the largest's.
func BucketSizes(sizes []int64) []SizeBucket { return shell.BucketSizes(sizes) }

// Inspect looks at what [Session.Locate] finds.
func (s *Session) Inspect(ctx context.Context, pathOrTable string) (*Inspection, error) {
	frame, err := s.Locate(ctx, pathOrTable)
	if err != nil {
		return nil, err
	}
	return frame.Inspect(ctx)
}

// Locate reads a file, folder or glob, whose format it finds, or else the table of that name.
func (s *Session) Locate(ctx context.Context, pathOrTable string) (*Frame, error) {
	var format string
	err := s.statement(ctx, session.Options{}, func(st *session.Statement) (err error) {
		format, err = table.DetectFormat(st, pathOrTable, nil)
		return err
	})
	switch {
	case err == nil:
		return s.Read().Format(format).Load(pathOrTable), nil
	case errors.Is(err, ErrPathNotFound) && !strings.Contains(pathOrTable, "/") && folder.FormatOf(pathOrTable) == "":
		return s.Table(pathOrTable), nil
	}
	return nil, located(err, caller())
}

// Inspect describes the files of a frame that reads one folder or table, and counts its rows.
func (f *Frame) Inspect(ctx context.Context) (inspection *Inspection, err error) {
	err = f.act(ctx, func(st *session.Statement, root *logical.Node) error {
		scans, err := table.ListedScans(root)
		if err != nil {
			return err
		}
		if _, isNative := st.Session.Backend.(*command.Native); !isNative { // Only Spark knows its files.
			return fault.Unsupported("Inspect on Spark")
		}
		if len(scans) != 1 {
			return misuse("Inspect needs a frame that reads one folder or table, and this one reads %d", len(scans))
		}
		inspection = shell.InspectFiles(st, scans[0])
		return nil
	})
	if err == nil {
		inspection.Schema, err = f.Schema(ctx)
	}
	if err == nil {
		inspection.Rows, err = f.Count(ctx)
	}
	if err != nil {
		return nil, err
	}
	return inspection, nil
}
