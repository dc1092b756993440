package sparkconnect

import (
	"maps"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// serverTable is a leaf that reads one of the server's tables or views.
type serverTable struct{ relation *relation }

// Name implements logical.Op.
func (*serverTable) Name() string { return "Table" }

func (b *backend) schemaOf(st *session.Statement, r *relation) (types.Schema, error) {
	schema, _, err := b.collect(st, selecting("*", r, "LIMIT 0"))
	return schema, err
}

// qualified gives its schema to a table's name that was given before a USE, since the server has followed that.
func qualified(st *session.Statement, path []string) []string {
	if len(path) == 1 && st.DefaultNamespace != st.CurrentNamespace() {
		return []string{st.DefaultNamespace, path[0]}
	}
	return path
}

// Resolve implements session.Backend.
func (b *backend) Resolve(st *session.Statement, path []string, options format.Options) (session.Relation, error) {
	if entry := table.AtPath(path); entry != nil {
		read, err := entry.Read(options)
		return session.Relation{Read: read}, err
	}
	namespace := st.DefaultNamespace
	if len(path) > 1 {
		namespace = strings.ToLower(path[len(path)-2])
	}
	read := tableNamed(sparksql.Name(qualified(st, path)...), options)
	schema, err := b.schemaOf(st, read)
	leaf := &logical.Node{Op: &serverTable{read}, Columns: logical.NewColumns(schema)}
	return session.Relation{Namespace: namespace, Plan: leaf}, err
}

// Tables implements session.Backend. It lists the database that USE has chosen, since a SHOW TABLES
// that names one goes to the server as a statement.
func (b *backend) Tables(st *session.Statement, _ string) (tables []session.Listing, err error) {
	_, views, err := b.collect(st, sqlOf("SHOW VIEWS"))
	if err != nil {
		return nil, err
	}
	isView := map[string]bool{}
	for _, row := range views {
		isView[row[1].Text] = true
	}
	_, all, err := b.collect(st, sqlOf("SHOW TABLES"))
	for _, row := range all {
		name, temporary := row[1].Text, row[2].Int != 0
		if !temporary {
			tables = append(tables, session.Listing{Name: name, Schema: row[0].Text, View: isView[name]})
		}
	}
	return tables, err
}

// path is as the server is to see it. One on this machine shares the working folder's files.
func (b *backend) path(path string) (string, error) {
	switch {
	case store.IsInherited(path) || path == "-":
		return "", sparksql.Unsupported("reading a stream of this process")
	case b.loopback && store.IsLocal(path):
		return store.Canonical(path)
	}
	return path, nil
}

// Scan implements session.Backend. The leaf's Files are the paths as given, which the server lists.
func (b *backend) Scan(st *session.Statement, read *logical.Read) (*logical.Node, error) {
	files := &logical.Files{Label: strings.Join(read.Paths, ", "), Format: strings.ToLower(read.Format), Declared: read.Schema}
	for _, path := range read.Paths {
		path, err := b.path(path)
		if err != nil {
			return nil, err
		}
		files.Files = append(files.Files, plan.File{Entry: store.Entry{Path: path}})
	}
	files.Options = b.withDefaults(files.Format, readDefaults, read.Options)
	if base := files.Options["basepath"]; base != "" {
		var err error
		if files.Options["basepath"], err = b.path(base); err != nil {
			return nil, err
		}
	}
	schema, err := b.describe(st, files, read.Options)
	for _, f := range schema {
		files.Sources = append(files.Sources, logical.FileColumn{ScanColumn: plan.ScanColumn{Field: f}})
	}
	return &logical.Node{Op: files, Columns: logical.NewColumns(schema)}, err
}

// describe finds the columns, and settles what the user's options leave open.
func (b *backend) describe(st *session.Statement, files *logical.Files, given format.Options) (types.Schema, error) {
	if b.isShoal {
		return b.schemaOf(st, filesOf(files))
	}
	if err := b.checkNotDelta(st, files.Format, files.Files[0].Path); err != nil {
		return nil, err
	}
	switch files.Format {
	case "csv":
		return b.describeCSV(st, files, given)
	case "json":
		return b.describeJSON(st, files, given)
	}
	return b.schemaOf(st, filesOf(files))
}

// originColumns renders the columns that say where a row came from.
var originColumns = map[plan.Origin]string{
	plan.FromPath: "_metadata.file_path", plan.FromSize: "_metadata.file_size",
	plan.FromModified: "_metadata.file_modification_time", plan.FromRowIndex: "_metadata.row_index",
}

// filesOf reads files, as the columns of their Sources if those are known.
func filesOf(files *logical.Files) *relation {
	source := &pb.Read_DataSource{Format: &files.Format, Options: files.Options, Schema: optional(columnList(files.Declared))}
	for _, file := range files.Files {
		source.Paths = append(source.Paths, file.Path)
	}
	read := readOf(source)
	if len(files.Sources) == 0 {
		return read
	}
	items := make([]string, len(files.Sources))
	names := make([]string, len(files.Sources))
	for i, column := range files.Sources {
		items[i], names[i] = originColumns[column.Origin], "c"+strconv.Itoa(i)
		if items[i] == "" {
			items[i] = sparksql.Name(column.Field.Name)
		}
	}
	return renamed(projected(read, items), names)
}

func columnList(schema types.Schema) string {
	return joined(schema, func(f types.Field) string { return sparksql.Name(f.Name) + " " + sparksql.Type(f.Type) })
}

func joined[T any](items []T, render func(T) string) string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return strings.Join(rendered, ", ")
}

// Shoal's defaults for text files, where Spark's lose or garble data.
var (
	readDefaults = map[string]format.Options{
		"csv":  {"header": "true", "escape": `"`, "multiline": "true", "mode": "FAILFAST", "enforceschema": "false", "inferschema": "true"},
		"json": {"mode": "FAILFAST"},
	}
	writeDefaults = map[string]format.Options{
		"csv": {
			"header": "true", "escape": `"`, "ignoreleadingwhitespace": "false", "ignoretrailingwhitespace": "false",
			"timestampformat": microseconds + "XXX", "timestampntzformat": microseconds,
		},
		"json": {"timestampformat": microseconds + "XXX", "timestampntzformat": microseconds},
	}
)

const microseconds = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"

// CheckOptions implements [session.Backend]. Spark ignores an option that it does not know, so the names are checked here.
func (b *backend) CheckOptions(formatName string, use format.Use, given format.Options) error {
	names := []string{formatName}
	if formatName == "" {
		names = table.FormatNames() // Only the server knows the table's format.
	} else if _, unknown := table.Lookup(formatName); unknown != nil || table.IsPathless(formatName) {
		return nil // Only Spark knows the options of its own formats, such as orc, and those of its JDBC drivers.
	}
	return table.CheckOptions(names, given, format.Operation{Use: use, OnSpark: !b.isShoal})
}

func (b *backend) withDefaults(name string, defaults map[string]format.Options, given format.Options) format.Options {
	options := format.Options{}
	if !b.isShoal {
		maps.Copy(options, defaults[name])
	}
	maps.Copy(options, given)
	return options
}
