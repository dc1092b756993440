package vector_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
)

func TestEveryWayOfMovingRowsKeepsThem(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		sources, schema := vectortest.Sources(r)
		built, want := vector.NewBatch(schema), []string(nil)
		for range 4 {
			batch := vectortest.Batch(sources, 1+r.IntN(300))
			rows := make([]int32, r.IntN(300))
			for i := range rows {
				rows[i] = r.Int32N(int32(batch.Len))
			}
			from := r.IntN(batch.Len)
			built.AppendRows(batch, rows)
			built.Append(new(vector.Batch).Take(batch, rows))
			built.Append(new(vector.Batch).Slice(batch, from, batch.Len))
			for _, row := range append(append(rows, rows...), vector.AllRows(batch.Len)[from:]...) {
				want = append(want, vectortest.Key(batch, int(row)))
			}
			built.Expect(built.Len + 100)
		}
		var decoded vector.Batch
		if rest := decoded.Decode(schema, built.Encode(nil)); len(rest) != 0 || decoded.Len != len(want) {
			t.Fatalf("seed %d: decoded %d rows and left %d bytes, want %d rows", seed, decoded.Len, len(rest), len(want))
		}
		for row := range want {
			if vectortest.Key(&decoded, row) != want[row] {
				t.Fatalf("seed %d: row %d of %s changed", seed, row, schema)
			}
		}
	}
}

func TestKeysAndHashesAgreeWithCompare(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		sources, _ := vectortest.Sources(r)
		var order []vector.SortKey
		for c := range sources {
			order = append(order, vector.SortKey{Column: c, Descending: r.IntN(2) == 0, NullsLast: r.IntN(2) == 0})
		}
		a, b := vectortest.Batch(sources, 50), vectortest.Batch(sources, 50)
		hashesA, hashesB := hashes(a), hashes(b)
		for i := range a.Len {
			for j := range b.Len {
				want := vector.CompareRows(a, i, b, j, order)
				if got := bytes.Compare(vector.AppendSortKey(nil, a, i, order), vector.AppendSortKey(nil, b, j, order)); got != want {
					t.Fatalf("seed %d: keys compare as %d, rows as %d", seed, got, want)
				}
				if want == 0 && hashesA[i] != hashesB[j] {
					t.Fatalf("seed %d: equal rows hash apart", seed)
				}
			}
		}
	}
}

func hashes(batch *vector.Batch) []uint64 {
	all := make([]uint64, batch.Len)
	for _, column := range batch.Columns {
		new(vector.Hasher).Add(all, column)
	}
	return all
}
