package format

import "sync"

// Cache remembers what has been learned of files during one statement. The zero Cache is ready.
type Cache struct{ entries sync.Map }

// Cached returns the T under key, and loads it at most once. A key is used with one T only.
// A failure is neither kept nor passed to other callers, since the caller that loaded may just have been cancelled.
func Cached[T any](c *Cache, key string, load func() (T, error)) (T, error) {
	if c == nil {
		return load()
	}
	for {
		mine := sync.OnceValues(load)
		entry, shared := c.entries.LoadOrStore(key, &mine)
		value, err := (*entry.(*func() (T, error)))()
		if err == nil {
			return value, nil
		}
		c.entries.CompareAndDelete(key, entry)
		if !shared {
			return value, err
		}
	}
}
