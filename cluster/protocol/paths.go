package protocol

import (
	"context"
	"errors"
	"io/fs"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Path is a file as the driver sees it. An executor that sees it alike shares the storage that it is in.
type Path struct {
	Label string // what the user called it
	File  store.Entry
}

// CheckPaths is the executor's half of that test. A copy of a file is not the file, as it may be stale.
func CheckPaths(ctx context.Context, files store.Store, executor string, paths []Path) error {
	return store.Each(paths, func(_ int, path Path) error {
		seen, err := files.Stat(ctx, path.File.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = errors.New("it does not see the driver's files there")
		case err == nil && (seen.Size != path.File.Size || seen.Modified.Unix() != path.File.Modified.Unix()):
			err = errors.New("it has another file at " + path.File.Path)
		case err == nil:
			return nil
		}
		return fault.New("PATH_NOT_SHARED", "the executor at %s does not share %s with the driver: %w. "+
			"Use a bucket, or a folder that all machines mount at the same path", executor, path.Label, err)
	})
}
