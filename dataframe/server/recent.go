package server

// recentEntries is how many entries a recent keeps.
const recentEntries = 1024

// recent is a map that forgets its oldest entries, so that it stays small in a server that runs for months.
// The zero value is empty. It is not safe for concurrent use.
type recent[K comparable, V any] struct {
	values map[K]V
	order  []K
}

func (r *recent[K, V]) put(key K, value V) {
	if r.values == nil {
		r.values = map[K]V{}
	}
	if len(r.order) == recentEntries {
		delete(r.values, r.order[0])
		r.order = r.order[1:]
	}
	r.values[key] = value
	r.order = append(r.order, key)
}

func (r *recent[K, V]) get(key K) (V, bool) {
	value, found := r.values[key]
	return value, found
}
