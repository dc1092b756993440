package folder

import (
	"context"
	"errors"
	"io/fs"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// CreateFile starts one file at a path that a user wrote. The file appears whole at Commit, and takes the place of
// another only with overwrite. Otherwise a taken name fails with PATH_ALREADY_EXISTS, here or at Commit.
func CreateFile(ctx context.Context, s store.Store, written string, overwrite bool) (store.Writer, error) {
	if written == "" || written == "-" {
		return nil, fault.New("INVALID_PATH", "%q is not the name of a file to write", written)
	}
	path, err := store.Canonical(written)
	if err != nil {
		return nil, err
	}
	switch existing, err := s.Stat(ctx, path); {
	case errors.Is(err, fs.ErrNotExist) && !existing.IsLink:
	case err != nil && !existing.IsLink:
		return nil, err
	case existing.IsDir:
		return nil, fault.New("INVALID_PATH", "%s is a folder; name a file", path)
	case !overwrite:
		return nil, fileExists(path)
	case existing.IsLink || store.IsLocal(path) && existing.Version == "": // Only regular files have a version.
		return nil, fault.New("INVALID_PATH", "%s is a link or a device, which is never replaced; name a plain file", path)
	}
	if err := refuseDelta(ctx, s, path, enclosingFolders(store.Dir(path))); err != nil {
		return nil, err
	}
	mode := store.Exclusive
	if overwrite {
		mode = store.Replace
	}
	w, err := s.Create(ctx, path, mode)
	if err != nil {
		return nil, err
	}
	return singleFile{w, path}, nil
}

func fileExists(path string) error {
	return fault.New("PATH_ALREADY_EXISTS", "%s already exists; choose another name, or ask to overwrite it", path)
}

type singleFile struct {
	store.Writer
	path string
}

func (f singleFile) Commit() error {
	err := f.Writer.Commit()
	if errors.Is(err, fs.ErrExist) {
		return fileExists(f.path)
	}
	return err
}
