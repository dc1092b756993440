package objects

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"gocloud.dev/blob"

	"github.com/shoal-engine/shoal/io/store"
)

// prefix is what the keys of the objects in this folder start with.
func (o object) prefix() string {
	if o.key == "" {
		return ""
	}
	return strings.TrimSuffix(o.key, "/") + "/"
}

// firstKey gives the first key that starts with a prefix, or "" if there is none.
func (o object) firstKey(ctx context.Context, prefix string) (string, error) {
	found, _, err := o.bucket.ListPage(ctx, blob.FirstPageToken, 1, &blob.ListOptions{Prefix: prefix})
	if err != nil || len(found) == 0 {
		return "", o.failure("stat", err)
	}
	return found[0].Key, nil
}

// head describes the object that has exactly this key.
func (o object) head(ctx context.Context) (store.Entry, error) {
	attributes, err := o.bucket.Attributes(ctx, o.key)
	if err != nil {
		return store.Entry{Path: o.path}, o.failure("stat", err)
	}
	if o.bucket.isFolder(attributes.As) {
		return store.Entry{Path: o.path, Modified: attributes.ModTime, IsDir: true}, nil
	}
	return store.Entry{Path: o.path, Size: attributes.Size, Modified: attributes.ModTime, Version: o.bucket.VersionOf(attributes.As)}, nil
}

// Stat implements store.Store. Unless the service has real folders, a folder exists while some object lies below it.
func (s *Store) Stat(ctx context.Context, path string) (store.Entry, error) {
	o, err := s.locate(ctx, path)
	if err != nil {
		return store.Entry{}, err
	}
	if o.key == "" {
		_, err := o.firstKey(ctx, "")
		return store.Entry{Path: path, IsDir: err == nil}, err
	}
	entry, headErr := o.head(ctx)
	// Three answers leave open whether the path is a folder. There may be no such object. An empty object may
	// stand for the folder. And a policy that allows only "folder/*" denies the question about "folder".
	denied := errors.Is(headErr, fs.ErrPermission)
	mayBeFolder := denied || errors.Is(headErr, fs.ErrNotExist) || headErr == nil && entry.Size == 0
	if entry.IsDir || !mayBeFolder {
		return entry, headErr
	}
	below, err := o.firstKey(ctx, o.prefix())
	switch {
	case err != nil:
		return entry, err
	case below != "":
		return store.Entry{Path: path, Modified: entry.Modified, IsDir: true}, nil
	case denied:
		// The folder may be listed, and is empty. The path is missing unless a listing shows a file of that name.
		if first, _ := o.firstKey(ctx, o.key); first != o.key {
			return entry, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
		}
	}
	return entry, headErr
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, dir string, options store.ListOptions) ([]store.Entry, error) {
	o, err := s.locate(ctx, dir)
	if err != nil {
		return nil, err
	}
	root := strings.TrimSuffix(strings.TrimSuffix(dir, o.key), "/") + "/"
	var entries []store.Entry
	parents := map[string]bool{}
	for objects := o.bucket.List(o.listOptions(root, options)); ; {
		found, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, o.failure("list", err)
		}
		entry := store.Entry{Path: root + strings.TrimSuffix(found.Key, "/"), Size: found.Size, Modified: found.ModTime}
		entry.IsDir = found.IsDir || found.Size == 0 && o.bucket.isFolder(found.As)
		if !entry.IsDir {
			entry.Version = o.bucket.VersionOf(found.As)
		}
		noteParents(parents, root, root+found.Key)
		isMarker := !found.IsDir && strings.HasSuffix(found.Key, "/")
		if entry.Path > options.After && !isMarker && (!entry.IsDir || !options.Recursive) {
			entries = append(entries, entry)
		}
	}
	// Some tools keep an empty object under the name of each folder.
	entries = slices.DeleteFunc(entries, func(e store.Entry) bool { return !e.IsDir && e.Size == 0 && parents[e.Path] })
	slices.SortFunc(entries, func(a, b store.Entry) int { return strings.Compare(a.Path, b.Path) })
	// A real folder may have been listed both as an object and as a prefix.
	return slices.CompactFunc(entries, func(a, b store.Entry) bool { return a.IsDir && b.IsDir && a.Path == b.Path }), nil
}

func (o object) listOptions(root string, options store.ListOptions) *blob.ListOptions {
	listing := &blob.ListOptions{Prefix: o.prefix()}
	if !options.Recursive {
		listing.Delimiter = "/"
	}
	after, inBucket := strings.CutPrefix(options.After, root)
	if !inBucket {
		after = ""
	}
	listing.BeforeList = func(as func(any) bool) error {
		o.bucket.BeforeList(as, after)
		return nil
	}
	return listing
}

// noteParents adds the folders between root and a path to a set.
func noteParents(parents map[string]bool, root, path string) {
	for end := strings.LastIndexByte(path, '/'); end >= len(root) && !parents[path[:end]]; {
		parents[path[:end]] = true
		end = strings.LastIndexByte(path[:end], '/')
	}
}
