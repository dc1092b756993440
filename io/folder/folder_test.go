package folder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/csv"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

var ctx = context.Background()

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, class string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), class) {
		t.Errorf("got %v, want %s", err, class)
	}
}

// impatient takes every writer for dead at once, so that readers and other writers step in.
func impatient(t *testing.T) {
	before := gracePeriod
	gracePeriod = func(string) time.Duration { return 0 }
	t.Cleanup(func() { gracePeriod = before })
}

// folderWith makes files that hold their own names.
func folderWith(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		must(t, store.WriteFile(ctx, store.Local, store.Join(dir, name), []byte(name), store.Replace))
	}
	return dir
}

// write stages a file for each row, such as "p=1/a", that holds the row.
func write(s store.Store, target Target, rows ...string) error {
	target.Format = "csv"
	w, err := Begin(ctx, s, target)
	if err != nil {
		return err
	}
	defer w.Abort(ctx)
	return commit(s, w, rows...)
}

func commit(s store.Store, w *Write, rows ...string) error {
	var files []string
	for _, row := range rows {
		files = append(files, strings.TrimPrefix(folderOf(row)+"/"+w.Prefix+"-"+store.Base(row)+".csv", "/"))
		if err := store.WriteFile(ctx, s, store.Join(w.Staging, files[len(files)-1]), []byte(row), store.Replace); err != nil {
			return err
		}
	}
	return w.Commit(ctx, files)
}

func contents(t *testing.T, s store.Store, path string) string {
	t.Helper()
	listing, err := List(ctx, format.Input{Store: s}, []string{path}, nil)
	must(t, err)
	var rows []string
	for _, f := range listing.Files {
		data, err := store.ReadFile(ctx, s, f.Path)
		must(t, err)
		rows = append(rows, string(data))
	}
	slices.Sort(rows)
	return strings.Join(rows, " ")
}

func TestPathsAndGlobs(t *testing.T) {
	dir := folderWith(t, "t/a.csv", "t/b.csv", "t/_SUCCESS", "t/.a.crc", "t/_tmp/c.csv",
		"t/old/d.csv", "u/x[1].csv", "n/2024/e.csv", "d/_delta_log/0.json", "d/p=1/f.parquet")
	must(t, os.Symlink(dir+"/u", dir+"/link"))
	for path, want := range map[string]string{
		"t": "t/a.csv t/b.csv", "t/*.csv": "t/a.csv t/b.csv", "t/[!a].csv": "t/b.csv",
		"{t/a,n/*/e}.csv": "n/2024/e.csv t/a.csv", "t/{a,a,z}.csv": "t/a.csv",
		"t/**/*.csv": "t/a.csv t/b.csv t/old/d.csv", "n/2*": "n/2024/e.csv",
		"u/x[1].csv": "u/x[1].csv", "link": "u/x[1].csv", "t/_SUCCESS": "t/_SUCCESS",
	} {
		if got := contents(t, store.Local, dir+"/"+path); got != want {
			t.Errorf("%s has %s, want %s", path, got, want)
		}
	}
	for path, class := range map[string]string{
		"none": "PATH_NOT_FOUND", "t/*.json": "PATH_NOT_FOUND", "n": "recursiveFileLookup",
		"d": "DELTA_INVALID_FORMAT", "d/p=1": "DELTA_INVALID_FORMAT", "[d]": "DELTA_INVALID_FORMAT",
	} {
		_, err := List(ctx, format.Input{Store: store.Local}, []string{dir + "/" + path}, nil)
		refused(t, err, class)
	}
}

func TestPartitions(t *testing.T) {
	const odd = "a/b=50% +:é"
	dir := folderWith(t, "n=01/_d=2024-02-29/"+PartitionName("s", odd)+"/f", "n=3000000000/_d="+NullPartition+"/s=1/f")
	describe := func(path string, o format.Options, declared types.Schema) string {
		listing, err := List(ctx, format.Input{Store: store.Local, Options: o}, []string{path}, declared)
		if err != nil {
			return err.Error()
		}
		all := listing.Partitions.String()
		for _, f := range listing.Files {
			for i, value := range f.Partition {
				all += "|" + text.Value(listing.Partitions[i].Type, value, nil)
			}
		}
		return all
	}
	for got, want := range map[string]string{
		describe(dir, nil, nil):         "n bigint, _d date, s string|1|2024-02-29|" + odd + "|3000000000|null|1",
		describe(dir+"/n=01", nil, nil): "_d date, s string|2024-02-29|" + odd,
		describe(dir+"/n=0*", format.Options{"basepath": dir},
			types.Schema{{Name: "N", Type: types.String}}): "N string, _d date, s string|01|2024-02-29|" + odd,
		describe(dir, nil, types.Schema{{Name: "n", Type: types.Int}}): "[INVALID_PARTITION_VALUE]",
		describe(folderWith(t, "f", "p=1/f"), nil,
			nil): "[CONFLICTING_PARTITION_COLUMN_NAMES]",
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestModes(t *testing.T) {
	for name, s := range map[string]store.Store{t.TempDir(): store.Local, s3test.Root: s3test.Fake(t).Store()} {
		dir := name + "/t"
		for _, step := range []struct {
			mode              Mode
			rows, want, class string
		}{
			{ErrorIfExists, "p=1/a p=2/b", "p=1/a p=2/b", ""},
			{ErrorIfExists, "p=1/x", "p=1/a p=2/b", "PATH_ALREADY_EXISTS"},
			{Ignore, "p=1/x", "p=1/a p=2/b", ""},
			{Append, "p=1/c", "p=1/a p=1/c p=2/b", ""},
			{OverwritePartitions, "p=1/d p=3/e", "p=1/d p=2/b p=3/e", ""},
			{Overwrite, "p=2/f", "p=2/f", ""},
		} {
			err := write(s, Target{Dir: dir, Mode: step.mode, PartitionBy: []string{"p"}}, strings.Fields(step.rows)...)
			if step.class != "" {
				refused(t, err, step.class)
			} else {
				must(t, err)
			}
			if got := contents(t, s, dir); got != step.want {
				t.Errorf("after %v: %s", step, got)
			}
		}
		must(t, write(s, Target{
			Dir: dir, Mode: OverwritePartitions, PartitionBy: []string{"p"}, Clear: map[string]string{"P": "2"},
		}, "p=4/g"))
		if got := contents(t, s, dir); got != "p=4/g" {
			t.Errorf("after clearing a partition: %s", got)
		}
		refused(t, write(s, Target{Dir: dir, Mode: Append}, "x"), "CONFLICTING_PARTITION_COLUMN_NAMES")
		if entries, _ := s.List(ctx, dir, store.ListOptions{}); len(entries) != 2 {
			t.Errorf("left over: %v", entries)
		}
	}
}

func TestOverwriteSparesWhatIsNotItsOwn(t *testing.T) {
	for name, class := range map[string]string{
		"notes.txt": "notes.txt", "a.parquet": "a.parquet", "sub/a.csv": "sub/a.csv",
		"_delta_log/0.json": "DELTA", "p=1/_delta_log/0.json": "DELTA",
	} {
		refused(t, write(store.Local, Target{Dir: folderWith(t, name), Mode: Overwrite}, "x"), class)
	}
	table := folderWith(t, "_delta_log/0.json", "sub/a.csv")
	linked := t.TempDir()
	must(t, os.Symlink(table+"/sub", linked+"/p=1"))
	refused(t, write(store.Local, Target{Dir: table + "/sub/new", Mode: Append}, "x"), "DELTA")
	refused(t, write(store.Local, Target{Dir: linked + "/p=1", Mode: Overwrite}, "x"), "DELTA")
	refused(t, write(store.Local, Target{Dir: linked, Mode: Overwrite}, "x"), "UNSUPPORTED_OVERWRITE")
	refused(t, write(store.Local, Target{Dir: table + "/sub/a.csv", Mode: Overwrite}, "x"), "is a file")

	for _, journal := range []string{`{"version":1,"id":"x","remove":["../victim.csv"]}`, `{"version":2}`} {
		dir := t.TempDir()
		must(t, store.WriteFile(ctx, store.Local, journalPath(dir, 1), []byte(journal), store.Replace))
		impatient(t)
		refused(t, write(store.Local, Target{Dir: dir, Mode: Append}, "x"), "CORRUPT_JOURNAL")
	}
}

func TestEmptyResultKeepsItsSchemaUntilThereAreRows(t *testing.T) {
	target := Target{Dir: t.TempDir(), Format: "csv", Mode: Append, PartitionBy: []string{"p"}}
	layout, err := csv.Format{}.NewLayout(format.Output{Schema: types.Schema{{Name: "h", Type: types.Int}}})
	must(t, err)
	writeEmpty := func(mode Mode, want string) {
		target := target
		target.Mode = mode
		w, err := Begin(ctx, store.Local, target)
		must(t, err)
		name, err := w.StageEmpty(ctx, layout)
		must(t, errors.Join(err, w.Commit(ctx, []string{name})))
		if got := contents(t, store.Local, target.Dir); got != want {
			t.Errorf("mode %d gave %q, want %q", mode, got, want)
		}
	}
	writeEmpty(Append, "h\n")
	writeEmpty(Append, "h\n")
	must(t, write(store.Local, target, "p=1/a"))
	writeEmpty(Append, "p=1/a")
	writeEmpty(OverwritePartitions, "p=1/a")
	writeEmpty(Overwrite, "h\n")
}

func TestEveryCallFailsInTurn(t *testing.T) {
	impatient(t)
	const old, new = "p=1/a p=2/b", "p=1/c p=3/d"
	faults := map[string]func(store.Store, int) *storetest.Faulty{
		"fail": storetest.FailAt, "lose": storetest.LoseReplyAt, "crash": storetest.CrashAt,
	}
	for root, s := range map[string]store.Store{t.TempDir(): store.Local, s3test.Root: s3test.Fake(t).Store()} {
		for name, inject := range faults {
			for n := 0; ; n++ {
				dir := fmt.Sprint(root, "/", name, n)
				for _, row := range strings.Fields(old) {
					must(t, store.WriteFile(ctx, s, store.Join(dir, row+".csv"), []byte(row), store.Replace))
				}
				faulty := inject(s, n)
				err := write(faulty, Target{Dir: dir, Mode: Overwrite, PartitionBy: []string{"p"}}, strings.Fields(new)...)
				got := contents(t, s, dir)
				// Only a process that has lost its storage for good may be unsure.
				if got != old && got != new || err == nil && got != new || err != nil && got == new && name != "crash" {
					t.Fatalf("%s at call %d: %v, and the rows are %s", name, n, err, got)
				}
				if part := contents(t, s, dir+"/p=1"); part != strings.Fields(got)[0] {
					t.Fatalf("%s at call %d: the table has %s, but its partition %s", name, n, got, part)
				}
				must(t, write(s, Target{Dir: dir, Mode: Append, PartitionBy: []string{"p"}}, "p=9/z"))
				entries, _ := s.List(ctx, dir, store.ListOptions{Recursive: true})
				visible := slices.DeleteFunc(entries, func(e store.Entry) bool { return strings.Contains(e.Path, stateFolder) })
				if after := contents(t, s, dir); after != got+" p=9/z" || len(visible) != 3 {
					t.Fatalf("%s at call %d: the next write turned %s into %s, in %v", name, n, got, after, visible)
				}
				if faulty.Calls() <= n {
					break
				}
			}
		}
	}
}

func TestRacingWritersAndReaders(t *testing.T) {
	for _, hurry := range []bool{false, true} {
		if hurry {
			impatient(t)
		}
		dir := t.TempDir()
		var writers sync.WaitGroup
		var done atomic.Bool
		for writer := range 4 {
			writers.Go(func() {
				for i := range 8 {
					if err := write(store.Local, Target{Dir: dir, Mode: Append}, fmt.Sprint(writer, i, "a"),
						fmt.Sprint(writer, i, "b"), fmt.Sprint(writer, i, "c")); err != nil {
						t.Error(err)
					}
				}
			})
		}
		go func() { writers.Wait(); done.Store(true) }()
		for last, seen := false, 0; !last; {
			last = done.Load()
			listing, err := List(ctx, format.Input{Store: store.Local}, []string{dir}, nil)
			if err != nil || len(listing.Files)%3 != 0 || len(listing.Files) < seen || last && len(listing.Files) != 96 {
				writers.Wait()
				t.Fatalf("after %d files a reader saw %v, %v", seen, listing, err)
			}
			seen = len(listing.Files)
		}
	}
}

// overtaken is a store on which, right after a journal is created, other writers finish that write and
// make further ones. The next listing of the journals then finds none, as each was deleted before it was looked at.
type overtaken struct {
	store.Store
	others  func()
	created bool
}

func (s *overtaken) Create(ctx context.Context, path string, mode store.CreateMode) (store.Writer, error) {
	s.created = s.created || journalNumber(path) > 0
	return s.Store.Create(ctx, path, mode)
}

func (s *overtaken) List(ctx context.Context, dir string, options store.ListOptions) ([]store.Entry, error) {
	if !s.created || s.others == nil || store.Base(dir) != stateFolder {
		return s.Store.List(ctx, dir, options)
	}
	s.others()
	s.others = nil
	return nil, nil
}

func TestAnOvertakenWriterKnowsThatItCommitted(t *testing.T) {
	impatient(t)
	target := Target{Dir: t.TempDir(), Mode: Append}
	must(t, write(&overtaken{Store: store.Local, others: func() {
		must(t, write(store.Local, target, "b"))
		must(t, write(store.Local, target, "c"))
	}}, target, "a"))
	if got := contents(t, store.Local, target.Dir); got != "a b c" {
		t.Error(got)
	}
}

func TestOverwriteDoesNotLoseARacingWrite(t *testing.T) {
	dir := folderWith(t, "a.csv")
	slow, err := Begin(ctx, store.Local, Target{Dir: dir, Format: "csv", Mode: Overwrite})
	must(t, err)
	must(t, write(store.Local, Target{Dir: dir, Mode: Append}, "b"))
	refused(t, commit(store.Local, slow, "c"), "CONCURRENT_WRITE")
	if got := contents(t, store.Local, dir); got != "a.csv b" {
		t.Error(got)
	}
}

func TestAWriterThatWasOvertakenTriesAgain(t *testing.T) {
	dir := t.TempDir()
	var overtake sync.Once
	slow := &storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if c.Op == "Commit" && journalNumber(c.Path) == 1 {
			overtake.Do(func() { // so far that journal 1 has come and gone
				for _, row := range []string{"a", "b", "c"} {
					must(t, write(store.Local, Target{Dir: dir, Mode: Append}, row))
				}
			})
		}
		return nil
	}}
	must(t, write(slow, Target{Dir: dir, Mode: Append}, "d"))
	if h, _ := readHead(ctx, store.Local, dir); h.number != 4 || contents(t, store.Local, dir) != "a b c d" {
		t.Errorf("journal %d, rows %s", h.number, contents(t, store.Local, dir))
	}
}

func TestOnlyDeadWritersAreSweptAway(t *testing.T) {
	dir := folderWith(t, "_shoal/staging-dead/f.csv", "_shoal/staging-slow/p=1/f.csv")
	long := time.Now().Add(-2 * abandonedAfter)
	for _, name := range []string{"staging-dead/f.csv", "staging-dead", "staging-slow"} {
		must(t, os.Chtimes(store.Join(dir, stateFolder, name), long, long))
	}
	must(t, write(store.Local, Target{Dir: dir}, "a"))
	if entries, _ := store.Local.List(ctx, store.Join(dir, stateFolder),
		store.ListOptions{}); len(entries) != 2 || store.Base(entries[0].Path) != "staging-slow" {
		t.Error(entries)
	}
}
