package write

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/spill"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

const (
	maxStagedBytes = 32 << 20 // sorting out more than this at once only misses the cache
	worthEncoding  = 4096     // rows of one partition
)

// staging holds the rows of the table partitions that have no encoder of their own. When it is full, partitions with
// enough rows are encoded. The others' rows are spilled in buckets, which are read back one at a time at the end.
type staging struct {
	rows    *vector.Batch // the data columns, and then each row's partition id
	held    int64         // about how much memory its buffers take
	encoder format.Encoder

	disk    *spill.File
	buckets [][]extent

	data         vector.Batch
	partitionIDs []int32
	encoded      []byte
}

type extent struct{ offset, length int64 }

// partitionsInBucket is fewer for a wide table. Staging holds fewer of its rows, and a bucket's writers share them.
func (s *sink) partitionsInBucket() int {
	const most, columnsInBucket = 32, 1024
	return min(max(columnsInBucket/(len(s.output.data)+1), 1), most)
}

func (s *sink) stagingSchema() types.Schema {
	return append(slices.Clip(s.output.data), types.Field{Type: types.Int})
}

func (s *sink) stage(data *vector.Batch, rows []int32) {
	st := &s.staging
	if st.rows == nil {
		st.rows = vector.NewBatch(s.stagingSchema())
	}
	for c, column := range data.Columns {
		st.rows.Columns[c].AppendRows(column, rows)
	}
	ids := st.rows.Columns[len(data.Columns)]
	at := ids.Grow(len(rows))
	for i, row := range rows {
		ids.Ints[at+i] = int64(s.ids[row])
	}
	st.rows.Len += len(rows)
	st.held = max(st.held, st.rows.Size()*3/2)
}

func (s *sink) stagingIsFull() bool {
	return s.staging.rows != nil && s.staging.rows.Size() > min(maxStagedBytes, max(workingBytes/2, int64(s.worker.Share()/8)))
}

// evictStaged empties the staging area, into chunks or onto disk.
func (s *sink) evictStaged() error {
	var buckets [][]int32
	err := s.encodeStaged(func(id int32, rows []int32) bool {
		if len(rows) >= worthEncoding && !s.writers[id].spilled {
			return true
		}
		s.writers[id].spilled = true
		bucket := int(id) / s.partitionsInBucket()
		buckets = memory.ExtendZero(buckets, max(len(buckets), bucket+1))
		buckets[bucket] = append(buckets[bucket], rows...)
		return false
	})
	st := &s.staging
	if err == nil && len(buckets) > 0 && st.disk == nil {
		st.disk, err = spill.Create(settings.SpillDir.Get(s.worker.Settings))
	}
	if err != nil {
		return err
	}
	defer st.rows.Reset()
	st.buckets = memory.ExtendZero(st.buckets, max(len(st.buckets), len(buckets)))
	piece := vector.NewBatch(s.stagingSchema())
	for bucket, rows := range buckets {
		if len(rows) == 0 {
			continue
		}
		piece.Reset()
		piece.AppendRows(st.rows, rows)
		st.encoded = piece.Encode(st.encoded[:0])
		offset, err := st.disk.Append(st.encoded)
		if err != nil {
			return err
		}
		st.buckets[bucket] = append(st.buckets[bucket], extent{offset, int64(len(st.encoded))})
		s.worker.Metrics.SpillBytes.Add(int64(len(st.encoded)))
	}
	return nil
}

// encodeStaged makes chunks of the staged rows of the partitions that are chosen, and leaves the rows staged.
func (s *sink) encodeStaged(chosen func(id int32, rows []int32) bool) error {
	st, last := &s.staging, len(s.output.data)
	if st.rows.Len == 0 {
		return nil
	}
	if st.encoder == nil {
		st.encoder = s.output.layout.NewEncoder()
	}
	st.data = vector.Batch{Len: st.rows.Len, Columns: st.rows.Columns[:last]}
	st.partitionIDs = st.partitionIDs[:0]
	for _, id := range st.rows.Columns[last].Ints {
		st.partitionIDs = append(st.partitionIDs, int32(id))
	}
	s.rowSizes.measure(&st.data)
	for id, rows := range s.groups.of(st.partitionIDs, len(s.writers)) {
		if !chosen(id, rows) {
			continue
		}
		writer := partitionWriter{files: s.writers[id].files, encoder: st.encoder}
		if err := s.encode(&writer, &st.data, rows); err != nil {
			return err
		}
		if err := s.finishChunk(&writer); err != nil {
			return err
		}
		if err := s.worker.Yield(); err != nil {
			return err
		}
	}
	return nil
}

// drainStaged encodes all that is staged, in memory or on disk.
func (s *sink) drainStaged() error {
	st := &s.staging
	if st.rows == nil {
		st.rows = vector.NewBatch(s.stagingSchema())
	}
	encodeAll := func() error {
		defer st.rows.Reset()
		return s.encodeStaged(func(int32, []int32) bool { return true })
	}
	if st.disk == nil {
		return encodeAll()
	}
	defer st.closeDisk()
	if err := s.evictStaged(); err != nil {
		return err
	}
	var piece vector.Batch
	schema := s.stagingSchema()
	for _, bucket := range st.buckets {
		for i, at := range bucket {
			st.encoded = memory.Resize(st.encoded, int(at.length))
			if err := st.disk.ReadAt(st.encoded, at.offset); err != nil {
				return err
			}
			piece.Decode(schema, st.encoded)
			st.rows.Append(&piece)
			if i < len(bucket)-1 && !s.stagingIsFull() {
				continue
			}
			if err := encodeAll(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (st *staging) closeDisk() {
	if st.disk != nil {
		st.disk.Close()
	}
	st.disk, st.buckets = nil, nil
}
