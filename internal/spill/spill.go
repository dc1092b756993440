// Package spill holds bytes on local disk when the memory budget refuses them.
package spill

import (
	"os"
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/fault"
)

// File is a private scratch file that is safe for concurrent use.
type File struct {
	file *os.File
	size atomic.Int64
}

// Create makes a file in dir, or in the system's temporary folder if that is empty.
// Where the system allows, the file has no name, so that even a killed process leaves nothing behind.
func Create(dir string) (*File, error) {
	file, err := os.CreateTemp(dir, "shoal-spill-*")
	if err != nil {
		return nil, failure(err)
	}
	_ = os.Remove(file.Name()) // Windows refuses while it is open; Close tries again
	return &File{file: file}, nil
}

// Append stores data and returns its offset.
func (f *File) Append(data []byte) (int64, error) {
	offset := f.size.Add(int64(len(data))) - int64(len(data))
	_, err := f.file.WriteAt(data, offset)
	return offset, failure(err)
}

// ReadAt fills data from offset.
func (f *File) ReadAt(data []byte, offset int64) error {
	_, err := f.file.ReadAt(data, offset)
	return failure(err)
}

// Close deletes the file.
func (f *File) Close() {
	_ = f.file.Close() // its contents no longer matter
	_ = os.Remove(f.file.Name())
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	return fault.New("SPILL_FAILED", "cannot spill to disk: %w; free some space, or set spill.dir or a larger memory", err)
}
