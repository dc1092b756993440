// Package outfile prepares the paths that output flags name, so that a mistyped one cannot destroy a file.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Check fails if writing to path would replace a file that isOwn does not recognise as an earlier output.
// A path that is free, an empty file and a device such as /dev/stdout are always fine.
// The noun says what isOwn looks for, as in "a notebook".
func Check(path, noun string, isOwn func(contents io.Reader) bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name a file", path)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !isOwn(file) {
		return fmt.Errorf("%s exists and is not %s, so it is not replaced; choose another name", path, noun)
	}
	return nil
}

// MakeFolder makes the folder that is to hold path. Outputs are saved after the job, which may have committed by then,
// so a missing folder must not make the command fail.
func MakeFolder(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }
