package dataframe_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/randomquery"
)

var seeds = flag.Uint64("seeds", 4, "how many sets of random tables to query")

func TestRandomQueriesAgreeUnderEveryConfiguration(t *testing.T) {
	type row struct {
		A, B *int64
		S    *string
	}
	configurations := [][]dataframe.Option{
		{dataframe.Set("optimizer.enabled", "false"), dataframe.Set("adaptive.enabled", "false"), dataframe.Set("shuffle.partitions", "1")},
		{},
		{dataframe.Set("adaptive.enabled", "false"), dataframe.Set("shuffle.partitions", "7")},
		{dataframe.Set("optimizer.enabled", "false"), dataframe.Set("shuffle.partitions", "7")},
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			generator, dir := randomquery.New(seed), t.TempDir()
			var sessions []*dataframe.Session
			for _, options := range configurations {
				sessions = append(sessions, dataframetest.Session(t, options...))
			}
			for i, name := range randomquery.Tables {
				source := generator.Table()
				path := filepath.Join(dir, name)
				if i%2 == 0 { // scans take filters and keys that other sources do not
					must(sessions[0].SQL(source).Repartition(3).Write().Parquet(t.Context(), path))(t)
					source = "SELECT * FROM parquet.`" + path + "`"
				}
				for _, s := range sessions {
					exec(t, s, "CREATE TEMP VIEW "+name+" AS "+source)
				}
			}
			for range 40 {
				query := generator.Query()
				passed := t.Run("", func(t *testing.T) {
					t.Log(query)
					want := must(dataframe.Collect[row](t.Context(), sessions[0].SQL(query)))(t)
					for _, s := range sessions[1:] {
						dataframetest.Equal(t, s.SQL(query), want)
					}
				})
				if !passed {
					return
				}
			}
		})
	}
}
