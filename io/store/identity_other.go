//go:build !unix

package store

import "io/fs"

// identify knows no inode numbers here, so a version consists of the time and the size alone.
func identify(fs.FileInfo) (volume uint32, inode uint64) { return 0, 0 }
