package page

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/outfile"
	"github.com/shoal-engine/shoal/dataframe"
)

// CheckPath fails if saving a page at path would replace anything but an earlier page.
func CheckPath(path string) error {
	return outfile.Check(path, "an execution page", func(contents io.Reader) bool {
		head, _ := io.ReadAll(io.LimitReader(contents, 1024)) // a file that cannot be read is no page
		return bytes.HasPrefix(head, []byte("<!doctype html>")) && bytes.Contains(head, []byte("<title>Shoal:"))
	})
}

// Save writes a source's statements to one HTML file that needs nothing else.
func Save(ctx context.Context, path string, source Source) error {
	l, err := source.list(ctx, "")
	if err != nil {
		return err
	}
	return save(path, l)
}

// SaveStatement is Save for a single statement.
func SaveStatement(path string, state dataframe.StatementState) error {
	return save(path, listing{statements: []dataframe.StatementState{state}})
}

func save(path string, l listing) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	d := newDocument(l)
	d.Shown = d.Statements
	var out bytes.Buffer
	if err := pageTemplate().Execute(&out, d); err != nil {
		return err
	}
	if err := outfile.MakeFolder(path); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o600)
}
