package vector_test

import (
	"math/rand/v2"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
)

func TestAssemblerAgreesWithAppend(t *testing.T) {
	team := parallel.Team{Size: 3, OnSlot: func(part func()) { part() }}
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 10))
		source := vectortest.NewSource(r)
		counts := make([]int, 1+r.IntN(4))
		for p := range counts {
			counts[p] = r.IntN(3) * r.IntN(30)
		}
		assembler := vector.NewAssembler(types.Schema{{Type: source.Type}}, counts)
		want := vector.New(source.Type, 0)
		for p, left := range counts {
			if seed%5 == 0 { // A part of another length than was announced must lose nothing.
				left = r.IntN(60)
			}
			for left > 0 {
				piece := source.Vector(1 + r.IntN(left))
				assembler.Parts[p].Append(&vector.Batch{Len: piece.Len, Columns: []*vector.Vector{piece}})
				want.Append(piece)
				left -= piece.Len
			}
		}
		got := assembler.Finish(team)
		if got.Len != want.Len || got.Columns[0].Len != want.Len {
			t.Fatalf("seed %d: got %d rows of %s, want %d", seed, got.Len, source.Type, want.Len)
		}
		for row := range want.Len {
			if vector.Compare(got.Columns[0], row, want, row) != 0 {
				t.Fatalf("seed %d: row %d of %s is %v, want %v", seed, row, source.Type, got.Columns[0].Value(row), want.Value(row))
			}
		}
	}
}
