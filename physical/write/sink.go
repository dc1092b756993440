package write

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
)

const (
	// A table partition's rows are staged until it has about fewestEncodedRows, since an encoder that takes only a few at
	// a time is mostly out of the cache.
	fewestEncodedRows = 256
	budgetEvery       = 8 // batches
	stepsInChunk      = 5 // an encoder's size is checked at least this often
)

// sink encodes one worker's rows into open chunks, which it borrows from a pool, and hands full chunks to the Output.
type sink struct {
	output *Output
	worker *operator.Worker
	memory *memory.Reservation
	unit   int

	pool     *chunkPool
	borrowed []int32 // the ids of the partitions whose chunks it keeps for a few batches

	// Several keys may mean one table partition, as NULL and the empty string do. Their rows must keep one order.
	partitionKeys *keys.Table
	idOfKey       []int32
	idOfFiles     map[*fileSequence]int32
	writers       []partitionWriter // by the partition's id
	batches       int

	staging staging

	data, key    vector.Batch
	rowSizes     rowSizes
	ids, toStage []int32
	groups       grouping
}

// partitionWriter says where a worker's rows of one table partition go. They must reach their chunks in their order.
type partitionWriter struct {
	files   *fileSequence
	chunk   *openChunk // nil unless it is borrowed
	staged  bool       // some of its rows are staged, so later ones must be too
	spilled bool       // some of its staged rows are on disk, so later ones must follow them there
}

// NewSink makes a worker's sink.
func (o *Output) NewSink(w *operator.Worker) operator.Sink {
	s := &sink{
		output: o, worker: w, memory: o.task.Memory.Reserve(), pool: o.sharedPool,
		partitionKeys: keys.NewTable(o.keys.Types()), idOfFiles: map[*fileSequence]int32{},
	}
	if !s.sharesChunks() {
		s.pool = o.newChunkPool(1)
	}
	return s
}

// sharesChunks reports whether other workers add to the same open chunks.
func (s *sink) sharesChunks() bool { return s.output.sharedPool != nil }

func (s *sink) Start(unit int) error {
	s.unit = unit
	return nil
}

func (s *sink) Add(batch *vector.Batch) error {
	if batch.Len == 0 {
		return nil
	}
	o := s.output
	data := s.data.Pick(batch, o.dataColumns)
	s.rowSizes.measure(data)
	if len(o.keys) == 0 {
		if len(s.writers) == 0 {
			if err := s.addKey(nil); err != nil {
				return err
			}
		}
		s.borrow(0)
		if err := s.encode(s.writers[0].chunk, data, vector.AllRows(data.Len)); err != nil {
			return err
		}
	} else if err := s.partitionRows(data, s.key.Pick(batch, o.op.PartitionBy)); err != nil {
		return err
	}
	s.batches++
	if s.batches%budgetEvery != 0 && s.rowSizes.total < workingBytes/budgetEvery {
		return nil
	}
	return s.enforceBudget()
}

// partitionRows sends each row to its partition's encoder, or stages it.
func (s *sink) partitionRows(data, key *vector.Batch) error {
	s.ids = s.partitionKeys.Insert(key.Columns, key.Len, s.ids)
	if err := s.addNewKeys(); err != nil {
		return err
	}
	if len(s.writers) < len(s.idOfKey) {
		for row, key := range s.ids {
			s.ids[row] = s.idOfKey[key]
		}
	}
	s.toStage = s.toStage[:0]
	for id, rows := range s.groups.of(s.ids, len(s.writers)) {
		writer := &s.writers[id]
		if len(rows) >= fewestEncodedRows && !writer.staged {
			s.borrow(id)
		}
		if writer.chunk == nil {
			writer.staged = true
			s.toStage = append(s.toStage, rows...)
		} else if err := s.encode(writer.chunk, data, rows); err != nil {
			return err
		}
	}
	if len(s.toStage) > 0 {
		s.stage(data, s.toStage)
	}
	return nil
}

func (s *sink) addNewKeys() error {
	from, to := len(s.idOfKey), s.partitionKeys.Len()
	if from == to {
		return nil
	}
	partitions := make([][]vector.Value, to-from)
	for c := range s.output.keys {
		var values vector.Vector
		s.partitionKeys.Keys(c, from, to, &values)
		for i := range partitions {
			partitions[i] = append(partitions[i], values.Value(i))
		}
	}
	for _, partition := range partitions {
		if err := s.addKey(partition); err != nil {
			return err
		}
	}
	return nil
}

// addKey notes the table partition of the next key, and makes a writer for it if it has none.
func (s *sink) addKey(partition []vector.Value) error {
	o, unit := s.output, s.unit
	if !o.op.FilePerUnit {
		unit = o.firstUnit()
	}
	files, err := o.sequenceOf(partition, unit)
	if err != nil {
		return err
	}
	if _, known := s.idOfFiles[files]; !known {
		s.idOfFiles[files] = int32(len(s.writers))
		s.writers = append(s.writers, partitionWriter{files: files})
	}
	s.idOfKey = append(s.idOfKey, s.idOfFiles[files])
	return nil
}

// borrow gives a table partition an open chunk, unless it has one or the pool has none to spare.
func (s *sink) borrow(id int32) {
	writer := &s.writers[id]
	if writer.chunk != nil {
		return
	}
	writer.chunk = s.pool.borrow(writer.files)
	if writer.chunk != nil {
		s.borrowed = append(s.borrowed, id)
	}
}

// giveBackAll lets other workers go on with the borrowed chunks.
func (s *sink) giveBackAll() error {
	for _, id := range s.borrowed {
		writer := &s.writers[id]
		if err := s.finishChunks(s.pool.giveBack(writer.chunk)); err != nil {
			return err
		}
		writer.chunk = nil
	}
	s.borrowed = s.borrowed[:0]
	return nil
}

// encode adds rows, which ascend, of the batch that was measured last, and finishes chunks as they fill.
func (s *sink) encode(chunk *openChunk, batch *vector.Batch, rows []int32) error {
	step := s.output.chunkBytes / stepsInChunk
	for len(rows) > 0 {
		n := s.rowSizes.fitting(rows[:min(len(rows), vector.BatchRows)], step)
		part := rows[:n]
		rows = rows[n:]
		if n == batch.Len {
			part = nil
		}
		if err := chunk.encoder.Add(batch, part); err != nil {
			return err
		}
		chunk.rows += n
		if chunk.rows >= chunkRows || chunk.encoder.Size() >= s.output.chunkBytes-step {
			if err := s.output.finishChunk(chunk, s.unit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sink) finishChunks(chunks []*openChunk) error {
	for _, chunk := range chunks {
		if err := s.output.finishChunk(chunk, s.unit); err != nil {
			return err
		}
	}
	return nil
}

// enforceBudget has the pool measure the borrowed chunks, and reserves the memory of the staged rows. If that is
// refused, it evicts them.
func (s *sink) enforceBudget() error {
	if err := s.giveBackAll(); err != nil {
		return err
	}
	if s.stagingIsFull() || s.stagingHasEnough() {
		if err := s.evictStaged(); err != nil {
			return err
		}
	}
	if s.staging.held <= workingBytes {
		s.memory.Resize(s.staging.held)
		return nil
	}
	if s.memory.TryResize(s.staging.held) {
		return nil
	}
	err := s.evictStaged()
	s.staging.rows, s.staging.held = nil, 0
	s.memory.Resize(0)
	return err
}

// End leaves shared chunks to the other workers. If the output is sorted or has one file for each unit, it finishes the chunks.
func (s *sink) End() error {
	o := s.output
	if s.sharesChunks() {
		return s.giveBackAll()
	}
	if !o.op.FilePerUnit && o.sequencer == nil {
		return nil
	}
	if err := s.Flush(); err != nil {
		return err
	}
	writers := s.writers
	s.writers, s.idOfKey = nil, nil
	clear(s.idOfFiles)
	s.partitionKeys.Reset()
	if o.sequencer != nil {
		return packAll(o.sequencer.end(s.unit))
	}
	for _, writer := range writers {
		if err := writer.files.pack(true); err != nil {
			return err
		}
	}
	return nil
}

// Flush leaves the chunks of a shared pool open, since other workers may still add to them.
func (s *sink) Flush() error {
	if err := s.drainStaged(); err != nil {
		return err
	}
	if err := s.giveBackAll(); err != nil {
		return err
	}
	if s.sharesChunks() {
		return nil
	}
	return s.finishChunks(s.pool.drain())
}

func (s *sink) Close() {
	s.memory.Release()
	s.staging.closeDisk()
	if !s.sharesChunks() {
		s.pool.drain()
	}
}
