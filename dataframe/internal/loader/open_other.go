//go:build !linux

package loader

// isOpenForWriting reports whether some process is known to have a local file open for writing. Only Linux tells.
func isOpenForWriting(string) bool { return false }
