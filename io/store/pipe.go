package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
)

// IsInherited reports whether path is standard input or a shell's <(command), which only this process can read.
func IsInherited(path string) bool {
	return path == standardInput || strings.HasPrefix(path, "/dev/fd/")
}

// spool is a pipe's contents in a nameless temporary file, which can be read twice and in parallel.
type spool struct {
	localFile
	pipe fs.FileInfo
	size int64
}

func (*spool) Close() error { return nil }

var spools struct {
	sync.Mutex
	all []*spool
}

// spoolOf drains an inherited pipe the first time it is asked. It is nil for any other file.
func spoolOf(path string) (*spool, error) {
	if !IsInherited(path) {
		return nil, nil
	}
	info, err := os.Stat(path)
	if err != nil || info.Mode().IsRegular() {
		return nil, err
	}
	spools.Lock()
	defer spools.Unlock()
	for _, s := range spools.all {
		if os.SameFile(s.pipe, info) {
			return s, nil
		}
	}
	source := os.Stdin
	if path != standardInput {
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
		defer source.Close()
	}
	copied, err := os.CreateTemp("", "shoal-input-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(copied.Name())
	size, err := io.Copy(copied, source)
	if err != nil {
		return nil, errors.Join(err, copied.Close())
	}
	s := &spool{localFile{copied}, info, size}
	spools.all = append(spools.all, s)
	return s, nil
}
