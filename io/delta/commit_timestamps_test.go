package delta_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/delta"
)

const stampProperty = "delta.enableInCommitTimestamps"

func appendFile(t *testing.T, base *delta.Snapshot, path string) int64 {
	return must(base.Table.Commit(t.Context(), &delta.Transaction{Base: base, Add: []*delta.File{{Path: path}}}))(t)
}

func TestCommitTimestampsAscendAndOutliveTheFilesTimes(t *testing.T) {
	table := create(t, definition(t, "id int", stampProperty, "true"))
	stale := must(table.Latest(t.Context()))(t)
	ahead := time.Now().Add(time.Hour).UnixMilli()
	writeCommit(t, table, 1, fmt.Sprintf(`{"commitInfo":{"inCommitTimestamp":%d}}`, ahead))
	appendFile(t, stale, "after a lost race")
	check(t, must(table.Latest(t.Context()))(t).Checkpoint(t.Context()))
	appendFile(t, must(open(t, table.Dir()).Latest(t.Context()))(t), "after a checkpoint")
	appendFile(t, must(table.Latest(t.Context()))(t), "after a commit")
	for version := 2; version <= 4; version++ {
		path, stamp := logPath(table, version, "json"), ahead+int64(version-1)
		if data := must(os.ReadFile(path))(t); !strings.HasPrefix(string(data),
			fmt.Sprintf(`{"commitInfo":{"inCommitTimestamp":%d,`, stamp)) {
			t.Errorf("version %d should begin with the time %d: %s", version, stamp, data)
		}
		check(t, os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		if got := must(table.VersionAt(t.Context(), time.UnixMilli(stamp), false))(t); got != int64(version) {
			t.Errorf("the time of version %d leads to version %d", version, got)
		}
	}
}

func TestCommitTimestampsRecordWhereTheyStart(t *testing.T) {
	table := create(t, definition(t, "id int"))
	stale := must(table.Latest(t.Context()))(t)
	appendFile(t, stale, "a")
	ahead := time.Now().Add(time.Hour).Truncate(time.Second)
	check(t, os.Chtimes(logPath(table, 1, "json"), ahead, ahead))
	set := func(base *delta.Snapshot, key, value string) string {
		d := base.Edit()
		check(t, d.SetProperty(key, value))
		check(t, d.Settle(&base.Definition))
		must(table.Commit(t.Context(), &delta.Transaction{Base: base, Definition: d}))(t)
		now := must(table.Latest(t.Context()))(t)
		return now.Property("delta.inCommitTimestampEnablementVersion") + " " + now.Property("delta.inCommitTimestampEnablementTimestamp")
	}
	want := fmt.Sprint("2 ", ahead.UnixMilli()+1)
	if got := set(stale, stampProperty, "true"); got != want {
		t.Errorf("they start at %q, want %q", got, want)
	}
	if got := set(must(table.Latest(t.Context()))(t), "owner", "sales"); got != want {
		t.Errorf("after another change they start at %q, want %q", got, want)
	}
	if got := set(must(table.Latest(t.Context()))(t), stampProperty, "false"); got != " " {
		t.Errorf("they are off, and still start at %q", got)
	}
}
