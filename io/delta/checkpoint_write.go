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

// Checkpoint stores the snapshot as Parquet, so that readers need no earlier commit.
// [Table.Commit] does this by itself at the table's interval.
func (s *Snapshot) Checkpoint(ctx context.Context) error {
	if err := s.CheckWritable(); err != nil {
		return err
	}
	t, write := s.Table, s.writeClassicCheckpoint
	if s.wantsV2Checkpoints() && slices.Contains(s.Protocol.WriterFeatures, "v2Checkpoint") {
		write = s.writeV2Checkpoint
	}
	actions, err := write(ctx, t.inLog(fmt.Sprintf("%020d.checkpoint.parquet", s.Version)))
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	hint := fmt.Appendf(nil, `{"version":%d,"size":%d}`, s.Version, actions)
	return store.WriteFile(ctx, t.store, t.inLog(lastCheckpoint), hint, store.Replace)
}

func (s *Snapshot) writeClassicCheckpoint(ctx context.Context, path string) (actions int, err error) {
	return s.Table.writeActions(ctx, path, sidecarColumn, func(add addAction) {
		s.eachTableAction(add)
		s.eachFileAction(add, s.Files, s.Tombstones)
	})
}

type value = vector.Value

// addAction takes one row of a checkpoint, with the fields in the order of checkpointSchema.
type addAction func(column int, fields ...value)

// writeActions creates a Parquet file with the first columns of checkpointSchema, and counts its rows.
func (t *Table) writeActions(ctx context.Context, path string, columns int, each func(addAction)) (int, error) {
	schema := checkpointSchema()[:columns]
	layout, err := parquet.Format{}.NewLayout(format.Output{Schema: schema})
	if err != nil {
		return 0, err
	}
	file, err := t.store.Create(ctx, path, store.Exclusive)
	if err != nil {
		return 0, err
	}
	defer file.Abort()
	w := &checkpointWriter{batch: vector.NewBatch(schema), encoder: layout.NewEncoder(), packer: layout.NewPacker(file)}
	each(w.add)
	w.flush(true)
	if w.err != nil {
		return 0, w.err
	}
	if _, err := w.packer.Close(); err != nil {
		return 0, err
	}
	return w.rows, file.Commit()
}

// eachTableAction adds the actions that a checkpoint keeps and that are not about files.
func (s *Snapshot) eachTableAction(add addAction) {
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
}

// eachFileAction adds some of the snapshot's files, and those of some of its tombstones that have not expired.
func (s *Snapshot) eachFileAction(add addAction, files []*File, tombstones []*Tombstone) {
	for _, f := range files {
		add(addColumn, value{Text: f.Path}, pairs(f.PartitionValues, true), number(f.Size), number(f.ModificationTime),
			vector.Bool(false), optional(f.Stats), only(len(f.Tags) > 0, pairs(f.Tags, false)),
			f.DeletionVector.value(), optional(f.ClusteringProvider),
			nullable(f.BaseRowID), nullable(f.DefaultRowCommitVersion))
	}
	retention, unreadable := s.Period(DeletedFileRetention)
	expired := time.Now().Add(-retention).UnixMilli()
	for _, r := range tombstones {
		extended := r.ExtendedFileMetadata
		if r.DeletionTimestamp > expired || unreadable != nil {
			add(removeColumn, value{Text: r.Path}, number(r.DeletionTimestamp), vector.Bool(false), vector.Bool(extended),
				only(extended, pairs(r.PartitionValues, true)), only(extended, number(r.Size)), r.DeletionVector.value(),
				nullable(r.BaseRowID), nullable(r.DefaultRowCommitVersion))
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

func nullable(n *int64) value {
	if n == nil {
		return vector.Null
	}
	return number(*n)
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
	w.batch.Len++
	if w.batch.Len == vector.BatchRows {
		w.flush(w.rows%checkpointGroupRows == 0)
	}
}

func (w *checkpointWriter) flush(endGroup bool) {
	if w.err == nil && w.batch.Len > 0 {
		w.err = w.encoder.Add(w.batch, nil)
	}
	w.batch.Reset()
	if w.err == nil && endGroup {
		w.err = w.encoder.Finish(&w.chunk)
		if w.err == nil {
			w.err = w.packer.Append(&w.chunk)
		}
	}
}
