package delta

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

// The positions of a checkpoint's columns.
const (
	addColumn = iota
	removeColumn
	metadataColumn
	protocolColumn
	appColumn
	domainColumn
	sidecarColumn
	checkpointMetadataColumn
)

var checkpointSchema = sync.OnceValue(func() types.Schema {
	const (
		pairs   = "map<string,string>"
		numbers = "baseRowId:bigint,defaultRowCommitVersion:bigint"
		deleted = "deletionVector:struct<storageType:string,pathOrInlineDv:string,offset:int,sizeInBytes:int,cardinality:bigint>"
	)
	schema, err := types.ParseSchema(`
		add struct<path:string,partitionValues:` + pairs + `,size:bigint,modificationTime:bigint,dataChange:boolean,
			stats:string,tags:` + pairs + `,` + deleted + `,clusteringProvider:string,` + numbers + `>,
		remove struct<path:string,deletionTimestamp:bigint,dataChange:boolean,extendedFileMetadata:boolean,
			partitionValues:` + pairs + `,size:bigint,` + deleted + `,` + numbers + `>,
		metaData struct<id:string,name:string,description:string,format:struct<provider:string,options:` + pairs + `>,
			schemaString:string,partitionColumns:array<string>,configuration:` + pairs + `,createdTime:bigint>,
		protocol struct<minReaderVersion:int,minWriterVersion:int,readerFeatures:array<string>,writerFeatures:array<string>>,
		txn struct<appId:string,version:bigint,lastUpdated:bigint>,
		domainMetadata struct<domain:string,configuration:string,removed:boolean>,
		sidecar struct<path:string,sizeInBytes:bigint,modificationTime:bigint>,
		checkpointMetadata struct<version:bigint>`)
	if err != nil {
		panic(err)
	}
	return schema
})

func (t *Table) readCheckpoint(ctx context.Context, l *listing, parts []logFile) (*commit, error) {
	c := &commit{version: parts[0].version}
	var entries []store.Entry
	for _, part := range parts {
		entries = append(entries, part.Entry)
	}
	if err := t.readParts(ctx, entries, &c.actions); err != nil {
		return nil, err
	}
	entries = nil
	for _, s := range c.sidecars {
		entries = append(entries, store.Entry{Path: t.sidecarPath(s), Size: s.Size})
	}
	if err := t.readParts(ctx, entries, &c.actions); err != nil {
		return nil, err
	}
	if c.protocol == nil || c.metadata == nil {
		return nil, damaged(parts[0].Path, errors.New("it has no protocol or no metadata"))
	}
	path := t.commitPath(c.version)
	if !l.hasCommit(c.version) {
		path = parts[0].Path
	}
	var err error
	if c.fingerprint, err = t.readFingerprint(ctx, path); errors.Is(err, fs.ErrNotExist) {
		c.fingerprint, err = t.readFingerprint(ctx, parts[0].Path)
	}
	return c, err
}

func (t *Table) readParts(ctx context.Context, files []store.Entry, all *actions) error {
	found := make([][]actions, len(files))
	err := store.Each(files, func(i int, file store.Entry) (err error) {
		if found[i], err = t.readPart(ctx, file); err != nil {
			return damaged(file.Path, err)
		}
		return nil
	})
	for _, part := range slices.Concat(found...) {
		all.protocol, all.metadata = cmp.Or(all.protocol, part.protocol), cmp.Or(all.metadata, part.metadata)
		all.adds = append(all.adds, part.adds...)
		all.removes = append(all.removes, part.removes...)
		all.apps = append(all.apps, part.apps...)
		all.domains = append(all.domains, part.domains...)
		all.sidecars = append(all.sidecars, part.sidecars...)
	}
	return err
}

// readPart decodes a file's row groups in parallel.
func (t *Table) readPart(ctx context.Context, file store.Entry) ([]actions, error) {
	if strings.HasSuffix(file.Path, ".json") {
		found := make([]actions, 1)
		data, err := store.ReadFile(ctx, t.store, file.Path)
		return found, cmp.Or(err, found[0].parse(data))
	}
	in := format.Input{Store: t.store, Cache: new(format.Cache)}
	source := parquet.Format{}
	described, err := source.Describe(ctx, in, []store.Entry{file}, nil)
	if err != nil {
		return nil, err
	}
	request := format.Request{Columns: withParsedStats(described.Schema)}
	splits, _, err := source.Split(ctx, in, file, request)
	if err != nil {
		return nil, err
	}
	found := make([]actions, len(splits))
	return found, store.Each(splits, func(i int, split format.Split) (err error) {
		defer fault.Recover(&err)
		reader, err := source.NewReader(ctx, in, request)
		if err != nil {
			return err
		}
		defer reader.Close()
		return cmp.Or(reader.Open(split), found[i].decode(reader))
	})
}

// withParsedStats asks for stats_parsed too where a file has it, since some writers give nothing else.
func withParsedStats(stored types.Schema) types.Schema {
	schema := slices.Clone(checkpointSchema())
	if add := stored.Index("add"); add >= 0 {
		fields := types.Schema(stored[add].Type.Fields)
		if parsed := fields.Index("stats_parsed"); parsed >= 0 {
			schema[addColumn].Type.Fields = append(slices.Clip(schema[addColumn].Type.Fields), fields[parsed])
		}
	}
	return schema
}

func (all *actions) decode(reader format.Reader) error {
	var scratch vector.Vector
	d := rowDecoder{pairs: map[string]map[string]string{}}
	for {
		_, rows, err := reader.Next()
		if err != nil || rows == 0 {
			return err
		}
		for column, field := range checkpointSchema() {
			v, err := reader.Column(column, nil)
			if err != nil {
				return err
			}
			v = v.Flat(&scratch)
			for d.row = 0; d.row < rows; d.row++ {
				switch {
				case v.IsNull(d.row) || v.Children[0].IsNull(d.row):
				case column == addColumn:
					all.adds = append(all.adds, d.file(v.Children))
				case column == removeColumn:
					all.removes = append(all.removes, d.tombstone(v.Children))
				default:
					// The other actions are few, so they take the slow way through JSON.
					if err := all.parse(append(appendJSON(appendKey([]byte{'{'}, field.Name), v, d.row), '}')); err != nil {
						return err
					}
				}
			}
		}
	}
}

// rowDecoder reads the fields of one row, by their positions in checkpointSchema.
type rowDecoder struct {
	row   int
	pairs map[string]map[string]string // files of one partition share a map
	key   []byte
}

func (d *rowDecoder) file(f []*vector.Vector) *File {
	file := &File{
		Path: d.text(f[0]), PartitionValues: d.mapOf(f[1]), Size: d.number(f[2]), ModificationTime: d.number(f[3]),
		Stats: d.text(f[5]), Tags: d.mapOf(f[6]), DeletionVector: d.deletionVector(f[7]), ClusteringProvider: d.text(f[8]),
		RowNumbers: d.rowNumbers(f[9], f[10]),
	}
	if file.Stats == "" && len(f) > 11 && !f[11].IsNull(d.row) {
		file.Stats = string(appendJSON(nil, f[11], d.row))
	}
	return file
}

func (d *rowDecoder) tombstone(f []*vector.Vector) *Tombstone {
	return &Tombstone{
		Path: d.text(f[0]), DeletionTimestamp: d.number(f[1]), ExtendedFileMetadata: !f[3].IsNull(d.row) && f[3].Bools[d.row],
		PartitionValues: d.mapOf(f[4]), Size: d.number(f[5]), DeletionVector: d.deletionVector(f[6]),
		RowNumbers: d.rowNumbers(f[7], f[8]),
	}
}

func (d *rowDecoder) rowNumbers(id, version *vector.Vector) RowNumbers {
	if id.IsNull(d.row) || version.IsNull(d.row) {
		return RowNumbers{}
	}
	return RowNumbers{BaseRowID: new(d.number(id)), DefaultRowCommitVersion: new(d.number(version))}
}

func (d *rowDecoder) deletionVector(v *vector.Vector) *DeletionVector {
	f := v.Children
	if v.IsNull(d.row) || d.text(f[0]) == "" {
		return nil
	}
	dv := &DeletionVector{
		StorageType: d.text(f[0]), PathOrInlineDv: d.text(f[1]),
		SizeInBytes: int32(d.number(f[3])), Cardinality: d.number(f[4]),
	}
	if !f[2].IsNull(d.row) {
		dv.Offset = new(int32(d.number(f[2])))
	}
	return dv
}

func (d *rowDecoder) text(v *vector.Vector) string { return string(bytesAt(v, d.row)) }

func bytesAt(v *vector.Vector, row int) []byte {
	if v.IsNull(row) {
		return nil
	}
	return v.Bytes(row)
}

func (d *rowDecoder) number(v *vector.Vector) int64 {
	if v.IsNull(d.row) {
		return 0
	}
	return v.Ints[d.row]
}

func (d *rowDecoder) mapOf(v *vector.Vector) map[string]string {
	span := v.Spans[d.row]
	if v.IsNull(d.row) || span.Len() == 0 {
		return nil
	}
	d.key = vector.AppendKey(d.key[:0], v, d.row)
	pairs := d.pairs[string(d.key)]
	if pairs == nil {
		pairs = make(map[string]string, span.Len())
		for i := span.Offset(); i < span.End(); i++ {
			pairs[string(bytesAt(v.Children[0], i))] = string(bytesAt(v.Children[1], i))
		}
		d.pairs[string(d.key)] = pairs
	}
	return pairs
}

// appendJSON formats a row of a flat vector as the log's JSON would have it.
func appendJSON(b []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row) || kind == types.KindBinary || v.Type.IsFloating() && (math.IsNaN(v.Floats[row]) || math.IsInf(v.Floats[row], 0)):
		return append(b, "null"...)
	case kind == types.KindStruct:
		b = append(b, '{')
		for i, child := range v.Children {
			if !child.IsNull(row) {
				b = appendJSON(appendKey(b, v.Type.Fields[i].Name), child, row)
			}
		}
		return append(b, '}')
	case kind == types.KindMap:
		b = append(b, '{')
		for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
			b = appendJSON(appendKey(b, string(text.Append(nil, v.Children[0], i, nil))), v.Children[1], i)
		}
		return append(b, '}')
	case kind == types.KindArray:
		b = append(b, '[')
		for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
			b = appendJSON(appendComma(b), v.Children[0], i)
		}
		return append(b, ']')
	case kind == types.KindDecimal:
		return decimal.Append(b, v.Decimal(row), int(v.Type.Scale))
	case kind == types.KindBoolean || v.Type.IsNumeric():
		return text.Append(b, v, row, nil)
	case kind == types.KindTimestamp:
		return append(b, quote(strings.Replace(string(text.Append(nil, v, row, nil)), " ", "T", 1)+"Z")...)
	}
	return append(b, quote(string(text.Append(nil, v, row, nil)))...)
}
