// Package folder treats a plain folder of Parquet, CSV or JSON files as a table. It lists paths,
// globs and Hive partitions, and publishes a write's files so that readers see all of them or none.
package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

const deltaLog = "_delta_log"

// File is a data file, with a value for each partition column.
type File struct {
	store.Entry
	Partition []vector.Value
}

// Listing is the files that some paths held at one moment. A statement lists its paths once and keeps the Listing,
// so all its scans see the same files, and see all of a concurrent write or none of it.
type Listing struct {
	Files      []File
	Partitions types.Schema
	Nested     []store.Entry // left out, as they are in subfolders that are no partitions
}

// Entries lists the files for format.Format's Describe.
func (l *Listing) Entries() []store.Entry {
	entries := make([]store.Entry, len(l.Files))
	for i, f := range l.Files {
		entries[i] = f.Entry
	}
	return entries
}

// DataColumns is schema without the partition columns, whose folder names outrank what files hold.
func (l *Listing) DataColumns(schema types.Schema) types.Schema {
	return slices.DeleteFunc(slices.Clone(schema), func(f types.Field) bool { return l.Partitions.Index(f.Name) >= 0 })
}

// List finds the files under paths, which are files, folders or globs as a user wrote them. A folder
// may have none. Partition columns take their types from declared, where it has them. ListOptions apply.
func List(ctx context.Context, in format.Input, paths []string, declared types.Schema) (*Listing, error) {
	in.Zone = cmp.Or(in.Zone, time.UTC)
	wanted, err := fileFilter(in)
	if err != nil {
		return nil, err
	}
	found := make([][]foundFile, len(paths))
	err = store.Each(paths, func(i int, p string) (err error) {
		found[i], err = find(ctx, in, p)
		return err
	})
	if err != nil {
		return nil, err
	}
	base := BasePath.Text(in.Options)
	if base != "" {
		if base, err = store.Canonical(base); err != nil {
			return nil, err
		}
	}
	listing, seen := &Listing{}, map[string]bool{}
	var dirs []string
	for _, f := range slices.Concat(found...) {
		if seen[f.name] || !wanted(f.Entry) {
			continue
		}
		if f.nested {
			listing.Nested = append(listing.Nested, f.Entry)
			continue
		}
		seen[f.name] = true
		below, ok := store.Rel(cmp.Or(base, f.base), f.name)
		if !ok {
			return nil, fault.New("INVALID_PATH", "%s is not below the basePath %s", f.name, base)
		}
		listing.Files, dirs = append(listing.Files, File{Entry: f.Entry}), append(dirs, folderOf(below))
	}
	return listing, listing.addPartitions(dirs, declared, in.Zone)
}

// foundFile is a file that a listing found.
type foundFile struct {
	store.Entry
	name string // where it belongs, which is not Path while it is still staged
	base string // the folder below which key=value folders count as partitions

	nested bool // it is in a subfolder that is not a partition
}

// folderOf is the folder in a relative path, or "".
func folderOf(rel string) string { return rel[:max(0, strings.LastIndexByte(rel, '/'))] }

func fileFilter(in format.Input) (func(store.Entry) bool, error) {
	patterns, err := alternatives(cmp.Or(pathGlobFilter.Text(in.Options), "*"))
	if err != nil {
		return nil, err
	}
	var bounds [2]time.Time
	for i, option := range []*format.Option{modifiedAfter, modifiedBefore} {
		if value := option.Text(in.Options); value != "" {
			if bounds[i], err = time.ParseInLocation("2006-01-02T15:04:05", value, in.Zone); err != nil {
				return nil, option.Invalid(value, "a time such as 2024-06-01T13:00:00")
			}
		}
	}
	return func(e store.Entry) bool {
		return slices.ContainsFunc(patterns, func(p string) bool { return matches(p, store.Base(e.Path)) }) &&
			(bounds[0].IsZero() || e.Modified.After(bounds[0])) && (bounds[1].IsZero() || e.Modified.Before(bounds[1]))
	}, nil
}

// find resolves one path. A name that exists is never taken for a glob.
func find(ctx context.Context, in format.Input, written string) ([]foundFile, error) {
	if written == "" {
		return nil, fault.New("PATH_NOT_FOUND", "the path is empty")
	}
	if store.IsWeb(written) {
		return findOnWeb(ctx, in, written)
	}
	p, err := store.Canonical(written)
	if err != nil {
		return nil, err
	}
	entry, err := in.Store.Stat(ctx, p)
	switch {
	case err == nil && entry.IsDir:
		return findBelow(ctx, in, p, nil)
	case err == nil:
		return []foundFile{{Entry: entry, name: p, base: store.Dir(p)}}, nil
	case !errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(p, wildcards+"{"):
		return nil, err
	}
	choices, err := alternatives(p)
	if err != nil {
		return nil, err
	}
	var all []foundFile
	for _, choice := range choices {
		root, g := splitGlob(choice)
		if len(g) == 0 && choice != p {
			root, g = store.Dir(choice), glob{store.Base(choice)}
		}
		found, err := findBelow(ctx, in, root, g)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	if len(all) == 0 {
		return nil, fault.New("PATH_NOT_FOUND", "path does not exist: %s", p)
	}
	return all, nil
}

// findOnWeb resolves a web address, which is always one file.
func findOnWeb(ctx context.Context, in format.Input, address string) ([]foundFile, error) {
	entry, err := store.Fetch(ctx, in.Store, address)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New("PATH_NOT_FOUND", "path does not exist: %s", store.WithoutQuery(address))
	}
	base := entry.Path[:strings.LastIndexByte(entry.Path, '/')+1]
	return []foundFile{{Entry: entry, name: entry.Path, base: base}}, err
}

func findBelow(ctx context.Context, in format.Input, root string, g glob) ([]foundFile, error) {
	if len(g) == 0 {
		if err := refuseDelta(ctx, in.Store, root, tableFolders(root)[1:]); err != nil {
			return nil, err
		}
	}
	view, err := takeSnapshot(ctx, in.Store, root, g)
	if err != nil {
		return nil, err
	}
	recursive := RecursiveFileLookup.Bool(in.Options)
	var found, nested []foundFile
	for _, f := range view.files {
		below, ok := store.Rel(root, f.name)
		if !ok {
			continue
		}
		names := strings.Split(below, "/")
		matched := g.match(names)
		if matched < 0 {
			continue
		}
		if at := slices.Index(names, deltaLog); at >= matched && isInLog(f.name) && !slices.ContainsFunc(names[:at], IsHidden) {
			return nil, deltaError(root, store.Join(root, names[:at]...))
		}
		if f.Size == 0 && !f.IsLink || slices.ContainsFunc(names, IsHidden) {
			continue
		}
		f.base = root
		if recursive || matched == len(names) {
			f.base = store.Dir(f.name)
		} else if matched > 0 {
			f.base = store.Join(root, names[:matched]...)
		}
		f.nested = !recursive && matched < len(names)-1 && !isPartition(names[matched])
		if f.nested {
			nested = append(nested, f)
		} else {
			found = append(found, f)
		}
	}
	// As in Spark, other subfolders are no part of a table.
	if len(found) == 0 && len(nested) > 0 {
		return nil, fault.New("UNABLE_TO_INFER_SCHEMA", "%s has files only in subfolders that are not named key=value, such as %s; "+
			"name the subfolder, use a glob, or set the option recursiveFileLookup", nested[0].base, store.Dir(nested[0].name))
	}
	return append(found, nested...), nil
}

// tableFolders lists dir, and the folders above it of which it is a partition.
func tableFolders(dir string) []string {
	all := []string{dir}
	for isPartition(store.Base(dir)) && dir != store.Dir(dir) {
		dir = store.Dir(dir)
		all = append(all, dir)
	}
	return all
}

// refuseDelta fails if one of the folders is a Delta table. A folder that may not be read is presumed not to be one.
func refuseDelta(ctx context.Context, s store.Store, path string, folders []string) error {
	return store.Each(folders, func(_ int, dir string) error {
		log := store.Join(dir, deltaLog)
		switch _, err := s.Stat(ctx, log); {
		case err == nil:
			entries, err := s.List(ctx, log, store.ListOptions{})
			if slices.ContainsFunc(entries, func(e store.Entry) bool { return isInLog(e.Path) }) {
				return deltaError(path, dir)
			}
			return err
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
			return nil
		default:
			return err
		}
	})
}

// IsDeltaTable reports whether a path, as the user wrote it, is a folder with a Delta log. If the path cannot be
// examined the answer is no, and listing the path gives the error.
func IsDeltaTable(ctx context.Context, s store.Store, written string) bool {
	if written == "" || store.IsWeb(written) {
		return false
	}
	dir, err := store.Canonical(written)
	return err == nil && fault.HasClass(refuseDelta(ctx, s, dir, []string{dir}), "DELTA_INVALID_FORMAT")
}

// isInLog reports whether a file in _delta_log is part of a log. A first commit
// that failed leaves only hidden files there, and those do not make a table.
func isInLog(path string) bool { return !strings.HasPrefix(store.Base(path), ".") }

func deltaError(path, table string) error {
	return fault.New("DELTA_INVALID_FORMAT", "cannot use %s as a plain folder: %s is a Delta table, "+
		"and only its log knows which files count; use the format delta", path, table)
}
