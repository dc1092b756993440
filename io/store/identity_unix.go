//go:build unix

package store

import (
	"hash/crc32"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

var machine = sync.OnceValue(func() uint32 {
	name, _ := os.Hostname() // Without a name, the device number alone tells volumes apart.
	return crc32.ChecksumIEEE([]byte(name))
})

// identify gives a file's inode number, and a number for the device and the machine on which that is valid.
func identify(info fs.FileInfo) (volume uint32, inode uint64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0
	}
	return machine() ^ uint32(stat.Dev), stat.Ino
}
