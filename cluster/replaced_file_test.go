package cluster_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// writeRows makes a table of one file, whose column v sums to 1,000 times n + 1. The file's size does not depend on n.
func writeRows(t *testing.T, format, dir string, n int) (path string) {
	rows := dataframetest.Session(t).SQL(fmt.Sprintf("SELECT id, id %% 2 * 2 + %d AS v FROM range(1000)", n))
	must(rows.Write().Format(format).Option("compression", "none").Save(t.Context(), dir))(t)
	for _, e := range must(store.Default.List(t.Context(), dir, store.ListOptions{}))(t) {
		if !e.IsDir {
			path = e.Path
		}
	}
	return path
}

// The file is replaced before each of a query's reads in turn. The query must give the old sum or the new one, or fail.
func TestAFileThatIsReplacedIsNeverMixed(t *testing.T) {
	var beforeRead atomic.Pointer[func()]
	watched := &storetest.Faulty{Store: store.Default, Before: func(call storetest.Call) error {
		if hook := beforeRead.Load(); hook != nil && call.Op == "ReadAt" && !strings.Contains(call.Path, "_delta_log") {
			(*hook)()
		}
		return nil
	}}
	s3test.Fake(t).Use()
	store.Default = watched
	t.Cleanup(func() { store.Default = watched.Store })
	sessions := map[string]*dataframe.Session{"process": dataframetest.Session(t), "cluster": newFleet(t, 2).session()}

	upload := func(path string, data []byte) error {
		return store.WriteFile(t.Context(), watched.Store, path, data, store.Replace)
	}
	replacers := map[string]func(path string, data []byte) error{
		"upload": upload,
		"in place": func(path string, data []byte) error {
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			if err != nil {
				return err
			}
			_, err = file.Write(data)
			return errors.Join(err, file.Close())
		},
		"renamed, keeping the time": func(path string, data []byte) error {
			old, err := os.Stat(path)
			if err != nil {
				return err
			}
			other := path + ".new"
			return errors.Join(os.WriteFile(other, data, 0o600), os.Chtimes(other, old.ModTime(), old.ModTime()), os.Rename(other, path))
		},
	}
	for _, format := range []string{"parquet", "csv", "json", "delta"} {
		newData := must(os.ReadFile(writeRows(t, format, t.TempDir()+"/new", 5)))(t)
		for how, replace := range replacers {
			dir := t.TempDir() + "/t"
			if how == "upload" {
				dir = s3test.Root + "/" + format
			}
			path := writeRows(t, format, dir, 1)
			oldData := must(store.ReadFile(t.Context(), store.Default, path))(t)
			table := format + ".`" + dir + "`"
			query := fmt.Sprintf("SELECT (SELECT sum(v) FROM %s) + (SELECT sum(v + id * 0) FROM %s WHERE id >= 0)", table, table)
			for where, session := range sessions {
				t.Run(format+"/"+how+"/"+where, func(t *testing.T) {
					refusals, replacements := 0, 0
					for turn, replaced := int64(1), true; replaced; turn++ {
						if err := upload(path, oldData); err != nil {
							t.Fatal(err)
						}
						// A disk's clock may not have ticked by the time of the replacement.
						_ = os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
						var reads atomic.Int64
						beforeRead.Store(new(func() {
							if reads.Add(1) == turn {
								if err := replace(path, newData); err != nil {
									t.Error(err)
								}
							}
						}))
						sums, err := dataframe.Collect[int](t.Context(), session.SQL(query))
						beforeRead.Store(nil)
						replaced = reads.Load() >= turn
						if replaced {
							replacements++
						}
						if err != nil && replaced {
							wantError(t, err, "FAILED_READ_FILE", store.ErrChanged.Error())
							refusals++
						} else if err != nil || sums[0] != 4000 && sums[0] != 12000 {
							t.Fatalf("replaced before read %d, the file gave %v, %v", turn, sums, err)
						}
					}
					if replacements == 0 {
						t.Error("the file was not replaced during any query")
					}
					// Both scans run at once, and each may fetch a small object whole before it is replaced.
					// Then the old sum is right. A local file is checked after every read, so one must notice.
					if refusals == 0 && how == "in place" {
						t.Error("no query noticed the replacement")
					}
				})
			}
		}
	}
}
