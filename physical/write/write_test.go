package write_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/write"
)

var schema = types.Schema{{Name: "id", Type: types.Long}, {Name: "p", Type: types.String}, {Name: "text", Type: types.Binary}}

// job writes units of rows whose ids count up.
type job struct {
	plan.Write
	units, batches int // in each unit
	width          func(id int) int
	partition      func(id int) string
	isNull         func(id int) bool // its partition, which is otherwise the empty string
	memory         memory.Budget
	store          store.Store

	task *operator.Task
}

func (j *job) rows() int { return j.units * j.batches * vector.BatchRows }

func (j *job) start(t *testing.T) *write.Output {
	j.Format, j.Dir, j.Prefix = "parquet", filepath.ToSlash(t.TempDir()), "part"
	if j.partition != nil {
		j.PartitionBy = []int{1}
	}
	j.task = &operator.Task{Context: t.Context(), Files: format.Input{Store: store.Local}, Memory: 1 << 30, Workers: 3, Attempt: "a"}
	if j.memory > 0 {
		j.task.Memory = j.memory
	}
	if j.store != nil {
		j.task.Files.Store = j.store
	}
	for unit := range j.units {
		j.task.Units = append(j.task.Units, 2*unit)
	}
	out, err := write.New(j.task, &plan.Node{Op: &j.Write, Schema: schema})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func (j *job) fill(batch *vector.Batch, first int) *vector.Batch {
	batch.Len = vector.BatchRows
	for c, v := range batch.Columns {
		v.Reset(schema[c].Type, batch.Len)
	}
	for row := range batch.Len {
		id, text := first+row, batch.Columns[2]
		batch.Columns[0].Ints[row] = int64(id)
		if j.partition != nil {
			batch.Columns[1].SetText(row, j.partition(id))
		}
		if j.isNull != nil && j.isNull(id) {
			batch.Columns[1].SetNull(row)
		}
		start := len(text.Data)
		for word := 0; j.width != nil && word < j.width(id)/8; word++ {
			text.Data = append(text.Data, memory.Bytes([]uint64{vector.Mix(vector.Mix(uint64(id)) + uint64(word))})...)
		}
		text.EndBytes(row, start)
	}
	return batch
}

func (j *job) feed(out *write.Output) error {
	var next atomic.Int64
	return store.Each(make([]int, j.task.Workers), func(int, int) error {
		sink := out.NewSink(&operator.Worker{Task: j.task, Yield: func() error { return nil }})
		defer sink.Close()
		batch := vector.NewBatch(schema)
		for unit := int(next.Add(1) - 1); unit < j.units; unit = int(next.Add(1) - 1) {
			err := sink.Start(2 * unit)
			for i := 0; i < j.batches && err == nil; i++ {
				err = sink.Add(j.fill(batch, (unit*j.batches+i)*vector.BatchRows))
			}
			if err == nil {
				err = sink.End()
			}
			if err != nil {
				return err
			}
		}
		return sink.Flush()
	})
}

func (j *job) run(t *testing.T) []plan.WrittenFile {
	out := j.start(t)
	if err := j.feed(out); err != nil {
		t.Fatal(err)
	}
	return j.finish(t, out)
}

// finish checks that each row is written once, in its partition's folder, and that files are as reported.
func (j *job) finish(t *testing.T, out *write.Output) []plan.WrittenFile {
	files, err := out.Finish()
	if err != nil {
		t.Fatal(err)
	}
	var all []int64
	last := map[string]int64{}
	for _, file := range files {
		ids := readIDs(t, store.Entry{Path: store.Join(j.Dir, file.Path), Size: file.Size})
		if len(ids) == 0 || int64(len(ids)) != file.Rows || file.Columns[0].Max.Int != slices.Max(ids) {
			t.Fatalf("%+v has %d rows", file, len(ids))
		}
		for _, id := range ids {
			if j.partition != nil && j.partition(int(id)) != file.Partition[0].Text || j.Ordered && id < last[path.Dir(file.Path)] {
				t.Fatalf("row %d is out of place in %s", id, file.Path)
			}
			last[path.Dir(file.Path)] = id
		}
		all = append(all, ids...)
	}
	slices.Sort(all)
	if len(all) != j.rows() || len(slices.Compact(all)) != j.rows() || len(filesIn(t, j.Dir)) != len(files) {
		t.Fatalf("%d rows in %d files, want %d", len(all), len(files), j.rows())
	}
	if memory.Used() != 0 {
		t.Errorf("%d bytes are still reserved", memory.Used())
	}
	return files
}

func readIDs(t *testing.T, file store.Entry) (ids []int64) {
	in := format.Input{Store: store.Local}
	request := format.Request{Columns: schema[:1]}
	splits, _, err := parquet.Format{}.Split(t.Context(), in, file, request)
	reader, _ := parquet.Format{}.NewReader(t.Context(), in, request)
	defer reader.Close()
	if err == nil {
		err = reader.Open(format.Split{File: file, End: splits[len(splits)-1].End})
	}
	for n := 1; err == nil && n > 0; {
		var v *vector.Vector
		_, n, err = reader.Next()
		if n > 0 {
			if v, err = reader.Column(0, nil); err == nil {
				ids = append(ids, v.Clone().Ints...)
			}
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

func filesIn(t *testing.T, dir string) (names []string) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func expectSizes(t *testing.T, files []plan.WrittenFile, target int64) {
	remainders := map[string]int{}
	for _, file := range files {
		share := float64(file.Size) / float64(target)
		if share < 0.9 {
			remainders[path.Dir(file.Path)]++
		}
		if share > 1.1 || remainders[path.Dir(file.Path)] > 1 {
			t.Errorf("%s is %.2f of the target", file.Path, share)
		}
	}
}

func TestSizes(t *testing.T) {
	steady := func(int) int { return 48 }
	skewed := func(id int) string { return fmt.Sprint(max(0, int(vector.Mix(uint64(id))%1000)-900)) }
	for name, j := range map[string]*job{
		"steady":  {width: steady},
		"bursts":  {width: func(id int) int { return 4000 * vector.Bit(id%9000 < 100) }},
		"skewed":  {width: steady, partition: skewed},
		"ordered": {width: steady, Write: plan.Write{Ordered: true}},
		"ordered parts": {width: steady, partition: func(id int) string {
			return fmt.Sprint(max(0, id%600-300))
		}, Write: plan.Write{Ordered: true}},
	} {
		t.Run(name, func(t *testing.T) {
			j.units, j.batches, j.TargetSize = 8, 6, 1<<20
			expectSizes(t, j.run(t), j.TargetSize)
		})
	}
}

// countingStore knows the most files that were open at once.
type countingStore struct {
	store.Store
	mutex      sync.Mutex
	open, most int
}

type countedWriter struct {
	store.Writer
	closed func()
}

func (s *countingStore) count(change int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.open += change
	s.most = max(s.most, s.open)
}

func (s *countingStore) Create(ctx context.Context, name string, mode store.CreateMode) (store.Writer, error) {
	s.count(1)
	w, err := s.Store.Create(ctx, name, mode)
	return countedWriter{w, func() { s.count(-1) }}, err
}

func (w countedWriter) Commit() error {
	defer w.closed()
	return w.Writer.Commit()
}

func TestManyPartitionsInLittleMemory(t *testing.T) {
	counter := &countingStore{Store: store.Local}
	j := &job{
		units: 6, batches: 10, memory: 1 << 20, store: counter,
		width: func(int) int { return 320 }, partition: func(id int) string { return fmt.Sprint(id % 700) },
	}
	if files := j.run(t); len(files) != 700 || counter.most > 128 || j.task.Metrics.SpillBytes.Load() == 0 {
		t.Errorf("%d files, %d open at once, %d bytes spilled", len(files), counter.most, j.task.Metrics.SpillBytes.Load())
	}
}

// If each worker left its own row group in every table partition, more cores would give files that are slower to read.
func TestWorkersFillTheSameRowGroups(t *testing.T) {
	j := &job{units: 6, batches: 1, partition: func(id int) string { return fmt.Sprint(id % 40) }}
	out := j.start(t)
	for unit := range j.units {
		sink := out.NewSink(&operator.Worker{Task: j.task, Yield: func() error { return nil }})
		batch := j.fill(vector.NewBatch(schema), unit*vector.BatchRows)
		if err := errors.Join(sink.Start(2*unit), sink.Add(batch), sink.End(), sink.Flush()); err != nil {
			t.Fatal(err)
		}
		sink.Close()
	}
	for _, file := range j.finish(t, out) {
		entry := store.Entry{Path: store.Join(j.Dir, file.Path), Size: file.Size}
		splits, _, err := parquet.Format{}.Split(t.Context(), format.Input{Store: store.Local}, entry, format.Request{Columns: schema[:1]})
		if err != nil || len(splits) != 1 || splits[0].RowGroups != 1 {
			t.Fatalf("%s has the splits %+v: %v", file.Path, splits, err)
		}
	}
}

// A partition's rows take different ways to their file as they come in runs, a few at a time, or among too many others.
func TestRowsOfPartitionsThatComeAndGo(t *testing.T) {
	partition := func(id int) string {
		partitions := []uint64{1, 5, 40, 300}[vector.Mix(uint64(id/3000))%4]
		return fmt.Sprint(vector.Mix(uint64(id)) % partitions)
	}
	for _, ordered := range []bool{false, true} {
		for _, budget := range []memory.Budget{1 << 20, 1 << 30} {
			j := &job{units: 4, batches: 20, memory: budget, partition: partition, width: func(int) int { return 200 }}
			j.Ordered = ordered
			if files := j.run(t); len(files) != 300 {
				t.Errorf("ordered %t, budget %d: %d files", ordered, budget, len(files))
			}
		}
	}
}

func TestNullAndEmptyKeysKeepOneOrder(t *testing.T) {
	j := &job{units: 3, batches: 20, partition: func(int) string { return "" }, isNull: func(id int) bool { return id%20 != 0 }}
	j.Ordered = true
	if files := j.run(t); len(files) != 1 {
		t.Errorf("%d files", len(files))
	}
}

func TestFilePerUnit(t *testing.T) {
	j := &job{
		units: 7, batches: 2, Write: plan.Write{FilePerUnit: true, TargetSize: 1000},
		partition: func(id int) string { return []string{"", "a/b=%"}[id%2] },
	}
	files := j.run(t)
	if len(files) != 14 || path.Dir(files[0].Path) != "p=__HIVE_DEFAULT_PARTITION__" ||
		!files[0].Partition[0].Null || path.Dir(files[7].Path) != "p=a%2Fb%3D%25" {
		t.Errorf("%+v", files)
	}
}

func TestNoRowsNoFiles(t *testing.T) {
	if files := (&job{units: 3}).run(t); len(files) > 0 {
		t.Errorf("%+v", files)
	}
}

func TestRemaindersTravel(t *testing.T) {
	sender := &job{units: 4, batches: 3, width: func(int) int { return 48 }, Write: plan.Write{TargetSize: 1 << 20}}
	out := sender.start(t)
	out.HoldRemainders()
	last, err := write.New(&operator.Task{Context: t.Context(), Files: sender.task.Files, Attempt: "b"},
		&plan.Node{Op: &sender.Write, Schema: schema})
	if err == nil {
		err = sender.feed(out)
	}
	if err == nil {
		err = out.Remainders(func(partition []vector.Value, chunk *format.Chunk) error {
			return last.AddChunk(partition, &format.Chunk{Rows: chunk.Rows, Data: slices.Clone(chunk.Data), Meta: slices.Clone(chunk.Meta)})
		})
	}
	whole, _ := out.Finish()
	rest, _ := last.Finish()
	if err != nil || len(whole) != 2 || len(rest) != 1 || whole[0].Rows+whole[1].Rows+rest[0].Rows != int64(sender.rows()) {
		t.Fatalf("%+v and %+v: %v", whole, rest, err)
	}
	for _, file := range whole {
		if math.Abs(float64(file.Size)/(1<<20)-1) > 0.1 {
			t.Errorf("the sender kept a file of %d bytes", file.Size)
		}
	}
}

func TestFailureLeavesNothing(t *testing.T) {
	for step := 1; step < 40; step += 3 {
		j := &job{
			units: 4, batches: 2, store: storetest.FailAt(store.Local, step), Write: plan.Write{TargetSize: 100_000},
			width: func(int) int { return 64 }, partition: func(id int) string { return fmt.Sprint(id % 3) },
		}
		out := j.start(t)
		err := j.feed(out)
		if err == nil {
			_, err = out.Finish()
		}
		if err == nil || !strings.Contains(err.Error(), "[TASK_WRITE_FAILED] cannot write "+j.Dir) {
			t.Fatalf("a fault at step %d gave %v", step, err)
		}
		out.Abort()
		if len(filesIn(t, j.Dir)) > 0 || memory.Used() != 0 {
			t.Fatalf("a fault at step %d left %v", step, filesIn(t, j.Dir))
		}
	}
}
