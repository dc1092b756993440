//go:build !linux

package store

// IsOpenForWriting reports whether some process is known to have a local file open for writing. Only Linux tells.
func IsOpenForWriting(string) bool { return false }
