package write

import (
	"cmp"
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
	worthEncoding  = 4096     // rows of one partition, for a chunk of their own
)

// staging gathers the rows of table partitions that come a few at a time, and then adds each partition's to an open chunk.
// If too many are open, a partition with enough rows gets a chunk at once. The others' rows are spilled in buckets, which
// are read back one at a time at the end.
type staging struct {
	rows    *vector.Collector // the data columns, and then each row's partition id
	held    int64             // about how much memory its buffers take
	encoder format.Encoder    // for the chunks that are not left open

	disk    *spill.File
	buckets [][]extent

	data, taken  vector.Batch
	ids          vector.Vector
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
		st.rows = vector.NewCollector(s.stagingSchema())
	}
	st.ids.Reset(types.Int, data.Len)
	for row, id := range s.ids {
		st.ids.Ints[row] = int64(id)
	}
	labeled := &vector.Batch{Len: data.Len, Columns: append(slices.Clip(data.Columns), &st.ids)}
	// The rows are in runs by partition, which makes it cheap to gather one partition's later.
	st.rows.Append(st.taken.Take(labeled, rows))
	st.held = max(st.held, st.rows.Size()*3/2)
}

func (s *sink) stagingIsFull() bool {
	return s.staging.rows != nil && s.staging.rows.FlatSize() > min(maxStagedBytes, max(workingBytes/2, int64(s.worker.Share()/8)))
}

// stagingHasEnough reports whether the staged rows are worth encoding now, while they are still in the cache.
func (s *sink) stagingHasEnough() bool {
	return s.staging.rows != nil && len(s.writers) <= s.pool.mostOpen && s.staging.rows.Len >= fewestEncodedRows*len(s.writers)
}

// evictStaged empties the staging area, into chunks or onto disk.
func (s *sink) evictStaged() error {
	var buckets [][]int32
	err := s.encodeStaged(func(id int32, rows []int32) {
		s.writers[id].spilled = true
		bucket := int(id) / s.partitionsInBucket()
		buckets = memory.ExtendZero(buckets, max(len(buckets), bucket+1))
		buckets[bucket] = append(buckets[bucket], rows...)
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
		piece.AppendRows(&st.rows.Batch, rows)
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

// encodeStaged encodes the staged rows, and leaves them staged. It passes setAside those of the partitions that have no
// open chunk and too few rows for one of their own. With a nil setAside, they are encoded too.
func (s *sink) encodeStaged(setAside func(id int32, rows []int32)) error {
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
		writer := &s.writers[id]
		var chunk *openChunk
		if !writer.spilled {
			chunk = s.pool.borrow(writer.files)
		}
		if setAside != nil && chunk == nil && (writer.spilled || len(rows) < worthEncoding) {
			setAside(id, rows)
			continue
		}
		writer.staged = writer.spilled // Unless earlier rows are on disk, none is left for later rows to overtake.
		if err := s.encodePartition(writer.files, chunk, rows); err != nil {
			return err
		}
		if err := s.worker.Yield(); err != nil {
			return err
		}
	}
	return nil
}

// encodePartition adds some staged rows to a borrowed chunk, and gives that back. Without one, they make a chunk of their own.
func (s *sink) encodePartition(files *fileSequence, borrowed *openChunk, rows []int32) error {
	chunk := cmp.Or(borrowed, &openChunk{files: files, encoder: s.staging.encoder})
	if err := s.encode(chunk, &s.staging.data, rows); err != nil {
		return err
	}
	if borrowed == nil {
		return s.output.finishChunk(chunk, s.unit)
	}
	return s.finishChunks(s.pool.giveBack(borrowed))
}

// drainStaged encodes all that is staged, in memory or on disk.
func (s *sink) drainStaged() error {
	st := &s.staging
	if st.rows == nil {
		st.rows = vector.NewCollector(s.stagingSchema())
	}
	encodeAll := func() error {
		defer st.rows.Reset()
		return s.encodeStaged(nil)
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
