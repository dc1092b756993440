package format

import "sync"

// Cache remembers what has been learned of files during one statement. The zero Cache is ready.
type Cache struct{ entries sync.Map }

// Cached returns the T under key, and loads it at most once. A key is used with one T only.
func Cached[T any](c *Cache, key string, load func() (T, error)) (T, error) {
	if c == nil {
		return load()
	}
	entry, _ := c.entries.LoadOrStore(key, sync.OnceValues(load))
	return entry.(func() (T, error))()
}
