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

// sink is one worker's way into the Output.
type sink struct {
	output *Output
	worker *operator.Worker
	memory *memory.Reservation
	unit   int

	partitions *keys.Table
	lanes      []lane // by the partition's id
	encoders   int    // how many of the first lanes have an encoder
	batches    int

	staging staging

	data, key vector.Batch
	weights   weights
	ids, late []int32
	groups    grouping
}

// lane is a worker's unfinished chunk of one table partition.
type lane struct {
	series  *series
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
	s.weights.measure(data)
	if len(o.keys) == 0 {
		if len(s.lanes) == 0 {
			if err := s.addLane(nil); err != nil {
				return err
			}
		}
		if err := s.encode(&s.lanes[0], data, vector.AllRows(data.Len)); err != nil {
			return err
		}
	} else if err := s.deal(data, s.key.Pick(batch, o.op.PartitionBy)); err != nil {
		return err
	}
	if s.batches++; s.batches%budgetEvery != 0 && s.weights.total < workingBytes/budgetEvery {
		return nil
	}
	return s.keepBudget()
}

// deal sends each row to its partition's encoder, or stages it.
func (s *sink) deal(data, key *vector.Batch) error {
	s.ids = s.partitions.Insert(key.Columns, key.Len, s.ids)
	if err := s.addNewLanes(); err != nil {
		return err
	}
	s.late = s.late[:0]
	for id, rows := range s.groups.of(s.ids, len(s.lanes)) {
		if s.lanes[id].encoder == nil {
			s.late = append(s.late, rows...)
		} else if err := s.encode(&s.lanes[id], data, rows); err != nil {
			return err
		}
	}
	if len(s.late) > 0 {
		s.stage(data, s.late)
	}
	return nil
}

func (s *sink) addNewLanes() error {
	from, to := len(s.lanes), s.partitions.Len()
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
		if err := s.addLane(partition); err != nil {
			return err
		}
	}
	return nil
}

func (s *sink) addLane(partition []vector.Value) (err error) {
	o, unit := s.output, s.unit
	if !o.op.FilePerUnit {
		unit = o.firstUnit()
	}
	var l lane
	if l.series, err = o.seriesOf(partition, unit); err != nil {
		return err
	}
	if len(s.lanes) < s.encoders {
		l.encoder = o.layout.NewEncoder()
	}
	s.lanes = append(s.lanes, l)
	return nil
}

// encode adds rows, which ascend, of the batch that was weighed last, and finishes chunks as they fill.
func (s *sink) encode(l *lane, batch *vector.Batch, rows []int32) error {
	step := s.output.chunkBytes / stepsInChunk
	for len(rows) > 0 {
		n := s.weights.fitting(rows[:min(len(rows), vector.BatchRows)], step)
		part := rows[:n]
		if rows = rows[n:]; n == batch.Len {
			part = nil
		}
		if err := l.encoder.Add(batch, part); err != nil {
			return err
		}
		if l.rows += n; l.rows >= chunkRows || l.encoder.Size() >= s.output.chunkBytes-step {
			if err := s.finishChunk(l); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sink) finishChunk(l *lane) error {
	if l.rows == 0 {
		return nil
	}
	o, chunk := s.output, spareChunks.Get().(*format.Chunk)
	if err := l.encoder.Finish(chunk); err != nil {
		return err
	}
	if l.rows = 0; chunk.Size() == 0 {
		return nil
	}
	held, err := o.holder.hold(chunk)
	if err != nil {
		return err
	}
	if o.sequencer != nil {
		return packAll(o.sequencer.add(s.unit, delivery{l.series, held}))
	}
	l.series.enqueue(held)
	return l.series.pack(false)
}

// keepBudget accounts for what the sink holds, and sheds it if that is refused.
func (s *sink) keepBudget() error {
	if s.stagingIsFull() {
		if err := s.shedStaged(); err != nil {
			return err
		}
	}
	direct := s.lanes[:min(len(s.lanes), s.encoders)]
	held := s.staging.held
	for _, l := range direct {
		held += l.encoder.Held()
	}
	if held <= workingBytes || len(s.lanes) == 1 {
		s.memory.Resize(held)
		return nil
	}
	if held <= int64(s.worker.Share()/4*3) && s.memory.TryResize(held) {
		return nil
	}
	s.memory.Resize(workingBytes)
	if s.staging.held > held/2 {
		err := s.shedStaged()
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

// End cuts the chunks at the unit's edge, where order or a hint makes that edge matter.
func (s *sink) End() error {
	o := s.output
	if !o.op.FilePerUnit && o.sequencer == nil {
		return nil
	}
	if err := s.Flush(); err != nil {
		return err
	}
	lanes := s.lanes
	s.lanes = nil
	if s.partitions.Reset(); o.sequencer != nil {
		return packAll(o.sequencer.end(s.unit))
	}
	for _, l := range lanes {
		if err := l.series.pack(true); err != nil {
			return err
		}
	}
	return nil
}

func (s *sink) Flush() error {
	for i := range s.lanes {
		if err := s.finishChunk(&s.lanes[i]); err != nil {
			return err
		}
	}
	return s.drainStaged()
}

func (s *sink) Close() {
	s.memory.Release()
	s.staging.closeDisk()
}
