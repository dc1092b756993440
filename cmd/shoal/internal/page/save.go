package page

import (
	"bytes"
	"errors"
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

// Save writes queries to one HTML file that needs nothing else.
func Save(path string, queries []dataframe.QueryState) error {
	if len(queries) == 0 {
		return errors.New("no query has run, so there is no page to save")
	}
	if err := CheckPath(path); err != nil {
		return err
	}
	d := newDocument(queries)
	d.Shown = d.Queries
	var out bytes.Buffer
	if err := pageTemplate().Execute(&out, d); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o600)
}
