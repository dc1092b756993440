package store

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// Local is this machine's file system.
var Local Store = local{}

type local struct{}

type localFile struct{ *os.File }

func (localFile) Prefetch([]Range) {}

func (f localFile) Version() (string, error) {
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	return localVersion(info), nil
}

func (local) Open(ctx context.Context, name string) (File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if spool, err := spoolOf(name); spool != nil || err != nil {
		return spool, err
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, missingIfNotDir(err)
	}
	return localFile{f}, nil
}

// missingIfNotDir reports a path below a file as missing, as an object store would.
func missingIfNotDir(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, syscall.ENOTDIR) {
		return &fs.PathError{Op: failed.Op, Path: failed.Path, Err: fs.ErrNotExist}
	}
	return err
}

func (local) Stat(_ context.Context, name string) (Entry, error) {
	if spool, err := spoolOf(name); err != nil {
		return Entry{}, err
	} else if spool != nil {
		return Entry{Path: name, Size: spool.size, Modified: spool.pipe.ModTime()}, nil
	}
	info, err := os.Lstat(name)
	if err != nil {
		return Entry{}, missingIfNotDir(err)
	}
	return describe(name, info)
}

// describe follows a link. For a dangling link, it returns the link's own entry along with the error.
func describe(name string, info fs.FileInfo) (e Entry, err error) {
	e = Entry{Path: name, IsLink: info.Mode()&fs.ModeSymlink != 0, Modified: info.ModTime()}
	if e.IsLink {
		if info, err = os.Stat(name); err != nil {
			return e, err
		}
	}
	e.Modified, e.IsDir = info.ModTime(), info.IsDir()
	if !e.IsDir {
		e.Size, e.Version = info.Size(), localVersion(info)
	}
	return e, nil
}

func (local) List(ctx context.Context, dir string, options ListOptions) ([]Entry, error) {
	entries, err := appendEntries(ctx, nil, strings.TrimSuffix(dir, "/")+"/", options)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, err
}

func appendEntries(ctx context.Context, entries []Entry, dir string, options ListOptions) ([]Entry, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	children, err := os.ReadDir(dir)
	if errors.Is(missingIfNotDir(err), fs.ErrNotExist) {
		return entries, nil
	} else if err != nil {
		return nil, err
	}
	entries = slices.Grow(entries, len(children))
	for _, child := range children {
		name := dir + child.Name()
		if child.IsDir() && options.Recursive {
			if entries, err = appendEntries(ctx, entries, name+"/", options); err != nil {
				return nil, err
			}
		} else if name > options.After {
			info, err := child.Info()
			if errors.Is(err, fs.ErrNotExist) {
				continue // deleted since the folder was read
			} else if err != nil {
				return nil, err
			}
			e, _ := describe(name, info) // a dangling link is listed, and fails when it is opened
			entries = append(entries, e)
		}
	}
	return entries, nil
}

func (local) Create(ctx context.Context, name string, mode CreateMode) (Writer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w := &localWriter{path: name, mode: mode}
	err := inFolder(path.Dir(name), func() (err error) {
		w.file, err = os.OpenFile(path.Join(path.Dir(name), "."+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	if err != nil {
		return nil, err
	}
	if mode == Replace {
		keepPermissions(name, w.file)
	}
	return w, nil
}

// keepPermissions gives a new file the permissions of the file that it will replace, so that a private file stays private.
func keepPermissions(old string, replacement *os.File) {
	if info, err := os.Stat(old); err == nil && info.Mode().IsRegular() {
		_ = replacement.Chmod(info.Mode().Perm()) // Some file systems have no permissions.
	}
}

// inFolder runs a step that needs the folder dir. If the step finds it missing, inFolder makes the folder and
// tries again. It does so a few times, because another writer may delete the empty folder in between.
func inFolder(dir string, do func() error) error {
	err := do()
	for range 4 {
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		if err = makeFolder(dir); err == nil {
			err = do()
		}
	}
	return err
}

func makeFolder(dir string) error {
	err := os.Mkdir(dir, 0o777)
	if parent := path.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err = makeFolder(parent); err == nil {
			err = os.Mkdir(dir, 0o777)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncFolder(path.Dir(dir))
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

func (local) Rename(ctx context.Context, from, to string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, err := os.Lstat(from); err != nil {
		return missingIfNotDir(err)
	}
	if err := inFolder(path.Dir(to), func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	return syncFolder(path.Dir(to))
}

func (local) Delete(ctx context.Context, name string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := missingIfNotDir(os.Remove(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// writeBackStep is how much is written before the disk is asked to start on it, so that Commit waits for little.
const writeBackStep = 4 << 20

// localWriter writes a hidden temporary file beside its path. Commit syncs that file, and then renames or links it.
type localWriter struct {
	file             *os.File
	path             string
	mode             CreateMode
	written, flushed int64
	ended            bool
}

func (w *localWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	w.written += int64(n)
	if w.written-w.flushed >= writeBackStep {
		whole := w.written &^ (writeBackStep - 1) // a page that is written again would wait for the disk
		startWriteBack(w.file, w.flushed, whole-w.flushed)
		w.flushed = whole
	}
	return n, err
}

func (w *localWriter) Commit() error {
	defer w.Abort()
	if err := errors.Join(w.file.Sync(), w.file.Close()); err != nil {
		return err
	}
	publish := os.Rename
	if w.mode == Exclusive {
		publish = os.Link // unlike O_EXCL, it never shows half a file
	}
	if err := publish(w.file.Name(), w.path); err != nil {
		return err
	}
	w.Abort()
	return syncFolder(path.Dir(w.path))
}

func (w *localWriter) Abort() {
	if !w.ended {
		w.ended = true
		_ = w.file.Close()
		_ = os.Remove(w.file.Name())
	}
}
