package store

import (
	"context"
	"maps"
	"sync"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Default serves local paths, and the URLs whose driver the program has imported.
var Default Store = Router{}

var drivers sync.Map

// Register makes s serve a URL scheme in every Router. A driver's package calls this from init.
func Register(scheme string, s Store) { drivers.Store(scheme, s) }

// Router picks a store by a path's scheme: its own entry if it has one, or else the registered driver.
type Router map[string]Store

// With returns a copy of r in which s serves scheme.
func (r Router) With(scheme string, s Store) Router {
	wider := Router{}
	maps.Copy(wider, r)
	wider[scheme] = s
	return wider
}

var driverPackages = map[string]string{"s3": "s3", "azblob": "azure", "az": "azure", "abfs": "azure", "abfss": "azure", "gs": "gcs"}

func route[T any](r Router, path string, call func(Store) (T, error)) (none T, err error) {
	scheme, _, _ := SplitURL(path)
	if s, ok := r[scheme]; ok {
		return call(s)
	}
	if scheme == "" {
		return call(Local)
	}
	if s, ok := drivers.Load(scheme); ok {
		return call(s.(Store))
	}
	if IsWeb(path) {
		return none, errWebAddress
	}
	if name, ok := driverPackages[scheme]; ok {
		tags := map[string]string{"gcs": " and -tags gcs"}[name]
		return none, fault.New("UNSUPPORTED_FILE_SYSTEM", "this program has no driver for %s://; build it with import _ %q%s",
			scheme, "github.com/shoal-engine/shoal/io/store/"+name, tags)
	}
	return none, fault.New("UNSUPPORTED_FILE_SYSTEM",
		"cannot read or write %s:// paths; use a local path, s3://, azblob:// or gs://", scheme)
}

// Open implements Store.
func (r Router) Open(ctx context.Context, path string) (File, error) {
	return route(r, path, func(s Store) (File, error) { return s.Open(ctx, path) })
}

// Stat implements Store.
func (r Router) Stat(ctx context.Context, path string) (Entry, error) {
	return route(r, path, func(s Store) (Entry, error) { return s.Stat(ctx, path) })
}

// List implements Store.
func (r Router) List(ctx context.Context, dir string, options ListOptions) ([]Entry, error) {
	return route(r, dir, func(s Store) ([]Entry, error) { return s.List(ctx, dir, options) })
}

// Create implements Store.
func (r Router) Create(ctx context.Context, path string, mode CreateMode) (Writer, error) {
	return route(r, path, func(s Store) (Writer, error) { return s.Create(ctx, path, mode) })
}

// Rename implements Store.
func (r Router) Rename(ctx context.Context, from, to string) error {
	_, err := route(r, from, func(s Store) (struct{}, error) { return struct{}{}, s.Rename(ctx, from, to) })
	return err
}

// Delete implements Store.
func (r Router) Delete(ctx context.Context, path string) error {
	_, err := route(r, path, func(s Store) (struct{}, error) { return struct{}{}, s.Delete(ctx, path) })
	return err
}
