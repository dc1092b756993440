package dataframe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
)

func TestInspectFindsSmallFiles(t *testing.T) {
	s, dir := must(dataframe.Open(t.Context()))(t), t.TempDir()
	defer s.Close()
	for i := range 5 {
		rows := s.SQL(fmt.Sprintf("SELECT id, if(%d = 0 AND id < 3, 'calm', 'a/b') AS p FROM range(10)", i))
		must(rows.Write().Mode(dataframe.Append).PartitionBy("p").Parquet(t.Context(), dir))(t)
	}
	got := must(s.Inspect(t.Context(), dir))(t)
	if got.Format != "parquet" || got.Schema.String() != "id bigint, p string" || got.Rows != 50 || got.Files != 6 || got.Partitions != 2 ||
		len(got.Sizes) != 1 || got.Sizes[0].Files != 6 || len(got.Fragmented) != 1 ||
		got.Fragmented[0].SmallFiles != 5 || !strings.Contains(got.String(), "p=a%2Fb") {
		t.Errorf("got\n%s", got)
	}
	if got := must(s.Inspect(t.Context(), writeFile(t, "one.tsv", "a\tb\n1\tx\n")))(t); got.Format != "csv" ||
		got.Rows != 1 || len(got.Fragmented) > 0 {
		t.Errorf("got\n%s", got)
	}
	_, err := s.Inspect(t.Context(), dir+"/none")
	wantError(t, err, "PATH_NOT_FOUND")
}
