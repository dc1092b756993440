package folder

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	folderio "github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Scan implements [table.Format]. Unlike a table, a scan may have several paths and globs.
func (plainFormat) Scan(st *session.Statement, read *logical.Read) (*logical.Node, error) {
	fileFormat, err := format.Lookup(read.Format)
	if err != nil {
		return nil, err
	} else if len(read.Paths) == 0 {
		return nil, fault.New("INVALID_OPTIONS", "reading %s needs a path", read.Format)
	}
	in, label := st.Files, labelOf(read.Paths)
	in.Options = read.Options
	listing, err := folderio.List(st.Context, in, read.Paths, read.Schema)
	if err != nil {
		return nil, err
	}
	described := format.Description{Schema: read.Schema, Options: read.Options}
	if len(listing.Files) > 0 {
		if described, err = describeWithoutRescued(st, fileFormat, in, listing.Entries(), listing.DataColumns(read.Schema)); err != nil {
			return nil, err
		}
	} else if read.Schema == nil {
		return nil, fault.New("UNABLE_TO_INFER_SCHEMA",
			"there are no %s files in %q to take the columns from; give a schema", read.Format, label)
	}
	if described.Schema, err = format.WithRescued(described.Schema, read.Options); err != nil {
		return nil, err
	}
	files := &logical.Files{
		Label:    label,
		Format:   strings.ToLower(read.Format),
		Options:  described.Options,
		Declared: described.Schema,
		Files:    make([]plan.File, len(listing.Files)),
		Sources:  sourcesOf(described, listing.Partitions),
		Rows:     described.Rows,
		Guessed:  described.Guessed,
	}
	if location, err := store.Canonical(read.Paths[0]); err == nil && len(read.Paths) == 1 {
		files.Table = table.ID{Format: files.Format, Location: location}
	}
	for i, file := range listing.Files {
		files.Files[i] = plan.File{Entry: file.Entry, Partition: file.Partition}
	}
	if settings.OptionDefaults.Get(st.Settings) == "spark" {
		orderAsSpark(files.Files)
	}
	node := &logical.Node{Op: files}
	for _, source := range files.Sources {
		node.Columns = append(node.Columns, logical.NewColumn(source.Field.Name, source.Field.Type))
	}
	return node, nil
}

// labelOf names the paths in plans and errors.
func labelOf(paths []string) string {
	shown := make([]string, len(paths))
	for i, path := range paths {
		shown[i] = store.WithoutQuery(path)
	}
	return strings.Join(shown, ", ")
}

// describeWithoutRescued is describe, but does not look in the files for the column of rescued data.
// That column keeps its place if it is declared. One of the files that has its name is itself rescued.
func describeWithoutRescued(
	st *session.Statement, fileFormat format.Format, in format.Input, files []store.Entry, declared types.Schema,
) (format.Description, error) {
	stored := format.WithoutRescued(declared, in.Options)
	if len(stored) == 0 && len(declared) > 0 {
		stored, declared = nil, nil
	}
	described, err := describe(st, fileFormat, in, files, stored)
	// The estimates of the columns go by position, so they are dropped if the columns move.
	if len(stored) < len(declared) {
		described.Schema, described.Columns = declared, nil
	} else if format.RescuedPosition(described.Schema, in.Options) >= 0 {
		described.Schema, described.Columns = format.WithoutRescued(described.Schema, in.Options), nil
	}
	return described, err
}

// orderAsSpark puts the largest file first, if the files are so small that a program may print all their rows and expect
// Spark's order. Larger ones stay in the order of their names, which is often that of their keys.
func orderAsSpark(files []plan.File) {
	const printableBytes = 16 << 10
	var total int64
	for _, file := range files {
		total += file.Size
	}
	if total <= printableBytes {
		slices.SortStableFunc(files, func(x, y plan.File) int { return cmp.Compare(y.Size, x.Size) })
	}
}

// sourcesOf lists the columns in the files, and then the partition columns, which hide any of the same name.
func sourcesOf(described format.Description, partitions types.Schema) (sources []logical.FileColumn) {
	for i, field := range described.Schema {
		if partitions.Index(field.Name) >= 0 {
			continue
		}
		source := logical.FileColumn{ScanColumn: plan.ScanColumn{Field: field, Index: i}}
		if i < len(described.Columns) {
			source.Stats = described.Columns[i]
		}
		sources = append(sources, source)
	}
	for i, field := range partitions {
		column := plan.ScanColumn{Field: field, Origin: plan.FromPartition, Index: i}
		sources = append(sources, logical.FileColumn{ScanColumn: column})
	}
	return sources
}

// descriptionCache spares a session from describing the same files for each statement.
type descriptionCache struct {
	sync.Mutex
	entries map[[sha256.Size]byte]format.Description
}

const (
	cachedDescriptions = 256
	// A file this young could be rewritten without its size or its time showing it.
	settlingTime = 2 * time.Second
)

// describe finds the schema of some files, from the session's cache if they have not changed.
func describe(
	st *session.Statement, fileFormat format.Format, in format.Input, files []store.Entry, declared types.Schema,
) (format.Description, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%T %q %q %q", fileFormat, in.Options, in.Zone, declared.String())
	for _, file := range files {
		fmt.Fprintf(digest, "%q %d %d %q", file.Path, file.Size, file.Modified.UnixNano(), file.Version)
	}
	key := [sha256.Size]byte(digest.Sum(nil))
	cache := session.Cache[descriptionCache](st.Session)
	cache.Lock()
	described, found := cache.entries[key]
	cache.Unlock()
	if found && (!st.Exact || !described.Guessed) {
		return described, nil
	}
	if st.Exact {
		options := format.Options{format.Exact: "true"}
		maps.Copy(options, in.Options)
		in.Options = options
	}
	mayChange := slices.ContainsFunc(files, func(file store.Entry) bool {
		return time.Since(file.Modified) < settlingTime || store.IsInherited(file.Path)
	})
	described, err := fileFormat.Describe(st.Context, in, files, declared)
	if err != nil || mayChange {
		return described, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.entries == nil || len(cache.entries) >= cachedDescriptions {
		cache.entries = map[[sha256.Size]byte]format.Description{}
	}
	cache.entries[key] = described
	return described, nil
}
