package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"
)

// ErrChanged is the cause of the error for a file that is no longer the version that was listed.
var ErrChanged = errors.New("the file was replaced or changed while it was being read; run the statement again")

// VersionedFile is a [File] that can tell which version of the file it reads.
// The files of every store in this module are versioned.
type VersionedFile interface {
	File
	// Version gives the [Entry.Version] of the bytes that have been read so far, or "" if that is unknown.
	Version() (string, error)
}

// SameVersion reports whether two entries of one path can describe the same contents.
// An entry without a Version matches any other.
func (e Entry) SameVersion(other Entry) bool {
	if e.Version == other.Version || e.Version == "" || other.Version == "" {
		return true
	}
	// Two machines that mount one folder may number its inodes differently, so the
	// inodes in local versions are compared only if both were seen on the same volume.
	own, others := strings.Fields(e.Version), strings.Fields(other.Version)
	const stamp, volume, parts = 0, 1, 3
	return len(own) == parts && len(others) == parts && own[stamp] == others[stamp] && own[volume] != others[volume]
}

// localVersion is the Version of a file on disk: "TIME-SIZE VOLUME INODE". The time and the size
// show a change in place, and the inode shows that another file was moved over this one.
func localVersion(info fs.FileInfo) string {
	if !info.Mode().IsRegular() {
		return ""
	}
	volume, inode := identify(info)
	// This runs after every read, where fmt.Sprintf would cost as much as the system call.
	version := strconv.AppendInt(make([]byte, 0, 64), info.ModTime().UnixNano(), 16)
	version = strconv.AppendInt(append(version, '-'), info.Size(), 16)
	version = strconv.AppendUint(append(version, ' '), uint64(volume), 16)
	return string(strconv.AppendUint(append(version, ' '), inode, 16))
}

// PinnedFile reads one version of a file, and fails with [ErrChanged] rather than return bytes of another.
//
// A query opens each file many times, from several workers and machines. Each of them pins the
// entry that the listing gave, so together they see a single version.
type PinnedFile struct {
	File
	entry Entry
}

// OpenPinned opens the version of a file that an entry describes.
func OpenPinned(ctx context.Context, s Store, entry Entry) (_ *PinnedFile, err error) {
	var file File
	if entry.Opener != nil {
		file, err = entry.Opener.Open(ctx)
	} else {
		file, err = s.Open(ctx, entry.Path)
	}
	if err != nil {
		return nil, err
	}
	return &PinnedFile{file, entry}, nil
}

// Version implements [VersionedFile].
func (f *PinnedFile) Version() (string, error) {
	if versioned, ok := f.File.(VersionedFile); ok {
		return versioned.Version()
	}
	return "", nil
}

// ReadAt checks the version after it has read, since a local file may be rewritten during the read.
func (f *PinnedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, readErr := f.File.ReadAt(p, offset)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return n, readErr
	}
	version, err := f.Version()
	if err != nil {
		return 0, err
	}
	endsEarly := n < len(p) && offset+int64(n) < f.entry.Size
	if endsEarly || !f.entry.SameVersion(Entry{Version: version}) {
		return 0, &fs.PathError{Op: "read", Path: f.entry.Path, Err: ErrChanged}
	}
	return n, readErr
}
