package delta_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/delta"
)

func sidecarsOf(t *testing.T, table *delta.Table) []string {
	return must(filepath.Glob(table.Dir() + "/_delta_log/_sidecars/*.parquet"))(t)
}

func TestV2CheckpointsSpreadFilesOverSidecars(t *testing.T) {
	for count, sidecars := range map[int]int{0: 0, 3: 1, 70_000: 2} {
		files := make([]*delta.File, count)
		for i := range files {
			files[i] = &delta.File{Path: fmt.Sprint(i)}
		}
		table := create(t, definition(t, "id int", "delta.checkpointPolicy", "v2"), files...)
		before := must(table.Latest(t.Context()))(t)
		check(t, before.Checkpoint(t.Context()))
		check(t, os.Remove(logPath(table, 0, "json")))
		after := must(open(t, table.Dir()).Latest(t.Context()))(t)
		if paths(after) != paths(before) || len(sidecarsOf(t, table)) != sidecars {
			t.Errorf("%d files became %d, in the sidecars %v", count, len(after.Files), sidecarsOf(t, table))
		}
	}
}

func TestLogCleanupDeletesOnlyOldSidecarsThatNoCheckpointNames(t *testing.T) {
	table := create(t, definition(t, "id int", "delta.checkpointPolicy", "v2",
		delta.CheckpointInterval, "1", delta.LogRetention, "interval 2 hours"))
	for _, path := range []string{"a", "b", "c"} {
		appendFile(t, must(table.Latest(t.Context()))(t), path)
	}
	age := func(by time.Duration, paths ...string) {
		for _, path := range paths {
			check(t, os.Chtimes(path, time.Now().Add(-by), time.Now().Add(-by)))
		}
	}
	age(48*time.Hour, sidecarsOf(t, table)...)
	age(3*time.Hour, logPath(table, 0, "json"), logPath(table, 1, "json"), logPath(table, 2, "json"))
	unfinished := table.Dir() + "/_delta_log/_sidecars/of-a-running-writer.parquet"
	check(t, os.WriteFile(unfinished, nil, 0o600))

	check(t, must(table.Latest(t.Context()))(t).CleanLog(t.Context()))
	must(os.Stat(unfinished))(t)
	if left := sidecarsOf(t, table); len(left) != 3 {
		t.Errorf("want the sidecars of the versions 2 and 3 and the new one, got %v", left)
	}
	check(t, os.Remove(logPath(table, 3, "json")))
	for version := range int64(2) {
		if s := must(open(t, table.Dir()).At(t.Context(), version+2))(t); len(s.Files) != int(s.Version) {
			t.Errorf("version %d has the files %s", s.Version, paths(s))
		}
	}
}
