package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"

	"golang.org/x/sync/errgroup"
)

// Parallel is how many storage calls are worth having under way at once.
const Parallel = 16

// ReadFile returns all of a file.
func ReadFile(ctx context.Context, s Store, path string) ([]byte, error) {
	f, err := s.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if whole, ok := f.(interface{ ReadAll() ([]byte, error) }); ok {
		return whole.ReadAll() // one request, where each ReadAt would be one
	}
	return io.ReadAll(io.NewSectionReader(f, 0, math.MaxInt64))
}

// WriteFile creates a file with the given contents.
func WriteFile(ctx context.Context, s Store, path string, data []byte, mode CreateMode) error {
	w, err := s.Create(ctx, path, mode)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Commit()
}

// DeleteAll removes a folder and all that it holds. It follows no link below dir.
func DeleteAll(ctx context.Context, s Store, dir string) error {
	files, err := s.List(ctx, dir, ListOptions{Recursive: true})
	if err != nil {
		return err
	}
	if err := Each(files, func(_ int, file Entry) error { return s.Delete(ctx, file.Path) }); err != nil {
		return err
	}
	return deleteTree(ctx, s, dir)
}

// deleteTree removes a folder from the bottom up. Where folders are real, as on a disk and
// in ADLS Gen2, they outlast their files. In other object stores it finds nothing left.
func deleteTree(ctx context.Context, s Store, dir string) error {
	entries, err := s.List(ctx, dir, ListOptions{})
	if err != nil {
		return err
	}
	err = Each(entries, func(_ int, e Entry) error {
		if e.IsDir && !e.IsLink {
			return deleteTree(ctx, s, e.Path)
		}
		return s.Delete(ctx, e.Path)
	})
	if err != nil {
		return err
	}
	err = s.Delete(ctx, dir)
	if errors.Is(err, fs.ErrPermission) {
		// A policy that allows only "folder/*" denies deleting "folder", which is gone with its last file.
		if _, statErr := s.Stat(ctx, dir); errors.Is(statErr, fs.ErrNotExist) {
			return nil
		}
	}
	return err
}

// Each calls do for the items, Parallel at a time. After an error it starts no more, and returns the first.
func Each[T any](items []T, do func(i int, item T) error) error {
	if len(items) == 1 {
		return do(0, items[0])
	}
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(Parallel)
	for i, item := range items {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error { return do(i, item) })
	}
	return group.Wait()
}
