package delta_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func open(t testing.TB, dir string) *delta.Table { return must(delta.Open(store.Local, dir))(t) }

func definition(t testing.TB, columns string, properties ...string) *delta.Definition {
	d := new(delta.Definition).Edit()
	d.Columns = delta.ColumnsOf(must(types.ParseSchema(columns))(t))
	for i := 0; i < len(properties); i += 2 {
		check(t, d.SetProperty(properties[i], properties[i+1]))
	}
	return d
}

func create(t testing.TB, d *delta.Definition, files ...*delta.File) *delta.Table {
	table := open(t, t.TempDir())
	check(t, d.Settle(nil))
	must(table.Commit(t.Context(), &delta.Transaction{Base: table.Empty(), Definition: d, Add: files}))(t)
	return table
}

func logPath(table *delta.Table, version int, extension string) string {
	return fmt.Sprintf("%s/_delta_log/%020d.%s", table.Dir(), version, extension)
}

// writeCommit makes a commit as another engine might.
func writeCommit(t *testing.T, table *delta.Table, version int, lines ...string) {
	check(t, os.WriteFile(logPath(table, version, "json"), []byte(strings.Join(lines, "\n")), 0o600))
}

func paths(s *delta.Snapshot) string {
	var all []string
	for _, f := range s.Files {
		all = append(all, f.Path)
	}
	return strings.Join(slices.Sorted(slices.Values(all)), " ")
}

func TestLowestProtocol(t *testing.T) {
	for want, d := range map[string]*delta.Definition{
		"{1 2 [] []}":                         definition(t, "id int"),
		"{1 4 [] []}":                         definition(t, "id int", delta.ChangeDataFeed, "true"),
		"{2 5 [] []}":                         definition(t, "id int", delta.ColumnMapping, "name"),
		"{3 7 [timestampNtz] [timestampNtz]}": definition(t, "a array<timestamp_ntz>"),
		"{3 7 [typeWidening] [appendOnly typeWidening]}": definition(t, "id int", delta.TypeWidening, "true", delta.AppendOnly, "true"),
	} {
		if got := fmt.Sprint(must(create(t, d).Latest(t.Context()))(t).Protocol); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFeaturesAreRefusedByName(t *testing.T) {
	for _, name := range []string{"icebergCompatV2", "futureFeature"} {
		table := create(t, definition(t, "id int"))
		writeCommit(t, table, 1,
			`{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["generatedColumns","`+name+`"]}}`)
		_, err := table.Commit(t.Context(), &delta.Transaction{Base: must(table.Latest(t.Context()))(t)})
		wantError(t, err, name)
		_, err = table.Vacuum(t.Context(), delta.VacuumOptions{})
		wantError(t, err, name)
	}
}

// A random history must read the same from its commits, from a snapshot that is kept up to date, and from checkpoints alone.
func TestReplayAgreesWithCheckpoints(t *testing.T) {
	random, ctx := rand.New(rand.NewPCG(1, 2)), t.Context()
	table := create(t, definition(t, "id int, s struct<m:map<string,int>>", delta.CheckpointInterval, "4"))
	live := map[string]*delta.File{}
	for version := 1; version <= 40; version++ {
		tx := &delta.Transaction{Base: must(table.Latest(ctx))(t), Apps: []delta.AppVersion{{AppID: "app", Version: int64(version)}}}
		for _, n := range random.Perm(8)[:3] {
			f := &delta.File{Path: delta.EscapePath(fmt.Sprint("p=a%3Ab +/", n)),
				PartitionValues: delta.PartitionValues{"p": ""}, Tags: map[string]string{"v": fmt.Sprint(version)},
				DeletionVector: &delta.DeletionVector{StorageType: "u", PathOrInlineDv: fmt.Sprint(version), Offset: new(int32(1))}}
			if old := live[f.Path]; old != nil {
				tx.Remove = append(tx.Remove, old)
			}
			delete(live, f.Path)
			if random.IntN(3) > 0 {
				live[f.Path], tx.Add = f, append(tx.Add, f)
			}
		}
		must(table.Commit(ctx, tx))(t)
		if version%4 == 0 {
			check(t, os.Remove(logPath(table, version-1, "json")))
		}
		for _, reader := range []*delta.Table{table, open(t, table.Dir())} {
			s := must(reader.Latest(ctx))(t)
			for _, f := range s.Files {
				got := *f
				got.DataChange = false
				if !reflect.DeepEqual(&got, live[f.Path]) {
					t.Fatalf("version %d has %+v, want %+v", version, got, live[f.Path])
				}
			}
			if app, _ := s.AppVersion("app"); len(s.Files) != len(live) || app != int64(version) {
				t.Fatalf("version %d has the files %s, and the application at %d", version, paths(s), app)
			}
		}
	}
}

func TestDamagedLogs(t *testing.T) {
	table := create(t, definition(t, "id int"))
	latest := func() (*delta.Snapshot, error) { return open(t, table.Dir()).Latest(t.Context()) }
	writeCommit(t, table, 1, `{"future":{}}`, `{"add":{"path":"a","partitionValues":{},"size":1,"novel":[1]}}`)
	check(t, must(latest())(t).Checkpoint(t.Context()))
	for path, contents := range map[string]string{
		logPath(table, 1, "checkpoint.parquet"): "torn", logPath(table, 1, "checkpoint.0000000001.0000000002.parquet"): "half",
		table.Dir() + "/_delta_log/_last_checkpoint": `{"version":7}`,
	} {
		check(t, os.WriteFile(path, []byte(contents), 0o600))
		if got := paths(must(latest())(t)); got != "a" {
			t.Errorf("with a damaged %s the files are %q", path, got)
		}
	}
	writeCommit(t, table, 3, `{"commitInfo":{}}`)
	_, err := latest()
	wantError(t, err, "lacks version 2")
	writeCommit(t, table, 2, `{"add":{"path":`)
	_, err = latest()
	wantError(t, err, "DELTA_LOG_DAMAGED")
}

func TestAManifestThatIsNotMarkedToExpireStays(t *testing.T) {
	ctx := t.Context()
	table := create(t, definition(t, "id int", delta.CheckpointInterval, "100", delta.LogRetention, "interval 0 seconds"))
	latest := func() *delta.Snapshot { return must(table.Latest(ctx))(t) }
	commit := func(app delta.AppVersion) {
		must(table.Commit(ctx, &delta.Transaction{Base: latest(), Apps: []delta.AppVersion{app}}))(t)
	}
	load := func(path string) {
		commit(must(must(latest().Loads(ctx))(t).Record(ctx, []store.Entry{{Path: path}}))(t))
	}
	var manifest bytes.Buffer
	text := gzip.NewWriter(&manifest)
	must(text.Write([]byte(`{"version": 1, "files": {"a": {}}}`)))(t)
	check(t, text.Close())
	check(t, store.WriteFile(ctx, store.Local,
		fmt.Sprintf("%s/_shoal/loads/%020d.json.gz", table.Dir(), 1), manifest.Bytes(), store.Exclusive))
	first := delta.AppVersion{AppID: "shoal.load", Version: 1}
	commit(first)
	load("b")
	check(t, latest().Checkpoint(ctx))
	commit(first) // a RESTORE that names the manifest itself
	restored := latest()
	load("c")
	check(t, latest().CleanLog(ctx))
	restored.Table = open(t, table.Dir()) // which has no manifest in memory
	if _, found := must(restored.Loads(ctx))(t).Lookup("a"); !found {
		t.Error("the restored version has lost its loaded file")
	}
}

func TestVersionAt(t *testing.T) {
	table := create(t, definition(t, "id int"))
	start := time.Now().Add(-time.Hour).Truncate(time.Second)
	for version, minutes := range []time.Duration{0, 10, 5, 20} { // one clock was behind
		if version > 0 {
			writeCommit(t, table, version, `{"commitInfo":{}}`)
		}
		check(t, os.Chtimes(logPath(table, version, "json"), start, start.Add(minutes*time.Minute)))
	}
	for minutes, want := range map[time.Duration]int64{0: 0, 7: 0, 10: 1, 11: 2, 20: 3} {
		if got := must(table.VersionAt(t.Context(), start.Add(minutes*time.Minute), false))(t); got != want {
			t.Errorf("after %d minutes: got version %d, want %d", minutes, got, want)
		}
	}
	_, err := table.VersionAt(t.Context(), start.Add(-time.Second), false)
	wantError(t, err, "before")
	_, err = table.VersionAt(t.Context(), time.Now(), false)
	wantError(t, err, "after")
}

func TestDeletionVectorsAndVacuum(t *testing.T) {
	bitmap := append(binary.LittleEndian.AppendUint32(nil, 1681511377), must(roaring64.BitmapOf(3, 1<<33).ToBytes())(t)...)
	stored := binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(bitmap))), bitmap...),
		crc32.ChecksumIEEE(bitmap))
	file := &delta.File{Path: "a%20b.parquet", Stats: `{"numRecords":5}`, DeletionVector: &delta.DeletionVector{
		StorageType: "u", PathOrInlineDv: "ab^-aqEH.-t@S}K{vb[*k^", Offset: new(int32(1)), SizeInBytes: int32(len(bitmap)), Cardinality: 2,
	}}
	table := create(t, definition(t, "id int"), file)
	old := time.Now().AddDate(0, 0, -9)
	place := "/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
	for _, name := range []string{place, "/a b.parquet", "/removed.parquet", "/orphan.parquet"} {
		check(t, store.WriteFile(t.Context(), store.Local, table.Dir()+name, stored, store.Replace))
		check(t, os.Chtimes(table.Dir()+name, old.AddDate(-1, 0, 0), old.AddDate(-1, 0, 0)))
	}
	writeCommit(t, table, 1, fmt.Sprintf(`{"remove":{"path":"removed.parquet","deletionTimestamp":%d}}`, old.UnixMilli()))
	check(t, must(table.Latest(t.Context()))(t).Checkpoint(t.Context())) // which drops that tombstone
	for _, step := range []struct {
		retain *time.Duration
		want   string
	}{{new(30 * 24 * time.Hour), "orphan.parquet"}, {nil, "removed.parquet"}} {
		gone := must(open(t, table.Dir()).Vacuum(t.Context(), delta.VacuumOptions{Retain: step.retain}))(t)
		if len(gone) != 1 || store.Base(gone[0].Path) != step.want {
			t.Errorf("deleted %v, want %s", gone, step.want)
		}
	}
	if rows, _ := file.Rows(); rows != 3 || !must(table.DeletedRows(t.Context(), file))(t).Contains(1<<33) {
		t.Errorf("the file has %d rows, or the wrong ones are deleted", rows)
	}
	stored[20]++
	check(t, os.WriteFile(table.Dir()+place, stored, 0o600))
	_, err := table.DeletedRows(t.Context(), file)
	wantError(t, err, "checksum")
}

func BenchmarkOpenCheckpointOf100000Files(b *testing.B) {
	d := definition(b, "day date, a bigint, b string, c double")
	files := make([]*delta.File, 100_000)
	d.Metadata.PartitionColumns = []string{"day"}
	for i := range files {
		day := time.Unix(int64(i/100)*86400, 0).UTC().Format(time.DateOnly)
		files[i] = &delta.File{Path: "day=" + day + "/part-" + uuid.NewString() + ".parquet",
			PartitionValues: delta.PartitionValues{"day": day}, Size: 1 << 20,
			Stats: fmt.Sprintf(`{"numRecords":1000,"minValues":{"a":%d,"b":"%s","c":0.5},"maxValues":{"a":%d,"b":"z","c":9.5},"nullCount":{"a":0,"b":0,"c":3}}`, i*1000, uuid.NewString(), i*1000+999)}
	}
	table := create(b, d, files...)
	check(b, must(table.Latest(b.Context()))(b).Checkpoint(b.Context()))
	for b.Loop() {
		if s := must(open(b, table.Dir()).Latest(b.Context()))(b); len(s.Files) != len(files) {
			b.Fatal(len(s.Files))
		}
	}
}
