package command

import (
	"cmp"
	"path"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// How many bytes of rows in memory make one chunk of the file. A chunk of a columnar file is a row group.
const (
	textChunkBytes     = 1 << 20
	columnarChunkBytes = 32 << 20
)

// copyTo writes one file. This process writes it, wherever the query runs, so executors need not share its folder.
func copyTo(st *session.Statement, s *sql.CopyTo) (result session.Result, err error) {
	formatName, options, err := fileFormatOf(s)
	if err != nil {
		return result, err
	}
	files := st.Files.Store
	if _, isNative := st.Session.Backend.(*Native); !isNative {
		files = store.Default
	}
	file, err := folder.CreateFile(st.Context, files, s.Path, s.Mode == sql.Overwrite)
	if s.Mode == sql.Ignore && fault.HasClass(err, "PATH_ALREADY_EXISTS") {
		return result, nil
	} else if err != nil {
		return result, err
	}
	defer file.Abort()

	rows, err := analyzer.Plan(st, s.Query)
	if err != nil {
		return result, err
	}
	layout, err := newFileLayout(st, formatName, options, rows.Schema())
	if err != nil {
		return result, err
	}
	out := &countingWriter{Writer: file}
	packer := layout.NewPacker(out)
	pipeline := format.Pipeline{NewEncoder: layout.NewEncoder, Deliver: packer.Append, ChunkBytes: textChunkBytes}
	if format.CapabilitiesOf(formatName).Columnar {
		pipeline.ChunkBytes = columnarChunkBytes
	}
	pipeline.Workers = query.EncodingWorkers(st, pipeline.ChunkBytes)
	exported := &session.Exported{Files: 1}
	exported.Rows, err = pipeline.Run(st.Context, func(emit func(*vector.Batch) error) (err error) {
		result.Report, err = query.Run(st, rows, emit)
		return err
	})
	if err != nil {
		return session.Result{}, err
	}
	if _, err := packer.Close(); err != nil {
		return session.Result{}, err
	}
	if err := file.Commit(); err != nil {
		return session.Result{}, err
	}
	exported.Bytes = out.bytes
	if guard, ok := layout.(format.FormulaGuard); ok {
		exported.Guarded = guard.Guarded()
	}
	result.Exported = exported
	return result, nil
}

// fileFormatOf finds the file's format, and adds the options that its name implies to those of the statement.
func fileFormatOf(s *sql.CopyTo) (string, format.Options, error) {
	name := cmp.Or(s.Format, folder.FormatOf(s.Path))
	if name == "" {
		return "", nil, fault.New("INVALID_PATH",
			"cannot tell the format from the name %q; end it in .csv, .json or .parquet, or give the format", s.Path)
	}
	fileFormat, err := format.Lookup(name)
	if err != nil {
		return "", nil, err
	}
	known := fileFormat.Options()
	if err := known.Check(s.Options, format.Operation{Use: format.Write, Label: "writing one " + name + " file"}); err != nil {
		return "", nil, err
	}
	implied, lower := format.Options{}, strings.ToLower(s.Path)
	if codec := textCodecs[path.Ext(lower)]; codec != "" && !format.CapabilitiesOf(name).Columnar {
		implied["compression"] = codec
		lower = strings.TrimSuffix(lower, path.Ext(lower))
	}
	if name == "csv" && path.Ext(lower) == ".tsv" {
		implied["sep"] = "\t"
	}
	return name, known.Override(implied, s.Options), nil
}

// textCodecs are the compressions that an extension stands for. The format refuses those that it cannot write.
var textCodecs = map[string]string{".gz": "gzip", ".gzip": "gzip", ".zst": "zstd", ".zstd": "zstd", ".bz2": "bzip2"}

func newFileLayout(st *session.Statement, formatName string, options format.Options, schema types.Schema) (format.Layout, error) {
	if len(schema) == 0 {
		return nil, fault.New("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "there is no column to write to the file")
	}
	if !format.CapabilitiesOf(formatName).Positional {
		if err := table.CheckDistinct(schema.Names()); err != nil {
			return nil, err
		}
	}
	out := format.Output{
		Schema: schema, Options: options, Zone: st.Functions.Zone,
		Compression: settings.Compression.Get(st.Settings), ParquetVersion: settings.ParquetVersion.Get(st.Settings),
	}
	found, _ := format.Lookup(formatName) // The options have been checked against it.
	switch writable := found.(type) {
	case format.SingleFileWritable:
		return writable.NewFileLayout(out)
	case format.Writable:
		return writable.NewLayout(out)
	}
	return nil, fault.Unsupported("writing %s", formatName)
}

type countingWriter struct {
	store.Writer
	bytes int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.bytes += int64(n)
	return n, err
}
