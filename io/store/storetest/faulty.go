// Package storetest helps to test stores, and code that must survive their failures.
package storetest

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/shoal-engine/shoal/io/store"
)

// ErrInjected is the failure that FailAt and CrashAt cause.
var ErrInjected = errors.New("injected storage failure")

// Call is one use of a store.
type Call struct {
	Number int    // from 0, in the order in which calls begin
	Op     string // Open, ReadAt, Stat, List, Create, Write, Commit, Abort, Rename or Delete
	Path   string
}

// Faulty is a store whose calls can be watched, delayed or failed.
type Faulty struct {
	Store store.Store
	// Before, if set, runs ahead of each call. Its error is returned, and the call is not made.
	Before func(Call) error
	// After, if set, runs when a call has succeeded. Its error is returned, as when a reply is lost.
	After func(Call) error

	calls atomic.Int64
}

// FailAt fails call number n alone, before it has any effect.
func FailAt(s store.Store, n int) *Faulty {
	return &Faulty{Store: s, Before: failIf(func(c Call) bool { return c.Number == n })}
}

// LoseReplyAt lets call number n take effect, and reports that it failed.
func LoseReplyAt(s store.Store, n int) *Faulty {
	return &Faulty{Store: s, After: failIf(func(c Call) bool { return c.Number == n })}
}

// CrashAt fails call number n and all later ones, so that storage is left as by a process that died.
func CrashAt(s store.Store, n int) *Faulty {
	return &Faulty{Store: s, Before: failIf(func(c Call) bool { return c.Number >= n })}
}

func failIf(chosen func(Call) bool) func(Call) error {
	return func(c Call) error {
		if chosen(c) {
			return ErrInjected
		}
		return nil
	}
}

// Calls is the number of calls so far.
func (f *Faulty) Calls() int { return int(f.calls.Load()) }

func (f *Faulty) call(op, path string, do func() error) error {
	c := Call{Number: int(f.calls.Add(1)) - 1, Op: op, Path: path}
	if f.Before != nil {
		if err := f.Before(c); err != nil {
			return err
		}
	}
	if err := do(); err != nil || f.After == nil {
		return err
	}
	return f.After(c)
}

// Open implements store.Store.
func (f *Faulty) Open(ctx context.Context, path string) (store.File, error) {
	var file store.File
	if err := f.call("Open", path, func() (err error) { file, err = f.Store.Open(ctx, path); return err }); err != nil {
		return nil, err
	}
	return faultyFile{file, f, path}, nil
}

// Stat implements store.Store.
func (f *Faulty) Stat(ctx context.Context, path string) (e store.Entry, err error) {
	err = f.call("Stat", path, func() (err error) { e, err = f.Store.Stat(ctx, path); return err })
	return e, err
}

// List implements store.Store.
func (f *Faulty) List(ctx context.Context, dir string, options store.ListOptions) (entries []store.Entry, err error) {
	err = f.call("List", dir, func() (err error) { entries, err = f.Store.List(ctx, dir, options); return err })
	return entries, err
}

// Create implements store.Store.
func (f *Faulty) Create(ctx context.Context, path string, mode store.CreateMode) (store.Writer, error) {
	var w store.Writer
	if err := f.call("Create", path, func() (err error) { w, err = f.Store.Create(ctx, path, mode); return err }); err != nil {
		return nil, err
	}
	return faultyWriter{w, f, path}, nil
}

// Rename implements store.Store. The Call has the new path.
func (f *Faulty) Rename(ctx context.Context, from, to string) error {
	return f.call("Rename", to, func() error { return f.Store.Rename(ctx, from, to) })
}

// Delete implements store.Store.
func (f *Faulty) Delete(ctx context.Context, path string) error {
	return f.call("Delete", path, func() error { return f.Store.Delete(ctx, path) })
}

type faultyFile struct {
	store.File
	faults *Faulty
	path   string
}

func (f faultyFile) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.faults.call("ReadAt", f.path, func() (err error) { n, err = f.File.ReadAt(p, offset); return err })
	return n, err
}

func (f faultyFile) Version() (string, error) {
	if versioned, ok := f.File.(store.VersionedFile); ok {
		return versioned.Version()
	}
	return "", nil
}

type faultyWriter struct {
	writer store.Writer
	faults *Faulty
	path   string
}

func (w faultyWriter) Write(p []byte) (n int, err error) {
	err = w.faults.call("Write", w.path, func() (err error) { n, err = w.writer.Write(p); return err })
	return n, err
}

func (w faultyWriter) Commit() error { return w.faults.call("Commit", w.path, w.writer.Commit) }

func (w faultyWriter) Abort() {
	_ = w.faults.call("Abort", w.path, func() error { w.writer.Abort(); return nil })
}
