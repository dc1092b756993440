package sort_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
	"github.com/shoal-engine/shoal/physical/sort"
)

func TestSorterAndTopNAgreeWithAStableComparisonSort(t *testing.T) {
	var sorter sort.Sorter
	for seed := range uint64(250) {
		r := rand.New(rand.NewPCG(seed, 5))
		sources, schema := vectortest.Sources(r)
		var keys []vector.SortKey
		for c := range sources {
			keys = append(keys, vector.SortKey{Column: c, Descending: r.IntN(2) == 0, NullsLast: r.IntN(2) == 0})
		}
		batch := vectortest.Batch(sources, 1+r.IntN(1<<r.IntN(15)))
		want := slices.Clone(vector.AllRows(batch.Len))
		slices.SortStableFunc(want, func(a, b int32) int { return vector.CompareRows(batch, int(a), batch, int(b), keys) })
		if !slices.Equal(sorter.Order(batch, keys), want) {
			t.Fatalf("seed %d: %s by %v is out of order", seed, schema, keys)
		}

		count := 1 + r.IntN(40)
		top := sort.NewTopN(schema, keys, count)
		for from := 0; from < batch.Len; from += 200 {
			if err := top.Add(new(vector.Batch).Slice(batch, from, min(from+200, batch.Len))); err != nil {
				t.Fatal(err)
			}
		}
		got, err := top.Next()
		if err != nil || got.Len != min(count, batch.Len) {
			t.Fatalf("seed %d: top %d gave %v, %v", seed, count, got, err)
		}
		for row := range got.Len {
			if vector.CompareRows(got, row, batch, int(want[row]), keys) != 0 {
				t.Fatalf("seed %d: row %d of the top %d is wrong", seed, row, count)
			}
		}
	}
}
