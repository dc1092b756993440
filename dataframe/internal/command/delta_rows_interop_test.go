//go:build interop

package command_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/internal/testserver/s3test"
)

// changesAgree compares one version's change data feed.
func (rs *deltaRS) changesAgree(l lake, version int64) {
	l.Helper()
	check(l, rs.do(request{Op: "changes", Table: l.dir, Version: version}))
	columns := []string{"id", "p", "n", "_change_type", "bigint(_commit_version) AS version"}
	theirs := l.session.Read().Parquet(rs.result).SelectExpr(columns...)
	dataframetest.EqualFrames(l, theirs, l.table.Changes(version, version).SelectExpr(columns...))
}

func TestDeltaRSReadsRandomChangesToRows(t *testing.T) {
	rs := startDeltaRS(t)
	for _, seed := range []uint64{1, 2, 4, 7, 10, 15} {
		h := newRowHistory(newLake(t), seed)
		for range sized(25, 80) {
			version, last := h.step(), h.snapshot().Version
			rs.agrees(h.lake, last, "")
			if !h.has(feed) || version > last {
				continue
			}
			// delta-rs ignores deletion vectors in a commit that has no change data files.
			commit := string(must(os.ReadFile(fmt.Sprintf("%s/_delta_log/%020d.json", h.dir, version)))(t))
			if strings.Contains(commit, `{"cdc":`) || !strings.Contains(commit, `"deletionVector":`) {
				rs.changesAgree(h.lake, version)
			}
		}
	}
}

func TestDeltaRSReadsCopiedRowGroups(t *testing.T) {
	server := s3test.MinIO(t)
	server.Use()
	rs := startDeltaRS(t, server.Environment()...)
	for seed, l := range []lake{newLake(t), lakeAt(t, s3test.Root+"/t")} {
		changeWithCopies(l, uint64(seed), func(version int64) {
			rs.agrees(l, version, "")
			rs.agrees(l, version, "WHERE id > 15000")
		})
	}
}

func TestRandomChangesToRowsOnMinIO(t *testing.T) {
	server := s3test.MinIO(t)
	server.Use()
	const allFeatures = 15
	h := newRowHistory(lakeAt(t, s3test.Root+"/t"), allFeatures)
	for range sized(25, 80) {
		h.step()
	}
	startDeltaRS(t, server.Environment()...).agrees(h.lake, h.snapshot().Version, "")
}

func TestReadingTheFeedOfDeltaRS(t *testing.T) {
	rs := startDeltaRS(t)
	l := newLake(t, "CREATE TABLE {t} (id BIGINT, p BIGINT, n BIGINT) PARTITIONED BY (p) "+withProperties(feed))
	for i, r := range []request{
		{Op: "append", Rows: [][3]int64{{1, 0, 0}, {2, 0, 0}, {3, 1, 0}, {4, 1, 0}}},
		{Op: "update", Text: "id = 2"},
		{Op: "merge", Rows: [][3]int64{{3, 0, 7}, {5, 1, 7}}},
		{Op: "delete", Text: "id = 1"},
		{Op: "delete", Text: "p = 1"},
	} {
		r.Table = l.dir
		check(t, rs.do(r))
		rs.changesAgree(l, int64(i+1))
	}
}
