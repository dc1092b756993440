package write

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
)

const (
	// maxEncoders is how many table partitions a worker encodes as their rows come. The rows of
	// any more are staged together, and sorted out when there are enough to be worth an encoder.
	maxEncoders  = 256
	budgetEvery  = 8 // batches
	stepsInChunk = 5 // an encoder's size is checked at least this often
)

// sink encodes one worker's rows into chunks, with a partitionWriter for each table partition, and hands the chunks to
// the Output.
type sink struct {
	output *Output
	worker *operator.Worker
	memory *memory.Reservation
	unit   int

	partitions *keys.Table
	writers    []partitionWriter // by the partition's id
	encoders   int               // how many of the first writers have an encoder
	batches    int

	staging staging

	data, key    vector.Batch
	rowSizes     rowSizes
	ids, toStage []int32
	groups       grouping
}

// partitionWriter holds a worker's unfinished chunk of one table partition.
type partitionWriter struct {
	files   *fileSequence
	encoder format.Encoder // nil if its rows are staged
	rows    int
	spilled bool // some of its staged rows are on disk, so later ones must follow them there
}

// NewSink makes a worker's sink.
func (o *Output) NewSink(w *operator.Worker) operator.Sink {
	return &sink{
		output:     o,
		worker:     w,
		memory:     o.task.Memory.Reserve(),
		partitions: keys.NewTable(o.keys.Types()),
		encoders:   o.encodersFor(w),
	}
}

// encodersFor is maxEncoders, unless the table is so wide that the encoders' idle buffers would fill the worker's memory.
func (o *Output) encodersFor(w *operator.Worker) int {
	const idleBytesPerColumn = 8 << 10
	room := max(int64(w.Share())/4, 2*workingBytes)
	return int(min(max(room/idleBytesPerColumn/int64(len(o.data)+1), 1), maxEncoders))
}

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
			if err := s.addWriter(nil); err != nil {
				return err
			}
		}
		if err := s.encode(&s.writers[0], data, vector.AllRows(data.Len)); err != nil {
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
	s.ids = s.partitions.Insert(key.Columns, key.Len, s.ids)
	if err := s.addNewWriters(); err != nil {
		return err
	}
	s.toStage = s.toStage[:0]
	for id, rows := range s.groups.of(s.ids, len(s.writers)) {
		if s.writers[id].encoder == nil {
			s.toStage = append(s.toStage, rows...)
		} else if err := s.encode(&s.writers[id], data, rows); err != nil {
			return err
		}
	}
	if len(s.toStage) > 0 {
		s.stage(data, s.toStage)
	}
	return nil
}

func (s *sink) addNewWriters() error {
	from, to := len(s.writers), s.partitions.Len()
	if from == to {
		return nil
	}
	partitions := make([][]vector.Value, to-from)
	for c := range s.output.keys {
		var values vector.Vector
		s.partitions.Keys(c, from, to, &values)
		for i := range partitions {
			partitions[i] = append(partitions[i], values.Value(i))
		}
	}
	for _, partition := range partitions {
		if err := s.addWriter(partition); err != nil {
			return err
		}
	}
	return nil
}

func (s *sink) addWriter(partition []vector.Value) (err error) {
	o, unit := s.output, s.unit
	if !o.op.FilePerUnit {
		unit = o.firstUnit()
	}
	var writer partitionWriter
	if writer.files, err = o.sequenceOf(partition, unit); err != nil {
		return err
	}
	if len(s.writers) < s.encoders {
		writer.encoder = o.layout.NewEncoder()
	}
	s.writers = append(s.writers, writer)
	return nil
}

// encode adds rows, which ascend, of the batch that was measured last, and finishes chunks as they fill.
func (s *sink) encode(writer *partitionWriter, batch *vector.Batch, rows []int32) error {
	step := s.output.chunkBytes / stepsInChunk
	for len(rows) > 0 {
		n := s.rowSizes.fitting(rows[:min(len(rows), vector.BatchRows)], step)
		part := rows[:n]
		rows = rows[n:]
		if n == batch.Len {
			part = nil
		}
		if err := writer.encoder.Add(batch, part); err != nil {
			return err
		}
		writer.rows += n
		if writer.rows >= chunkRows || writer.encoder.Size() >= s.output.chunkBytes-step {
			if err := s.finishChunk(writer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sink) finishChunk(writer *partitionWriter) error {
	if writer.rows == 0 {
		return nil
	}
	o, chunk := s.output, spareChunks.Get().(*format.Chunk)
	if err := writer.encoder.Finish(chunk); err != nil {
		return err
	}
	writer.rows = 0
	if chunk.Size() == 0 {
		return nil
	}
	held, err := o.buffer.hold(chunk)
	if err != nil {
		return err
	}
	if o.sequencer != nil {
		return packAll(o.sequencer.add(s.unit, delivery{writer.files, held}))
	}
	writer.files.enqueue(held)
	return writer.files.pack(false)
}

// enforceBudget reserves the memory that the sink holds. If that is refused, it evicts staged rows or finishes chunks
// early.
func (s *sink) enforceBudget() error {
	if s.stagingIsFull() {
		if err := s.evictStaged(); err != nil {
			return err
		}
	}
	direct := s.writers[:min(len(s.writers), s.encoders)]
	held := s.staging.held
	for _, writer := range direct {
		held += writer.encoder.Held()
	}
	if held <= workingBytes || len(s.writers) == 1 {
		s.memory.Resize(held)
		return nil
	}
	if held <= int64(s.worker.Share()/4*3) && s.memory.TryResize(held) {
		return nil
	}
	s.memory.Resize(workingBytes)
	if s.staging.held > held/2 {
		err := s.evictStaged()
		s.staging.rows, s.staging.held = nil, 0
		return err
	}
	for i := range direct {
		if err := s.finishChunk(&direct[i]); err != nil {
			return err
		}
		direct[i].encoder = s.output.layout.NewEncoder()
	}
	return nil
}

// End finishes the chunks at the end of a unit, if the output is sorted or has one file for each unit.
func (s *sink) End() error {
	o := s.output
	if !o.op.FilePerUnit && o.sequencer == nil {
		return nil
	}
	if err := s.Flush(); err != nil {
		return err
	}
	writers := s.writers
	s.writers = nil
	s.partitions.Reset()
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

func (s *sink) Flush() error {
	for i := range s.writers {
		if err := s.finishChunk(&s.writers[i]); err != nil {
			return err
		}
	}
	return s.drainStaged()
}

func (s *sink) Close() {
	s.memory.Release()
	s.staging.closeDisk()
}
