package catalog

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Opener pins the present state of a table as a plan, usually one logical.Files.
type Opener func(st *Statement, read *logical.Read) (*logical.Node, error)

var openers = map[string]Opener{}

// RegisterFormat adds a table format that is more than a folder of files. Call it from init.
func RegisterFormat(name string, open Opener) { openers[name] = open }

// IsFormat reports whether the lower-case name is a table format's or a file format's.
func IsFormat(name string) bool {
	_, err := format.Lookup(name)
	return err == nil || openers[name] != nil
}

// Read says how to read the table, with options that outrank its own.
func (t *Table) Read(options format.Options) (*logical.Read, error) {
	merged := format.Options{}
	maps.Copy(merged, t.Options)
	maps.Copy(merged, options)
	schema, err := t.Schema()
	return &logical.Read{Format: t.Format, Paths: []string{t.Location}, Options: merged, Schema: schema}, err
}

// Source is files or a table, as a statement found them.
type Source struct {
	*logical.Read
	Plan *logical.Node
}

// Open gives a plan that reads some files. However often a statement asks, they are listed
// and described once, but each plan has columns of its own.
func (st *Statement) Open(read *logical.Read) (*logical.Node, error) {
	name := strings.ToLower(read.Format)
	key := fmt.Sprintf("%q %q %q %q %t", name, read.Paths, read.Options, read.Schema.String(), st.Exact)
	if opened := st.opened[key]; opened != nil {
		again, _ := logical.Refresh(opened)
		return again, nil
	}
	open := openers[name]
	if remote := st.Session.Remote; remote != nil {
		open = remote.Open
	} else if open == nil {
		open = openFolder
	}
	opened, err := open(st, read)
	if st.opened[key] = opened; err == nil {
		st.Sources = append(st.Sources, Source{read, opened})
	}
	return opened, err
}

func openFolder(st *Statement, read *logical.Read) (*logical.Node, error) {
	if read.Options["versionasof"] != "" || read.Options["timestampasof"] != "" {
		return nil, fault.Unsupported("time travel on a %s table", read.Format)
	}
	reader, err := format.Lookup(read.Format)
	if err != nil {
		return nil, err
	}
	in, label := st.Files, strings.Join(read.Paths, ", ")
	in.Options = read.Options
	listing, err := folder.List(st.Context, in, read.Paths, read.Schema)
	if err != nil {
		return nil, err
	}
	described := format.Description{Schema: read.Schema, Options: read.Options}
	if len(listing.Files) > 0 {
		if described, err = st.describe(reader, in, listing.Entries(), listing.DataColumns(read.Schema)); err != nil {
			return nil, err
		}
	} else if read.Schema == nil {
		return nil, fault.New("UNABLE_TO_INFER_SCHEMA", "there are no %s files in %q to take the columns from; give a schema", read.Format, label)
	}
	files := &logical.Files{
		Label: label, Format: strings.ToLower(read.Format), Options: described.Options, Declared: described.Schema,
		Files: make([]plan.File, len(listing.Files)), Rows: described.Rows, Guessed: described.Guessed,
	}
	for i, file := range listing.Files {
		files.Files[i] = plan.File{Entry: file.Entry, Partition: file.Partition}
	}
	for i, field := range described.Schema {
		if listing.Partitions.Index(field.Name) < 0 {
			source := logical.FileColumn{ScanColumn: plan.ScanColumn{Field: field, Index: i}}
			if i < len(described.Columns) {
				source.Stats = described.Columns[i]
			}
			files.Sources = append(files.Sources, source)
		}
	}
	for i, field := range listing.Partitions {
		files.Sources = append(files.Sources, logical.FileColumn{ScanColumn: plan.ScanColumn{Field: field, Origin: plan.FromPartition, Index: i}})
	}
	node := &logical.Node{Op: files}
	for _, source := range files.Sources {
		node.Columns = append(node.Columns, logical.NewColumn(source.Field.Name, source.Field.Type))
	}
	return node, nil
}

// descriptionCache spares a session from describing the same files for each statement.
type descriptionCache struct {
	sync.Mutex
	entries map[[sha256.Size]byte]format.Description
}

const (
	cachedDescriptions = 256
	// A file this young could be rewritten without its size or time showing it.
	settlingTime = 2 * time.Second
)

func (st *Statement) describe(reader format.Format, in format.Input, files []store.Entry, declared types.Schema) (format.Description, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%T %q %q %q", reader, in.Options, in.Zone, declared.String())
	for _, file := range files {
		fmt.Fprintf(digest, "%q %d %d", file.Path, file.Size, file.Modified.UnixNano())
	}
	key, cache := [sha256.Size]byte(digest.Sum(nil)), &st.Session.descriptions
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
	unsettled := slices.ContainsFunc(files, func(file store.Entry) bool {
		return time.Since(file.Modified) < settlingTime || store.IsInherited(file.Path)
	})
	described, err := reader.Describe(st.Context, in, files, declared)
	if err != nil || unsettled {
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
