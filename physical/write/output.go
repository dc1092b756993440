// Package write stores a stage's rows as files of the target size.
//
// The size of encoded rows cannot be predicted, so rows are encoded first and assigned to files afterwards. Each
// worker's sink encodes rows into chunks of at most a tenth of the target size (see [chunkPool]). The chunks of a table
// partition queue up in its [fileSequence], which all workers share, and which packs them into files by their real
// sizes. Only a limited number of files stay open. The other partitions buffer their chunks, on disk if need be, until
// they have enough for a whole file.
package write

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	chunkRows      = 120_000
	maxChunkBytes  = 64 << 20
	openLocalFiles = 64
	openUploads    = 8  // each holds a few parts in memory
	closingFiles   = 32 // whose wait for the disk overlaps each other's, and the encoding of later files
	cleanupTimeout = time.Minute
)

// Output is the state that the workers of one attempt at a Write share. Each worker gets a sink from [Output.NewSink],
// and the sinks may run concurrently. Once they have all stopped, the task calls [Output.Finish], or [Output.Abort] to
// delete the files. The files belong to no table until the driver commits them.
type Output struct {
	task        *operator.Task
	op          *plan.Write
	layout      format.Layout
	dataColumns []int
	data, keys  types.Schema
	target      int64
	chunkBytes  int64

	buffer     chunkBuffer
	sharedPool *chunkPool   // if the output is partitioned, and its chunks may mix units
	sequencer  *sequencer   // if the output is ordered
	streams    atomic.Int64 // how many more files may stay open between chunks
	numbered   atomic.Int64
	closing    errgroup.Group

	mutex     sync.Mutex
	sequences map[sequenceKey]*fileSequence
	written   []plan.WrittenFile
	failure   error // the first of any file
}

// sequenceKey names a table partition, within one unit if each writes its own files.
type sequenceKey struct {
	partition string
	unit      int
}

// New prepares a node whose Op is a *plan.Write. It touches no file.
func New(task *operator.Task, node *plan.Node) (*Output, error) {
	op := node.Op.(*plan.Write)
	o := &Output{task: task, op: op, target: op.TargetSize, sequences: map[sequenceKey]*fileSequence{}}
	if o.target <= 0 {
		o.target = settings.TargetFileSize.Get(task.Settings)
	}
	o.chunkBytes = min(o.target/10, maxChunkBytes)
	if op.FilePerUnit {
		o.target, o.chunkBytes = math.MaxInt64, max(o.chunkBytes, workingBytes)
	} else if op.Ordered {
		o.sequencer = newSequencer(task.Units)
	}
	schema := node.Schema
	if op.Stored != nil {
		schema = op.Stored
	}
	if err := o.chooseLayout(schema); err != nil {
		return nil, err
	}
	if len(o.keys) > 0 && !op.FilePerUnit && !op.Ordered {
		o.sharedPool = o.newChunkPool(max(task.Workers, 1))
	}
	streams := openUploads
	if store.IsLocal(op.Dir) {
		streams = openLocalFiles
	}
	o.streams.Store(int64(o.filesAtOnce(streams)))
	o.closing.SetLimit(o.filesAtOnce(closingFiles))
	o.buffer = chunkBuffer{task: task, memory: task.Memory.Reserve()}
	return o, nil
}

// filesAtOnce lowers a limit on open files for a very wide table, since each file keeps its footer in memory.
func (o *Output) filesAtOnce(limit int) int {
	const openColumns = 8192
	return min(max(openColumns/(len(o.data)+1), 2), limit)
}

func (o *Output) chooseLayout(schema types.Schema) error {
	for _, c := range o.op.PartitionBy {
		if field := schema[c]; !field.Type.IsScalar() || field.Type.Kind == types.KindInterval {
			return fault.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "cannot partition by column %q, which is %s", field.Name, field.Type)
		}
		o.keys = append(o.keys, schema[c])
	}
	for c, field := range schema {
		if !slices.Contains(o.op.PartitionBy, c) {
			o.dataColumns, o.data = append(o.dataColumns, c), append(o.data, field)
		}
	}
	if len(o.data) == 0 && len(o.keys) > 0 {
		return fault.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "cannot partition by every column, as the files would have none")
	}
	found, err := format.Lookup(o.op.Format)
	if err != nil {
		return err
	}
	writable, ok := found.(format.Writable)
	if !ok {
		return fault.Unsupported("writing the format %q", o.op.Format)
	}
	o.layout, err = writable.NewLayout(format.Output{
		Schema: o.data, Options: o.op.Options, Compression: o.op.Compression, Zone: o.task.Files.Zone, ChunkSize: o.chunkBytes,
		ParquetVersion: settings.ParquetVersion.Get(o.task.Settings),
	})
	return err
}

// AddChunk takes over rows that are encoded already, for a table partition. To keep the promised
// sizes, a chunk must be under a fifth of the target. The output is not Ordered or FilePerUnit.
func (o *Output) AddChunk(partition []vector.Value, chunk *format.Chunk) error {
	if chunk.Rows == 0 {
		return nil
	}
	s, err := o.sequenceOf(partition, o.firstUnit())
	if err != nil {
		return err
	}
	return s.addChunk(chunk)
}

func (o *Output) firstUnit() int {
	if len(o.task.Units) == 0 {
		return 0
	}
	return o.task.Units[0]
}

// sequenceOf finds the files of a table partition.
func (o *Output) sequenceOf(partition []vector.Value, unit int) (*fileSequence, error) {
	var key []byte
	var dir strings.Builder
	partition = slices.Clone(partition)
	for i, field := range o.keys {
		formatted := ""
		if !partition[i].Null {
			formatted = text.Value(field.Type, partition[i], o.task.Files.Zone)
		}
		switch formatted {
		case "":
			partition[i] = vector.Null
		case folder.NullPartition:
			return nil, fault.New("INVALID_PARTITION_VALUE",
				"column %q holds %q, which as a folder's name would be read back as NULL", field.Name, formatted)
		}
		key = vector.AppendKey(key, vector.Of(field.Type, partition[i]), 0)
		dir.WriteString(folder.PartitionName(field.Name, formatted) + "/")
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	s := o.sequences[sequenceKey{string(key), unit}]
	if s == nil {
		s = &fileSequence{output: o, partition: partition, dir: dir.String(), unit: unit}
		o.sequences[sequenceKey{string(key), unit}] = s
	}
	return s, nil
}

// HoldRemainders, called before any rows come, keeps back what does not fill a file. On a cluster
// each executor then passes its Remainders to one that adds them with AddChunk.
// An ordered output keeps back everything, since where its files begin depends on the sizes of all earlier tasks' rows.
// [OrderedSlices] then cuts the chunks of all tasks into files.
func (o *Output) HoldRemainders() {
	o.streams.Store(0)
	if o.op.Ordered {
		o.target = math.MaxInt64
	}
}

// Remainders passes each chunk that is in no file yet to each, which only borrows it, and then frees it. Call it
// before Finish.
func (o *Output) Remainders(each func(partition []vector.Value, chunk *format.Chunk) error) error {
	if err := o.queueAll(); err != nil {
		return err
	}
	for _, s := range o.sequences {
		for i, held := range s.queue {
			s.queue[i] = nil
			if err := o.buffer.use(held, func(chunk *format.Chunk) error { return each(s.partition, chunk) }); err != nil {
				return err
			}
		}
		s.queue, s.queued = nil, 0
	}
	return nil
}

// queueAll passes on the rows that wait in the sequencer or in shared chunks. The sinks have stopped.
func (o *Output) queueAll() error {
	if o.sequencer != nil {
		return packAll(o.sequencer.endAll())
	}
	if o.sharedPool == nil {
		return nil
	}
	chunks := o.sharedPool.drain()
	failures := make([]error, len(chunks))
	o.task.Team.Each(len(chunks), func(i int) {
		defer fault.Recover(&failures[i])
		failures[i] = o.finishChunk(chunks[i], o.firstUnit())
		chunks[i] = nil
	})
	return cmp.Or(failures...)
}

// Finish follows every sink's Flush. It returns the files by name, once all are durable.
func (o *Output) Finish() ([]plan.WrittenFile, error) {
	err := o.queueAll()
	var packing errgroup.Group
	packing.SetLimit(o.filesAtOnce(openUploads))
	for _, s := range o.sequences {
		if err == nil && o.err() == nil {
			packing.Go(func() (err error) {
				defer o.recordFailure(&err)
				defer fault.Recover(&err)
				return s.pack(true)
			})
		}
	}
	if failed := errors.Join(packing.Wait(), o.closing.Wait()); err == nil && failed != nil {
		err = o.err()
	}
	if err != nil {
		return nil, err
	}
	o.buffer.close()
	slices.SortFunc(o.written, func(a, b plan.WrittenFile) int { return strings.Compare(a.Path, b.Path) })
	return o.written, nil
}

// Abort deletes all that the attempt has written, as far as it can. The sinks have stopped.
func (o *Output) Abort() {
	_ = o.closing.Wait() // the attempt has failed already
	for _, s := range o.sequences {
		for _, f := range s.open {
			if f.writer != nil {
				f.writer.Abort()
			}
		}
		s.open = nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(o.task.Context), cleanupTimeout)
	defer cancel()
	// A file that stays behind was never committed, so nothing reads it.
	_ = store.Each(o.written, func(_ int, file plan.WrittenFile) error {
		return o.task.Files.Store.Delete(ctx, store.Join(o.op.Dir, file.Path))
	})
	o.written = nil
	if o.sharedPool != nil {
		o.sharedPool.drain()
	}
	o.buffer.close()
}

func (o *Output) recordFailure(err *error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.failure == nil {
		o.failure = *err
	}
}

func (o *Output) err() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.failure
}
