package vector_test

import (
	"math/rand/v2"
	"testing"

	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
)

func TestConcatAgreesWithAppend(t *testing.T) {
	team := parallel.Team{Size: 3, OnSlot: func(part func()) { part() }}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 9))
		source := vectortest.NewSource(r)
		want := vector.New(source.Type, 0)
		parts := make([]*vector.Vector, 1+r.IntN(4))
		for p := range parts {
			parts[p] = source.Vector(1 + r.IntN(50))
			want.Append(parts[p])
		}
		got := vector.Concat(team, parts).Flat(new(vector.Vector))
		if got.Len != want.Len {
			t.Fatalf("seed %d: got %d rows of %s, want %d", seed, got.Len, source.Type, want.Len)
		}
		for row := range want.Len {
			if vector.Compare(got, row, want, row) != 0 {
				t.Fatalf("seed %d: row %d of %s is %v, want %v", seed, row, source.Type, got.Value(row), want.Value(row))
			}
		}
	}
}
