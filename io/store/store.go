// Package store reaches files on local disk and in object storage through one small interface.
//
// A path is an absolute local path or a URL such as s3://bucket/key, always with forward
// slashes and never escaped. Missing files are fs.ErrNotExist, and taken names fs.ErrExist.
package store

import (
	"context"
	"io"
	"time"
)

// Entry describes a file or a folder.
type Entry struct {
	Path     string
	Size     int64
	Modified time.Time
	IsDir    bool
	IsLink   bool // a symbolic link; the other fields describe what it points to
	// Version changes whenever the file's contents do. It is the ETag or the generation of an object, and is
	// made of the time, the size and the inode of a local file. It is "" if unknown. See [OpenPinned].
	Version string `msgpack:",omitempty"`
	// Opener is set if the file cannot be opened by its path. See [Fetcher].
	Opener Opener `msgpack:"-" json:"-"`
}

// Store is a file system: the local disk, or a bucket of an object store.
//
// It offers only what both can do safely. A file is written once, from start to end, and appears whole or
// not at all. Creating a file with [Exclusive] is the one step on which racing writers can agree, so every
// commit rests on it. A Store is safe for concurrent use, and package storetest checks this contract.
type Store interface {
	// Open reads a file, for as long as ctx lasts. A remote file may prove missing only when it is read.
	Open(ctx context.Context, path string) (File, error)
	// Stat describes a file or a folder.
	Stat(ctx context.Context, path string) (Entry, error)
	// List gives a folder's own entries, or with Recursive all files below it, sorted by path.
	// A missing folder is empty.
	List(ctx context.Context, dir string, options ListOptions) ([]Entry, error)
	// Create starts a file, and makes its folders. Nothing is at path until Commit.
	Create(ctx context.Context, path string, mode CreateMode) (Writer, error)
	// Rename moves a file, replacing what is at to, and makes to's folders.
	Rename(ctx context.Context, from, to string) error
	// Delete removes a file or an empty folder. A missing one is no error.
	Delete(ctx context.Context, path string) error
}

// ListOptions narrow a listing.
type ListOptions struct {
	Recursive bool   // links to folders are then listed, and not followed
	After     string // only paths that sort after this one
}

// CreateMode says what Commit does when the path is taken.
type CreateMode uint8

// The modes of Create.
const (
	Replace   CreateMode = iota
	Exclusive            // Commit fails with fs.ErrExist; of racing writers exactly one wins
)

// File is an open file. ReadAt is safe for concurrent use.
type File interface {
	io.ReaderAt
	io.Closer
	// Prefetch announces ranges that will be read soon. A remote store merges and fetches them ahead.
	Prefetch(ranges []Range)
}

// Range is a run of bytes in a file.
type Range struct{ Offset, Length int64 }

// Writer is a file in the making.
type Writer interface {
	io.Writer
	// Commit makes the whole file appear at once, and durably.
	Commit() error
	// Abort discards the file. It does nothing after Commit.
	Abort()
}
