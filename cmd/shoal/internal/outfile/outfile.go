// Package outfile keeps a mistyped output flag from destroying a file.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
