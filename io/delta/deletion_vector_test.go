package delta_test

import (
	"fmt"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/io/delta"
)

func TestTheLastGroupOfAnInlineVector(t *testing.T) {
	const header = "^Bg9^0rr910000000000iXQKl0rr91000005c8Xg" // of a bitmap with one row, whose two bytes follow
	table := open(t, t.TempDir())
	for last, want := range map[string]string{"0@@r3": "{3}", "##093": "{3}", "%%%%%": "not Z85", "#####": "not Z85", "093": "not Z85"} {
		vector := &delta.DeletionVector{StorageType: "i", PathOrInlineDv: header + last, SizeInBytes: 34, Cardinality: 1}
		rows, err := table.DeletedRows(t.Context(), &delta.File{Path: "a", DeletionVector: vector})
		if want == "not Z85" {
			wantError(t, err, want)
		} else if err != nil || rows.String() != want {
			t.Errorf("%s gave %v and %v, want %s", last, rows, err, want)
		}
	}
}

func TestLargeVectorsAreSpreadOverFiles(t *testing.T) {
	const rows = 1 << 23
	table, sparse := open(t, t.TempDir()), roaring64.New()
	for row := uint64(0); row < rows; row += 16 {
		sparse.Add(row)
	}
	var deletions []delta.Deletion
	for i := range uint64(5) {
		deleted := sparse.Clone()
		deleted.Add(1 + i)
		deletions = append(deletions, delta.Deletion{File: &delta.File{Stats: fmt.Sprintf(`{"numRecords":%d}`, rows)}, Rows: deleted})
	}
	files, written, err := table.WriteDeletionVectors(t.Context(), deletions)
	check(t, err)
	if len(written) != 3 {
		t.Errorf("five vectors of 1 MiB are in %d files, want 3", len(written))
	}
	for i, deletion := range deletions {
		if !must(table.DeletedRows(t.Context(), files[i]))(t).Equals(deletion.Rows) {
			t.Errorf("vector %d came back changed", i)
		}
	}
}
