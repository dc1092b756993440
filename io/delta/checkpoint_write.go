package delta

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

const checkpointGroupRows = 64 << 10

// Checkpoint stores the snapshot as one Parquet file, so that readers need no earlier commit.
// [Table.Commit] does this by itself at the table's interval.
func (s *Snapshot) Checkpoint(ctx context.Context) error {
	if err := s.CheckWritable(); err != nil {
		return err
	}
	t, schema := s.Table, checkpointSchema()[:sidecarColumn]
	layout, err := parquet.Format{}.NewLayout(format.Output{Schema: schema})
	if err != nil {
		return err
	}
	file, err := t.store.Create(ctx, t.inLog(fmt.Sprintf("%020d.checkpoint.parquet", s.Version)), store.Exclusive)
	if err != nil {
		return err
	}
	defer file.Abort()
	w := &checkpointWriter{batch: vector.NewBatch(schema), encoder: layout.NewEncoder(), packer: layout.NewPacker(file)}
	s.eachAction(w.add)
	if w.flush(true); w.err != nil {
		return w.err
	}
	if _, err := w.packer.Close(); err != nil {
		return err
	}
	if err := file.Commit(); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	hint := fmt.Appendf(nil, `{"version":%d,"size":%d}`, s.Version, w.rows)
	return store.WriteFile(ctx, t.store, t.inLog(lastCheckpoint), hint, store.Replace)
}

type value = vector.Value

// eachAction calls add for each action that a checkpoint keeps, with the fields in the order of checkpointSchema.
func (s *Snapshot) eachAction(add func(column int, fields ...value)) {
	p, m := s.Protocol, s.Metadata
	add(protocolColumn, number(p.MinReaderVersion), number(p.MinWriterVersion),
		only(p.MinReaderVersion >= listingReader, list(p.ReaderFeatures)),
		only(p.MinWriterVersion >= listingWriter, list(p.WriterFeatures)))
	add(metadataColumn, value{Text: m.ID}, optional(m.Name), optional(m.Description),
		value{Items: []value{{Text: m.Format.Provider}, pairs(m.Format.Options, false)}},
		value{Text: m.SchemaString}, list(m.PartitionColumns), pairs(m.Configuration, false),
		only(m.CreatedTime != 0, number(m.CreatedTime)))
	for _, app := range s.Apps {
		add(appColumn, value{Text: app.AppID}, number(app.Version), only(app.LastUpdated != 0, number(app.LastUpdated)))
	}
	for _, domain := range s.Domains {
		add(domainColumn, value{Text: domain.Domain}, value{Text: domain.Configuration}, vector.Bool(false))
	}
	for _, f := range s.Files {
		add(addColumn, value{Text: f.Path}, pairs(f.PartitionValues, true), number(f.Size), number(f.ModificationTime),
			vector.Bool(false), optional(f.Stats), only(len(f.Tags) > 0, pairs(f.Tags, false)),
			f.DeletionVector.value(), optional(f.ClusteringProvider))
	}
	retention, unreadable := s.Period(DeletedFileRetention)
	expired := time.Now().Add(-retention).UnixMilli()
	for _, r := range s.Tombstones {
		if extended := r.ExtendedFileMetadata; r.DeletionTimestamp > expired || unreadable != nil {
			add(removeColumn, value{Text: r.Path}, number(r.DeletionTimestamp), vector.Bool(false), vector.Bool(extended),
				only(extended, pairs(r.PartitionValues, true)), only(extended, number(r.Size)), r.DeletionVector.value())
		}
	}
}

func (dv *DeletionVector) value() value {
	if dv == nil {
		return vector.Null
	}
	offset := vector.Null
	if dv.Offset != nil {
		offset = number(*dv.Offset)
	}
	return value{Items: []value{
		{Text: dv.StorageType}, {Text: dv.PathOrInlineDv}, offset, number(dv.SizeInBytes), number(dv.Cardinality),
	}}
}

func number[T int | int32 | int64](n T) value { return value{Int: int64(n)} }

// only gives v if it is present, and otherwise NULL.
func only(present bool, v value) value {
	v.Null = !present
	return v
}

func optional(s string) value { return value{Text: s, Null: s == ""} }

func list(items []string) (v value) {
	for _, item := range items {
		v.Items = append(v.Items, value{Text: item})
	}
	return v
}

func pairs(entries map[string]string, emptyIsNull bool) (v value) {
	if len(entries) == 0 {
		return v
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		v.Items = append(v.Items, value{Text: key}, value{Text: entries[key], Null: emptyIsNull && entries[key] == ""})
	}
	return v
}

// checkpointWriter puts one action in each row.
type checkpointWriter struct {
	batch   *vector.Batch
	encoder format.Encoder
	packer  format.Packer
	chunk   format.Chunk
	rows    int
	err     error
}

func (w *checkpointWriter) add(column int, fields ...value) {
	for i, v := range w.batch.Columns {
		if i == column {
			v.AppendValue(value{Items: fields})
		} else {
			v.AppendNulls(1)
		}
	}
	w.rows++
	if w.batch.Len++; w.batch.Len == vector.BatchRows {
		w.flush(w.rows%checkpointGroupRows == 0)
	}
}

func (w *checkpointWriter) flush(endGroup bool) {
	if w.err == nil && w.batch.Len > 0 {
		w.err = w.encoder.Add(w.batch, nil)
	}
	if w.batch.Reset(); w.err == nil && endGroup {
		if w.err = w.encoder.Finish(&w.chunk); w.err == nil {
			w.err = w.packer.Append(&w.chunk)
		}
	}
}
