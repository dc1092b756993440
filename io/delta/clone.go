package delta

import (
	"context"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// CloneDefinition returns an edited definition for a clone of the snapshot. It has a new identity,
// and asks for all the features of the source, since the files may depend on any of them.
func (s *Snapshot) CloneDefinition() *Definition {
	unnamed := s.Definition
	unnamed.Metadata.ID, unnamed.Metadata.Name = "", ""
	d := unnamed.Edit()
	configuration := d.Metadata.Configuration
	configuration[minReaderVersion] = strconv.Itoa(s.Protocol.MinReaderVersion)
	configuration[minWriterVersion] = strconv.Itoa(s.Protocol.MinWriterVersion)
	for _, name := range s.Protocol.WriterFeatures {
		configuration[featurePrefix+name] = "supported"
	}
	// The files may hold the source's row ids under these names, and a clone numbers its rows anew.
	maps.DeleteFunc(configuration, func(key, _ string) bool { return strings.HasPrefix(key, "delta.rowTracking.materialized") })
	return d
}

// clonedFile has what a clone takes over from a file, apart from where the file and its vector are.
func clonedFile(f *File, path string) *File {
	return &File{
		Path: path, PartitionValues: f.PartitionValues, Size: f.Size, ModificationTime: f.ModificationTime,
		Stats: f.Stats, Tags: maps.Clone(f.Tags), ClusteringProvider: f.ClusteringProvider,
	}
}

// absoluteURI formats a place in a store as a [File.Path].
func absoluteURI(path string) string {
	if store.IsLocal(path) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	}
	scheme, rest, _ := strings.Cut(path, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	return scheme + "://" + bucket + "/" + EscapePath(key)
}

// SharedFiles lists the snapshot's files for a shallow clone, which names them and their vectors by absolute paths.
func (s *Snapshot) SharedFiles() ([]*File, error) {
	files := make([]*File, len(s.Files))
	for i, f := range s.Files {
		files[i] = clonedFile(f, absoluteURI(s.Table.Locate(f.Path)))
		files[i].DeletionVector = f.DeletionVector
		if path, err := s.Table.vectorPath(f.DeletionVector); err != nil {
			return nil, err
		} else if path != "" {
			shared := *f.DeletionVector
			shared.StorageType, shared.PathOrInlineDv = "p", absoluteURI(path)
			files[i].DeletionVector = &shared
		}
	}
	return files, nil
}

// CopyFiles copies the files of source and their vectors into the table's folder, in parallel, for a deep clone.
// The names of the data files start with prefix.
//
// written has the paths of the copies, also after an error. The caller deletes them if it does not commit.
func (t *Table) CopyFiles(ctx context.Context, source *Snapshot, prefix string) (files []*File, written []string, err error) {
	prefix += uuid.NewString()
	zones := source.PartitionZones()
	files = make([]*File, len(source.Files))
	written = make([]string, len(source.Files))
	for i, f := range source.Files {
		name := partitionFolders(f) + prefix + "-" + strconv.Itoa(i) + ".parquet"
		files[i], written[i] = clonedFile(f, EscapePath(name)), t.dir+"/"+name
		if value := zones.localValue(f); value != "" && f.Tags[zoneTag] == "" && looksLikeDeltaRS(f, value) {
			files[i].Tags = map[string]string{zoneTag: zoneUTC} // Only the old name said so.
			maps.Copy(files[i].Tags, f.Tags)
		}
	}
	deleted := make([]*roaring64.Bitmap, len(files))
	err = source.Table.EachDeletionVector(ctx, source.Files, func(i int, rows *roaring64.Bitmap) error {
		deleted[i] = rows
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	err = store.Each(source.Files, func(i int, f *File) error {
		return t.copyFile(ctx, source.Table.Locate(f.Path), written[i], f.Size)
	})
	if err != nil {
		return nil, written, err
	}
	var whole []*File
	var deletions []Deletion
	for i, f := range files {
		if deleted[i] == nil {
			whole = append(whole, f)
		} else {
			deletions = append(deletions, Deletion{f, deleted[i]})
		}
	}
	withVectors, vectorFiles, err := t.WriteDeletionVectors(ctx, deletions)
	return slices.Concat(whole, withVectors), slices.Concat(written, vectorFiles), err
}

// partitionFolders gives the key=value folders right above a file, each with a slash after it.
func partitionFolders(f *File) (folders string) {
	parts := strings.Split(unescape(f.Path), "/")
	for i := len(parts) - 2; i >= max(0, len(parts)-1-len(f.PartitionValues)) && strings.Contains(parts[i], "="); i-- {
		folders = parts[i] + "/" + folders
	}
	return folders
}

func (t *Table) copyFile(ctx context.Context, from, to string, size int64) error {
	// Each read of an object is a request, but the buffers of all the parallel copies are outside the memory budget.
	const bufferBytes = 4 << 20
	in, err := t.store.Open(ctx, from)
	if err != nil {
		return fault.New("FAILED_READ_FILE", "cannot copy %s: %w", from, err)
	}
	defer in.Close()
	out, err := t.store.Create(ctx, to, store.Replace)
	if err != nil {
		return err
	}
	defer out.Abort()
	copied, err := io.CopyBuffer(out, io.NewSectionReader(in, 0, size), make([]byte, min(size+1, bufferBytes)))
	if err != nil {
		return fault.New("FAILED_READ_FILE", "cannot copy %s: %w", from, err)
	} else if copied != size {
		return fault.New("FAILED_READ_FILE", "cannot copy %s: it has %d bytes, and the log says %d", from, copied, size)
	}
	return out.Commit()
}
